import type { CSSProperties, ReactNode } from 'react';
import type { Enum } from '../../api/graphql';
import { formatNamePair, formatQuantity } from '../../components/format';
import { TruncatedText } from '../../components/names';
import { useTruncatedList } from '../../components/use-truncated-list';
import type { Explanation } from './pair-details-query';

const INITIAL_ITEM_COUNT = 4;
/** The weight at which a bar is full. It is fixed, so that bars are comparable between pairs. */
const FULL_BAR_WEIGHT = 8;

const AGREEMENT_LABELS: Record<Enum<'Agreement'>, string> = {
  EQUAL: 'Same',
  CLOSE: 'Nearly the same',
  SIMILAR: 'Similar',
  DISTANT: 'Slightly similar',
  DIFFERENT: 'Different',
};

interface EvidenceItem {
  readonly text: string;
  readonly detail: string;
  readonly weight: number;
}

export function PairExplanation({ explanation }: { explanation: Explanation }): ReactNode {
  const [items, toggleButton] = useTruncatedList(listEvidenceItems(explanation), INITIAL_ITEM_COUNT);
  return (
    <div className="stack tight inset pair-explanation">
      <p>{explanation.outcome.summary}</p>
      {items.map(({ text, detail, weight }, index) => (
        <div key={index} className={`evidence-item ${weight < 0 ? 'error' : 'success'}`}>
          <TruncatedText title={`${text}: ${detail}`}>{text}</TruncatedText>
          <span
            className="weight-bar"
            style={{ '--fraction': Math.min(Math.abs(weight) / FULL_BAR_WEIGHT, 1) } as CSSProperties}
          />
          <span className="number" title="Its weight as evidence: the log of a likelihood ratio">
            {weight < 0 ? '−' : '+'}
            {Math.abs(weight).toFixed(1)}
          </span>
        </div>
      ))}
      {toggleButton}
      <Conflicts conflicts={explanation.conflicts} />
      <UnexplainedWords {...explanation.unexplainedWords} />
    </div>
  );
}

function Conflicts({ conflicts }: Pick<Explanation, 'conflicts'>): ReactNode {
  const [visibleConflicts, toggleButton] = useTruncatedList(conflicts, INITIAL_ITEM_COUNT);
  if (conflicts.length === 0) return null;
  return (
    <>
      <h3 className="muted small">Conflicts</h3>
      {visibleConflicts.map(({ left, right }, index) => (
        <TruncatedText key={index}>
          {`${formatNamePair(left.attribute, right.attribute)}: ${left.value} ↔ ${right.value}`}
        </TruncatedText>
      ))}
      {toggleButton}
    </>
  );
}

function UnexplainedWords({ left, right }: Explanation['unexplainedWords']): ReactNode {
  if (left.length + right.length === 0) return null;
  return (
    <>
      <h3 className="muted small">Words that the other lacks</h3>
      {Object.entries({ Left: left, Right: right }).map(
        ([side, words]) =>
          words.length > 0 && <TruncatedText key={side}>{`${side}: ${words.join(', ')}`}</TruncatedText>,
      )}
    </>
  );
}

function listEvidenceItems({ values, neighbours }: Explanation): EvidenceItem[] {
  const items = values.map(({ agreement, weight, left, right }) => ({
    text: `${AGREEMENT_LABELS[agreement]} ${formatNamePair(left.attribute, right.attribute)}`,
    detail: `${left.value} ↔ ${right.value}`,
    weight,
  }));
  if (neighbours.length > 0)
    items.push({
      text: formatQuantity(neighbours.length, 'shared neighbour'),
      detail: neighbours.map(({ left }) => left.entity.label).join(', '),
      weight: neighbours.reduce((sum, { weight }) => sum + weight, 0),
    });
  return items.sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
}
