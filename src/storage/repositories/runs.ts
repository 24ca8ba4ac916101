import type { Database, Query, QueryRunner } from '../client/database.js';
import { createNotFoundError } from '../client/errors.js';
import { allocateId } from '../client/store-metadata.js';
import { revokeLease } from '../coordination/leases.js';
import { lockAlignment, lockAlignmentIfExists } from './alignments.js';
import { saveCurrentRun } from './current-run.js';
import { type AlignmentEvent, appendEvents } from './events.js';
import { type IdempotencyKey, saveIdempotencyRecord } from './idempotency-records.js';
import { decodePcgCursor, type StoredPcgCursor } from './projection-cursors.js';
import { getAlignmentLeaseName, getRunTaskName, markCleanupPending } from './run-cleanup.js';
import {
  decodeRunVersions,
  hasEnded,
  hasPairs,
  type RunChanges,
  type RunProgress,
  type RunRecord,
  type RunRef,
  type RunSettings,
  type RunStatus,
  type StoredRunVersions,
  UNFINISHED_STATUSES,
} from './run-record.js';
import { commitStagedWrite } from './staged-writes.js';

/** The stored type of each mutable property. Neo4j has no nested values, and stores a JavaScript number as a float. */
const RUN_PROPERTY_TYPES: Record<keyof RunChanges, 'string' | 'boolean' | 'float' | 'integer' | 'integers' | 'json'> = {
  status: 'string',
  versions: 'integers',
  previousRun: 'integer',
  isWarm: 'boolean',
  progress: 'json',
  error: 'string',
  warnings: 'string',
  columns: 'string',
  device: 'string',
  state: 'string',
  correspondences: 'string',
  columnMatches: 'string',
  constraintCounts: 'integers',
  decisionCount: 'integer',
  threshold: 'float',
  cardinality: 'string',
  attemptCount: 'integer',
  pairCount: 'integer',
  counterfactualCount: 'integer',
  matchCount: 'integer',
  edgeCount: 'integer',
  dimensionCount: 'integer',
  newLinkCount: 'integer',
  changedLinkCount: 'integer',
  goneLinkCount: 'integer',
  loadingSeconds: 'float',
  trainingSeconds: 'float',
  storingPairsSeconds: 'float',
  storingPcgSeconds: 'float',
};

/** The properties of a `KgfuseRun` node, without the large ones. */
type StoredRun = Omit<RunRecord, 'progress' | 'pcgCursor'> &
  StoredPcgCursor &
  StoredRunVersions & { readonly progress?: string };

/** Returns the runs whose `property` is one of `values`, oldest first. */
async function selectRuns(
  query: Query,
  property: 'id' | 'alignment' | 'status',
  values: readonly unknown[],
): Promise<RunRecord[]> {
  const rows = await query<{ run: StoredRun }>(
    `MATCH (r:KgfuseRun) WHERE r.${property} IN $values
     RETURN r {.*, state: null, initialState: null, correspondences: null, columnMatches: null, history: null} AS run ORDER BY r.id`,
    { values },
  );
  return rows.map(({ run }) => decodeRun(run));
}

function decodeRun({ progress, pcgMovedTo, isPcgCleared, ...run }: StoredRun): RunRecord {
  return {
    ...run,
    versions: decodeRunVersions(run),
    progress: progress ? (JSON.parse(progress) as RunProgress) : undefined,
    pcgCursor: decodePcgCursor({ pcgMovedTo, isPcgCleared }, run.status === 'SUCCEEDED'),
  };
}

export function findRuns(database: QueryRunner, ids: readonly number[]): Promise<RunRecord[]> {
  return selectRuns(database.query, 'id', ids);
}

export function findRunsOfAlignments(database: QueryRunner, alignments: readonly number[]): Promise<RunRecord[]> {
  return selectRuns(database.query, 'alignment', alignments);
}

export function findUnfinishedRuns(database: Database): Promise<RunRecord[]> {
  return selectRuns(database.query, 'status', UNFINISHED_STATUSES);
}

