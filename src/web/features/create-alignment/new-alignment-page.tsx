import './create-alignment.css';
import { type ReactNode, useMemo, useState } from 'react';
import { Link } from 'wouter';
import { useViewer } from '../../api/viewer';
import { Alert, EmptyState, ErrorAlert, Spinner } from '../../components/alerts';
import { type CardinalityOption, CardinalitySelect } from '../../components/cardinality';
import { createSubmitHandler } from '../../components/forms';
import { DocumentTitle } from '../../components/page-layout';
import { buildAlignmentUrl } from '../../components/urls';
import { createDropHandlers } from './drop-zone';
import { GraphCard } from './graph-card';
import { parseSeedFiles, type SeedFiles, useSeedPreview } from './seeds';
import { SeedsCard } from './seeds-card';
import { type AlignmentCreation, useCreateAlignment } from './use-create-alignment';
import { useGraphSelection } from './use-graph-selection';

export function NewAlignmentPage(): ReactNode {
  const { isAdmin } = useViewer();
  const selections = [useGraphSelection('left'), useGraphSelection('right')];
  const [leftGraphId, rightGraphId] = selections.map(({ graphId }) => graphId);
  const [seeds, setSeeds] = useState<SeedFiles>();
  const [name, setName] = useState('');
  const [cardinality, setCardinality] = useState<CardinalityOption>('AUTO');
  const [hasTooManyFiles, setHasTooManyFiles] = useState(false);
  const settings = useMemo(
    () => (leftGraphId && rightGraphId ? { leftGraphId, rightGraphId, cardinality } : undefined),
    [leftGraphId, rightGraphId, cardinality],
  );
  const preview = useSeedPreview(settings, seeds);
  const nameProperties = selections.flatMap(({ nameProperty }) => nameProperty ?? []);
  const creation = useCreateAlignment(settings, seeds, name.trim());

  const assignDroppedFiles = (files: File[]): void => {
    const emptySelections = selections.filter(({ graphId, upload }) => !graphId && !upload.isPending);
    const isUnambiguous =
      files.length <= emptySelections.length ||
      (emptySelections.length === 0 && !seeds && parseSeedFiles(files) !== undefined);
    setHasTooManyFiles(!isUnambiguous);
    if (isUnambiguous && emptySelections.length === 0) setSeeds(parseSeedFiles(files));
    else if (isUnambiguous) files.forEach((file, index) => emptySelections[index].importFiles([file]));
  };
  const isReady = settings !== undefined && !preview.isError && !creation.isPending;

  if (!isAdmin)
    return <EmptyState title="Only an admin can align files">Ask one, or sign in with an admin’s token.</EmptyState>;
  return (
    <div className="drop-page" {...createDropHandlers(assignDroppedFiles)}>
      <div className="page narrow">
        <DocumentTitle>New alignment</DocumentTitle>
        <header>
          <h1>New alignment</h1>
          <p className="muted">Drop two files, to find the entities that are the same in both.</p>
        </header>
        {hasTooManyFiles && (
          <Alert tone="warning">It is not clear which file is which. Drop each on its own box.</Alert>
        )}
        <div className="columns top">
          <GraphCard graphIndex={0} title="Left graph" selection={selections[0]} />
          <GraphCard graphIndex={1} title="Right graph" selection={selections[1]} />
        </div>
        <SeedsCard seeds={seeds} preview={preview} onChange={setSeeds} />
        <form
          className="card align-bar"
          onSubmit={createSubmitHandler(() => {
            if (isReady) creation.start(nameProperties);
          })}
        >
          <CreationError {...creation} />
          <input
            aria-label="Name"
            placeholder="Name (optional)"
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
          <label className="row">
            Cardinality <CardinalitySelect value={cardinality} onChange={setCardinality} />
          </label>
          <span className="row end grow muted">
            {!settings ? 'It needs both graphs.' : preview.isError && 'Mend or remove the seeds first.'}
          </span>
          <button className="button primary" aria-disabled={!isReady}>
            {creation.isPending && <Spinner />} Align
          </button>
        </form>
      </div>
    </div>
  );
}

function CreationError({ error, alignmentId }: AlignmentCreation): ReactNode {
  if (!error || alignmentId === undefined) return <ErrorAlert error={error} />;
  return (
    <Alert tone="error">
      <p>The alignment is made, but its run did not start: {error.message}</p>
      Press Align to try again, or{' '}
      <Link href={buildAlignmentUrl(alignmentId)} className="link">
        open the alignment
      </Link>
      .
    </Alert>
  );
}
