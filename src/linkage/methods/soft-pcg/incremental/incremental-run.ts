import { selectDevice } from '../../../../compute/devices/device.js';
import { gather, groupByKey } from '../../../../graph/collections/typed-arrays.js';
import { rankCandidates } from '../../../assignment/assignment-result.js';
import { listFeatures } from '../../../features/feature-registry.js';
import { countCandidates } from '../../../pairs/candidate-table.js';
import type { RankedCandidates } from '../../../pairs/pair-table.js';
import { loadNetwork } from '../../../scoring/scorer-weights.js';
import type { MethodInput, PreviousRun } from '../../method.js';
import { DirtyRowTracker } from '../dirty-row-tracker.js';
import type { LinkageInput, SoftPcgResult } from '../iteration-state.js';
import type { Pipeline } from '../pipeline.js';
import { SeedPartition } from '../training/seed-partition.js';
import { ChangePropagator } from './change-propagation.js';
import { IncrementalState } from './incremental-state.js';
import { classifySeeds, invalidateContradictedRows } from './invalidate-rows.js';
import { ReusedRows } from './reused-rows.js';
import { createFingerprint } from './run-fingerprint.js';
import type { WarmStart } from './warm-start.js';

const MAX_ITERATIONS = 12;
/** A few rows oscillate, so the run ends when at most this fraction of the rescored rows is dirty again. */
const CONVERGENCE_TOLERANCE = 0.03;
/** By this iteration, the competitors of changed rows and flagged seeds are scored. Before it, the tolerance is 0. */
const AUDIT_ITERATION = 3;
const OUT_OF_SCOPE_ITERATIONS = 3;

/** Updates a previous run with its frozen scorer. Only the rows that changes affect are rescored. */
export async function runIncrementalLinkage(
  methodInput: MethodInput,
  input: LinkageInput,
  pipeline: Pipeline,
  warmStart: WarmStart,
): Promise<SoftPcgResult> {
  const { changed, state: modelState } = warmStart;
  const device = await selectDevice(methodInput.options.device, { benefitsFromGpu: false });
  const network = loadNetwork(modelState, listFeatures(input));
  const rows = new ReusedRows(groupByLeftEntity(warmStart.pairs, input.graphs.left.entityCount), methodInput);
  const seeds = new SeedPartition(methodInput, input);
  const { suspectSeeds, unauditedSeeds } = classifySeeds(
    seeds.auditableSeeds,
    rows.previous,
    warmStart,
    methodInput.sources,
  );
  seeds.inheritSuspects(suspectSeeds);
  invalidateContradictedRows(rows, changed, seeds.anchors, methodInput);
  const incremental = new IncrementalState(rows, input, seeds.anchors, network, pipeline);
  await rescoreOutOfScopeRows(incremental);

  seeds.flagSeeds(unauditedSeeds, await incremental.scorePairs(unauditedSeeds));
  const hasFlaggedSeeds = seeds.flaggedSeeds.length > 0;
  if (hasFlaggedSeeds) {
    for (const [leftEntity, rightEntity] of seeds.flaggedSeeds)
      changed.left[leftEntity] = changed.right[rightEntity] = 1;
    invalidateContradictedRows(rows, changed, seeds.anchors, methodInput);
    incremental.updateProbabilities(seeds.anchors);
  }

  const dirtyRows = new DirtyRowTracker(input.graphs.left, incremental.state);
  const propagator = new ChangePropagator(changed, incremental, dirtyRows);
  await propagator.markInitialRows();
  dirtyRows.update(incremental.state, incremental.assignment);
  for (let iteration = 1; ; iteration++) {
    methodInput.signal?.throwIfAborted();
    await incremental.rescoreRows(dirtyRows.isDirty);
    let { assignment } = incremental;
    const auditsSeeds = hasFlaggedSeeds && iteration === AUDIT_ITERATION;
    if (auditsSeeds) {
      seeds.updateSuspects(assignment);
      seeds.finalizeSeeds();
    }
    incremental.updateProbabilities(auditsSeeds ? seeds.anchors : undefined);
    await propagator.markAffectedRows();
    dirtyRows.update(incremental.state, assignment);

    const isAuditComplete = !hasFlaggedSeeds || iteration > AUDIT_ITERATION;
    const isLast = iteration === MAX_ITERATIONS || (isAuditComplete && hasConverged(iteration, incremental, dirtyRows));
    if (isLast) assignment = rows.revertUnchangedRows(assignment, incremental.state.anchors, changed.right);
    const pairs = rankCandidates(assignment, methodInput.options.threshold);
    const predictions = { device: device.name, pairs, suspectSeeds: [...seeds.suspects] };
    const [rounds, candidates] = [isLast ? iteration : iteration + 1, countCandidates(rows.table)];
    await methodInput.onIteration({ ...predictions, round: iteration, rounds, loss: null, candidates });
    if (!isLast) continue;
    const { refusals, suspects } = createFingerprint(methodInput, predictions.suspectSeeds);
    return {
      ...predictions,
      pairs: rankCandidates(assignment),
      state: { ...modelState, memo: { ...modelState.memo, refusals, suspects } },
      isWarm: true,
      scoringContext: methodInput.keepsScorer ? { state: incremental.state, network } : undefined,
    };
  }
}

function groupByLeftEntity(pairs: PreviousRun['pairs'], leftCount: number): RankedCandidates {
  const { start, items } = groupByKey(pairs.left, leftCount);
  const probability = pairs.probability.map((_, pair) => pairs.probability[items[pair]]);
  return { start, right: gather(pairs.right, items), probability };
}

/** A run does not store the pairs of out-of-scope entities, but they are evidence, so they are recomputed. */
async function rescoreOutOfScopeRows(incremental: IncrementalState): Promise<void> {
  const { isLeftOutOfScope } = incremental.state.input.rules;
  if (!isLeftOutOfScope.includes(1)) return;
  for (let iteration = 0; iteration < OUT_OF_SCOPE_ITERATIONS; iteration++) {
    await incremental.rescoreRows(isLeftOutOfScope);
    incremental.updateProbabilities();
    incremental.realignSchemas();
  }
}

function hasConverged(
  iteration: number,
  { state, rescoredCount }: IncrementalState,
  { isDirty }: DirtyRowTracker,
): boolean {
  const dirtyCount = isDirty.reduce((count, flag, row) => count + (state.anchors.isLeftAnchored[row] ? 0 : flag), 0);
  return dirtyCount <= (iteration < AUDIT_ITERATION ? 0 : CONVERGENCE_TOLERANCE * rescoredCount);
}