/** Creates a queued run. It also commits the staged write `settings.translations`, if there is one. */
export function createRun(
  database: Database,
  alignment: number,
  settings: RunSettings,
  idempotencyKey?: IdempotencyKey,
): Promise<RunRecord> {
  const { translations = null, warmStart = null, initialState = null } = settings;
  const create = async (query: Query): Promise<RunRecord> => {
    const id = await allocateId(query);
    const { rules: alignmentRules = null } = await lockAlignment(query, alignment);
    const queuedEvent = { kind: 'progress', run: id, status: 'QUEUED', progress: null, error: null } as const;
    const event = await appendEvents(query, alignment, [queuedEvent]);
    await query(
      `CREATE (:KgfuseRun {id: toInteger($id), alignment: toInteger($alignment), status: 'QUEUED', createdAt: $now,
         method: $method, options: $options, translations: toInteger($translations), warmStart: $warmStart,
         initialState: $initialState, alignmentRules: $alignmentRules, isDraft: $isDraft,
         randomSeed: toInteger($randomSeed), firstEvent: toInteger($event), lastEvent: toInteger($event)})`,
      {
        id,
        alignment,
        now: new Date().toISOString(),
        ...settings,
        translations,
        warmStart,
        initialState,
        alignmentRules,
        isDraft: settings.isDraft ? true : null,
        event,
      },
    );
    await saveIdempotencyRecord(query, idempotencyKey, id);
    return (await selectRuns(query, 'id', [id]))[0];
  };
  return translations === null ? database.transaction(create) : commitStagedWrite(database, translations, create);
}

/**
 * Applies `changes`, and logs `events` followed by a progress event. Returns false, and does nothing, if the run has
 * ended.
 */
export function updateRun(
  database: Database,
  run: RunRef,
  changes: RunChanges,
  events: readonly AlignmentEvent[] = [],
): Promise<boolean> {
  return database.transaction(async (query) => {
    const isActive = !hasEnded(await lockRun(query, run));
    if (isActive) await applyRunChanges(query, run, changes, events);
    return isActive;
  });
}

/** Cancels a run and revokes its lease, unless it has ended or `isProtected(status)`. Returns its previous status. */
export function cancelRun(
  database: Database,
  run: RunRef,
  isProtected: (status: RunStatus) => boolean,
): Promise<RunStatus> {
  return database.transaction(async (query) => {
    const status = await lockRun(query, run);
    if (hasEnded(status) || isProtected(status)) return status;
    await applyRunChanges(query, run, { status: 'CANCELLED' });
    await revokeLease(query, getAlignmentLeaseName(run.alignment), getRunTaskName(run.id));
    return status;
  });
}

/**
 * Increments `attemptCount` before the attempt starts, since the attempt may crash its worker.
 * @returns The run, or undefined if it has ended or has been deleted.
 */
export function beginAttempt(database: Database, { id, alignment }: RunRef): Promise<RunRecord | undefined> {
  return database.transaction(async (query) => {
    // Under the lock, a cancellation has either committed or will find the attempt's lease and revoke it.
    await lockAlignmentIfExists(query, alignment);
    await query(
      `MATCH (r:KgfuseRun {id: toInteger($id)}) WHERE r.status IN $statuses SET r.attemptCount = coalesce(r.attemptCount, 0) + 1`,
      { id, statuses: UNFINISHED_STATUSES },
    );
    return (await selectRuns(query, 'id', [id])).find(({ status }) => !hasEnded(status));
  });
}

/** Reverts the count of `beginAttempt` for an attempt that was stopped by a graceful shutdown. */
export async function decrementAttemptCount(database: Database, id: number): Promise<void> {
  await database.query('MATCH (r:KgfuseRun {id: toInteger($id)}) SET r.attemptCount = r.attemptCount - 1', { id });
}

/** Locks the run's alignment, and returns the run's status. Throws NOT_FOUND if either has been deleted. */
export async function lockRun(query: Query, { id, alignment }: RunRef): Promise<RunStatus> {
  await lockAlignment(query, alignment);
  const run = (await selectRuns(query, 'id', [id])).at(0);
  if (!run) throw createNotFoundError('Run', `Run:${id}`);
  return run.status;
}

