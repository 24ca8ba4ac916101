import { instantiateKernel } from '../../kernels/wasm-kernel.js';
import { ENERGY_TERMS, type GradientStep, type TransEModel, type TransETrainer } from './model.js';

interface WasmTransE {
  readonly table: Float32Array;
  /** The array to which `runStep` adds its updates. */
  readonly updateTarget: Float32Array;
  /** Returns the loss. */
  readonly runStep: (step: GradientStep, learningRate: number) => number;
  readonly clipNorms: () => void;
}

/**
 * @param accumulatesGradient Whether updates are summed in a separate array while the table stays constant, so that
 * they can be compared with the gradient of the TensorFlow.js implementation.
 */
export function createWasmTransE(
  { table: initialTable, batches, margin }: TransEModel,
  accumulatesGradient = false,
): WasmTransE {
  const { width } = initialTable;
  const batchStarts = batches.reduce(
    (sums, { weight }, batchIndex) => [...sums, sums[batchIndex] + weight.length],
    [0],
  );
  const sampleCount = batchStarts[batches.length];
  const [kernel, { table, gradientTable, weight, ...parts }] = instantiateKernel({
    table: initialTable.values,
    gradientTable: accumulatesGradient ? initialTable.values.length : 0,
    head: new Int32Array(sampleCount),
    relation: new Int32Array(sampleCount),
    tail: new Int32Array(sampleCount),
    weight: sampleCount,
  });
  batches.forEach((batch, batchIndex) => {
    for (const part of ['head', 'relation', 'tail'] as const) parts[part].set(batch[part], batchStarts[batchIndex]);
    weight.set(batch.weight, batchStarts[batchIndex]);
  });
  const updateTarget = accumulatesGradient ? gradientTable : table;
  return {
    table,
    updateTarget,
    runStep({ batch, corruptedPart, negativeRows, offset }, learningRate) {
      const { base, sign, shift } = ENERGY_TERMS[corruptedPart];
      const columns = [parts[base], parts[shift], parts[corruptedPart], weight].map(
        (column) => column.byteOffset + 4 * batchStarts[batch],
      );
      const samples = [...columns, batches[batch].weight.length, sign];
      return kernel.runSgdPass(
        table.byteOffset,
        updateTarget.byteOffset,
        width,
        ...samples,
        negativeRows.start,
        negativeRows.size,
        offset,
        margin,
        learningRate,
      );
    },
    clipNorms: () => kernel.clipRowNorms(table.byteOffset, table.length / width, width),
  };
}

/** Creates a trainer that runs SGD as in the paper: each sample sees the updates of the previous ones. */
export function createWasmTrainer(model: TransEModel): TransETrainer {
  const { table, runStep, clipNorms } = createWasmTransE(model);
  return {
    train(epochs) {
      let loss = 0;
      for (const { steps, learningRate } of epochs) {
        loss = steps.reduce((sum, step) => sum + runStep(step, learningRate), 0);
        clipNorms();
      }
      return Promise.resolve(loss);
    },
    readTable: () => Promise.resolve(table.slice()),
    writeTable: (values) => Promise.resolve(table.set(values)),
    dispose: () => Promise.resolve(),
  };
}
