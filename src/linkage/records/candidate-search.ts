import type { BatchTask } from '../../compute/parallel/thread-pool.js';
import type { Side } from '../../graph/model/side.js';
import { TermOverlap, type TokenIndex } from '../indexes/token-index.js';
import { TokenSearch } from '../indexes/token-search.js';
import { isPairAllowed, type LinkageRules } from '../task/rules.js';

/** The best matches in the other source of each record of one source. */
export interface SearchResults {
  readonly hitsPerRecord: number;
  /** [recordCount, hitsPerRecord], best first. -1 pads a row. */
  readonly hits: Int32Array;
}

export interface SearchInput extends SearchResults {
  readonly side: Side;
  /** Their left side is the source of the queries. */
  readonly tokenIndexes: readonly TokenIndex[];
  readonly rules: LinkageRules;
  /** By record: 1 if a search from the other source has found its counterpart. Such a record is not searched for. */
  readonly isFound: Uint8Array;
  /** Receives the same for the records of the other source. */
  readonly isOtherFound: Uint8Array;
}

/** For sources of equal size. The smaller source gets more, as its records may have several matches each. */
const BASE_HIT_COUNT = 6;
const MAX_HIT_COUNT = 24;
/** Each index retrieves this many records more than are kept, since it ranks them by their rare terms alone. */
const EXTRA_HIT_COUNT = 4;
/** Beyond the first `MIN_HIT_COUNT`, hits with less than this fraction of the best similarity are dropped. */
const MIN_RELATIVE_SIMILARITY = 0.45;
const MIN_HIT_COUNT = 2;
/** A best hit with this similarity is found: the later indexes, and the search in the other direction, are skipped. */
const MIN_FOUND_SIMILARITY = 0.75;
/** By index: the total length of the posting lists that a search reads. */
const MAX_POSTING_COUNTS = [1200, 600];

export function getHitsPerRecord(recordCount: number, otherRecordCount: number): number {
  const count = Math.round(BASE_HIT_COUNT * Math.sqrt(otherRecordCount / Math.max(1, recordCount)));
  return Math.max(1, Math.min(MAX_HIT_COUNT, count));
}

export const searchRecords: BatchTask<SearchInput> = (input) => {
  const { side, tokenIndexes, rules, hitsPerRecord, hits, isFound, isOtherFound } = input;
  const search = new RecordSearch(tokenIndexes, hitsPerRecord, (record, hit) =>
    side === 'left' ? isPairAllowed(rules, record, hit) : isPairAllowed(rules, hit, record),
  );
  return (from, to) => {
    for (let record = from; record < to; record++) {
      if (isFound[record]) continue;
      const foundHit = search.findHits(record, hits.subarray(record * hitsPerRecord, (record + 1) * hitsPerRecord));
      if (foundHit >= 0) isOtherFound[foundHit] = 1;
    }
  };
};

/** Finds the right records that are most similar to a left one. */
export class RecordSearch {
  private readonly searches: readonly TokenSearch[];
  private readonly similarity: RecordSimilarity;
  private readonly lastQueryByHit: Int32Array;
  private readonly similarities: Float32Array;

  constructor(
    tokenIndexes: readonly TokenIndex[],
    hitsPerRecord: number,
    private readonly isAllowed: (record: number, hit: number) => boolean,
  ) {
    const isExcluded = new Uint8Array(tokenIndexes[0].right.totalWeight.length);
    this.searches = tokenIndexes.map(
      (tokenIndex, index) =>
        new TokenSearch(tokenIndex, isExcluded, hitsPerRecord + EXTRA_HIT_COUNT, MAX_POSTING_COUNTS[index]),
    );
    this.similarity = new RecordSimilarity(tokenIndexes);
    this.lastQueryByHit = new Int32Array(isExcluded.length).fill(-1);
    this.similarities = new Float32Array(hitsPerRecord);
  }

  /** Sets whether each of the right `records` is left out of later searches. */
  setExcluded(records: Iterable<number>, isExcluded: boolean): void {
    for (const record of records) for (const search of this.searches) search.setExcluded(record, isExcluded);
  }

  /**
   * Fills `hits`, best first, and pads it with -1. Each `record` is searched for at most once.
   * @returns The best hit if it has `MIN_FOUND_SIMILARITY`, or else -1.
   */
  findHits(record: number, hits: Int32Array): number {
    const { similarity, similarities, lastQueryByHit } = this;
    let count = 0;
    let isFound = false;
    similarity.setLeftRecord(record);
    for (let index = 0; index < this.searches.length && !isFound; index++) {
      for (const hit of this.searches[index].findHits(record)) {
        if (lastQueryByHit[hit] === record) continue;
        lastQueryByHit[hit] = record;
        if (!this.isAllowed(record, hit)) continue;
        const score = Math.fround(similarity.computeSimilarity(hit));
        if (count === hits.length && score <= similarities[count - 1]) continue;
        let rank = count < hits.length ? count++ : count - 1;
        for (; rank > 0 && similarities[rank - 1] < score; rank--) {
          similarities[rank] = similarities[rank - 1];
          hits[rank] = hits[rank - 1];
        }
        similarities[rank] = score;
        hits[rank] = hit;
      }
      isFound = count > 0 && similarities[0] >= MIN_FOUND_SIMILARITY;
    }
    while (count > MIN_HIT_COUNT && similarities[count - 1] < MIN_RELATIVE_SIMILARITY * similarities[0]) count--;
    hits.fill(-1, count);
    return isFound ? hits[0] : -1;
  }
}

/** The mean cosine of two records over the indexes in which both have terms. */
export class RecordSimilarity {
  /** By index, for the last pair: the cosine, and the shared weight over the smaller total weight. */
  readonly cosines: Float64Array;
  readonly containments: Float64Array;
  private readonly overlaps: readonly TermOverlap[];
  private leftRecord = 0;

  constructor(tokenIndexes: readonly TokenIndex[]) {
    this.overlaps = tokenIndexes.map((index) => new TermOverlap(index));
    this.cosines = new Float64Array(tokenIndexes.length);
    this.containments = new Float64Array(tokenIndexes.length);
  }

  setLeftRecord(leftRecord: number): void {
    this.leftRecord = leftRecord;
    for (const overlap of this.overlaps) overlap.setLeftEntity(leftRecord);
  }

  computeSimilarity(rightRecord: number): number {
    let cosineSum = 0;
    let comparedCount = 0;
    for (let index = 0; index < this.overlaps.length; index++) {
      const overlap = this.overlaps[index];
      const leftWeight = overlap.tokenIndex.left.totalWeight[this.leftRecord];
      const rightWeight = overlap.tokenIndex.right.totalWeight[rightRecord];
      const sharedWeight = overlap.computeSharedWeight(rightRecord);
      cosineSum += this.cosines[index] = sharedWeight && sharedWeight / Math.sqrt(leftWeight * rightWeight);
      this.containments[index] = sharedWeight && sharedWeight / Math.min(leftWeight, rightWeight);
      if (leftWeight > 0 && rightWeight > 0) comparedCount++;
    }
    return cosineSum / Math.max(1, comparedCount);
  }
}
