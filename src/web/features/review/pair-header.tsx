import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Badge } from '../../components/badge';
import { StatusBadge } from '../../components/decisions';
import { formatPercent, shortenIri } from '../../components/format';
import { GraphName, ShortLabel, TruncatedText } from '../../components/names';
import { buildEntityUrl } from '../../components/urls';
import { useAlignment } from '../alignment/alignment-context';
import type { EntityDetails, PairDetails } from './pair-details-query';

export function PairHeader({ left, right, pair }: PairDetails): ReactNode {
  const alignment = useAlignment();
  const isRescored =
    pair?.runProbability != null && formatPercent(pair.runProbability) !== formatPercent(pair.probability);
  return (
    <header className="pair-header">
      <h1 className="visually-hidden">
        Is {left.label} the same as {right.label}?
      </h1>
      <div className="pair-probability">
        <span className="muted small">Probability</span>
        <span className="value">{formatPercent(pair?.probability)}</span>
        {pair ? (
          <StatusBadge status={pair.status} decision={pair.decision} />
        ) : (
          <Badge tone="neutral">Not suggested</Badge>
        )}
        {isRescored && <span className="muted small">{formatPercent(pair.runProbability)} in the run</span>}
      </div>
      <EntityHeader {...left} graphIndex={0} graphName={alignment.left.name} />
      <span />
      <EntityHeader {...right} graphIndex={1} graphName={alignment.right.name} />
    </header>
  );
}

function EntityHeader({
  id,
  label,
  sourceId,
  types,
  graphIndex,
  graphName,
}: EntityDetails & { graphIndex: number; graphName: string }): ReactNode {
  return (
    <div className="entity-header">
      <span className="muted small">
        <GraphName graphIndex={graphIndex}>{graphName}</GraphName>
      </span>
      <h2 dir="auto" title={label}>
        <Link href={buildEntityUrl(id)}>{shortenIri(label)}</Link>
      </h2>
      <span className="row muted small">
        {types.nodes.map((type) => (
          <Badge key={type.id} tone="neutral">
            <ShortLabel>{type.label}</ShortLabel>
          </Badge>
        ))}
        {sourceId !== shortenIri(label) && <TruncatedText>{sourceId}</TruncatedText>}
      </span>
    </div>
  );
}
