import type { Device } from '../../compute/devices/device.js';
import { getWeightLayout, type ScorerNetwork, type TrainingLists } from '../../compute/models/scorer/network.js';
import { createWasmObjective } from '../../compute/models/scorer/wasm.js';
import { minimizeWithAdam, type Objective } from '../../compute/numeric/optimizer.js';
import type { Random } from '../../compute/numeric/random.js';

const MAX_BIAS_SHIFT = 2;
/** In a graph, a match may exist but not be among the candidates yet. A higher bias would favour the wrong ones. */
const MAX_BIAS_SHIFT_WITH_STRUCTURE = 0;
/** With this many left entities, the bias shift is shrunk by half. */
const BIAS_SHRINKAGE_COUNT = 50;
/** The L2 penalty on the distance from the prior, relative to the summed loss of all lists. */
const WEIGHT_DECAY = 1.5;
/** The weight of a pseudo-labelled list when the lists are counted for `WEIGHT_DECAY`. */
const PSEUDO_LABEL_WEIGHT = 0.04;
const LISTS_PER_STEP = 32;
/** The first training takes twice as many steps. */
const STEP_COUNT = 100;
const LEARNING_RATE = 0.02;

/** The keys are stored in checkpoints. */
export interface TrainerCheckpoint {
  readonly weights: Float32Array;
  readonly prior: Float32Array;
  readonly shift: number;
  readonly isTrained: boolean;
}

/** Trains a scorer network in place, regularized towards its initial weights, so that few examples change it little. */
export class ScorerTrainer {
  private readonly priorWeights: Float32Array;
  private biasShift = 0;
  private isTrained = false;

  constructor(
    private readonly network: ScorerNetwork,
    private readonly device: Device,
    private readonly random: Random,
  ) {
    this.priorWeights = network.weights.slice();
  }

  /**
   * Shifts the bias of the network and of the prior by the log-odds that a left entity has a match. The shift replaces
   * that of the previous call.
   * @param hasStructure Whether both graphs have edges.
   */
  setUnmatchedRate(unmatchedRate: number, leftCount: number, hasStructure: boolean): void {
    const maxShift = hasStructure ? MAX_BIAS_SHIFT_WITH_STRUCTURE : MAX_BIAS_SHIFT;
    const shrinkage = BIAS_SHRINKAGE_COUNT / (leftCount + BIAS_SHRINKAGE_COUNT);
    const biasShift = (1 - shrinkage) * Math.min(maxShift, Math.log((1 - unmatchedRate) / unmatchedRate));
    const { bias } = getWeightLayout(this.network.width);
    for (const weights of [this.priorWeights, this.network.weights]) weights[bias] += biasShift - this.biasShift;
    this.biasShift = biasShift;
  }

  /**
   * @param pseudoLabelCount How many of `lists` have the scorer's own earlier prediction as their target.
   * @returns The mean loss per list.
   */
  async train(lists: TrainingLists, pseudoLabelCount: number): Promise<number> {
    const listCount = lists.sizes.length;
    const schedule = {
      exampleCount: listCount,
      batchSize: LISTS_PER_STEP,
      stepCount: this.isTrained ? STEP_COUNT : 2 * STEP_COUNT,
      learningRate: LEARNING_RATE,
      weightDecay: WEIGHT_DECAY / (listCount - (1 - PSEUDO_LABEL_WEIGHT) * pseudoLabelCount),
      prior: this.priorWeights,
    };
    this.isTrained = true;
    return minimizeWithAdam(this.network.weights, await this.createObjective(lists), schedule, this.random);
  }

  saveCheckpoint(): TrainerCheckpoint {
    return {
      weights: this.network.weights,
      prior: this.priorWeights,
      shift: this.biasShift,
      isTrained: this.isTrained,
    };
  }

  restoreCheckpoint({ weights, prior, shift, isTrained }: TrainerCheckpoint): void {
    this.network.weights.set(weights);
    this.priorWeights.set(prior);
    this.biasShift = shift;
    this.isTrained = isTrained;
  }

  private async createObjective(lists: TrainingLists): Promise<Objective> {
    if (this.device.name === 'cpu') return createWasmObjective(this.network, lists);
    const { createTfjsObjective } = await import('../../compute/models/scorer/tfjs.js');
    return createTfjsObjective(this.network, lists, this.device);
  }
}
