import { type ReactNode, useEffect, useState } from 'react';
import { subscribeWithRetry } from '../../api/client';
import { graphql, type ResultOf } from '../../api/graphql';
import { ShortLabel } from '../../components/names';
import { Card } from '../../components/page-layout';
import { Probability } from '../../components/statistics';
import { VirtualList } from '../../components/virtual-list';

/** Only the newest pairs are listed. */
const MAX_PAIR_COUNT = 5000;

const PairsAligned = graphql(`
  subscription PairsAligned($run: ID!) {
    pairsAligned(runId: $run) {
      withdrawn { left { id } right { id } }
      aligned { probability left { id label: caption } right { id label: caption } }
    }
  }
`);
type ProvisionalPair = ResultOf<typeof PairsAligned>['pairsAligned']['aligned'][number];

function encodePairKey({ left, right }: Record<'left' | 'right', { id: string }>): string {
  return `${left.id} ${right.id}`;
}

export function ProvisionalPairs({ runId }: { runId: string }): ReactNode {
  const [pairs, setPairs] = useState<readonly ProvisionalPair[]>([]);
  useEffect(
    () =>
      subscribeWithRetry(PairsAligned, { run: runId }, ({ pairsAligned: { withdrawn, aligned } }) => {
        // After a reconnection all events are replayed, so applying one must be idempotent.
        const outdatedKeys = new Set([...withdrawn, ...aligned].map(encodePairKey));
        setPairs((previousPairs) =>
          [...aligned, ...previousPairs.filter((pair) => !outdatedKeys.has(encodePairKey(pair)))].slice(
            0,
            MAX_PAIR_COUNT,
          ),
        );
      }),
    [runId],
  );
  return (
    <Card
      title="Pairs as they are found"
      aside={<span className="muted small">Newest first. A later round may withdraw one</span>}
      className="provisional-pairs"
    >
      {pairs.length === 0 ? (
        <p className="chart-placeholder grow">None yet.</p>
      ) : (
        <VirtualList label="Provisional pairs" items={pairs} rowHeight={30}>
          {({ left, right, probability }) => (
            <div className="pair-row">
              <ShortLabel>{left.label}</ShortLabel>
              <ShortLabel>{right.label}</ShortLabel>
              <Probability value={probability} />
            </div>
          )}
        </VirtualList>
      )}
    </Card>
  );
}
