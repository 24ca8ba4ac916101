import { SparseAccumulator } from './sparse-accumulator.js';
import { TermOverlap, type TokenIndex } from './token-index.js';

/** A search reads posting lists, rarest term first, up to this total length, so a frequent term cannot slow it down. */
const MAX_POSTINGS_PER_SEARCH = 1200;
const MAX_TERMS_PER_SEARCH = 64;
/** Hits with a score below this fraction of the best score are dropped. */
const MIN_RELATIVE_SCORE = 0.2;

/** Finds the right entities that share the most weight of rare terms with a left entity. */
export class TokenSearch {
  private readonly accumulator: SparseAccumulator;
  private readonly scale: Float32Array;
  private readonly rarestTerms = new Int32Array(MAX_TERMS_PER_SEARCH);

  /** @param isRightExcluded By right entity: 1 if it must not be a hit. */
  constructor(
    private readonly tokenIndex: TokenIndex,
    isRightExcluded: Uint8Array,
    maxHitCount: number,
    private readonly maxPostingCount = MAX_POSTINGS_PER_SEARCH,
  ) {
    this.accumulator = new SparseAccumulator(isRightExcluded.length, maxHitCount);
    this.scale = tokenIndex.right.totalWeight.map((weight, entity) =>
      isRightExcluded[entity] ? 0 : 1 / Math.sqrt(weight),
    );
  }

  /** Sets whether a right entity must not be a hit. */
  setExcluded(rightEntity: number, isExcluded: boolean): void {
    this.scale[rightEntity] = isExcluded ? 0 : 1 / Math.sqrt(this.tokenIndex.right.totalWeight[rightEntity]);
  }

  /** Returns right entities, best first. The next call overwrites the result. */
  findHits(leftEntity: number): Int32Array {
    const { weight, postingStart, postings } = this.tokenIndex;
    const termCount = this.selectRarestTerms(leftEntity);
    let postingBudget = this.maxPostingCount;
    for (let rank = 0; rank < termCount; rank++) {
      const term = this.rarestTerms[rank];
      postingBudget -= postingStart[term + 1] - postingStart[term];
      if (postingBudget < 0) break;
      this.accumulator.addAll(postings, postingStart[term], postingStart[term + 1], weight[term]);
    }
    return this.accumulator.extractTop(this.scale, MIN_RELATIVE_SCORE);
  }

  /** Fills `rarestTerms` by descending weight, and returns their count. */
  private selectRarestTerms(leftEntity: number): number {
    const { left, weight } = this.tokenIndex;
    const { rarestTerms } = this;
    let count = 0;
    for (let index = left.start[leftEntity]; index < left.start[leftEntity + 1]; index++) {
      const term = left.term[index];
      const isFull = count === rarestTerms.length;
      if (weight[term] === 0 || (isFull && weight[term] <= weight[rarestTerms[count - 1]])) continue;
      let rank = isFull ? count - 1 : count++;
      for (; rank > 0 && weight[rarestTerms[rank - 1]] < weight[term]; rank--)
        rarestTerms[rank] = rarestTerms[rank - 1];
      rarestTerms[rank] = term;
    }
    return count;
  }
}

export interface BestHit {
  readonly leftEntity: number;
  readonly rightEntity: number;
  readonly cosine: number;
}

const HITS_PER_SEARCH = 4;
/** The best hit is unambiguous if its cosine exceeds that of the second best by this much. */
const MIN_COSINE_MARGIN = 0.2;

/** Returns the best hit of each of the first `sampleSize` left entities of `tokenIndex`, where it is unambiguous. */
export function findUnambiguousHits(tokenIndex: TokenIndex, sampleSize: number): BestHit[] {
  const { left, right } = tokenIndex;
  const search = new TokenSearch(tokenIndex, new Uint8Array(right.totalWeight.length), HITS_PER_SEARCH);
  const overlap = new TermOverlap(tokenIndex);
  const unambiguousHits: BestHit[] = [];
  for (let leftEntity = 0; leftEntity < Math.min(sampleSize, left.totalWeight.length); leftEntity++) {
    overlap.setLeftEntity(leftEntity);
    const hits = Array.from(search.findHits(leftEntity), (rightEntity): BestHit => {
      const norm = Math.sqrt(left.totalWeight[leftEntity] * right.totalWeight[rightEntity]);
      return { leftEntity, rightEntity, cosine: overlap.computeSharedWeight(rightEntity) / norm };
    }).sort((a, b) => b.cosine - a.cosine);
    if ((hits.at(0)?.cosine ?? 0) - (hits.at(1)?.cosine ?? 0) >= MIN_COSINE_MARGIN) unambiguousHits.push(hits[0]);
  }
  return unambiguousHits;
}