async function applyRunChanges(
  query: Query,
  { id, alignment }: RunRef,
  changes: RunChanges,
  events: readonly AlignmentEvent[] = [],
): Promise<void> {
  const { status, progress = null, error = null } = changes;
  const lastEvent = await appendEvents(query, alignment, [
    ...events,
    { kind: 'progress', run: id, status, progress, error },
  ]);
  await query(
    `MATCH (r:KgfuseRun {id: toInteger($id)})
     SET r += $changes, r.lastEvent = toInteger($lastEvent),
       r.history = CASE WHEN $changes.progress IS NULL THEN r.history
         ELSE coalesce(r.history, [])[..toInteger($round) - 1] + $changes.progress END`,
    {
      id,
      lastEvent,
      round: progress?.round ?? null,
      changes: encodeRunChanges(changes),
    },
  );
  if (hasPairs(status) || hasEnded(status)) await updateCurrentRun(query, alignment);
  if (hasEnded(status)) await markCleanupPending(query, alignment);
}

/** To be called after each change that may affect the current run or its threshold. The alignment must be locked. */
export async function updateCurrentRun(query: Query, alignment: number): Promise<void> {
  await saveCurrentRun(query, alignment, await selectRuns(query, 'alignment', [alignment]));
}

/** Converts `changes` to Neo4j parameters. An undefined value becomes null, which removes the property. */
function encodeRunChanges(changes: RunChanges): Record<string, unknown> {
  const encodeProperty = (name: keyof RunChanges): unknown => {
    const value = changes[name];
    if (value === undefined) return null;
    if (RUN_PROPERTY_TYPES[name] === 'json') return JSON.stringify(value);
    if (RUN_PROPERTY_TYPES[name] === 'integers') return (value as number[]).map(BigInt);
    return RUN_PROPERTY_TYPES[name] === 'integer' ? BigInt(value as number) : value;
  };
  return Object.fromEntries((Object.keys(changes) as (keyof RunChanges)[]).map((name) => [name, encodeProperty(name)]));
}

/** Returns each run's correspondences, as JSON. */
export async function findCorrespondences(database: QueryRunner, runs: readonly number[]): Promise<string[]> {
  return (await findLargeProperty<string>(database, runs, 'correspondences')).map((json) => json ?? '[]');
}

/** Returns each run's column matches, as JSON. */
export async function findColumnMatches(database: QueryRunner, runs: readonly number[]): Promise<string[]> {
  return (await findLargeProperty<string>(database, runs, 'columnMatches')).map((json) => json ?? '[]');
}

/** Returns the method's model state, as JSON. */
export async function findModelState(database: Database, run: number): Promise<string | undefined> {
  return (await findLargeProperty<string>(database, [run], 'state'))[0];
}

/** Returns the model that the run's training starts from, as JSON. */
export async function findInitialState(database: Database, run: number): Promise<string | undefined> {
  return (await findLargeProperty<string>(database, [run], 'initialState'))[0];
}

/** Returns each run's progress for every round so far. */
export async function findHistories(database: Database, runs: readonly number[]): Promise<RunProgress[][]> {
  const histories = await findLargeProperty<string[]>(database, runs, 'history');
  return histories.map((rounds = []) => rounds.map((json) => JSON.parse(json) as RunProgress));
}

async function findLargeProperty<Value>(
  database: QueryRunner,
  runs: readonly number[],
  property: 'correspondences' | 'columnMatches' | 'history' | 'state' | 'initialState',
): Promise<(Value | undefined)[]> {
  const rows = await database.query<{ id: number; value: Value | null }>(
    `MATCH (r:KgfuseRun) WHERE r.id IN $runs RETURN r.id AS id, r.${property} AS value`,
    { runs },
  );
  return runs.map((run) => rows.find(({ id }) => id === run)?.value ?? undefined);
}
