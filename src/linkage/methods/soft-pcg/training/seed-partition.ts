import type { Random } from '../../../../compute/numeric/random.js';
import { type AssignmentResult, getPairProbability } from '../../../assignment/assignment-result.js';
import { forEachCell } from '../../../pairs/candidate-table.js';
import type { EntityPair } from '../../../pairs/pair-table.js';
import { type Anchors, createAnchors } from '../../../task/anchors.js';
import { getCardinalityPolicy } from '../../../task/cardinality.js';
import { selectUnambiguousPairs } from '../../../task/labels.js';
import type { LinkageTask } from '../../../task/linkage-task.js';
import type { LinkageInput } from '../iteration-state.js';
import { MIN_HELD_OUT_COUNT, SUFFICIENT_HELD_OUT_COUNT } from './training-set.js';

const HOLD_OUT_FRACTION = 0.25;
const MAX_HELD_OUT_COUNT = 3000;
/** A seed with lower log-odds is flagged. */
const FLAG_LOG_ODDS = -4;
/** A flagged seed is suspect if its probability is below this, and a competing pair's is above the next constant. */
const MAX_SUSPECT_PROBABILITY = 0.002;
const MIN_COMPETITOR_PROBABILITY = 0.9;
/** Training on wrong seeds keeps competitors from reaching that, so this lower one excludes a seed from training. */
const MIN_COMPETITOR_PROBABILITY_IN_TRAINING = 0.5;

/** Seeds are compared by identity, so they are saved as indexes into `auditableSeeds`. The keys are stored. */
export interface SeedCheckpoint {
  readonly anchors: Anchors;
  /** The flagged seeds. */
  readonly doubted: readonly number[];
  readonly suspects: readonly number[];
  /** The seeds that are excluded from training. */
  readonly beaten: readonly number[];
}

/**
 * Decides how each seed is used. Most are anchors. Some are **held out**: they are predicted like unlabelled pairs, and
 * so are training examples. A seed with a low score is **flagged**, which removes it from the anchors. It becomes
 * **suspect** if a competing pair then wins the assignment.
 */
export class SeedPartition {
  /** The seeds that may be flagged. Several seeds of one entity are taken as deliberate, and are always anchors. */
  readonly auditableSeeds: readonly EntityPair[];
  anchors: Anchors;
  flaggedSeeds: readonly EntityPair[] = [];
  suspects = new Set<EntityPair>();
  private readonly heldOutPairs: readonly EntityPair[];
  private excludedFromTraining = new Set<EntityPair>();
  private inheritedSuspects: readonly EntityPair[] = [];

  /** @param random Omit it in a run that does not train. Then no seed is held out. */
  constructor(
    private readonly task: LinkageTask,
    input: LinkageInput,
    random?: Random,
  ) {
    const { labels, cardinality } = task;
    this.auditableSeeds = selectUnambiguousPairs(labels.seeds, cardinality);
    // Without edges, an anchor is no evidence for other pairs, so confirmed pairs can be held out too.
    const eligiblePairs = [
      ...this.auditableSeeds,
      ...labels.sameIdentifier,
      ...(input.hasStructure ? [] : selectUnambiguousPairs(labels.confirmed, cardinality)),
    ];
    const heldOutCount = Math.floor(getHoldOutFraction(input, eligiblePairs.length) * eligiblePairs.length);
    this.heldOutPairs = random?.shuffle(eligiblePairs).slice(0, Math.min(MAX_HELD_OUT_COUNT, heldOutCount)) ?? [];
    this.anchors = createAnchors(this.heldOutPairs, task);
  }

  get trainingPairs(): EntityPair[] {
    return this.heldOutPairs.filter((pair) => !this.excludedFromTraining.has(pair));
  }

  /** Marks the suspect seeds of a previous run as suspect without auditing them again. */
  inheritSuspects(suspects: readonly EntityPair[]): void {
    this.inheritedSuspects = suspects;
    this.suspects = new Set(suspects);
    if (suspects.length > 0) this.finalizeSeeds();
  }

