import type { AlignmentScope } from '../../domain/model/alignment.js';
import { type Scores, takeRows } from '../../domain/model/scores.js';
import { saveClusterConstraints } from '../../storage/arrays/cluster-constraints.js';
import { compareMatches, saveLinkChanges } from '../../storage/arrays/link-changes.js';
import { saveEdgeColumns } from '../../storage/arrays/pcg-columns.js';
import { saveScores } from '../../storage/arrays/scores.js';
import { saveVectors } from '../../storage/arrays/vectors.js';
import type { Database } from '../../storage/client/database.js';
import type { RunOutput, RunProperties } from './trainer.js';

/**
 * Stores the arrays that the API reads of a run. Returns the scores of its PCG, and the `summary` to store in its record.
 * @param previousScores The scores of the previous run, if any, from which the link changes are computed.
 */
export async function saveRunResult(
  database: Database,
  runId: number,
  { isResolving }: AlignmentScope,
  { rows, pairCount, explainRow, edges, vectors, constraints, properties }: RunOutput,
  previousScores: Scores | undefined,
): Promise<{ scores: Scores; summary: RunProperties }> {
  const scores = takeRows(rows, pairCount);
  await saveScores(database, runId, rows, explainRow);
  await saveEdgeColumns(database, runId, edges);
  if (vectors) await saveVectors(database, runId, vectors);
  const linkChanges = previousScores && compareMatches(previousScores, scores, { isUnordered: isResolving });
  return {
    scores,
    summary: {
      ...properties,
      pairCount,
      counterfactualCount: rows.leftId.length - pairCount,
      edgeCount: edges.source.length,
      matchCount: scores.match.reduce((sum, match) => sum + match, 0),
      dimensionCount: vectors?.left.entities.width,
      constraintCounts: constraints && (await saveClusterConstraints(database, runId, constraints)),
      ...(linkChanges && (await saveLinkChanges(database, runId, linkChanges))),
    },
  };
}
