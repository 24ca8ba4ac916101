import { Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { sendMutation } from '../../api/client';
import { type Enum, graphql } from '../../api/graphql';
import { CardinalitySelect } from '../../components/cardinality';
import { ActionDialog } from '../../components/dialogs';
import { shortenIri } from '../../components/format';
import { Checkbox, SelectOptions } from '../../components/forms';
import { buildRunUrl } from '../../components/urls';
import { useAlignment } from '../alignment/alignment-context';
import { DEVICE_LABELS, METHOD_LABELS } from './run-query';
import { startRun } from './start-run';

const RepeatRun = graphql(`
  mutation RepeatRun($alignmentId: ID!) {
    result: repeatRun(alignmentId: $alignmentId) {
      ... on Run { id }
      ... on Error { code message }
    }
  }
`);

export function NewRunButton(): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button className="button" onClick={() => setIsOpen(true)}>
        <Play /> New run
      </button>
      {isOpen && <RunDialog onClose={() => setIsOpen(false)} />}
    </>
  );
}

function RunDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { id: alignmentId, currentRun, cardinalityOption, resolving } = useAlignment();
  const [cardinality, setCardinality] = useState(cardinalityOption);
  const [isRepeat, setIsRepeat] = useState(currentRun !== null);
  const [keepsHints, setKeepsHints] = useState(true);
  const [keepsRules, setKeepsRules] = useState(true);
  const hintedNames = Object.values(currentRun?.hints ?? {}).flat();
  const submitRun = async (form: FormData): Promise<void> => {
    const runId = isRepeat
      ? (await sendMutation(RepeatRun, { alignmentId })).id
      : await startRun({
          alignmentId,
          method: form.get('method') as Enum<'Method'>,
          device: form.get('device') as Enum<'Device'>,
          options: {
            ...(keepsHints && currentRun?.hints),
            ...(keepsRules && currentRun?.ownRules && { rules: currentRun.ownRules }),
            cardinality: resolving ? null : cardinality,
            threshold: Number(form.get('threshold')) / 100,
          },
        });
    navigate(buildRunUrl(alignmentId, runId));
  };
  const renderSelect = (label: string, names: Record<string, string>): ReactNode => (
    <label className="field">
      {label}
      <select name={label.toLowerCase()}>
        <SelectOptions items={Object.entries(names)} />
      </select>
    </label>
  );
  return (
    <ActionDialog title="New run" submitLabel="Start" onSubmit={submitRun} onClose={onClose}>
      <p className="muted">It learns from all decisions so far, and overrules none.</p>
      {currentRun && (
        <Checkbox isChecked={isRepeat} onChange={setIsRepeat}>
          Use the current run’s method and options
        </Checkbox>
      )}
      {!isRepeat && (
        <>
          <div className="fields">
            {renderSelect('Method', resolving ? { SOFT_PCG: METHOD_LABELS.SOFT_PCG } : METHOD_LABELS)}
            {renderSelect('Device', DEVICE_LABELS)}
            <label className="field">
              Accept above (%)
              <input name="threshold" type="number" min={0.1} max={99.9} step="any" defaultValue={50} required />
            </label>
          </div>
          {!resolving && (
            <label className="field">
              Cardinality <CardinalitySelect value={cardinality} onChange={setCardinality} />
            </label>
          )}
          {hintedNames.length > 0 && (
            <Checkbox isChecked={keepsHints} onChange={setKeepsHints}>
              {`Keep what the current run was told about ${hintedNames.map((name) => `“${shortenIri(name)}”`).join(', ')}`}
            </Checkbox>
          )}
          {currentRun?.ownRules && (
            <Checkbox isChecked={keepsRules} onChange={setKeepsRules}>
              Keep the current run’s rules instead of the alignment’s
            </Checkbox>
          )}
          {!resolving && <p className="muted small">soft-pcg suits most data. EPEA and IPTransE need seeds.</p>}
        </>
      )}
    </ActionDialog>
  );
}
