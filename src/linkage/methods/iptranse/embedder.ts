import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Device } from '../../../compute/devices/device.js';
import type { JointMap } from '../../../compute/models/transe/joint-map.js';
import type { Epoch, GradientStep, RowRange, TransETrainer } from '../../../compute/models/transe/model.js';
import { createTrainer, getMaxBatchSize } from '../../../compute/models/transe/trainer.js';
import type { CheckpointHooks } from '../../../compute/numeric/optimizer.js';
import type { Random } from '../../../compute/numeric/random.js';
import { getVector, selectRows } from '../../../graph/model/vectors.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import type { MethodInput } from '../method.js';
import {
  createRandomSpace,
  createTableLayout,
  type EmbeddingSpace,
  packTable,
  unpackTable,
} from './embedding-space.js';
import { samplePaths } from './paths.js';
import type { PseudoLabel } from './pseudo-labels.js';
import { buildSampleBatches, type TrainingGraph } from './samples.js';
import type { SharedRelations } from './shared-relations.js';

/** The pairs that the next epochs treat as matches. */
export interface AlignedPairs {
  readonly seeds: readonly EntityPair[];
  readonly softPairs: readonly PseudoLabel[];
}

/**
 * The state of `trainUntil`. On resume, the samples are rebuilt from `randomAtStart`. The keys are stored in
 * checkpoints.
 */
export interface EmbedderCheckpoint {
  readonly epoch: number;
  readonly randomAtStart: number;
  readonly random: number;
  readonly table: Float32Array;
  readonly map: Float32Array | undefined;
}

/** A run can be checkpointed or aborted after about this many samples. */
const SAMPLES_PER_CHECKPOINT = 10_000_000;

/** Learns the vectors of both graphs, by minimizing the three terms of equation 1. */
export class Embedder {
  space: EmbeddingSpace;
  private epoch = 0;
  private readonly graphs: readonly TrainingGraph[];

  /** @param map Undefined for parameter sharing, in which the two entities of a seed have one vector. */
  constructor(
    private readonly input: Omit<MethodInput, 'onIteration'> & { readonly device: Device },
    relations: SharedRelations,
    private readonly map: JointMap | undefined,
    private readonly random: Random,
  ) {
    const { left, right } = input.sources;
    const { embedding, dimensions } = input.options.iptranse;
    this.graphs = [left, right].map(({ graph: { triples }, adjacency }, side) => ({
      triples,
      paths: embedding === 'ptranse' ? samplePaths(triples, adjacency, random) : undefined,
      directedRelations: relations.directedRelations[side],
    }));
    this.space = createRandomSpace(
      [left.graph.entities.length, right.graph.entities.length, relations.count],
      dimensions,
      random,
    );
  }

  /** Trains up to `lastEpoch`, and returns the mean loss per sample of that epoch. */
  async trainUntil(
    lastEpoch: number,
    { seeds, softPairs }: AlignedPairs,
    { restoredState, saveIfDue }: Partial<CheckpointHooks<EmbedderCheckpoint>> = {},
  ): Promise<number> {
    const { device, options, signal } = this.input;
    const layout = createTableLayout(this.space, this.map ? [] : seeds);
    const table = packTable(this.space, layout);
    if (restoredState) this.random.state = restoredState.randomAtStart;
    const randomAtStart = this.random.state;
    const maxBatchSize = await getMaxBatchSize(device, table.width);
    const batchGroups = buildSampleBatches(this.graphs, layout, softPairs, maxBatchSize, this.random);
    if (restoredState) {
      this.epoch = restoredState.epoch;
      this.random.state = restoredState.random;
      table.values.set(restoredState.table);
      if (this.map) this.map.weights = restoredState.map?.slice();
    }
    const batches = batchGroups.flat();
    const sampleCount = batches.reduce((sum, { weight }) => sum + weight.length, 0);

    // Negatives come from the triple's own graph. Those from the other graph would push the two spaces apart.
    const batchRowRanges = batchGroups.flatMap((group, groupIndex) => group.map(() => layout.rowRanges[groupIndex]));
    const createNextEpoch = (): Epoch => ({
      steps: batchRowRanges.map((batchRows, batch) => this.createStep(batch, batchRows, layout.rowRanges[2])),
      learningRate: this.getLearningRate(this.epoch++),
    });
    const seedRows = [0, 1].map((side) => Int32Array.from(seeds, (seed) => layout.rowIndexes[side][seed[side]]));

    const model = { table, batches, margin: options.iptranse.margin };
    const trainer = await createTrainer(model, device);
    try {
      let loss = 0;
      while (this.epoch < lastEpoch) {
        await saveIfDue?.(async () => ({
          epoch: this.epoch,
          randomAtStart,
          random: this.random.state,
          table: await trainer.readTable(),
          map: this.map?.weights,
        }));
        signal?.throwIfAborted();
        const epochCount = this.map
          ? 1
          : Math.min(lastEpoch - this.epoch, Math.ceil(SAMPLES_PER_CHECKPOINT / sampleCount));
        const epochs = Array.from({ length: epochCount }, createNextEpoch);
        if (this.map) await trainJointMap(trainer, this.map, seedRows, table.width, epochs[0].learningRate);
        loss = await trainer.train(epochs);
        await yieldToEventLoop();
      }
      this.space = unpackTable({ width: table.width, values: await trainer.readTable() }, layout);
      return loss / sampleCount;
    } finally {
      await trainer.dispose();
    }
  }

  /** Gives the two entities of each pair the mean of their vectors. */
  shareVectors(pairs: readonly EntityPair[]): void {
    const layout = createTableLayout(this.space, pairs);
    this.space = unpackTable(packTable(this.space, layout), layout);
  }

  /** Samples the negatives of one batch in the current epoch. `batchRows` is `relationRows` for a batch of paths. */
  private createStep(batch: number, batchRows: RowRange, relationRows: RowRange): GradientStep {
    // Relations are corrupted in proportion to their frequency among the negatives of equation 5.
    const corruptsRelation = this.random.nextInt(2 * batchRows.size + relationRows.size) < relationRows.size;
    const entityPart = (this.epoch + batch) % 2 === 0 ? 'head' : 'tail';
    // In a path sample, the tail is the relation.
    const corruptedPart = batchRows === relationRows ? 'tail' : corruptsRelation ? 'relation' : entityPart;
    const negativeRows = corruptedPart === 'relation' ? relationRows : batchRows;
    return { batch, corruptedPart, negativeRows, offset: this.random.nextInt(negativeRows.size) };
  }

  private getLearningRate(epoch: number): number {
    const { preset, learningRate, epochs } = this.input.options.iptranse;
    return preset === 'paper' ? learningRate : learningRate * (1 - epoch / epochs);
  }
}

/** One step on equation 11. `seedRows` holds the table rows of the left and of the right entities of the seeds. */
async function trainJointMap(
  trainer: TransETrainer,
  map: JointMap,
  seedRows: readonly Int32Array[],
  width: number,
  learningRate: number,
): Promise<void> {
  const table = { width, values: await trainer.readTable() };
  const [leftVectors, rightVectors] = seedRows.map((rows) => selectRows(table, rows));
  const updatedVectors = await map.trainStep(leftVectors, rightVectors, learningRate);
  updatedVectors.forEach((vectors, side) =>
    seedRows[side].forEach((row, index) => getVector(table, row).set(getVector(vectors, index))),
  );
  await trainer.writeTable(table.values);
}
