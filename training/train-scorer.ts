import type { Mlp } from '../src/compute/models/mlp/network.js';
import { Random } from '../src/compute/numeric/random.js';
import type { PretrainedScorer } from '../src/linkage/records/record-model.js';
import { type Examples, fitNetwork } from './fit-network.js';
import { type TaskPass, UNJUDGED } from './task-pass.js';

const EXAMPLE_COUNT = 600_000;
/** Generated lookalikes make non-matches more common among the hard examples than they are in real data. */
const MATCH_WEIGHT = 1.2;
/** The weight of a set as it was published, relative to each of its augmentations. */
const ORIGINAL_TASK_WEIGHT = 6;
const ORIGINAL_TASK_NAME = /\/(original|large)$/;
/** A pair that the previous pass got right with confidence is sampled this much less often, and weighted up. */
const MIN_DIFFICULTY = 0.08;

/** Trains the network of each pass on the scores of the passes before it. */
export async function trainScorer(
  scorer: PretrainedScorer,
  firstPasses: readonly TaskPass[],
  seed: number,
  sampleSize = EXAMPLE_COUNT,
): Promise<Mlp[]> {
  const random = new Random(seed);
  const networks: Mlp[] = [];
  const passes = [...firstPasses];
  for (const sizes of scorer.networkSizes) {
    const network = await fitNetwork(sizes, sampleExamples(passes, sizes[0], sampleSize, random), random);
    if (networks.push(network) === scorer.networkSizes.length) break;
    for (const [index, pass] of passes.entries()) passes[index] = await pass.advance(network);
  }
  return networks;
}

/** Samples pairs in proportion to their task's weight and their difficulty, and weights them to undo the latter. */
function sampleExamples(
  passes: readonly TaskPass[],
  featureCount: number,
  sampleSize: number,
  random: Random,
): Examples {
  const pairWeights = passes.map((pass) => getPairWeight(pass, passes));
  const getPriority = (passIndex: number, pair: number): number => {
    const { labels, probability } = passes[passIndex];
    const p = probability[pair];
    const error = Math.abs(labels[pair] - p);
    return labels[pair] === UNJUDGED ? 0 : pairWeights[passIndex] * Math.min(1, MIN_DIFFICULTY + 0.1 * p + 4 * error);
  };
  const totalPriority = passes.reduce(
    (total, { activePairs }, passIndex) => activePairs.reduce((sum, pair) => sum + getPriority(passIndex, pair), total),
    0,
  );
  const selections = passes.map(({ activePairs }, passIndex) => {
    const selection: { pair: number; weight: number }[] = [];
    for (const pair of activePairs) {
      const expectedCount = (sampleSize * getPriority(passIndex, pair)) / totalPriority;
      for (let count = Math.floor(expectedCount + random.next()); count > 0; count--)
        selection.push({ pair, weight: pairWeights[passIndex] / expectedCount });
    }
    return selection;
  });

  const exampleCount = selections.reduce((count, { length }) => count + length, 0);
  const inputs = new Uint8ClampedArray(exampleCount * featureCount);
  const [labels, weights] = [new Uint8Array(exampleCount), new Float32Array(exampleCount)];
  let example = 0;
  passes.forEach((pass, passIndex) => {
    const extractor = pass.createExtractor(inputs);
    for (const { pair, weight } of selections[passIndex]) {
      extractor.extractFeatures(pair, example);
      labels[example] = pass.labels[pair];
      weights[example++] = weight * (pass.labels[pair] ? MATCH_WEIGHT : 1);
    }
  });
  return { inputs, labels, weights };
}

/** A large task, and a family of many tasks, count more than a small one, but much less than in proportion. */
function getPairWeight({ family, name, recordCount }: TaskPass, passes: readonly TaskPass[]): number {
  const familySize = passes.filter((pass) => pass.family === family).length;
  const taskSize = 20 + recordCount;
  return (ORIGINAL_TASK_NAME.test(name) ? ORIGINAL_TASK_WEIGHT : 1) * familySize ** -0.5 * taskSize ** -0.75;
}
