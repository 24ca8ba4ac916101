import type { Device } from '../../devices/device.js';
import { Random } from '../../numeric/random.js';
import type { Epoch, TransEModel } from './model.js';
import { createTrainer, getMaxBatchSize } from './trainer.js';

const WIDTH = 64;
const SAMPLES_PER_ENTITY = 20;
const RELATION_COUNT = 200;

/** A synthetic graph with a skewed degree distribution, for testing and benchmarking devices. */
export function createSyntheticModel(sampleCount: number): TransEModel {
  const random = new Random(1);
  const entityCount = Math.ceil(sampleCount / SAMPLES_PER_ENTITY);
  const sampleSkewedRows = (firstRow: number, rowCount: number): Int32Array =>
    new Int32Array(sampleCount).map(() => firstRow + Math.floor(rowCount * random.next() ** 3));
  const head = sampleSkewedRows(0, entityCount);
  const relation = sampleSkewedRows(entityCount, RELATION_COUNT);
  const tail = sampleSkewedRows(0, entityCount);
  const values = new Float32Array((entityCount + RELATION_COUNT) * WIDTH).map(() => (random.next() - 0.5) / 2);
  const batch = { head, relation, tail, weight: new Float32Array(sampleCount).fill(1) };
  return { table: { width: WIDTH, values }, batches: [batch], margin: 3 };
}

export function createSyntheticEpochs({ table }: TransEModel, epochCount: number, learningRate: number): Epoch[] {
  const entityCount = table.values.length / WIDTH - RELATION_COUNT;
  const negativeRows = { start: 0, size: entityCount };
  return Array.from({ length: epochCount }, (_, epoch) => ({
    steps: [
      { batch: 0, corruptedPart: epoch % 2 ? 'head' : 'tail', negativeRows, offset: (epoch * 7919) % entityCount },
    ],
    learningRate,
  }));
}

/** Returns triples per second, in batches of up to `sampleCount`, after a warm-up that compiles the shaders. */
export async function measureThroughput(device: Device, sampleCount: number, epochCount: number): Promise<number> {
  const model = createSyntheticModel(Math.min(sampleCount, await getMaxBatchSize(device, WIDTH)));
  const trainer = await createTrainer(model, device);
  try {
    await trainer.train(createSyntheticEpochs(model, 2, 0.01));
    const startTime = performance.now();
    await trainer.train(createSyntheticEpochs(model, epochCount, 0.01));
    return (1000 * epochCount * model.batches[0].weight.length) / (performance.now() - startTime);
  } finally {
    await trainer.dispose();
  }
}
