import { type EntityPair, findPairIndex, type RankedCandidates } from '../../../pairs/pair-table.js';
import type { Anchors } from '../../../task/anchors.js';
import type { LinkageTask } from '../../../task/linkage-task.js';
import { isPairAllowed } from '../../../task/rules.js';
import type { LinkageSources } from '../../../task/sources.js';
import type { ReusedRows } from './reused-rows.js';
import { hashPair } from './run-fingerprint.js';
import type { WarmStart } from './warm-start.js';

/**
 * Invalidates the rows that the current labels contradict, and marks them in `changed`: those with a pair that the
 * rules exclude, and those with a pair that was labelled but is not an anchor now. The neighbours of the latter are
 * invalidated too, because probabilities that were derived from the pair would otherwise support it.
 */
export function invalidateContradictedRows(
  rows: ReusedRows,
  changed: WarmStart['changed'],
  anchors: Anchors,
  { sources, rules }: LinkageTask,
): void {
  const { start, right, probability } = rows.previous;
  const { neighbourStart, neighbours } = sources.left.adjacency;
  const invalidate = (row: number): void => {
    changed.left[row] = 1;
    rows.invalidateRow(row);
  };
  for (let row = 0; row < changed.left.length; row++) {
    for (let pair = start[row]; pair < start[row + 1]; pair++) {
      const rightEntity = right[pair];
      if (probability[pair] === 1 && findPairIndex(anchors.pairs, row, rightEntity) < 0) {
        changed.right[rightEntity] = 1;
        invalidate(row);
        for (let link = neighbourStart[row]; link < neighbourStart[row + 1]; link++) invalidate(neighbours[link]);
      } else if (!anchors.isLeftAnchored[row] && !isPairAllowed(rules, row, rightEntity)) invalidate(row);
    }
  }
}

/**
 * Applies the previous run's audit to the `seeds` whose entities have not changed.
 * @returns The seeds that remain suspect, and those that need an audit. The others remain anchors.
 */
export function classifySeeds(
  seeds: readonly EntityPair[],
  previous: RankedCandidates,
  { changed, state }: WarmStart,
  sources: LinkageSources,
): Record<'suspectSeeds' | 'unauditedSeeds', EntityPair[]> {
  const suspectHashes = new Set(state.memo.suspects);
  const [suspectSeeds, unauditedSeeds]: EntityPair[][] = [[], []];
  for (const seed of seeds) {
    const [leftEntity, rightEntity] = seed;
    const pair = findPairIndex(previous, leftEntity, rightEntity);
    const wasAnchor = pair >= 0 && previous.probability[pair] === 1;
    if (changed.left[leftEntity] || changed.right[rightEntity]) unauditedSeeds.push(seed);
    else if (!wasAnchor) (suspectHashes.has(hashPair(sources, seed)) ? suspectSeeds : unauditedSeeds).push(seed);
  }
  return { suspectSeeds, unauditedSeeds };
}
