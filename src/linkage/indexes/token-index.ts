import { allocateSharedFloats, expandRowIndexes, gather, groupByKey } from '../../graph/collections/typed-arrays.js';
import type { TermSets } from './vocabulary.js';

export interface WeightedTermSets extends TermSets {
  /** By entity: the summed weight of its terms. */
  readonly totalWeight: Float32Array;
}

/** The term sets of both graphs, weighted by inverse document frequency (IDF), with an inverted index of the right. */
export interface TokenIndex {
  readonly left: WeightedTermSets;
  readonly right: WeightedTermSets;
  /** By term: its squared IDF, or 0 if only one graph has it. */
  readonly weight: Float32Array;
  /** By term: the range in `postings` of the right entities that have it. */
  readonly postingStart: Int32Array;
  readonly postings: Int32Array;
}

/** A term that only one graph has may be a difference of spelling or language, so it adds less to `totalWeight`. */
const ONE_SIDED_TERM_FACTOR = 0.3;
/** Added to the entity count in the IDF, so that terms keep some weight in a very small input. */
const IDF_SMOOTHING_COUNT = 10;

/** @param termCount The size of the vocabulary that `left` and `right` share. */
export function buildTokenIndex(left: TermSets, right: TermSets, termCount: number): TokenIndex {
  const { postingStart, postings } = buildPostings(right, termCount);
  const leftFrequencies = new Int32Array(termCount);
  for (let index = 0; index < left.term.length; index++) leftFrequencies[left.term[index]]++;

  const entityCount = left.start.length + right.start.length - 2 + IDF_SMOOTHING_COUNT;
  const weight = allocateSharedFloats(termCount);
  const summedWeights = new Float32Array(termCount);
  for (let term = 0; term < termCount; term++) {
    const rightFrequency = postingStart[term + 1] - postingStart[term];
    const squaredIdf = Math.log(entityCount / (leftFrequencies[term] + rightFrequency)) ** 2;
    if (leftFrequencies[term] > 0 && rightFrequency > 0) weight[term] = squaredIdf;
    summedWeights[term] = weight[term] || ONE_SIDED_TERM_FACTOR * squaredIdf;
  }
  return {
    left: addTotalWeights(left, summedWeights),
    right: addTotalWeights(right, summedWeights),
    weight,
    postingStart,
    postings,
  };
}

/** Returns the index with left and right swapped, for searching the left graph. */
export function transposeTokenIndex({ left, right, weight }: TokenIndex): TokenIndex {
  return { left: right, right: left, weight, ...buildPostings(left, weight.length) };
}

function buildPostings(sets: TermSets, termCount: number): Pick<TokenIndex, 'postingStart' | 'postings'> {
  const { start, items } = groupByKey(sets.term, termCount);
  return { postingStart: start, postings: gather(expandRowIndexes(sets.start), items) };
}

function addTotalWeights({ start, term }: TermSets, termWeights: Float32Array): WeightedTermSets {
  const totalWeight = allocateSharedFloats(start.length - 1);
  for (let entity = 0; entity < totalWeight.length; entity++) {
    let sum = 0;
    for (let index = start[entity]; index < start[entity + 1]; index++) sum += termWeights[term[index]];
    totalWeight[entity] = sum;
  }
  return { start, term, totalWeight };
}

/** Computes the weighted overlap of the term set of one left entity with those of any number of right entities. */
export class TermOverlap {
  /** By term: its weight if the current left entity has it, else 0. */
  private readonly leftTermWeights: Float32Array;
  private leftEntity = 0;

  constructor(readonly tokenIndex: TokenIndex) {
    this.leftTermWeights = new Float32Array(tokenIndex.weight.length);
  }

  setLeftEntity(leftEntity: number): void {
    const { leftTermWeights, leftEntity: previousEntity } = this;
    const { start, term } = this.tokenIndex.left;
    const { weight } = this.tokenIndex;
    for (let index = start[previousEntity]; index < start[previousEntity + 1]; index++)
      leftTermWeights[term[index]] = 0;
    for (let index = start[leftEntity]; index < start[leftEntity + 1]; index++)
      leftTermWeights[term[index]] = weight[term[index]];
    this.leftEntity = leftEntity;
  }

  /** Returns the summed weight of the terms that `rightEntity` shares with the current left entity. */
  computeSharedWeight(rightEntity: number): number {
    const { leftTermWeights } = this;
    const { start, term } = this.tokenIndex.right;
    let sum = 0;
    for (let index = start[rightEntity], end = start[rightEntity + 1]; index < end; index++)
      sum += leftTermWeights[term[index]];
    return sum;
  }
}
