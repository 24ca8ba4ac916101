import type { Random } from './random.js';

/** Saves and restores the state of an iterative computation. `State` is plain data. */
export interface CheckpointHooks<State> {
  /** The state to resume from. */
  readonly restoredState?: State;
  /** Call before each step. `getState` runs only if a checkpoint is due, and its result need not be a copy. */
  readonly saveIfDue: (getState: () => State | Promise<State>) => Promise<void>;
}

/** Computes the summed loss of the examples in `batch`, and its gradient, which the next call may overwrite. */
export type Objective = (
  weights: Float32Array,
  batch: readonly number[],
) => Promise<{ loss: number; gradient: Float32Array }>;

export interface TrainingSchedule {
  readonly exampleCount: number;
  readonly batchSize: number;
  readonly stepCount: number;
  readonly learningRate: number;
  /** The L2 penalty on the distance of the weights from `prior`, relative to the mean loss of an example. */
  readonly weightDecay?: number;
  readonly prior?: Float32Array;
}

/** The state of `minimizeWithAdam` before a step. The keys are stored in checkpoints. */
export interface OptimizerState {
  readonly step: number;
  readonly weights: Float32Array;
  readonly moments: Record<'mean' | 'square', Float32Array>;
  /** The state of the random number generator. */
  readonly random: number;
  /** The shuffled examples that remain in this epoch. */
  readonly queue: number[];
  /** The summed loss and the example count of the steps in the second half of the schedule. */
  readonly lateLoss: number;
  readonly lateExamples: number;
}

interface TrainingHooks extends Partial<CheckpointHooks<OptimizerState>> {
  readonly afterStep?: (step: number, loss: number) => Promise<void>;
}

const BETA_1 = 0.9;
const BETA_2 = 0.99;

/**
 * Minimizes `objective` with Adam and a learning rate that decays linearly to 0.
 * @param weights Updated in place.
 * @returns The mean loss per example over the second half of the steps.
 */
export async function minimizeWithAdam(
  weights: Float32Array,
  objective: Objective,
  schedule: TrainingSchedule,
  random: Random,
  { restoredState, saveIfDue, afterStep }: TrainingHooks = {},
): Promise<number> {
  const { exampleCount, stepCount } = schedule;
  const examples = Array.from({ length: exampleCount }, (_, example) => example);
  const batchSize = Math.min(schedule.batchSize, exampleCount);
  const moments = restoredState?.moments ?? {
    mean: new Float32Array(weights.length),
    square: new Float32Array(weights.length),
  };
  let { queue = [], lateLoss = 0, lateExamples = 0 } = restoredState ?? {};
  if (restoredState) {
    weights.set(restoredState.weights);
    random.state = restoredState.random;
  }
  for (let step = restoredState?.step ?? 1; step <= stepCount; step++) {
    if (saveIfDue)
      await saveIfDue(() => ({ step, weights, moments, random: random.state, queue, lateLoss, lateExamples }));
    if (queue.length < batchSize) queue = random.shuffle(examples);
    const { loss, gradient } = await objective(weights, queue.splice(-batchSize));
    applyAdamStep(weights, gradient, batchSize, moments, step, schedule);
    await afterStep?.(step, loss / batchSize);
    if (2 * step <= stepCount) continue;
    lateLoss += loss;
    lateExamples += batchSize;
  }
  return lateLoss / lateExamples;
}

function applyAdamStep(
  weights: Float32Array,
  gradient: Float32Array,
  batchSize: number,
  { mean, square }: OptimizerState['moments'],
  step: number,
  { stepCount, learningRate, weightDecay = 0, prior }: TrainingSchedule,
): void {
  const biasCorrection = Math.sqrt(1 - BETA_2 ** step) / (1 - BETA_1 ** step);
  const stepSize = learningRate * (1 - (step - 1) / stepCount) * biasCorrection;
  for (let index = 0; index < weights.length; index++) {
    const meanGradient = gradient[index] / batchSize + weightDecay * (weights[index] - (prior?.[index] ?? 0));
    mean[index] += (1 - BETA_1) * (meanGradient - mean[index]);
    square[index] += (1 - BETA_2) * (meanGradient * meanGradient - square[index]);
    weights[index] -= (stepSize * mean[index]) / (Math.sqrt(square[index]) + 1e-8);
  }
}