  /**
   * @param seeds A subset of `auditableSeeds`.
   * @param logOdds By index in `seeds`: its score.
   */
  flagSeeds(seeds: readonly EntityPair[], logOdds: Float32Array): void {
    this.flaggedSeeds = seeds.filter((_, index) => logOdds[index] < FLAG_LOG_ODDS);
    this.anchors = createAnchors([...this.heldOutPairs, ...this.inheritedSuspects, ...this.flaggedSeeds], this.task);
  }

  /** Recomputes which of the flagged seeds are suspect, and which are excluded from training. */
  updateSuspects(assignment: AssignmentResult): void {
    const { table, probability, bestProbability } = assignment;
    const policy = getCardinalityPolicy(this.task.cardinality);
    const bestProbabilityByRight = new Float64Array(this.task.sources.right.graph.entities.length);
    if (this.flaggedSeeds.length > 0 && policy.isUnique('right')) {
      forEachCell(table, (cell) => {
        const rightEntity = table.right[cell];
        bestProbabilityByRight[rightEntity] = Math.max(bestProbabilityByRight[rightEntity], probability[cell]);
      });
    }
    const getCompetitorProbability = (leftEntity: number, rightEntity: number): number =>
      Math.max(policy.isUnique('left') ? bestProbability[leftEntity] : 0, bestProbabilityByRight[rightEntity]);
    const findOutscoredSeeds = (minCompetitorProbability: number): EntityPair[] =>
      this.flaggedSeeds.filter(
        ([leftEntity, rightEntity]) =>
          getPairProbability(assignment, leftEntity, rightEntity) < MAX_SUSPECT_PROBABILITY &&
          getCompetitorProbability(leftEntity, rightEntity) > minCompetitorProbability,
      );
    this.excludedFromTraining = new Set(findOutscoredSeeds(MIN_COMPETITOR_PROBABILITY_IN_TRAINING));
    this.suspects = new Set([...this.inheritedSuspects, ...findOutscoredSeeds(MIN_COMPETITOR_PROBABILITY)]);
  }

  /** Anchors every seed that is not suspect, including the held-out ones. */
  finalizeSeeds(): void {
    this.anchors = createAnchors([...this.suspects], this.task);
  }

  saveCheckpoint(): SeedCheckpoint {
    const toIndexes = (seeds: ReadonlySet<EntityPair>): number[] =>
      this.auditableSeeds.flatMap((seed, index) => (seeds.has(seed) ? [index] : []));
    return {
      anchors: this.anchors,
      doubted: toIndexes(new Set(this.flaggedSeeds)),
      suspects: toIndexes(this.suspects),
      beaten: toIndexes(this.excludedFromTraining),
    };
  }

  restoreCheckpoint(checkpoint: SeedCheckpoint): void {
    const toSeeds = (indexes: readonly number[]): EntityPair[] => indexes.map((index) => this.auditableSeeds[index]);
    this.anchors = checkpoint.anchors;
    this.flaggedSeeds = toSeeds(checkpoint.doubted);
    this.suspects = new Set(toSeeds(checkpoint.suspects));
    this.excludedFromTraining = new Set(toSeeds(checkpoint.beaten));
  }
}

function getHoldOutFraction(
  { hasStructure, tokenIndexes, terminologies }: LinkageInput,
  eligibleCount: number,
): number {
  if (terminologies) return 0;
  if (!hasStructure) return 1;
  if (HOLD_OUT_FRACTION * eligibleCount >= SUFFICIENT_HELD_OUT_COUNT) return HOLD_OUT_FRACTION;
  // A few seeds are more useful as anchors, unless token blocking can retrieve them as candidates.
  const isRetrievable = tokenIndexes.length > 0 && eligibleCount >= 2 * MIN_HELD_OUT_COUNT;
  return isRetrievable ? Math.min(1 / 2, SUFFICIENT_HELD_OUT_COUNT / eligibleCount) : 0;
}
