import { SEGMENT_SUM_PADDING_FACTOR } from '../../devices/backend.js';
import type { Device } from '../../devices/device.js';
import type { TransEModel, TransETrainer } from './model.js';
import { createWasmTrainer } from './wasm.js';

/** Enough to saturate a large GPU. A step allocates about twenty tensors of this size. */
const MAX_CELLS_PER_BATCH = 2 ** 25;

/** Uses the Wasm kernel on the CPU, so that TensorFlow.js is loaded only for a GPU. */
export async function createTrainer(model: TransEModel, device: Device): Promise<TransETrainer> {
  if (device.name === 'cpu') return createWasmTrainer(model);
  return (await import('./tfjs.js')).createTfjsTrainer(model, device);
}

/** The maximum number of samples in a batch, for vectors of length `width`. */
export async function getMaxBatchSize(device: Device, width: number): Promise<number> {
  const cellCount =
    device.name === 'cpu'
      ? MAX_CELLS_PER_BATCH
      : Math.min(MAX_CELLS_PER_BATCH, (await device.getBackend()).maxTensorSize / SEGMENT_SUM_PADDING_FACTOR);
  return Math.floor(cellCount / width);
}
