import { keepPreviousData, useQueries, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { EntityPair, PairRow } from '../../api/fragments';
import { queryClient } from '../../api/query-client';
import { useViewer } from '../../api/viewer';
import { useAlignment } from '../alignment/alignment-context';
import { createPairDetailsQuery, getPairKey } from './pair-details-query';
import { resolvesPair, usePendingDecisions } from './pending-decisions';
import { claimPairs, fetchReviewQueue, fetchUndecidedAuditPairs, releaseClaim } from './review-queue-queries';

const ASSIGNED_PAIR_COUNT = 20;
const MAX_CLAIM_SIZE = 100;
/** Well below the claim's expiry of ten minutes. A renewal also picks up pairs that other curators have released. */
const CLAIM_RENEWAL_INTERVAL_MS = 30_000;

/** The pairs that this curator reviews next. */
export interface AssignedPairs {
  readonly query: UseQueryResult<{ pairs: PairRow[]; requestedAt: number }>;
  readonly pairs: readonly PairRow[];
  /** Whether `query` predates the curator's latest decisions. */
  readonly isStale: boolean;
  /** Whether all assigned pairs have been skipped before. */
  readonly hasWrappedAround: boolean;
  readonly skipPair: (pair: EntityPair) => void;
}

export function useAssignedPairs(auditId: string | null): AssignedPairs {
  const { id, uniqueSides } = useAlignment();
  const { isCurator } = useViewer();
  const [skippedKeys, setSkippedKeys] = useState<readonly string[]>([]);
  const count = Math.min(ASSIGNED_PAIR_COUNT + skippedKeys.length, MAX_CLAIM_SIZE);
  const query = useQuery({
    queryKey: ['AssignedPairs', id, auditId, count],
    queryFn: async ({ signal }) => ({
      requestedAt: performance.now(),
      pairs: await (auditId
        ? fetchUndecidedAuditPairs(auditId, signal)
        : (isCurator ? claimPairs : fetchReviewQueue)(id, count, signal)),
    }),
    gcTime: 0,
    placeholderData: keepPreviousData,
    refetchInterval: CLAIM_RENEWAL_INTERVAL_MS,
  });
  useClaimRelease(id, isCurator && !auditId);

  const pendingEntries = usePendingDecisions(query.data?.requestedAt);
  const pairs = (query.data?.pairs ?? [])
    .filter((pair) => !pendingEntries.some((entry) => resolvesPair(entry, pair, uniqueSides)))
    .sort((a, b) => skippedKeys.indexOf(getPairKey(a)) - skippedKeys.indexOf(getPairKey(b)))
    .slice(0, ASSIGNED_PAIR_COUNT);
  usePairPrefetch(id, pairs);
  const skipPair = (pair: EntityPair): void =>
    setSkippedKeys([...skippedKeys.filter((key) => key !== getPairKey(pair)), getPairKey(pair)]);
  const hasWrappedAround = pairs.length > 0 && skippedKeys.includes(getPairKey(pairs[0]));
  return { query, pairs, isStale: pendingEntries.length > 0, hasWrappedAround, skipPair };
}

function useClaimRelease(id: string, hasClaim: boolean): void {
  useEffect(() => {
    if (!hasClaim) return undefined;
    const release = (): void => releaseClaim(id);
    addEventListener('pagehide', release);
    return () => {
      removeEventListener('pagehide', release);
      release();
    };
  }, [id, hasClaim]);
}

/** Prefetches details, so that the next pair renders at once and review continues while the connection is down. */
function usePairPrefetch(id: string, pairs: readonly EntityPair[]): void {
  // A query without an observer is evicted from the cache after some minutes.
  useQueries({
    queries: pairs.map(({ left, right }) => ({
      ...createPairDetailsQuery(id, left.sourceId, right.sourceId),
      enabled: false,
      notifyOnChangeProps: [],
    })),
  });
  const pairKeysJson = `[${pairs.map(getPairKey).join()}]`;
  useEffect(() => {
    const abortController = new AbortController();
    void (async () => {
      // Sequentially, so that the query for the displayed pair does not queue behind all of these.
      for (const [left, right] of JSON.parse(pairKeysJson) as [string, string][]) {
        const options = createPairDetailsQuery(id, left, right);
        if (!abortController.signal.aborted && !queryClient.getQueryData(options.queryKey))
          await queryClient.query(options).catch(() => undefined);
      }
    })();
    return () => abortController.abort();
  }, [id, pairKeysJson]);
}
