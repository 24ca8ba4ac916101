import { type Device, selectDevice } from '../../../compute/devices/device.js';
import type { ScorerNetwork } from '../../../compute/models/scorer/network.js';
import { Random } from '../../../compute/numeric/random.js';
import { filterIndexes } from '../../../graph/collections/typed-arrays.js';
import { type Assigner, createAssigner } from '../../assignment/assigner.js';
import { type AssignmentResult, rankCandidates } from '../../assignment/assignment-result.js';
import { MAX_CANDIDATES_PER_ROW } from '../../blocking/blocker-registry.js';
import { createTokenCandidateCache } from '../../blocking/token-blocker.js';
import { listFeatures } from '../../features/feature-registry.js';
import { alignSchemas } from '../../features/schema-alignment.js';
import { countCandidates, createOddsTable, type OddsTable } from '../../pairs/candidate-table.js';
import { buildPcgState } from '../../pcg/pcg-state.js';
import { ScorerTrainer } from '../../scoring/scorer-trainer.js';
import { createPriorNetwork, hasSameFeatures, loadNetwork, saveNetwork } from '../../scoring/scorer-weights.js';
import { createCheckpointHooks } from '../../task/checkpoints.js';
import type { MethodInput } from '../method.js';
import { type Checkpoint, decodeCarriedState, encodeCarriedState, type CarriedState } from './checkpoint.js';
import { DirtyRowTracker } from './dirty-row-tracker.js';
import { createFingerprint } from './incremental/run-fingerprint.js';
import type { IterationState, LinkageInput, ScoringContext, SoftPcgResult } from './iteration-state.js';
import type { Pipeline } from './pipeline.js';
import { Schedule } from './schedule.js';
import { SeedPartition } from './training/seed-partition.js';
import { buildTrainingLists } from './training/training-lists.js';
import { buildTrainingSet } from './training/training-set.js';
import { updateMarginals } from './update-marginals.js';

/** Trains a scorer and scores all rows, or resumes doing so from a checkpoint. */
export async function runFullLinkage(
  methodInput: MethodInput,
  input: LinkageInput,
  pipeline: Pipeline,
): Promise<SoftPcgResult> {
  // The scorer is so small that dispatching a training step to a GPU takes longer than computing it on the CPU.
  const device = await selectDevice(methodInput.options.device, { benefitsFromGpu: false });
  return new FullRun(methodInput, input, pipeline, device).iterate();
}

class FullRun {
  private readonly random: Random;
  private readonly schedule: Schedule;
  private readonly seeds: SeedPartition;
  private readonly network: ScorerNetwork;
  private readonly trainer: ScorerTrainer;
  private readonly dirtyRows: DirtyRowTracker;
  private readonly assigner: Assigner;
  private table: OddsTable;
  private tokenCandidates: Int32Array;
  /** Both are those of the previous iteration, and undefined in the first. */
  private carriedState: CarriedState | undefined;
  private assignment: AssignmentResult | undefined;

  constructor(
    private readonly methodInput: MethodInput,
    private readonly input: LinkageInput,
    private readonly pipeline: Pipeline,
    private readonly device: Device,
  ) {
    const { options, state } = methodInput;
    const features = listFeatures(input);
    this.random = new Random(options.randomSeed);
    this.schedule = new Schedule(input.hasStructure);
    this.seeds = new SeedPartition(methodInput, input, this.random);
    // Always created, so that later random draws do not depend on whether `state` applies.
    const priorNetwork = createPriorNetwork(features, this.random);
    this.network = state && hasSameFeatures(state, features) ? loadNetwork(state, features) : priorNetwork;
    this.trainer = new ScorerTrainer(this.network, device, this.random);
    this.dirtyRows = new DirtyRowTracker(input.graphs.left);
    this.assigner = createAssigner(methodInput);
    this.table = createOddsTable(input.graphs.left.entityCount, MAX_CANDIDATES_PER_ROW);
    this.tokenCandidates = createTokenCandidateCache(input.tokenIndexes);
  }

  async iterate(): Promise<SoftPcgResult> {
    const { methodInput, schedule, network, dirtyRows } = this;
    const { restoredState, saveIfDue } = createCheckpointHooks<Checkpoint>('soft-pcg', methodInput.checkpoints);
    if (restoredState) this.restoreCheckpoint(restoredState);
    for (let iteration = restoredState?.round ?? 1; ; iteration++) {
      await saveIfDue(() => this.saveCheckpoint(iteration));
      methodInput.signal?.throwIfAborted();

      const state = await this.buildIterationState(iteration);
      const context = { state, network };
      const loss = schedule.isTraining(iteration) ? await this.trainScorer(context) : null;
      dirtyRows.update(state, schedule.rescoresAllRows(iteration) ? undefined : this.assignment);
      await this.pipeline.scoreRows(context, dirtyRows.isDirty, this.table);
      const assignment = (this.assignment = this.assigner.assignMatches(this.table, this.assignment));
      schedule.adapt(iteration, assignment);
      await this.auditSeeds(iteration, context, assignment);

      const suspectSeeds = schedule.isTraining(iteration) ? [] : [...this.seeds.suspects];
      const pairs = rankCandidates(assignment, methodInput.options.threshold);
      const predictions = { device: this.device.name, pairs, suspectSeeds };
      const [rounds, candidates] = [schedule.iterationCount, countCandidates(this.table)];
      await methodInput.onIteration({ ...predictions, round: iteration, rounds, loss, candidates });
      if (iteration < rounds) continue;
      return {
        ...predictions,
        pairs: rankCandidates(assignment),
        state: {
          ...saveNetwork(network, listFeatures(this.input)),
          memo: createFingerprint(methodInput, suspectSeeds),
        },
        scoringContext: methodInput.keepsScorer ? context : undefined,
      };
    }
  }

