import { type AdjacencySource, NeighbourEvidence } from '../../domain/decisions/neighbour-evidence.js';
import type { RunResults } from '../../domain/decisions/pair-projection.js';
import { RunPairTable } from '../../domain/decisions/run-pair-table.js';
import { type AlignmentRecord, type AlignmentScope, getSideGraphId } from '../../domain/model/alignment.js';
import { encodeRecordId, MAX_GRAPHS_PER_ALIGNMENT } from '../../domain/model/record-id.js';
import type { Correspondence } from '../../linkage/explanation/correspondences.js';
import type { ColumnMatch } from '../../linkage/resolve-graphs.js';
import { loadClusterConstraints } from '../../storage/arrays/cluster-constraints.js';
import { loadScores } from '../../storage/arrays/scores.js';
import { readConsistently, readUnderLock } from '../../storage/cache/consistent-read.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { Database, QueryRunner } from '../../storage/client/database.js';
import { createConcurrentDeletionError } from '../../storage/client/errors.js';
import { findColumnMatches, findCorrespondences, findRuns } from '../../storage/repositories/runs.js';

/**
 * Loads the input of a projection, on the graph versions of `alignment`.
 * @param run The id of a run whose pairs are stored, or undefined for a projection of the decisions alone.
 */
export async function loadRunResults(
  database: Database,
  graphReader: GraphReader,
  alignment: AlignmentRecord,
  run: number | undefined,
): Promise<RunResults> {
  const { isResolving, versions } = alignment;
  const runIds = run === undefined ? [] : [run];
  const graphs = await graphReader.withVersions(...versions);
  const readCommitted = <Value>(read: (source: QueryRunner) => Promise<Value>): Promise<Value> =>
    readConsistently(
      () => read(database),
      () => readUnderLock(database, 'KgfuseAlignment', alignment.id, read),
    );
  const [runRecords, encodedCorrespondences, encodedColumnMatches, left, right, deletedEntities] = await Promise.all([
    readCommitted((source) => findRuns(source, runIds)),
    readCommitted((source) => findCorrespondences(source, runIds)),
    isResolving ? readCommitted((source) => findColumnMatches(source, runIds)) : undefined,
    createAdjacencySource(getSideGraphId(alignment, 'left'), graphs),
    createAdjacencySource(getSideGraphId(alignment, 'right'), graphs),
    loadDeletedSideIds(alignment, graphs),
  ]);
  if (runRecords.length < runIds.length) throw createConcurrentDeletionError();
  const runRecord = runRecords.at(0);
  const { pairCount = 0, counterfactualCount = 0, threshold = 1, decisionCount = 0 } = runRecord ?? {};
  const pairTable = new RunPairTable(
    await loadScores(database, run ?? 0, pairCount + counterfactualCount),
    pairCount,
    isResolving ? MAX_GRAPHS_PER_ALIGNMENT : 1,
  );
  const correspondences = encodedCorrespondences.flatMap((json) => JSON.parse(json) as Correspondence[]);
  return {
    run,
    threshold,
    cardinality: runRecord?.cardinality,
    appliedDecisionCount: decisionCount,
    pairTable,
    correspondences,
    columnMatches: encodedColumnMatches?.flatMap((json) => JSON.parse(json) as ColumnMatch[]),
    evidence: new NeighbourEvidence({ left, right }, pairTable, correspondences),
    versions,
    deletedEntities,
    constraints: isResolving
      ? await loadClusterConstraints(database, run ?? 0, runRecord?.constraintCounts)
      : undefined,
  };
}

async function loadDeletedSideIds(
  alignment: AlignmentScope,
  graphs: GraphReader,
): Promise<RunResults['deletedEntities']> {
  const idsByGraph = await Promise.all(
    alignment.graphs.map(async ({ id }) => {
      const { numberCount, entityCount } = await graphs.getGraph(id);
      return graphs.getEntityIds(id, 'tombstones', { offset: 0, limit: numberCount - entityCount });
    }),
  );
  if (!alignment.isResolving) return { left: new Set(idsByGraph[0]), right: new Set(idsByGraph[1]) };
  const recordIds = new Set(idsByGraph.flatMap((ids, graphIndex) => ids.map((id) => encodeRecordId(graphIndex, id))));
  return { left: recordIds, right: recordIds };
}

async function createAdjacencySource(graph: number, graphs: GraphReader): Promise<AdjacencySource> {
  return {
    relations: (await graphs.getGraph(graph)).relations,
    loadNeighbours: async (entityId, maxGroupSize) => {
      const { adjacencyGroups } = await graphs.getEntity(graph, entityId);
      return Promise.all(
        adjacencyGroups
          .filter(({ size }) => size <= maxGroupSize)
          .map(async (group) => ({
            directedRelation: group.directedRelation,
            entityIds: await graphs.getDistinctNeighbourIds(graph, [group]),
          })),
      );
    },
  };
}
