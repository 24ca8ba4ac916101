import { type TokenIndex, transposeTokenIndex } from '../indexes/token-index.js';
import { iterateRowRanges } from '../pairs/pair-batch.js';
import type { EntityPair } from '../pairs/pair-table.js';
import { transposePcgState } from '../pcg/pcg-state.js';
import type { BlockingContext } from './blocker.js';
import { NeighbourBlocker } from './neighbour-blocker.js';
import { TokenBlocker } from './token-blocker.js';

const NEIGHBOUR_CANDIDATE_COUNT = 5;
const CANDIDATES_PER_TOKEN_INDEX = 2;

/**
 * Blocks from right to left, to find the rows that a new or changed right entity may affect. It needs a transposed form
 * of each blocker in `blocker-registry.ts` that proposes new pairs.
 */
export class ReverseBlocker {
  private transposedIndexes: TokenIndex[] | undefined;

  /** Returns candidate pairs of `rightEntities`. They may contain duplicates and pairs that the rules exclude. */
  findCandidatePairs(rightEntities: Int32Array, { input, anchors, pcg }: BlockingContext): EntityPair[] {
    if (rightEntities.length === 0) return [];
    this.transposedIndexes ??= input.tokenIndexes.map(transposeTokenIndex);
    const blockers = [
      new NeighbourBlocker(transposePcgState(pcg), anchors.isLeftAnchored, NEIGHBOUR_CANDIDATE_COUNT),
      ...this.transposedIndexes.map(
        (index) => new TokenBlocker([index], anchors.isLeftAnchored, CANDIDATES_PER_TOKEN_INDEX),
      ),
    ];
    const pairs: EntityPair[] = [];
    for (const rowRange of iterateRowRanges(rightEntities)) {
      const batches = blockers.map((blocker) => blocker.generateCandidates(rowRange));
      rightEntities.subarray(rowRange.from, rowRange.to).forEach((rightEntity, row) => {
        for (const { start, right: candidates } of batches)
          for (let pair = start[row]; pair < start[row + 1]; pair++) pairs.push([candidates[pair], rightEntity]);
      });
    }
    return pairs;
  }
}
