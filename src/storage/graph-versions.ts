import { setImmediate } from 'node:timers/promises';
import { InputError } from '../common/errors.js';
import type { GraphRecord, VersionMetadata } from '../domain/model/graph-record.js';
import { countLiterals, type KnowledgeGraph, listAttributesByFrequency } from '../graph/model/knowledge-graph.js';
import { findDecimalCommaAttributes } from '../graph/text/decimal-separators.js';
import { deleteArrayGroup } from './arrays/chunks.js';
import {
  countEntityIds,
  createFirstSnapshot,
  getTypeIdsByIndex,
  saveSnapshot,
  type Snapshot,
} from './arrays/snapshots.js';
import { countChanges, estimateDiffSize, saveChangedEntityIds, type VersionDiff } from './arrays/version-diff.js';
import type { BatchWriter } from './client/batches.js';
import type { Database } from './client/database.js';
import { reserveEntityNodes } from './projections/entity-nodes.js';
import { GraphProjection, initializeGraphProjection } from './projections/graph-projection.js';
import { switchAlignmentsToVersion } from './repositories/alignments.js';
import { createGraph, createVersion, findUnusedVersions, lockGraph, setCurrentVersion } from './repositories/graphs.js';
import { commitStagedWrite } from './repositories/staged-writes.js';

/** How a version was imported, and a callback for the progress of storing it. */
export interface ImportMetadata extends Pick<VersionMetadata, 'options' | 'report' | 'prefixes'> {
  readonly onProgress?: (writtenRowCount: number, totalRowCount: number) => void;
}

/** The length limit of the attribute lists in a version's metadata. */
export const MAX_LISTED_ATTRIBUTES = 1000;
/** A diff up to this size is projected in the transaction that makes its version current. */
const MAX_ATOMIC_DIFF_SIZE = { rowCount: 30_000, characterCount: 20_000_000 };

/**
 * Stores a new graph and commits it. Parts of its projection may be deferred.
 * @param id An open staged write, which becomes the id of the graph and of its first version.
 */
export async function saveGraph(
  database: Database,
  id: number,
  name: string,
  graph: KnowledgeGraph,
  importMetadata: ImportMetadata,
): Promise<void> {
  const snapshot = createFirstSnapshot(graph);
  const writer = createProgressWriter(database, importMetadata, graph.entities.length);
  // This thread encodes the arrays while Neo4j indexes the nodes.
  const [cursor] = await Promise.all([
    initializeGraphProjection(writer, id, snapshot),
    setImmediate().then(() => saveSnapshot(database, id, id, snapshot)),
  ]);
  const metadata = buildVersionMetadata(snapshot, importMetadata, 1);
  await commitStagedWrite(database, id, async (query) => {
    await createVersion(query, id, id, metadata);
    await createGraph(query, { id, name, createdAt: metadata.importedAt }, cursor);
  });
}

/**
 * Stores the version that follows `current`, and makes it current. Call `syncGraphProjection` first.
 * @param version An open staged write, which becomes the id of the version.
 * @param importMetadata Its `onSwitched` is called as soon as the version is current.
 */
export async function saveVersion(
  database: Database,
  version: number,
  current: GraphRecord,
  diff: VersionDiff,
  importMetadata: ImportMetadata & { readonly onSwitched?: () => void },
): Promise<void> {
  const graph = current.id;
  const { rowCount, characterCount } = estimateDiffSize(diff);
  const progressWriter = createProgressWriter(database, importMetadata, rowCount);
  await saveSnapshot(database, graph, version, diff.after);
  await saveChangedEntityIds(database, version, diff);
  await reserveEntityNodes(database, graph, diff);

  const metadata = {
    ...buildVersionMetadata(diff.after, importMetadata, current.versionNumber + 1),
    changes: JSON.stringify(countChanges(diff)),
  };
  const updateProjection = (writer: BatchWriter): Promise<void> =>
    new GraphProjection(writer, graph).applyEvents([{ kind: 'version-created', version, diff }]);
  const isAtomic = rowCount <= MAX_ATOMIC_DIFF_SIZE.rowCount && characterCount <= MAX_ATOMIC_DIFF_SIZE.characterCount;
  await commitStagedWrite(database, version, async (query) => {
    if ((await lockGraph(query, graph)) !== current.version)
      throw new InputError(`Graph:${graph} was refreshed by a concurrent request. Retry this refresh`, 'CONFLICT');
    if (isAtomic) await updateProjection({ query });
    await createVersion(query, graph, version, metadata);
    await setCurrentVersion(query, graph, version);
    await switchAlignmentsToVersion(query, graph, version);
  });
  importMetadata.onSwitched?.();
  if (!isAtomic) await updateProjection(progressWriter);
  await deleteUnusedVersionArrays(database, graph);
}

/** Deletes the snapshots of a graph's unused versions. Their metadata and their lists of changes remain. */
export async function deleteUnusedVersionArrays(database: Database, graph: number): Promise<void> {
  for (const version of await findUnusedVersions(database, graph))
    await deleteArrayGroup(database, version, 'snapshot');
}

function createProgressWriter({ query }: Database, { onProgress }: ImportMetadata, totalRowCount: number): BatchWriter {
  let writtenRowCount = 0;
  onProgress?.(0, totalRowCount);
  return {
    query,
    onWritten: (rowCount) => {
      writtenRowCount += rowCount;
      onProgress?.(Math.min(writtenRowCount, totalRowCount), totalRowCount);
    },
  };
}

function buildVersionMetadata(
  snapshot: Snapshot,
  { options, report, prefixes }: ImportMetadata,
  versionNumber: number,
): VersionMetadata {
  const { graph } = snapshot;
  const instanceCounts = new Map<number, number>();
  for (const typeIds of getTypeIdsByIndex(snapshot).values())
    for (const typeId of typeIds) instanceCounts.set(typeId, (instanceCounts.get(typeId) ?? 0) + 1);
  const classes = [...instanceCounts].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  return {
    versionNumber,
    importedAt: new Date().toISOString(),
    entityCount: graph.entities.length,
    numberCount: countEntityIds(snapshot),
    tripleCount: graph.triples.subject.length,
    literalCount: countLiterals(graph),
    relations: graph.relations,
    attributes: listAttributesByFrequency(graph).slice(0, MAX_LISTED_ATTRIBUTES),
    decimalCommaAttributes: [...findDecimalCommaAttributes(graph)].slice(0, MAX_LISTED_ATTRIBUTES),
    classes: classes.map(([typeId]) => typeId),
    classSizes: classes.map(([, instanceCount]) => instanceCount),
    options,
    report,
    prefixes,
  };
}
