import { getWeightLayout, type ScorerNetwork, type TrainingLists } from '../../../compute/models/scorer/network.js';
import { createWasmObjective, createWasmScorer } from '../../../compute/models/scorer/wasm.js';
import { minimizeWithAdam } from '../../../compute/numeric/optimizer.js';
import type { Random } from '../../../compute/numeric/random.js';
import { countEdges } from '../../../graph/adjacency.js';
import { type Assigner, createAssigner } from '../../assignment/assigner.js';
import {
  type AssignmentResult,
  createAssignmentResult,
  getAvailability,
  MIN_AVAILABILITY,
  rankCandidates,
} from '../../assignment/assignment-result.js';
import { estimateUnmatchedRateFromSeeds } from '../../assignment/unmatched-rate.js';
import { dropCandidates, getCandidates, MAX_LOG_ODDS, type OddsTable } from '../../pairs/candidate-table.js';
import type { EntityPair, RankedCandidates } from '../../pairs/pair-table.js';
import { type Anchors, createAnchors, listAnchorPairs } from '../../task/anchors.js';
import type { IterationReport, MethodInput } from '../method.js';
import { sampleHeldOutSeeds } from './hold-out.js';
import { PseudoLabelCap } from './pseudo-label-cap.js';
import { SCORE_FEATURE_COUNT, type ScoreTable, standardizeScores } from './score-table.js';

export type CalibrationResult = Omit<IterationReport, 'device' | 'round' | 'rounds' | 'loss'> & {
  /** The same assignment before the held-out seeds are anchored, in which they are ordinary candidates. */
  readonly pairsWithHeldOut: RankedCandidates;
};

/** Each pass is fitted to the assignment of the previous pass. */
const PASS_COUNT = 6;
/** Positive, so that the candidates keep their order. */
const MIN_SHRINKAGE_FACTOR = 0.01;
const INITIAL_UNMATCHED_RATE = 0.2;
const PRIOR_SCORE_WEIGHT = 4;
const SCHEDULE = { batchSize: 64, stepCount: 100, learningRate: 0.5 };
/** The L2 penalty on the distance from the prior, relative to the summed loss of all lists. */
const WEIGHT_DECAY = 0.02;

/**
 * Converts the scores of EPEA or IPTransE to probabilities. Some seeds are held out of training. A linear model, fitted
 * to their candidate lists, gives each pair its odds against "no match", and the assignment normalizes the odds.
 */
export class Calibrator {
  readonly heldOut: readonly EntityPair[];
  /** The labelled pairs that the model may be trained on. */
  readonly trainingPairs: readonly EntityPair[];
  readonly anchors: Anchors;
  readonly pseudoLabelCap = new PseudoLabelCap();
  private readonly assigner: Assigner;

  constructor(
    private readonly input: MethodInput,
    private readonly random: Random,
  ) {
    this.heldOut = sampleHeldOutSeeds(input, random);
    this.trainingPairs = listAnchorPairs(this.heldOut, input.labels);
    this.assigner = createAssigner(input);
    this.anchors = createAnchors(this.heldOut, input);
  }

  async calibrate(scores: ScoreTable): Promise<CalibrationResult> {
    const table = {
      stride: scores.stride,
      sizes: scores.sizes.slice(),
      right: scores.right.slice(),
      odds: new Float32Array(scores.right.length),
    };
    const { assignment, unmatchedRate } = await this.fitOdds(table, standardizeScores(scores));
    this.pseudoLabelCap.updateWeight(this.heldOut, assignment.best, unmatchedRate);
    const shrinkageFactor = this.estimateShrinkageFactor(assignment);
    const pairsWithHeldOut = rankCandidates(this.shrinkProbabilities(assignment, shrinkageFactor));

    // In the final assignment, the held-out seeds are anchors like all other labelled pairs.
    const { isLeftAnchored, isRightAnchored } = createAnchors([], this.input);
    isLeftAnchored.forEach((isAnchored, leftIndex) => {
      if (isAnchored) table.sizes[leftIndex] = 0;
      else dropCandidates(table, leftIndex, isRightAnchored);
    });
    const finalAssignment = this.shrinkProbabilities(this.assigner.assignMatches(table, assignment), shrinkageFactor);
    const pairs = rankCandidates(finalAssignment);
    const recalledSeeds = this.heldOut.filter(([leftIndex, rightIndex]) =>
      getCandidates(scores, leftIndex).includes(rightIndex),
    );
    return {
      pairs,
      suspectSeeds: [],
      candidates: pairs.right.length,
      candidateRecall: recalledSeeds.length / this.heldOut.length,
      scores,
      pairsWithHeldOut,
    };
  }

