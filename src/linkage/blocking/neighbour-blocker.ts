import { findLowerBound } from '../../graph/collections/typed-arrays.js';
import { invertDirection } from '../../graph/model/directed-relation.js';
import { SparseAccumulator } from '../indexes/sparse-accumulator.js';
import { PairBatch, type RowRange } from '../pairs/pair-batch.js';
import { MATCHED_COUNT_SMOOTHING, type PcgState } from '../pcg/pcg-state.js';
import { getRelationStrength } from '../pcg/relation-alignment.js';
import type { Blocker } from './blocker.js';

/** Added to the strength of every pair of relations, so that a shared neighbour counts even if they are not aligned. */
const BASE_STRENGTH = 0.15;
/** An adjacency group is expanded only if it has this much weight per neighbour, which bounds the work at a hub. */
const MIN_WEIGHT_PER_NEIGHBOUR = 0.001;
/** At an entity with more adjacency groups, only those of the best aligned relations are expanded. */
const MAX_SCANNED_GROUPS = 24;
const ALIGNED_RELATIONS_PER_EDGE = 6;
/** The weight of a bonus that is inversely proportional to the size of the group. */
const SPECIFICITY_WEIGHT = 0.15;
/** The fraction by which the score of a right entity is reduced if it certainly has a match already. */
const MATCHED_DISCOUNT = 0.7;
/** Candidates with a score below this fraction of the best score are dropped. */
const MIN_RELATIVE_SCORE = 0.2;

/** Expands the PCG: the candidates of a left entity are the neighbours of the probable matches of its neighbours. */
export class NeighbourBlocker implements Blocker {
  private readonly accumulator: SparseAccumulator;
  private readonly scale: Float32Array;
  private readonly batch: PairBatch;

  /** @param isRightExcluded By right entity: 1 if it must not be proposed. */
  constructor(
    private readonly pcg: PcgState,
    isRightExcluded: Uint8Array,
    maxRowSize: number,
  ) {
    const { matchProbability, rareMatchedCount } = pcg.neighbourhoods.right;
    this.accumulator = new SparseAccumulator(matchProbability.length, maxRowSize);
    this.scale = matchProbability.map((probability, entity) =>
      isRightExcluded[entity]
        ? 0
        : (1 - MATCHED_DISCOUNT * probability) / Math.sqrt(rareMatchedCount[entity] + MATCHED_COUNT_SMOOTHING),
    );
    this.batch = new PairBatch(maxRowSize);
  }

  generateCandidates(rowRange: RowRange): PairBatch {
    return this.batch.fillRows(rowRange, (leftEntity) => {
      this.accumulateScores(leftEntity);
      this.batch.addPairs(this.accumulator.extractTop(this.scale, MIN_RELATIVE_SCORE));
    });
  }

  private accumulateScores(leftEntity: number): void {
    const { graphs, probabilities } = this.pcg;
    const { left, right } = graphs;
    for (let link = left.neighbourStart[leftEntity]; link < left.neighbourStart[leftEntity + 1]; link++) {
      const leftNeighbour = left.neighbours[link];
      for (let pair = probabilities.start[leftNeighbour]; pair < probabilities.start[leftNeighbour + 1]; pair++) {
        const rightNeighbour = probabilities.right[pair];
        const probability = probabilities.probability[pair];
        const rarity = left.rarity[leftNeighbour] * right.rarity[rightNeighbour];
        const from = right.groupStart[rightNeighbour];
        const to = right.groupStart[rightNeighbour + 1];
        if (to - from > MAX_SCANNED_GROUPS) this.expandAlignedGroups(link, from, to, probability, rarity);
        else this.expandAllGroups(link, from, to, probability, rarity);
      }
    }
  }

  /** Expands the right graph's adjacency groups [from, to), each weighted by its alignment with `leftLink`. */
  private expandAllGroups(leftLink: number, from: number, to: number, probability: number, rarity: number): void {
    const { graphs, relationAlignment } = this.pcg;
    const { left, right } = graphs;
    for (let group = from; group < to; group++) {
      const groupSize = right.groupNeighbourStart[group + 1] - right.groupNeighbourStart[group];
      if (probability * (BASE_STRENGTH + 1) < MIN_WEIGHT_PER_NEIGHBOUR * groupSize) continue;
      const rightRelation = invertDirection(right.groupRelation[group]);
      let strength = 0;
      for (let edge = left.edgeStart[leftLink]; edge < left.edgeStart[leftLink + 1]; edge++)
        strength = Math.max(strength, getRelationStrength(relationAlignment, left.edgeRelation[edge], rightRelation));
      this.expandGroup(group, strength, probability, rarity);
    }
  }

  /** Expands those of the groups [from, to) whose relations are best aligned with a relation of `leftLink`. */
  private expandAlignedGroups(leftLink: number, from: number, to: number, probability: number, rarity: number): void {
    const { left, right } = this.pcg.graphs;
    const { pairs, strength, pairsByLeftRelation } = this.pcg.relationAlignment;
    const { start, items } = pairsByLeftRelation;
    for (let edge = left.edgeStart[leftLink]; edge < left.edgeStart[leftLink + 1]; edge++) {
      const leftRelation = left.edgeRelation[edge];
      const end = Math.min(start[leftRelation + 1], start[leftRelation] + ALIGNED_RELATIONS_PER_EDGE);
      for (let index = start[leftRelation]; index < end; index++) {
        const groupRelation = invertDirection(pairs.second[items[index]]);
        const group = findLowerBound(right.groupRelation, from, to, groupRelation);
        if (group < to && right.groupRelation[group] === groupRelation)
          this.expandGroup(group, strength[items[index]], probability, rarity);
      }
    }
  }

  private expandGroup(group: number, strength: number, probability: number, rarity: number): void {
    const { groupNeighbours, groupNeighbourStart } = this.pcg.graphs.right;
    const from = groupNeighbourStart[group];
    const to = groupNeighbourStart[group + 1];
    const weight = probability * (BASE_STRENGTH + strength);
    if (weight < MIN_WEIGHT_PER_NEIGHBOUR * (to - from)) return;
    const score = weight * rarity + (SPECIFICITY_WEIGHT * probability * strength) / (to - from);
    this.accumulator.addAll(groupNeighbours, from, to, score);
  }
}
