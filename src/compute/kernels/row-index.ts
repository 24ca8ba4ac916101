import * as tf from '@tensorflow/tfjs-core';
import { InputError } from '../../common/errors.js';
import { MAX_GPU_ROWS } from '../devices/backend.js';
import { planSumTree } from './sum-tree.js';
import { withGradient } from './tensors.js';

type Operation = (rows: tf.Tensor2D) => tf.Tensor2D;

/** A fixed list of row indexes into a table, with its gather and its segment sum. Each is the gradient of the other. */
export class RowIndex {
  private readonly indexTensor: tf.Tensor1D;
  private readonly retainedTensors: tf.Tensor[] = [];
  private treeSum: Operation | undefined;

  /** [tableRowCount, width] → [indexes.length, width] */
  readonly gather = withGradient<tf.Tensor2D>(
    (table) => this.gatherRows(table),
    (gradient) => this.sumRows(gradient),
  );

  /** [indexes.length, width] → [tableRowCount, width] */
  readonly sum = withGradient<tf.Tensor2D>(
    (values) => this.sumRows(values),
    (gradient) => this.gatherRows(gradient),
  );

  constructor(
    private readonly indexes: Int32Array,
    private readonly tableRowCount: number,
  ) {
    this.indexTensor = this.retainTensor(indexes);
  }

  dispose(): void {
    tf.dispose(this.retainedTensors);
  }

  private retainTensor(values: Int32Array | Float32Array): tf.Tensor1D {
    const tensor = tf.keep(tf.tensor1d(values));
    this.retainedTensors.push(tensor);
    return tensor;
  }

  private gatherRows(table: tf.Tensor2D): tf.Tensor2D {
    return tf.gather(table, this.indexTensor);
  }

  private sumRows(values: tf.Tensor2D): tf.Tensor2D {
    switch (tf.getBackend()) {
      case 'webgpu':
        return (this.treeSum ??= this.createTreeSum())(values);
      case 'wasm':
        return tf.scatterND(tf.expandDims(this.indexTensor, 1), values, [this.tableRowCount, values.shape[1]]);
      default:
        return tf.unsortedSegmentSum(values, this.indexTensor, this.tableRowCount);
    }
  }

  /**
   * WebGPU has no atomic floats, so its segment sum is a compare-and-swap loop that is very slow for a high-degree row.
   * Instead, each level of a reduction tree gathers the values of a row into adjacent windows and average-pools them.
   * On WebGPU, gathering index -1 gives zeros.
   */
  private createTreeSum(): Operation {
    if (Math.max(this.indexes.length, this.tableRowCount) > MAX_GPU_ROWS) {
      throw new InputError(`WebGPU cannot index more than ${MAX_GPU_ROWS} rows. Use the cpu device`, 'UNAVAILABLE');
    }
    const { levels, resultIndex, scale } = planSumTree(this.indexes, this.tableRowCount);
    const levelIndexes = levels.map((level) => this.retainTensor(level.gatherIndexes));
    const [resultIndexes, scales] = [this.retainTensor(resultIndex), this.retainTensor(scale)];
    return (values) => {
      const width = values.shape[1];
      const means = levels.map(({ fanIn }, level) => {
        const windows = tf.reshape<tf.Rank.R3>(tf.gather(values, levelIndexes[level]), [-1, fanIn, width]);
        return (values = tf.reshape(tf.avgPool(windows, [1, fanIn], [1, fanIn], 'valid'), [-1, width]));
      });
      return tf.mul(tf.gather(tf.concat(means), resultIndexes), tf.expandDims(scales, 1));
    };
  }
}
