import { InputError } from '../../common/errors.js';
import type { FusionRule } from '../../domain/model/fusion-rule.js';
import type { Database } from '../client/database.js';
import { findAlignments, lockAlignment, type StoredAlignment } from '../repositories/alignments.js';
import { findUnusedVersions, listGraphIds, lockGraph } from '../repositories/graphs.js';
import { decodeRunVersions, hasPairs, type RunRecord, type StoredRunVersions } from '../repositories/run-record.js';
import { findRuns } from '../repositories/runs.js';
import { type BackupNode, selectNodes } from './backup-nodes.js';

type BackupRun = Pick<RunRecord, 'id' | 'status' | 'translations'> & StoredRunVersions;

/** The few mutable nodes. They determine which of the many immutable nodes belong in a backup. */
export interface BackupRecords {
  readonly graphs: BackupNode<{ id: number; version: number }>[];
  readonly versions: BackupNode<{ id: number }>[];
  readonly alignments: BackupNode<StoredAlignment>[];
  readonly runs: BackupNode<BackupRun>[];
  /** Nodes that own no others. The `KgfuseStore` node is the last. */
  readonly others: BackupNode[];
}

const ALIGNMENT_FILTER = 'WHERE n.alignment = toInteger($id)';

/** Holds one lock at a time, so that it never blocks a writer while it waits for another. */
export async function readBackupRecords(database: Database): Promise<BackupRecords> {
  const records: BackupRecords = { graphs: [], versions: [], alignments: [], runs: [], others: [] };
  const { graphs, versions, alignments, runs, others } = records;
  // Listed first, so that all their graphs are among those that are read next.
  const alignmentIds = (await findAlignments(database)).map(({ id }) => id);
  for (const id of await listGraphIds(database)) {
    const nodes = await database.transaction(async (query) => {
      await lockGraph(query, id);
      return {
        graph: await selectNodes<{ id: number; version: number }>(query, 'KgfuseGraph', 'WHERE n.id = $id', { id }),
        versions: await selectNodes<{ id: number }>(query, 'KgfuseVersion', 'WHERE n.graph = $id', { id }),
      };
    });
    graphs.push(...nodes.graph);
    versions.push(...nodes.versions);
  }
  const currentVersions = new Map(graphs.map(({ properties: { id, version } }) => [id, version]));
  for (const id of alignmentIds) {
    const nodes = await database.transaction(async (query) => {
      const alignment = await lockAlignment(query, id);
      if (alignment.graphs.some((graph, index) => currentVersions.get(graph.id) !== alignment.versions[index]))
        throw createConcurrentChangeError();
      return {
        alignment: await selectNodes<StoredAlignment>(query, 'KgfuseAlignment', 'WHERE n.id = $id', { id }),
        runs: await selectNodes<BackupRun>(query, 'KgfuseRun', ALIGNMENT_FILTER, { id }),
        audits: await selectNodes(query, 'KgfuseAudit', ALIGNMENT_FILTER, { id }),
        reviewAssignments: await selectNodes(query, 'KgfuseClaim', ALIGNMENT_FILTER, { id }),
      };
    });
    alignments.push(...nodes.alignment);
    runs.push(...nodes.runs);
    others.push(...nodes.audits, ...nodes.reviewAssignments);
  }
  // A checkpoint refers to partial results, which are not backed up.
  for (const { properties } of runs) delete properties.checkpoint;
  for (const rule of await selectNodes<FusionRule>(database.query, 'KgfuseFusionRule')) {
    const existingGraphs = rule.properties.graphs.filter((graph) => currentVersions.has(graph));
    others.push({ ...rule, properties: { ...rule.properties, graphs: existingGraphs } });
  }
  // Read last, so that its `lastId` is at least every id above.
  others.push(...(await selectNodes(database.query, 'KgfuseStore')));
  return records;
}

/** Returns the versions whose snapshots are needed: the current ones, and those that runs refer to. */
export function getVersionsInUse({ graphs, runs }: BackupRecords): Set<number> {
  return new Set([
    ...graphs.map(({ properties }) => properties.version),
    ...runs.flatMap(({ properties }) => decodeRunVersions(properties) ?? []),
  ]);
}

/**
 * Throws NOT_FOUND unless all nodes that `records` own still exist. A record is always deleted or updated before the
 * nodes that it owns, so it is enough to check the records.
 */
export async function assertNothingDeleted(database: Database, records: BackupRecords): Promise<void> {
  const getIds = (nodes: BackupNode<{ id: number }>[]): number[] => nodes.map(({ properties }) => properties.id);
  const runs = await findRuns(database, getIds(records.runs));
  const existingIds = new Set([...runs, ...(await findAlignments(database))].map(({ id }) => id));
  const runIdsWithPairs = new Set(runs.filter(({ status }) => hasPairs(status)).map(({ id }) => id));
  const versionsInUse = getVersionsInUse(records);
  for (const graph of getIds(records.graphs))
    if ((await findUnusedVersions(database, graph)).some((version) => versionsInUse.has(version)))
      throw createConcurrentChangeError();
  for (const graph of await listGraphIds(database)) existingIds.add(graph);
  if (
    getIds([...records.graphs, ...records.alignments, ...records.runs]).some((id) => !existingIds.has(id)) ||
    records.runs.some(({ properties: { id, status } }) => hasPairs(status) && !runIdsWithPairs.has(id))
  )
    throw createConcurrentChangeError();
}

function createConcurrentChangeError(): InputError {
  return new InputError('A graph, alignment or run was deleted or replaced during the backup', 'NOT_FOUND');
}
