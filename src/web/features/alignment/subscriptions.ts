import { useEffect } from 'react';
import { create } from 'zustand';
import { subscribeWithRetry } from '../../api/client';
import { graphql, type ResultOf } from '../../api/graphql';
import { refetchActiveQueries } from '../../api/query-client';

const Score = graphql(`
  fragment Score on Pair {
    id probability status
  }
`);
type Score = ResultOf<typeof Score>;

const PairsChanged = graphql(
  `
  subscription PairsChanged($id: ID!) {
    pairsChanged(alignmentId: $id, snapshot: false) {
      reset
      withdrawn { ...Score }
      aligned { ...Score }
      rescored { ...Score }
    }
  }
`,
  [Score],
);

const DecisionsRecorded = graphql(`
  subscription DecisionsRecorded($id: ID!) {
    decisions(alignmentId: $id, snapshot: false) { cursor }
  }
`);

/** Scores that changed since the last reset, for lists that are too long to refetch. A reset forces a refetch. */
export const useRescoredPairs = create(() => ({ resetCount: 0, scores: new Map<string, Score>() }));

/** Keeps the page up to date. Each reconnection and each new run starts with a reset, so no change is missed. */
export function useLiveUpdates(alignmentId: string): void {
  useEffect(() => {
    const refetch = (): void => void refetchActiveQueries();
    const unsubscribeFunctions = [
      subscribeWithRetry(DecisionsRecorded, { id: alignmentId }, refetch, refetch),
      subscribeWithRetry(
        PairsChanged,
        { id: alignmentId },
        ({ pairsChanged: { reset, withdrawn, aligned, rescored } }) => {
          const previousState = useRescoredPairs.getState();
          const scores = new Map(reset ? [] : previousState.scores);
          for (const score of [...withdrawn, ...aligned, ...rescored]) scores.set(score.id, score);
          useRescoredPairs.setState({ scores, resetCount: previousState.resetCount + Number(reset) });
          if (reset) refetch();
        },
      ),
    ];
    return () => unsubscribeFunctions.forEach((unsubscribe) => unsubscribe());
  }, [alignmentId]);
}
