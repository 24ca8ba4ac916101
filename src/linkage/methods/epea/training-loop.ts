import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { InputError } from '../../../common/errors.js';
import { initializeWeights, type NodeRankingModel } from '../../../compute/models/node-ranking/model.js';
import {
  type CheckpointHooks,
  minimizeWithAdam,
  type OptimizerState,
  type TrainingSchedule,
} from '../../../compute/numeric/optimizer.js';
import type { Random } from '../../../compute/numeric/random.js';
import type { PairTable } from '../../pairs/pair-table.js';
import type { ModelState } from '../../scoring/model-state.js';
import type { Calibrator } from '../calibration/calibrator.js';
import { tabulateScores } from '../calibration/score-table.js';
import type { IterationReport, MethodInput, MethodResult } from '../method.js';

/** The keys are stored in checkpoints. */
export interface TrainingLoopCheckpoint {
  readonly round: number;
  readonly state: ModelState;
  /** The optimizer state of the model that follows those in `state`. */
  readonly descent: OptimizerState;
}

/** Trains the models in sequence, reports their rounds, and concatenates their weights into one state. */
export class TrainingLoop {
  /** The weights of the models that are fully trained. `features` identifies each model by its weight shapes. */
  state: ModelState;
  private round: number;

  constructor(
    private readonly input: MethodInput & Pick<IterationReport, 'device'>,
    private readonly calibrator: Calibrator,
    private readonly candidates: PairTable,
    private readonly totalRoundCount: number,
    private readonly random: Random,
    private readonly checkpointHooks: CheckpointHooks<TrainingLoopCheckpoint>,
  ) {
    this.state = checkpointHooks.restoredState?.state ?? { version: 1, features: [], weights: [] };
    this.round = checkpointHooks.restoredState?.round ?? 0;
  }

  /**
   * @param roundCount How many times progress is reported.
   * @param initialScale Multiplies the random initial weights, which are used unless `input.state` has weights for
   * `model`.
   */
  async train(
    model: NodeRankingModel,
    schedule: TrainingSchedule,
    roundCount = 1,
    initialScale = 1,
  ): Promise<MethodResult> {
    const { state, input, calibrator } = this;
    const { restoredState, saveIfDue } = this.checkpointHooks;
    const weights = initializeWeights(model.shapes, this.random).map((weight) => initialScale * weight);
    const features = [...state.features, JSON.stringify(model.shapes)];
    if (features.every((shapes, modelIndex) => input.state?.features[modelIndex] === shapes)) {
      const saved = input.state?.weights.slice(state.weights.length, state.weights.length + weights.length) ?? [];
      if (saved.length < weights.length) throw new InputError('state has fewer weights than its features need');
      weights.set(saved);
    }

    const reportRound = async (loss: number): Promise<MethodResult> => {
      const scores = tabulateScores(this.candidates, await model.computeLogits(weights), calibrator.anchors);
      const result = { ...(await calibrator.calibrate(scores)), device: input.device };
      await input.onIteration({ ...result, round: ++this.round, rounds: this.totalRoundCount, loss });
      return result;
    };
    const getRoundAfterStep = (step: number): number => Math.floor((step * roundCount) / schedule.stepCount);
    let lastLoss = 0;
    await minimizeWithAdam(weights, model.objective, schedule, this.random, {
      restoredState: state === restoredState?.state ? restoredState.descent : undefined,
      saveIfDue: (getOptimizerState) =>
        saveIfDue(async () => ({ round: this.round, state, descent: await getOptimizerState() })),
      afterStep: async (step, loss) => {
        lastLoss = loss;
        if (step < schedule.stepCount && getRoundAfterStep(step) > getRoundAfterStep(step - 1)) await reportRound(loss);
        await yieldToEventLoop();
        input.signal?.throwIfAborted();
      },
    });
    this.state = { ...state, features, weights: [...state.weights, ...weights] };
    return { ...(await reportRound(lastLoss)), state: this.state };
  }
}
