import type { BestCandidates } from '../../assignment/assignment-result.js';

/** The initial number of training iterations, for graphs with edges and for tables. */
const GRAPH_TRAINING_ITERATIONS = 7;
const TABLE_TRAINING_ITERATIONS = 5;
const MIN_TRAINING_ITERATIONS = 4;
const MAX_TRAINING_ITERATIONS = 20;
const GRAPH_FROZEN_ITERATIONS = 3;
const TABLE_FROZEN_ITERATIONS = 1;
const MAX_FROZEN_ITERATIONS_AFTER_EARLY_STOP = 2;
/** Training is extended while an iteration changes the number of matches by more than this fraction. */
const EXTENSION_THRESHOLD = 0.04;
/** Training stops early when an iteration changes the number of matches by less than this fraction. */
const EARLY_STOP_THRESHOLD = 0.002;
/** By this iteration, most neighbours of a seed are matched, and are evidence for or against it. */
const GRAPH_AUDIT_ITERATION = 3;

/** The keys are stored in checkpoints. */
export interface ScheduleCheckpoint {
  readonly trainingRounds: number;
  readonly frozenRounds: number;
  readonly lastMatches: number;
}

/**
 * Decides what each iteration does. Iterations are numbered from 1. The scorer is trained in the first ones. In the
 * last ones it is frozen, and the held-out seeds become anchors.
 */
export class Schedule {
  private trainingIterationCount: number;
  private frozenIterationCount: number;
  private previousMatchCount = 0;

  /** @param hasStructure Whether both graphs have edges. */
  constructor(private readonly hasStructure: boolean) {
    this.trainingIterationCount = hasStructure ? GRAPH_TRAINING_ITERATIONS : TABLE_TRAINING_ITERATIONS;
    this.frozenIterationCount = hasStructure ? GRAPH_FROZEN_ITERATIONS : TABLE_FROZEN_ITERATIONS;
  }

  /** `adapt` may change it until training ends. */
  get iterationCount(): number {
    return this.trainingIterationCount + this.frozenIterationCount;
  }

  isTraining(iteration: number): boolean {
    return iteration <= this.trainingIterationCount;
  }

  endsTraining(iteration: number): boolean {
    return iteration === this.trainingIterationCount;
  }

  auditsSeeds(iteration: number): boolean {
    return iteration === (this.hasStructure ? GRAPH_AUDIT_ITERATION : 1);
  }

  /** Schema alignment is expensive and converges early. */
  alignsSchemas(iteration: number): boolean {
    return this.isTraining(iteration) && (iteration <= 2 || iteration % 4 === 0);
  }

  alignsRelations(iteration: number): boolean {
    return iteration === 1 || iteration % 2 === 0;
  }

  /** The first iterations change all rows, and the last must score them all with the same model. */
  rescoresAllRows(iteration: number): boolean {
    return iteration <= (this.hasStructure ? 2 : 1) || iteration === this.iterationCount;
  }

  /** Extends or shortens training: from few seeds, matches spread for many iterations, but from good names, for two. */
  adapt(iteration: number, { bestProbability }: BestCandidates): void {
    const matchCount = bestProbability.reduce((count, probability) => count + Number(probability > 0.5), 0);
    const change = Math.abs(matchCount - this.previousMatchCount) / Math.max(1, matchCount);
    this.previousMatchCount = matchCount;
    if (this.endsTraining(iteration) && change > EXTENSION_THRESHOLD && iteration < MAX_TRAINING_ITERATIONS) {
      this.trainingIterationCount++;
    } else if (this.isTraining(iteration) && change < EARLY_STOP_THRESHOLD && iteration >= MIN_TRAINING_ITERATIONS) {
      this.trainingIterationCount = iteration;
      this.frozenIterationCount = Math.min(MAX_FROZEN_ITERATIONS_AFTER_EARLY_STOP, this.frozenIterationCount);
    }
  }

  saveCheckpoint(): ScheduleCheckpoint {
    return {
      trainingRounds: this.trainingIterationCount,
      frozenRounds: this.frozenIterationCount,
      lastMatches: this.previousMatchCount,
    };
  }

  restoreCheckpoint(checkpoint: ScheduleCheckpoint): void {
    this.trainingIterationCount = checkpoint.trainingRounds;
    this.frozenIterationCount = checkpoint.frozenRounds;
    this.previousMatchCount = checkpoint.lastMatches;
  }
}
