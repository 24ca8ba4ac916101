import type { Client } from '../../test/support/client.js';
import type { DataSetListing } from './data-set-listing.js';

const PAIR = '{ id status probability }';

export const buildPairsChangedSubscription = ({ alignment }: DataSetListing, after?: string) =>
  `subscription { pairsChanged(alignmentId: "${alignment}", snapshot: false, after: ${JSON.stringify(after ?? null)}) {
    cursor aligned ${PAIR} withdrawn ${PAIR} rescored ${PAIR} } }`;

/**
 * Decides the review queue in order, with two confirmations for each rejection. Disposing of it undoes all decisions.
 */
export function createCurator({ alignment, queue }: DataSetListing, client: Client) {
  // Two confirmations of one right entity would contradict each other.
  const pendingPairs = [...new Map(queue.toReversed().map((pair) => [pair.right, pair])).values()].reverse();
  const batches: string[] = [];
  let decisionCount = 0;
  return {
    /** Resolves to the ids of the decisions. */
    async decide(count: number): Promise<string[]> {
      const decisions = pendingPairs
        .splice(0, count)
        .map(({ left, right }) => ({ left, right, verdict: decisionCount++ % 3 === 2 ? 'DIFFERENT' : 'SAME' }));
      if (decisions.length < count) throw new Error('The review queue has too few pairs');
      const recorded = await client.decideMany(alignment, decisions);
      batches.push(recorded.batch.id);
      return recorded.decisions.map(({ id }: any) => id);
    },
    getLastCursor: async (): Promise<string> =>
      (await client.get(`{ alignment(id: "${alignment}") { eventCursor } }`)).eventCursor,
    async [Symbol.asyncDispose]() {
      for (const batch of batches.reverse()) await client.undo(batch);
    },
  };
}
