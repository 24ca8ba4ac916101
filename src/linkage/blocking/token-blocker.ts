import { allocateSharedInts } from '../../graph/collections/typed-arrays.js';
import type { TokenIndex } from '../indexes/token-index.js';
import { TokenSearch } from '../indexes/token-search.js';
import { PairBatch, type RowRange } from '../pairs/pair-batch.js';
import type { Blocker } from './blocker.js';

export const TOKEN_CANDIDATES_PER_ROW = 12;

/** Proposes the right entities that share rare tokens: the best hit of each index, then the second best, and so on. */
export class TokenBlocker implements Blocker {
  private readonly searches: readonly TokenSearch[];
  private readonly batch: PairBatch;

  /** @param isRightExcluded By right entity: 1 if it must not be proposed. */
  constructor(
    tokenIndexes: readonly TokenIndex[],
    isRightExcluded: Uint8Array,
    private readonly maxRowSize: number,
  ) {
    this.searches = tokenIndexes.map((tokenIndex) => new TokenSearch(tokenIndex, isRightExcluded, maxRowSize));
    this.batch = new PairBatch(maxRowSize);
  }

  generateCandidates(rowRange: RowRange): PairBatch {
    return this.batch.fillRows(rowRange, (leftEntity) => {
      for (const rightEntity of this.interleaveHits(leftEntity)) this.batch.addPair(rightEntity);
    });
  }

  private interleaveHits(leftEntity: number): number[] {
    const { maxRowSize } = this;
    const hitLists = this.searches.map((search) => search.findHits(leftEntity));
    const candidates: number[] = [];
    for (let rank = 0; rank < maxRowSize; rank++) {
      for (const hits of hitLists) {
        if (rank < hits.length && !candidates.includes(hits[rank])) candidates.push(hits[rank]);
        if (candidates.length === maxRowSize) return candidates;
      }
    }
    return candidates;
  }
}

/**
 * Allocates a cache for the results of `TokenBlocker`, which do not depend on the match probabilities and so serve many
 * iterations. Its shape is [leftCount, TOKEN_CANDIDATES_PER_ROW], and -1 pads a row. It is stored in checkpoints.
 */
export function createTokenCandidateCache(tokenIndexes: readonly TokenIndex[]): Int32Array {
  const leftCount = tokenIndexes.at(0)?.left.totalWeight.length ?? 0;
  return allocateSharedInts(leftCount * TOKEN_CANDIDATES_PER_ROW);
}

export function cacheTokenCandidates(cache: Int32Array, { rowCount, leftEntities, start, right }: PairBatch): void {
  for (let row = 0; row < rowCount; row++) {
    for (let rank = 0; rank < TOKEN_CANDIDATES_PER_ROW; rank++) {
      const pair = start[row] + rank;
      cache[leftEntities[row] * TOKEN_CANDIDATES_PER_ROW + rank] = pair < start[row + 1] ? right[pair] : -1;
    }
  }
}

/** Proposes the candidates that `cacheTokenCandidates` has stored. */
export class CachedTokenBlocker implements Blocker {
  private readonly batch = new PairBatch(TOKEN_CANDIDATES_PER_ROW);

  constructor(private readonly cache: Int32Array) {}

  generateCandidates(rowRange: RowRange): PairBatch {
    const { batch, cache } = this;
    return batch.fillRows(rowRange, (leftEntity) => {
      const from = leftEntity * TOKEN_CANDIDATES_PER_ROW;
      for (let cell = from; cell < from + TOKEN_CANDIDATES_PER_ROW && cache[cell] >= 0; cell++)
        batch.addPair(cache[cell]);
    });
  }
}
