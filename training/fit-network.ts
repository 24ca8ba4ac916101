import { countWeights, listLayers, type Mlp } from '../src/compute/models/mlp/network.js';
import { WasmMlp } from '../src/compute/models/mlp/wasm.js';
import { minimizeWithAdam, type Objective } from '../src/compute/numeric/optimizer.js';
import type { Random } from '../src/compute/numeric/random.js';
import { sigmoid } from '../src/compute/numeric/sigmoid.js';

/** Weighted examples for a binary classifier. */
export interface Examples {
  /** [exampleCount, inputCount], as multiples of 1/255. */
  readonly inputs: Uint8ClampedArray;
  readonly labels: Uint8Array;
  readonly weights: Float32Array;
}

const BATCH_SIZE = 256;
const EPOCH_COUNT = 3;
const LEARNING_RATE = 0.004;
// Without these two, the network learns to recognize each training set, and is much worse on others.
const WEIGHT_DECAY = 0.0007;
const INPUT_DROPOUT_RATE = 0.17;
/** The width of the first hidden layer of each member of an ensemble. */
const MEMBER_WIDTH = 32;
/** Added to each input's standard deviation, so that a nearly constant input is not amplified. */
const MIN_DEVIATION = 0.05;

/** Trains an ensemble with the cross-entropy loss, and returns it as one network of the given `sizes`. */
export async function fitNetwork(sizes: readonly number[], examples: Examples, random: Random): Promise<Mlp> {
  const exampleCount = examples.labels.length;
  const scaling = measureInputs(examples, sizes[0]);
  const schedule = {
    exampleCount,
    batchSize: BATCH_SIZE,
    stepCount: Math.ceil((EPOCH_COUNT * exampleCount) / BATCH_SIZE),
    learningRate: LEARNING_RATE,
    weightDecay: WEIGHT_DECAY,
  };
  const memberCount = Math.ceil(sizes[1] / MEMBER_WIDTH);
  const memberSizes = sizes.map((size, layer) => (layer === 0 ? size : size / memberCount));
  const members: Mlp[] = [];
  while (members.length < memberCount) {
    const member = { sizes: memberSizes, weights: initializeWeights(memberSizes, random) };
    await minimizeWithAdam(member.weights, createObjective(member, examples, scaling, random), schedule, random);
    foldScaling(member, scaling);
    members.push(member);
  }
  return mergeMembers(sizes, members);
}

/** Places the units of `members` side by side, so that the network's logit is the mean of theirs. */
function mergeMembers(sizes: readonly number[], members: readonly Mlp[]): Mlp {
  const weights = new Float32Array(countWeights(sizes));
  listLayers(sizes).forEach((merged, layer) => {
    const isOutput = layer === sizes.length - 1;
    const scale = isOutput ? 1 / members.length : 1;
    members.forEach((member, index) => {
      const { inputCount, outputCount, kernel, bias } = listLayers(member.sizes)[layer];
      const [firstInput, firstOutput] = [layer === 0 ? 0 : index * inputCount, isOutput ? 0 : index * outputCount];
      for (let output = 0; output < outputCount; output++) {
        weights[merged.bias + firstOutput + output] += scale * member.weights[bias + output];
        for (let input = 0; input < inputCount; input++) {
          const target = merged.kernel + (firstInput + input) * merged.outputCount + firstOutput + output;
          weights[target] = scale * member.weights[kernel + input * outputCount + output];
        }
      }
    });
  });
  return { sizes, weights };
}

/** By input: training sees (byte − mean) × scale. */
type Scaling = Record<'mean' | 'scale', Float32Array>;

function createObjective(
  network: Mlp,
  { inputs, labels, weights }: Examples,
  { mean, scale }: Scaling,
  random: Random,
): Objective {
  const mlp = new WasmMlp(network, BATCH_SIZE);
  const [inputCount] = network.sizes;
  const [batchInputs] = mlp.activations;
  const meanWeight = weights.reduce((sum, weight) => sum + weight, 0) / weights.length;
  return (currentWeights, batch) => {
    mlp.weights.set(currentWeights);
    batch.forEach((example, row) => {
      for (let input = 0; input < inputCount; input++)
        batchInputs[row * inputCount + input] = (inputs[example * inputCount + input] - mean[input]) * scale[input];
      for (let count = 0; count < INPUT_DROPOUT_RATE * inputCount; count++)
        batchInputs[row * inputCount + random.nextInt(inputCount)] = 0;
    });
    let loss = 0;
    const logitGradients = mlp.computeLogits(batch.length).map((logit, row) => {
      const [label, weight] = [labels[batch[row]], weights[batch[row]] / meanWeight];
      loss -= weight * Math.log(sigmoid(label ? logit : -logit));
      return weight * (sigmoid(logit) - label);
    });
    return Promise.resolve({ loss, gradient: mlp.computeGradient(logitGradients) });
  };
}

function initializeWeights(sizes: readonly number[], random: Random): Float32Array {
  const weights = new Float32Array(countWeights(sizes));
  for (const { inputCount, kernel, bias } of listLayers(sizes))
    for (let index = kernel; index < bias; index++) weights[index] = random.nextNormal() / Math.sqrt(inputCount);
  return weights;
}

function measureInputs({ inputs, labels }: Examples, inputCount: number): Scaling {
  const [sums, squareSums] = [new Float64Array(inputCount), new Float64Array(inputCount)];
  for (let index = 0; index < inputs.length; index++) {
    sums[index % inputCount] += inputs[index];
    squareSums[index % inputCount] += inputs[index] * inputs[index];
  }
  const mean = Float32Array.from(sums, (sum) => sum / labels.length);
  const getDeviation = (input: number): number =>
    Math.sqrt(Math.max(0, squareSums[input] / labels.length - mean[input] ** 2));
  return { mean, scale: mean.map((_, input) => 1 / (getDeviation(input) + 255 * MIN_DEVIATION)) };
}

/** Changes the first layer so that it takes inputs from 0 to 1 instead of scaled ones. */
function foldScaling({ sizes, weights }: Mlp, { mean, scale }: Scaling): void {
  const [{ inputCount, outputCount, bias }] = listLayers(sizes);
  for (let input = 0; input < inputCount; input++) {
    for (let output = 0; output < outputCount; output++) {
      const index = input * outputCount + output;
      weights[bias + output] -= weights[index] * scale[input] * mean[input];
      weights[index] *= 255 * scale[input];
    }
  }
}
