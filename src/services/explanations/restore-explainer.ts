import { groupBy } from '../../common/group-by.js';
import type { AlignmentScope } from '../../domain/model/alignment.js';
import { type GraphRecord, listGraphSourceNames } from '../../domain/model/graph-record.js';
import type { Scores } from '../../domain/model/scores.js';
import type { IdPair } from '../../graph/model/knowledge-graph.js';
import { prepareRun } from '../../linkage/align-graphs.js';
import { collectMatchProbabilities, ORIGINS, type ScoredPair } from '../../linkage/assignment/ranking.js';
import type { EncodedExplanation } from '../../linkage/explanation/evidence.js';
import { Explainer } from '../../linkage/explanation/explainer.js';
import { loadScores } from '../../storage/arrays/scores.js';
import { buildEntityIndexes, loadSnapshot, type Snapshot } from '../../storage/arrays/snapshots.js';
import type { Database } from '../../storage/client/database.js';
import type { RunRecord } from '../../storage/repositories/run-record.js';
import { convertToEntityIds } from '../runs/convert-explanation.js';
import { getLinkageOptions, getRunRules } from '../runs/linkage-rules.js';
import { ResolutionInput } from '../runs/resolution-input.js';
import { parseRunOptions } from '../runs/run-requirements.js';

/** A run that has stored its pairs, with the graph versions that it used. */
export interface ExplainedRun {
  readonly run: RunRecord;
  readonly alignment: AlignmentScope;
  /** By graph index. */
  readonly graphs: readonly GraphRecord[];
}

/** Explains a pair as the run would have stored it. It takes side ids, whose entities must be in the run's graphs. */
type PairExplainer = (leftId: number, rightId: number) => EncodedExplanation;

export async function restoreExplainer(
  database: Database,
  { run, alignment, graphs }: ExplainedRun,
): Promise<PairExplainer> {
  const [snapshots, scores] = await Promise.all([
    Promise.all(graphs.map((graph) => loadSnapshot(database, graph))),
    loadScores(database, run.id, run.pairCount ?? 0),
  ]);
  if (!alignment.isResolving) return restoreTwoGraphExplainer(run, snapshots, scores);
  const input = new ResolutionInput(alignment, snapshots, listGraphSourceNames(graphs));
  return input.createExplainer(input.indexMap.getLinks(scores), getLinkageOptions(run));
}

async function restoreTwoGraphExplainer(
  run: RunRecord,
  [left, right]: readonly Snapshot[],
  scores: Scores,
): Promise<PairExplainer> {
  const [leftIndexes, rightIndexes] = [left, right].map(buildEntityIndexes);
  const pairs = decodePairs(scores, leftIndexes, rightIndexes);
  const confirmed = pairs
    .filter(({ origin }) => origin === 'known')
    .map(({ leftIndex, rightIndex }): IdPair => [left.graph.entities[leftIndex], right.graph.entities[rightIndex]]);
  // The evidence does not depend on the method, and the default one rejects the options of the others.
  const options = { ...parseRunOptions(run), epea: {}, iptranse: {}, rules: getRunRules(run), device: 'cpu' } as const;
  const { task } = await prepareRun(left.graph, right.graph, { confirmed }, options);
  const rows = groupBy(pairs, ({ leftIndex }) => leftIndex);
  const getPairs = (leftIndex: number): ScoredPair[] => rows.get(leftIndex) ?? [];
  const explainer = new Explainer({
    task,
    sources: task.sources,
    getPairs,
    getMatchProbabilities: () => collectMatchProbabilities(left.entityIds.length, getPairs),
  });
  return (leftId, rightId) =>
    convertToEntityIds(explainer.explainPair(leftIndexes[leftId], rightIndexes[rightId]), { left, right });
}

/** `leftIndexes` and `rightIndexes` have the entity index of each entity id. */
function decodePairs(scores: Scores, leftIndexes: Int32Array, rightIndexes: Int32Array): ScoredPair[] {
  return Array.from(scores.probability, (probability, row) => ({
    leftIndex: leftIndexes[scores.leftId[row]],
    rightIndex: rightIndexes[scores.rightId[row]],
    probability,
    match: scores.match[row] === 1,
    origin: ORIGINS[scores.origin[row]],
  }));
}