  private async buildIterationState(iteration: number): Promise<IterationState> {
    const { input, schedule, tokenCandidates, assignment, carriedState: previous } = this;
    const { anchors } = this.seeds;
    if (anchors !== previous?.anchors) {
      // An unmatchable entity is anchored but has no pair. It is searched, as its candidates are negative examples.
      const isTaken = (entity: number): boolean =>
        anchors.isLeftAnchored[entity] === 1 && anchors.pairs.start[entity] < anchors.pairs.start[entity + 1];
      const wasSearched = (entity: number): boolean => previous?.anchors.isLeftAnchored[entity] === 0;
      const leftEntities = filterIndexes(
        input.graphs.left.entityCount,
        (entity) => !isTaken(entity) && !wasSearched(entity),
      );
      await this.pipeline.searchTokens({ input, anchors, tokenCandidates }, leftEntities);
    }
    const probabilities =
      previous && assignment ? updateMarginals(previous.probabilities, anchors, assignment) : anchors.pairs;
    const schemaAlignment =
      previous && !schedule.alignsSchemas(iteration) ? previous.schemaAlignment : alignSchemas(input, probabilities);
    const reusedRelations = schedule.alignsRelations(iteration) ? undefined : previous?.relationAlignment;
    const pcg = buildPcgState(input.graphs, probabilities, reusedRelations);
    this.carriedState = { anchors, probabilities, schemaAlignment, relationAlignment: pcg.relationAlignment };
    return { input, anchors, pcg, schemaAlignment, tokenCandidates };
  }

  /** Returns the loss, or null if there are too few examples to train. */
  private async trainScorer(context: ScoringContext): Promise<number | null> {
    const { input, trainer, assignment, random } = this;
    // Neighbouring terms have similar names, so the scorer would learn from its own predictions to merge them.
    if (input.terminologies) return null;
    const trainingSet = buildTrainingSet(
      context.state,
      this.seeds.trainingPairs,
      this.methodInput.labels,
      assignment,
      random,
    );
    if (assignment)
      trainer.setUnmatchedRate(trainingSet.unmatchedRate, input.graphs.left.entityCount, input.hasStructure);
    if (!trainingSet.isSufficient) return null;
    const lists = await buildTrainingLists(this.pipeline, context, trainingSet, assignment, random);
    return trainer.train(lists, trainingSet.pseudoLabels.length);
  }

  private async auditSeeds(iteration: number, context: ScoringContext, assignment: AssignmentResult): Promise<void> {
    const { schedule, seeds } = this;
    if (schedule.isTraining(iteration)) seeds.updateSuspects(assignment);
    if (schedule.auditsSeeds(iteration))
      seeds.flagSeeds(seeds.auditableSeeds, await this.pipeline.scorePairs(context, seeds.auditableSeeds));
    if (schedule.endsTraining(iteration)) seeds.finalizeSeeds();
  }

  private saveCheckpoint(iteration: number): Checkpoint {
    return {
      round: iteration,
      random: this.random.state,
      schedule: this.schedule.saveCheckpoint(),
      seeds: this.seeds.saveCheckpoint(),
      learner: this.trainer.saveCheckpoint(),
      agenda: this.dirtyRows.saveCheckpoint(),
      table: this.table,
      textCandidates: this.tokenCandidates,
      before: this.carriedState && encodeCarriedState(this.carriedState),
    };
  }

  private restoreCheckpoint(checkpoint: Checkpoint): void {
    this.random.state = checkpoint.random;
    this.schedule.restoreCheckpoint(checkpoint.schedule);
    this.seeds.restoreCheckpoint(checkpoint.seeds);
    this.trainer.restoreCheckpoint(checkpoint.learner);
    this.dirtyRows.restoreCheckpoint(checkpoint.agenda);
    this.table = checkpoint.table;
    this.tokenCandidates = checkpoint.textCandidates;
    this.carriedState = checkpoint.before && decodeCarriedState(checkpoint.before);
    this.assignment = this.assigner.assignMatches(this.table);
  }
}
