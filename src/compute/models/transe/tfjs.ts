import * as tf from '@tensorflow/tfjs-core';
import { getOrCreate } from '../../../common/memoize.js';
import type { TriplePart } from '../../../graph/triple-set.js';
import type { Device } from '../../devices/device.js';
import { RowIndex } from '../../kernels/row-index.js';
import { computeRowL1Norms, readTensors, sumAll, toTensor } from '../../kernels/tensors.js';
import { ENERGY_TERMS, type GradientStep, type Samples, type TransEModel, type TransETrainer } from './model.js';

const MAX_GRADIENT_RMS = 3;

/** A batch of samples on the device. */
export class DeviceBatch {
  private readonly parts: Record<TriplePart, RowIndex>;
  private readonly weight: tf.Tensor2D;
  /** By the size of a row range: the index that maps sample i to row i modulo that size. */
  private readonly cyclicIndexes = new Map<number, RowIndex>();

  constructor({ head, relation, tail, weight }: Samples, rowCount: number) {
    const createIndex = (rows: Int32Array): RowIndex => new RowIndex(rows, rowCount);
    this.parts = { head: createIndex(head), relation: createIndex(relation), tail: createIndex(tail) };
    this.weight = tf.tensor2d(weight, [weight.length, 1]);
  }

  /**
   * IPTransE's equations 3 and 4, and 8 for paths. `table` is negated rather than the samples, which are far more
   * numerous.
   */
  computeLoss(table: tf.Tensor2D, { corruptedPart, negativeRows, offset }: GradientStep, margin: number): tf.Scalar {
    const { base, sign, shift } = ENERGY_TERMS[corruptedPart];
    const negated = tf.neg(table);
    const prediction = tf.add(this.parts[base].gather(table), this.parts[shift].gather(sign > 0 ? table : negated));
    const computeEnergy = (negatedTarget: tf.Tensor2D): tf.Tensor2D =>
      computeRowL1Norms(tf.add(prediction, negatedTarget));
    const rows = tf.slice(negated, negativeRows.start, negativeRows.size);
    const rotatedRows = tf.slice(tf.concat([rows, rows]), offset, negativeRows.size);
    const negatives = this.getCyclicIndex(negativeRows.size).gather(rotatedRows);
    const positiveEnergy = computeEnergy(this.parts[corruptedPart].gather(negated));
    const violation = tf.sub(tf.add(positiveEnergy, margin), computeEnergy(negatives));
    return sumAll(tf.mul(tf.relu(violation), this.weight));
  }

  dispose(): void {
    for (const index of [...Object.values(this.parts), ...this.cyclicIndexes.values()]) index.dispose();
    this.weight.dispose();
  }

  private getCyclicIndex(size: number): RowIndex {
    return getOrCreate(this.cyclicIndexes, size, () => {
      const rows = new Int32Array(this.weight.size).map((_, sample) => sample % size);
      return new RowIndex(rows, size);
    });
  }
}

function clipNorms(table: tf.Tensor2D): tf.Tensor2D {
  return tf.div(table, tf.maximum(tf.sqrt(tf.sum(tf.square(table), 1, true)), 1));
}

/**
 * Returns rows − learningRate · gradient, with each row of `gradient` clipped. The gradient of a high-degree entity
 * sums thousands of samples that SGD would have applied one after another, so an unclipped step would overshoot.
 */
export function applyClippedGradient(rows: tf.Tensor2D, gradient: tf.Tensor, learningRate: number): tf.Tensor2D {
  const gradientRms = tf.sqrt(tf.mean(tf.square(gradient), 1, true));
  const stepSizes = tf.div(learningRate * MAX_GRADIENT_RMS, tf.maximum(gradientRms, MAX_GRADIENT_RMS));
  return tf.sub(rows, tf.mul(gradient, stepSizes));
}

/** Creates a trainer that runs mini-batch gradient descent on `device`. */
export function createTfjsTrainer(model: TransEModel, device: Device): Promise<TransETrainer> {
  return device.run(() => {
    const { width, values } = model.table;
    const rowCount = values.length / width;
    const batches = model.batches.map((samples) => new DeviceBatch(samples, rowCount));
    let table = toTensor(model.table);
    const updateTable = (computeTable: () => tf.Tensor2D): void => {
      const next = tf.keep(tf.tidy(computeTable));
      table.dispose();
      table = next;
    };
    const runStep = (step: GradientStep, learningRate: number): tf.Tensor => {
      const { value, grad } = tf.valueAndGrad((rows: tf.Tensor2D) =>
        batches[step.batch].computeLoss(rows, step, model.margin),
      )(table);
      updateTable(() => applyClippedGradient(table, grad, learningRate));
      return value;
    };
    return {
      train: (epochs) =>
        device.run(async () => {
          let losses: tf.Tensor[] = [];
          for (const { steps, learningRate } of epochs) {
            tf.dispose(losses);
            losses = steps.map((step) => tf.tidy(() => runStep(step, learningRate)));
            updateTable(() => clipNorms(table));
          }
          const lossValues = await readTensors(() => losses);
          return lossValues.reduce((sum, [loss]) => sum + loss, 0);
        }),
      readTable: () => device.run(async () => (await readTensors(() => [table.clone()]))[0]),
      writeTable: (next) => device.run(() => updateTable(() => toTensor({ width, values: next }))),
      dispose: () => device.release([...batches, table]),
    };
  });
}
