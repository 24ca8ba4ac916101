import type { Mlp } from '../../compute/models/mlp/network.js';
import { minimizeWithAdam } from '../../compute/numeric/optimizer.js';
import { Random } from '../../compute/numeric/random.js';
import { filterIndexes } from '../../graph/collections/typed-arrays.js';
import type { ComparedPairs } from './compared-pairs.js';
import { CorrectionModel } from './correction-model.js';
import type { PassContext } from './pass-context.js';

/** Indexes of labelled pairs, or of their rows in a `CorrectionModel`. */
export interface LabelledExamples {
  /** Matches that were not selected by their score. */
  readonly seeds: readonly number[];
  /** Curators' decisions. */
  readonly matches: readonly number[];
  readonly nonMatches: readonly number[];
}

/** With fewer labels, the noise of a correction outweighs its gain. */
const MIN_LABEL_COUNT = 10;
const MAX_EXAMPLE_COUNT = 1000;
const MAX_POPULATION_SIZE = 3000;
/** A pair with a lower score adds nothing to a sum of probabilities. A label on one may be wrong, and is left out. */
const MIN_LOG_ODDS = -5;
/** Seeds pass for a random sample of the matches if these fractions of them are uncertain, and are certain. */
const MIN_UNCERTAIN_SEED_FRACTION = 0.04;
const MIN_CERTAIN_SEED_FRACTION = 0.3;
const CERTAIN_PROBABILITY = 0.8;
/** The network's own probabilities count as this many labels, so that labels on uncertain pairs do not move the rest. */
const DISTILLATION_WEIGHT = 100;
const FOLD_COUNT = 3;
/** By how much a correction must raise the log-likelihood of the held-out labels. */
const MIN_HELD_OUT_GAIN = 8;
const SCHEDULE = { exampleCount: 1, batchSize: 1, stepCount: 40, learningRate: 0.15, weightDecay: 1 };

/**
 * Fits a correction to the output layer of `network`, under a Gaussian prior around 0, so that few labels change little.
 * @returns Undefined unless the correction predicts held-out labels better than `network` does.
 */
export async function fineTuneNetwork(
  network: Mlp,
  compared: ComparedPairs,
  context: PassContext,
  labelled: LabelledExamples,
): Promise<{ network: Mlp; loss: number } | undefined> {
  const isPlausible = (pair: number): boolean => context.logOdds[pair] >= MIN_LOG_ODDS;
  const usable = { ...labelled, seeds: areRepresentative(labelled.seeds, context) ? labelled.seeds : [] };
  const pairs = mapExamples(usable, (list) => list.filter(isPlausible).slice(0, MAX_EXAMPLE_COUNT));
  const labelledPairs = [...pairs.seeds, ...pairs.matches, ...pairs.nonMatches];
  if (labelledPairs.length < MIN_LABEL_COUNT) return undefined;

  const plausiblePairs = filterIndexes(context.logOdds.length, isPlausible);
  // Records are ordered by a hash of their ids, so the first pairs are an unbiased sample.
  const populationPairs = [...plausiblePairs.slice(0, MAX_POPULATION_SIZE)];
  const model = new CorrectionModel(network, new Set([...labelledPairs, ...populationPairs]), compared, context);
  const [examples, population] = [mapExamples(pairs, (list) => model.findRows(list)), model.findRows(populationPairs)];
  const initialProbabilities = model.computeProbabilities(new Float32Array(model.width));
  const computeLossOf = (correction: Float32Array, subset: LabelledExamples): number =>
    computeLoss(model.computeProbabilities(correction), subset, population).loss;
  const fitCorrection = async (subset: LabelledExamples): Promise<Float32Array> => {
    const correction = new Float32Array(model.width);
    const objective = (): Promise<{ loss: number; gradient: Float32Array }> => {
      const probabilities = model.computeProbabilities(correction);
      const { loss, logitGradients } = computeLoss(probabilities, subset, population);
      for (const row of population)
        logitGradients[row] +=
          (DISTILLATION_WEIGHT / population.length) * (probabilities[row] - initialProbabilities[row]);
      return Promise.resolve({ loss, gradient: model.computeGradient(logitGradients) });
    };
    await minimizeWithAdam(correction, objective, SCHEDULE, new Random(0));
    return correction;
  };

  let heldOutGain = 0;
  for (let fold = 0; fold < FOLD_COUNT; fold++) {
    const [heldOut, training] = [true, false].map((isHeldOut) =>
      mapExamples(examples, (rows) => rows.filter((_, index) => (index % FOLD_COUNT === fold) === isHeldOut)),
    );
    heldOutGain += computeLossOf(new Float32Array(model.width), heldOut);
    heldOutGain -= computeLossOf(await fitCorrection(training), heldOut);
  }
  if (heldOutGain < MIN_HELD_OUT_GAIN) return undefined;
  const correction = await fitCorrection(examples);
  const loss = computeLossOf(correction, examples) / labelledPairs.length;
  return { network: model.applyCorrection(correction), loss };
}

function mapExamples(
  { seeds, matches, nonMatches }: LabelledExamples,
  transform: (list: readonly number[]) => readonly number[],
): LabelledExamples {
  return { seeds: transform(seeds), matches: transform(matches), nonMatches: transform(nonMatches) };
}

/** Seeds that are all exact matches, or all hard cases, would teach the scorer that the other matches are wrong. */
function areRepresentative(seeds: readonly number[], { probability }: PassContext): boolean {
  const getFraction = (isCounted: (p: number) => boolean): number =>
    seeds.filter((pair) => isCounted(probability[pair])).length / seeds.length;
  return (
    getFraction((p) => p < 0.5) >= MIN_UNCERTAIN_SEED_FRACTION &&
    getFraction((p) => p > CERTAIN_PROBABILITY) >= MIN_CERTAIN_SEED_FRACTION
  );
}

interface Loss {
  readonly loss: number;
  /** By row: the derivative of `loss` by its logit. */
  readonly logitGradients: Float64Array;
}

/**
 * Returns the negative log-likelihood of `examples`. A decision is a Bernoulli trial. Seeds are only positive, so each is
 * instead a draw from `population` in proportion to the probabilities.
 */
function computeLoss(
  probabilities: Float64Array,
  { seeds, matches, nonMatches }: LabelledExamples,
  population: readonly number[],
): Loss {
  const logitGradients = new Float64Array(probabilities.length);
  let loss = 0;
  [nonMatches, [...matches, ...seeds]].forEach((rows, label) => {
    for (const row of rows) {
      loss -= Math.log(Math.max(Number.EPSILON, label ? probabilities[row] : 1 - probabilities[row]));
      logitGradients[row] += probabilities[row] - label;
    }
  });
  const sum = population.reduce((total, row) => total + probabilities[row], Number.EPSILON);
  for (const row of population)
    logitGradients[row] += (seeds.length * probabilities[row] * (1 - probabilities[row])) / sum;
  return { loss: loss + seeds.length * Math.log(Math.max(1, sum)), logitGradients };
}