  /**
   * Alternates between fitting the linear model to the held-out seeds and assigning matches. Writes `table.odds`.
   * @param features [leftCount, stride, SCORE_FEATURE_COUNT]
   */
  private async fitOdds(
    table: OddsTable,
    features: Float32Array,
  ): Promise<{ assignment: AssignmentResult; unmatchedRate: number }> {
    const { heldOut, anchors, input, random } = this;
    const degrees = table.sizes.map((_, leftIndex) => countEdges(input.sources.left.adjacency, leftIndex));

    // Hidden units that are initialized to zero get no gradient, so the scorer network acts as a linear model.
    const width = SCORE_FEATURE_COUNT;
    const layout = getWeightLayout(width);
    const prior = new Float32Array(layout.length);
    prior[layout.skip] = PRIOR_SCORE_WEIGHT;
    const network = { width, centre: new Float32Array(width), weights: prior.slice() };
    const schedule = { ...SCHEDULE, exampleCount: heldOut.length, weightDecay: WEIGHT_DECAY / heldOut.length, prior };

    let unmatchedRate = INITIAL_UNMATCHED_RATE;
    let assignment: AssignmentResult | undefined;
    for (let pass = 1; ; pass++) {
      const lists = { ...this.buildTrainingLists(table, features, assignment), unmatchedRate };
      await minimizeWithAdam(network.weights, createWasmObjective(network, lists), schedule, random);
      writeOdds(table, features, network);
      assignment = this.assigner.assignMatches(table, assignment);
      if (pass === PASS_COUNT) return { assignment, unmatchedRate };
      unmatchedRate = estimateUnmatchedRateFromSeeds(anchors, degrees, heldOut, assignment);
    }
  }

  /**
   * Correct predictions over expected ones. A fit to few seeds is overconfident, so one certain error is added as a
   * prior.
   */
  private estimateShrinkageFactor({ best, bestProbability }: AssignmentResult): number {
    const correctCount = this.heldOut.filter(([leftIndex, rightIndex]) => best[leftIndex] === rightIndex).length;
    const expectedCount = this.heldOut.reduce((sum, [leftIndex]) => sum + bestProbability[leftIndex], 1);
    return Math.max(MIN_SHRINKAGE_FACTOR, Math.min(1, correctCount / expectedCount));
  }

  private shrinkProbabilities(
    { table, probability, rightUnmatchedProbability }: AssignmentResult,
    shrinkageFactor: number,
  ): AssignmentResult {
    const shrunkProbabilities = new Float64Array(probability.length);
    table.sizes.forEach((size, leftIndex) => {
      for (let cell = leftIndex * table.stride; cell < leftIndex * table.stride + size; cell++) {
        const maxProbability = this.pseudoLabelCap.getMaxProbability(leftIndex, table.right[cell]);
        shrunkProbabilities[cell] = Math.min(shrinkageFactor * probability[cell], maxProbability);
      }
    });
    return createAssignmentResult(table, { probability: shrunkProbabilities, rightUnmatchedProbability });
  }

  private buildTrainingLists(
    table: OddsTable,
    allFeatures: Float32Array,
    previous?: AssignmentResult,
  ): Omit<TrainingLists, 'unmatchedRate'> {
    const { stride } = table;
    const [sizes, targets] = [0, 1].map(() => new Int32Array(this.heldOut.length));
    const offsets = new Float32Array(sizes.length * stride);
    const listLength = stride * SCORE_FEATURE_COUNT;
    const features = new Float32Array(sizes.length * listLength);
    this.heldOut.forEach(([leftIndex, trueRightIndex], listIndex) => {
      const candidates = getCandidates(table, leftIndex);
      sizes[listIndex] = candidates.length;
      targets[listIndex] = candidates.indexOf(trueRightIndex);
      features.set(allFeatures.subarray(leftIndex * listLength, (leftIndex + 1) * listLength), listIndex * listLength);
      if (!previous) return;
      // The assignment discounts pairs whose right entity is taken. As an offset, that discount is not learned twice.
      candidates.forEach((rightIndex, rank) => {
        const availability = getAvailability(previous, leftIndex, rightIndex);
        offsets[listIndex * stride + rank] = Math.log(Math.max(MIN_AVAILABILITY, availability));
      });
    });
    return { stride, sizes, features, offsets, targets };
  }
}

function writeOdds({ stride, sizes, odds }: OddsTable, features: Float32Array, network: ScorerNetwork): void {
  const scorer = createWasmScorer(network, stride);
  sizes.forEach((size, leftIndex) => {
    const firstCell = leftIndex * stride;
    scorer.features.set(features.subarray(firstCell * network.width, (firstCell + size) * network.width));
    const logOdds = scorer.score(size);
    for (let rank = 0; rank < size; rank++) odds[firstCell + rank] = Math.exp(Math.min(MAX_LOG_ODDS, logOdds[rank]));
  });
}
