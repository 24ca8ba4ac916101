import { deflateRawSync } from 'node:zlib';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import { CLUSTER_EVENT_KINDS, type ClusterEvent } from '../../domain/model/cluster-event.js';
import { encodeKey, getKeyItem } from '../../domain/model/keys.js';
import { decodeCompressedChunk } from '../arrays/chunks.js';
import { writeRows } from '../client/batches.js';
import type { Query, QueryRunner } from '../client/database.js';
import { createConcurrentDeletionError } from '../client/errors.js';
import { buildKeyRangePredicate, getKeyRange } from '../client/key-ranges.js';

// An alignment's cluster events are an append-only log, from which its cluster registry is replayed. A node holds a
// page of events, and its key has the sequence number of the last one.

/** How far a cluster registry has been synchronized. It is stored as JSON, so its keys must not change. */
export interface RegistryCursor {
  /** The number of synchronizations so far. 0 if the alignment has no registry yet. */
  readonly revision: number;
  readonly eventCount: number;
  /** Identifies the run, the threshold and the graph versions of the registered partition. */
  readonly resultsKey: string;
  readonly decisionCount: number;
  /** The event count before the first refresh since the registered run became current. Undefined if there was none. */
  readonly baselineEventCount?: number;
}

/** An event with its sequence number in its alignment's log, starting at 1. */
export interface LoggedClusterEvent extends ClusterEvent {
  readonly sequence: number;
  readonly createdAt: string;
}

export const INITIAL_REGISTRY_CURSOR: RegistryCursor = { revision: 0, eventCount: 0, resultsKey: '', decisionCount: 0 };

const EVENTS_PER_PAGE = 1000;
/** Bounds the time for which decoding one query's result blocks the server's other requests. */
const PAGES_PER_QUERY = 32;

export function parseRegistryCursor({ clusterCursor }: Pick<AlignmentRecord, 'clusterCursor'>): RegistryCursor {
  return clusterCursor ? (JSON.parse(clusterCursor) as RegistryCursor) : INITIAL_REGISTRY_CURSOR;
}

export async function findAlignmentsWithRegistry({ query }: QueryRunner): Promise<number[]> {
  const rows = await query<{ id: number }>(
    'MATCH (a:KgfuseAlignment) WHERE a.id > 0 AND a.clusterCursor IS NOT NULL RETURN a.id AS id',
  );
  return rows.map(({ id }) => id);
}

/**
 * Appends `events` to the log, and stores `cursor`. The transaction must hold the alignment's lock.
 * @param cursor Its `eventCount` includes `events`.
 */
export async function appendClusterEvents(
  query: Query,
  alignment: number,
  events: readonly ClusterEvent[],
  cursor: RegistryCursor,
): Promise<void> {
  const previousCount = cursor.eventCount - events.length;
  function* generateRows(): Generator<{ key: number; base64: string }> {
    for (let offset = 0; offset < events.length; offset += EVENTS_PER_PAGE) {
      const page = events.slice(offset, offset + EVENTS_PER_PAGE);
      yield { key: encodeKey(alignment, previousCount + offset + page.length), base64: encodePage(page) };
    }
  }
  await writeRows(
    { query },
    'CREATE (:KgfuseClusterEvents {key: toInteger($key[i]), base64: $base64[i], createdAt: $createdAt})',
    generateRows(),
    { createdAt: new Date().toISOString() },
  );
  await query('MATCH (a:KgfuseAlignment {id: toInteger($alignment)}) SET a.clusterCursor = $cursor', {
    alignment,
    cursor: JSON.stringify(cursor),
  });
}

/**
 * Yields pages of the events whose sequence numbers are greater than `after`, up to and including `last`.
 * @param last At most the `eventCount` of a committed cursor.
 */
export async function* readClusterEvents(
  { query }: QueryRunner,
  alignment: number,
  after: number,
  last: number,
): AsyncGenerator<LoggedClusterEvent[]> {
  for (let sequence = after; sequence < last;) {
    const rows = await query<{ key: number; base64: string; createdAt: string }>(
      `MATCH (n:KgfuseClusterEvents) WHERE ${buildKeyRangePredicate('n')}
       RETURN n.key AS key, n.base64 AS base64, n.createdAt AS createdAt ORDER BY n.key LIMIT ${PAGES_PER_QUERY}`,
      getKeyRange(alignment, { offset: sequence + 1, limit: last - sequence + EVENTS_PER_PAGE }),
    );
    if (rows.length === 0) throw createConcurrentDeletionError();
    for (const { key, base64, createdAt } of rows) {
      const page = decodePage(base64);
      const precedingCount = getKeyItem(key) - page.length;
      if (precedingCount > sequence) throw createConcurrentDeletionError();
      yield page
        .slice(sequence - precedingCount, last - precedingCount)
        .map(({ kind, from, to, recordIds }) => ({ kind, from, to, recordIds, sequence: ++sequence, createdAt }));
      if (sequence === last) return;
    }
  }
}

/** Encodes events as deflated JSON columns of deltas, which compress to a few bytes for each record. */
function encodePage(events: readonly ClusterEvent[]): string {
  const columns = [
    events.map(({ kind }) => CLUSTER_EVENT_KINDS.indexOf(kind)),
    events.map(({ from }) => from),
    events.map(({ to }) => to),
    events.map(({ recordIds }) => recordIds.length),
    events.flatMap(({ recordIds }) => recordIds),
  ];
  const deltas = columns.map((column) => column.map((value, index) => value - (index > 0 ? column[index - 1] : 0)));
  return deflateRawSync(JSON.stringify(deltas), { level: 1 }).toString('base64');
}

function decodePage(base64: string): ClusterEvent[] {
  const columns = decodeCompressedChunk<number[]>(base64);
  for (const column of columns) for (let index = 1; index < column.length; index++) column[index] += column[index - 1];
  const [kindIndexes, from, to, recordCounts, recordIds] = columns;
  let offset = 0;
  return kindIndexes.map((kindIndex, index) => ({
    kind: CLUSTER_EVENT_KINDS[kindIndex],
    from: from[index],
    to: to[index],
    recordIds: recordIds.slice(offset, (offset += recordCounts[index])),
  }));
}
