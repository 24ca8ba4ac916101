import { InputError } from '../../common/errors.js';
import type { GraphRecord } from '../../domain/model/graph-record.js';
import { listSideEntities } from '../../domain/model/record-id.js';
import type { ReadReport } from '../../formats/io/read-report.js';
import { getSourceConnectionFromEnvironment } from '../../formats/neo4j/database/source.js';
import { readGraphWithReport, readNeo4jGraph } from '../../formats/read-graph.js';
import { compareGraphs } from '../../graph/changes.js';
import type { KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import type { JobContext } from '../../jobs/processes/job-definition.js';
import { appendTombstones, createNextSnapshot, loadSnapshot } from '../../storage/arrays/snapshots.js';
import { countChanges, diffVersions, type VersionDiff } from '../../storage/arrays/version-diff.js';
import type { Database } from '../../storage/client/database.js';
import { type ImportMetadata, saveGraph, saveVersion } from '../../storage/graph-versions.js';
import { syncGraphProjection } from '../../storage/projections/graph-projection.js';
import { findAlignmentsOfGraphs } from '../../storage/repositories/alignments.js';
import { readDecisions } from '../../storage/repositories/decisions.js';
import { findGraph } from '../../storage/repositories/graphs.js';
import {
  EXAMPLES_PER_CHANGE,
  type GraphImportPreview,
  type GraphImportRequest,
  type GraphJobMessage,
  type GraphRefreshRequest,
  type GraphSource,
  type ImportPreviewRequest,
  type ImportProgress,
} from './graph-requests.js';
import { findUnstableIds, validateRefresh } from './refresh-validation.js';

type GraphJobContext = JobContext<GraphJobMessage>;

interface SourceContent {
  readonly graph: KnowledgeGraph;
  readonly report: ReadReport;
  readonly metadata: ImportMetadata;
}

/** Reads a graph and commits it as the staged write `id`. */
export async function importGraph(
  { id, request }: { id: number; request: GraphImportRequest },
  context: GraphJobContext,
): Promise<void> {
  const { graph, metadata } = await readSource(request, context);
  await saveGraph(context.database, id, request.name, graph, metadata);
}

/** Reads a new version of a graph and commits it as the staged write `id`. */
export async function refreshGraph(
  { id, request }: { id: number; request: GraphRefreshRequest },
  context: GraphJobContext,
): Promise<void> {
  const { database } = context;
  await syncGraphProjection(database, request.graph);
  const current = await findGraph(database, request.graph);
  const { diff, report, metadata } = await readAndDiff(current, request, context);
  const warnings = request.force ? [] : await findRefreshWarnings(database, current, diff, report);
  if (warnings.length > 0) {
    throw new InputError(
      `${warnings.join('. ')}. Nothing was changed. If this is intended, refresh with force`,
      'CONFLICT',
    );
  }
  await commitVersion(id, current, diff, metadata, context);
}

/** Commits, as the staged write `id`, a version whose only change is that it has `sourceIds` as deleted entities. */
export async function addTombstones(
  { id, graphId, sourceIds }: { id: number; graphId: number; sourceIds: readonly string[] },
  context: GraphJobContext,
): Promise<void> {
  const { database } = context;
  await syncGraphProjection(database, graphId);
  const current = await findGraph(database, graphId);
  const snapshot = await loadSnapshot(database, current);
  await commitVersion(id, current, diffVersions(snapshot, appendTombstones(snapshot, sourceIds)), current, context);
}

export async function previewImport(
  request: ImportPreviewRequest,
  context: GraphJobContext,
): Promise<GraphImportPreview> {
  if (request.graph === undefined) return { report: (await readSource(request, context)).report, refreshWarnings: [] };
  const current = await findGraph(context.database, request.graph);
  const { diff, report } = await readAndDiff(current, request, context);
  const listExamples = (entityIndexes: Int32Array, { entities }: KnowledgeGraph): string[] =>
    Array.from(entityIndexes.subarray(0, EXAMPLES_PER_CHANGE), (entityIndex) => entities[entityIndex]);
  const examples = {
    added: listExamples(diff.entityIndexes.added, diff.after.graph),
    changed: listExamples(diff.entityIndexes.changed, diff.after.graph),
    removed: listExamples(diff.entityIndexes.removed, diff.before.graph),
  };
  const refreshWarnings = await findRefreshWarnings(context.database, current, diff, report);
  return { report, changes: { ...countChanges(diff), examples }, refreshWarnings };
}

async function readSource({ files, options = {} }: GraphSource, context: GraphJobContext): Promise<SourceContent> {
  const labels = files.length > 0 ? undefined : options.labels;
  const readOptions = { ...options, onProgress: createProgressReporter('reading', context) };
  const { graph, report } = await (labels
    ? readNeo4jGraph({
        ...readOptions,
        labels,
        connection: getSourceConnectionFromEnvironment(context.database.connection),
      })
    : readGraphWithReport(files, readOptions));
  // A refresh does not inherit the encoding: its file may be UTF-8, and would then be misread without an error.
  const storedOptions = { ...options, labels, encoding: undefined };
  const metadata = {
    options: JSON.stringify(storedOptions),
    report: JSON.stringify(report),
    prefixes: graph.prefixes && JSON.stringify(graph.prefixes),
    onProgress: createProgressReporter('storing', context),
  };
  return { graph, report, metadata };
}

/** Reads `source`, with the stored options of `current` as defaults, and compares it with `current`. */
async function readAndDiff(
  current: GraphRecord,
  source: GraphSource,
  context: GraphJobContext,
): Promise<SourceContent & { diff: VersionDiff }> {
  const options = { ...(JSON.parse(current.options) as GraphSource['options']), ...source.options };
  const [content, snapshot] = await Promise.all([
    readSource({ ...source, options }, context),
    loadSnapshot(context.database, current),
  ]);
  const changes = compareGraphs(snapshot.graph, content.graph);
  return { ...content, diff: diffVersions(snapshot, createNextSnapshot(snapshot, content.graph, changes), changes) };
}

function commitVersion(
  id: number,
  current: GraphRecord,
  diff: VersionDiff,
  metadata: ImportMetadata,
  { database, sendMessage }: GraphJobContext,
): Promise<void> {
  return saveVersion(database, id, current, diff, {
    ...metadata,
    onSwitched: () => sendMessage({ type: 'versionCommitted' }),
  });
}

async function findRefreshWarnings(
  database: Database,
  current: GraphRecord,
  diff: VersionDiff,
  report: ReadReport,
): Promise<string[]> {
  const decidedUnstableId = await findDecidedSourceId(database, current.id, findUnstableIds(diff));
  return validateRefresh({ current, diff, report, decidedUnstableId });
}

/** Returns the first of `sourceIdsByEntityId` that a decision refers to, in any alignment of the graph. */
async function findDecidedSourceId(
  database: Database,
  graphId: number,
  sourceIdsByEntityId: ReadonlyMap<number, string>,
): Promise<string | undefined> {
  if (sourceIdsByEntityId.size === 0) return undefined;
  for (const alignment of await findAlignmentsOfGraphs(database, [graphId])) {
    for await (const decisions of readDecisions(database, alignment.id, 0, alignment.decisionCount)) {
      for (const { graph, entityId } of decisions.flatMap((decision) => listSideEntities(alignment, decision)))
        if (graph === graphId && sourceIdsByEntityId.has(entityId)) return sourceIdsByEntityId.get(entityId);
    }
  }
  return undefined;
}

/** Returns a progress callback that sends a message only when the percentage changes. */
function createProgressReporter(
  step: ImportProgress['step'],
  { sendMessage }: GraphJobContext,
): (completed: number, total: number) => void {
  let lastRounded: string | undefined;
  return (completed, total) => {
    const fraction = total > 0 ? completed / total : 0;
    const rounded = fraction.toFixed(2);
    if (rounded !== lastRounded) sendMessage({ type: 'progress', progress: { step, share: fraction } });
    lastRounded = rounded;
  };
}
