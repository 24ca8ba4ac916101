import { collectKnownLinks } from '../../domain/decisions/known-links.js';
import { appendCounterfactuals, buildScoreColumns } from '../../domain/decisions/run-pair-table.js';
import { gather } from '../../graph/collections/typed-arrays.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import { alignGraphs } from '../../linkage/align-graphs.js';
import type { Alignment } from '../../linkage/alignment.js';
import { selectPcgNodes } from '../../linkage/assignment/pcg-nodes.js';
import { createInfluenceEstimator } from '../../linkage/explanation/active-learning.js';
import type { PreviousRun } from '../../linkage/methods/method.js';
import { scoreCounterfactuals } from '../../linkage/methods/soft-pcg/counterfactuals.js';
import type { EntityPair } from '../../linkage/pairs/pair-table.js';
import { generatePcgEdges } from '../../linkage/pcg/edges.js';
import type { ColumnDescription } from '../../linkage/preprocessing/columns/describe-columns.js';
import { remapPreviousRun } from '../../linkage/remap-previous-run.js';
import type { ModelState } from '../../linkage/scoring/model-state.js';
import { collectEdgeColumns } from '../../storage/arrays/pcg-columns.js';
import { buildEntityIndexes, type Snapshot } from '../../storage/arrays/snapshots.js';
import type { Database } from '../../storage/client/database.js';
import { MAX_STORED_COLUMN_COUNT } from '../../storage/repositories/run-record.js';
import { findModelState } from '../../storage/repositories/runs.js';
import { convertToEntityIds } from './convert-explanation.js';
import { createPairEvents } from './pair-events.js';
import type { PreviousResult, RunOutput, TrainingInput, TrainingResult } from './trainer.js';

/** The `Trainer` of a two-graph alignment. */
export async function trainAlignment(input: TrainingInput): Promise<TrainingResult> {
  const { database, run, alignment, decisions, options, checkpoints, previous, reportProgress } = input;
  const [left, right] = input.snapshots;
  const sourceIds = { left: listSourceIds(left), right: listSourceIds(right) };
  const links = collectKnownLinks(decisions, sourceIds, alignment.initialCardinality);
  const result = await alignGraphs(left.graph, right.graph, links, {
    ...options,
    cardinality: options.cardinality ?? alignment.cardinalityOption,
    earlier: previous && (await loadPreviousRun(database, previous)),
    keepsScorer: true,
    checkpoints,
    onProgress: ({ aligned, withdrawn, device, ...progress }) =>
      reportProgress(device, progress, createPairEvents(run.id, progress.round, { aligned, withdrawn })),
  });
  return {
    properties: {
      device: result.device,
      isWarm: result.isWarm,
      state: result.state && JSON.stringify(result.state),
      columns: serializeColumns(result.columns()),
    },
    buildOutput: () => buildOutput(result, { left, right }),
  };
}

async function buildOutput(result: Alignment, snapshots: Record<Side, Snapshot>): Promise<RunOutput> {
  const { ranking, embeddings } = result;
  const counterfactuals = await scoreCounterfactuals(ranking);
  const pairs = selectPcgNodes(ranking);
  const rows = appendCounterfactuals(pairs, counterfactuals);
  const columns = buildScoreColumns(rows, createInfluenceEstimator(ranking));
  const nodes = pairs.map(({ leftIndex, rightIndex }): EntityPair => [leftIndex, rightIndex]);
  return {
    rows: {
      ...columns,
      leftId: gather(snapshots.left.entityIds, columns.leftId),
      rightId: gather(snapshots.right.entityIds, columns.rightId),
    },
    pairCount: pairs.length,
    explainRow: (rowIndex) => {
      const { leftIndex, rightIndex, origin } = rows[rowIndex];
      // Such a row only adds a counterfactual probability to a ranked pair, which has the explanation.
      if (rowIndex >= pairs.length && origin === 'known') return null;
      return convertToEntityIds(result.explainer.explainPair(leftIndex, rightIndex), snapshots);
    },
    edges: collectEdgeColumns(generatePcgEdges(result.left, result.right, nodes)),
    vectors: embeddings && { left: embeddings.left.vectors, right: embeddings.right.vectors },
    properties: { cardinality: result.cardinality, correspondences: JSON.stringify(result.correspondences()) },
  };
}

/** Returns the model state and the scores of the previous run, remapped to the current entity indexes. */
async function loadPreviousRun(database: Database, { run, scores, changes }: PreviousResult): Promise<PreviousRun> {
  const stateJson = await findModelState(database, run.id);
  const state = stateJson === undefined ? undefined : (JSON.parse(stateJson) as ModelState);
  const pairs = { left: scores.leftId, right: scores.rightId, probability: scores.probability };
  return remapPreviousRun(state, pairs, changes[0], changes[1]);
}

function serializeColumns(columns: readonly ColumnDescription[]): string {
  return JSON.stringify(
    SIDES.flatMap((side) => columns.filter((column) => column.side === side).slice(0, MAX_STORED_COLUMN_COUNT)),
  );
}

/** Returns the source ids by entity id, with undefined for a deleted entity. */
function listSourceIds(snapshot: Snapshot): (string | undefined)[] {
  const { entities } = snapshot.graph;
  return Array.from(buildEntityIndexes(snapshot), (entityIndex) =>
    entityIndex < 0 ? undefined : entities[entityIndex],
  );
}
