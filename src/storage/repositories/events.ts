import { encodeKey } from '../../domain/model/keys.js';
import type { Query, QueryRunner } from '../client/database.js';
import { buildKeyRangePredicate, getKeyRange } from '../client/key-ranges.js';
import type { RunProgress, RunStatus } from './run-record.js';

export interface StreamedPair {
  readonly left: string;
  readonly right: string;
  /** In a resolving alignment, the ids of the two entities' graphs. */
  readonly graphs?: readonly [left: number, right: number];
  readonly probability: number;
}

export interface ProgressEvent {
  readonly kind: 'progress';
  readonly run: number;
  readonly status: RunStatus;
  readonly progress: RunProgress | null;
  readonly error: string | null;
}

export interface PairsEvent {
  readonly kind: 'pairs';
  readonly run: number;
  readonly round: number;
  readonly aligned: readonly StreamedPair[];
  readonly withdrawn: readonly StreamedPair[];
}

/** A cluster of a run that is training. `members` has the record ids of its first `PAIRS_PER_EVENT` members. */
export interface StreamedCluster {
  readonly size: number;
  readonly members: readonly number[];
}

/** Clusters of a round of a resolving alignment's run, each with members of several clusters of the previous round. */
export interface MergesEvent {
  readonly kind: 'merges';
  readonly run: number;
  readonly round: number;
  readonly clusters: readonly StreamedCluster[];
}

/** One batch: the decisions numbered from `from`, inclusive, to `to`, exclusive. */
export interface DecisionsEvent {
  readonly kind: 'decisions';
  readonly from: number;
  readonly to: number;
}

export type PairChange = [pairIndex: number, status: string, probability: number, isLink: boolean, wasLink: boolean];

/** The effect of a batch of decisions on the pairs of the run that was current, if any. */
export interface ChangesEvent {
  readonly kind: 'changes';
  readonly run?: number;
  readonly changes: readonly PairChange[];
}

/** Another run, threshold or version of a graph, has become the current one. */
export interface SwitchEvent {
  readonly kind: 'switch';
}

/** Events are stored as JSON, so their keys are part of the store format. */
export type AlignmentEvent = ProgressEvent | PairsEvent | MergesEvent | DecisionsEvent | ChangesEvent | SwitchEvent;

export const PAIRS_PER_EVENT = 1000;

/** An event with its sequence number in its alignment's log, starting at 1. */
export type LogEntry<Event> = Event & { readonly alignment: number; readonly sequence: number };

const MAX_RETAINED_EVENTS = 100_000;

/**
 * Appends `events` to the alignment's log, and returns the last sequence number. The alignment must already be locked,
 * so that events become visible in order: waiting for its lock here would deadlock.
 */
export async function appendEvents(
  query: Query,
  alignment: number,
  events: readonly AlignmentEvent[],
): Promise<number> {
  const [{ lastSequence }] = await query<{ lastSequence: number }>(
    `MATCH (a:KgfuseAlignment {id: toInteger($alignment)}) SET a.lastEvent = a.lastEvent + size($payloads)
     FOREACH (i IN range(1, size($payloads)) |
       CREATE (:KgfuseEvent {key: toInteger($base) + a.lastEvent - size($payloads) + i, payload: $payloads[i - 1]}))
     RETURN a.lastEvent AS lastSequence`,
    { alignment, base: encodeKey(alignment, 0), payloads: events.map((event) => JSON.stringify(event)) },
  );
  if (lastSequence > MAX_RETAINED_EVENTS) {
    const expired = getKeyRange(alignment, { offset: 1, limit: lastSequence - MAX_RETAINED_EVENTS });
    await query(`MATCH (e:KgfuseEvent) WHERE ${buildKeyRangePredicate('e')} DELETE e`, expired);
  }
  return lastSequence;
}

/** Returns up to `limit` events whose sequence numbers are greater than `after`. */
export async function readEvents(
  database: QueryRunner,
  alignment: number,
  after: number,
  limit: number,
): Promise<LogEntry<AlignmentEvent>[]> {
  const rows = await database.query<{ key: number; payload: string }>(
    `MATCH (e:KgfuseEvent) WHERE ${buildKeyRangePredicate('e')}
     RETURN e.key AS key, e.payload AS payload ORDER BY e.key LIMIT toInteger($limit)`,
    { ...getKeyRange(alignment, { offset: after + 1, limit: Infinity }), limit },
  );
  return rows.map(({ key, payload }) => ({
    ...(JSON.parse(payload) as AlignmentEvent),
    alignment,
    sequence: key - encodeKey(alignment, 0),
  }));
}
