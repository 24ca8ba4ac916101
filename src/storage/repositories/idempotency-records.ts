import { ROWS_PER_BATCH } from '../client/batches.js';
import type { Database, Query } from '../client/database.js';

/** How long a request can be retried under its `requestId`. docs/api.md states it. */
const RETENTION_DAYS = 30;
const RETENTION_MILLISECONDS = RETENTION_DAYS * 24 * 3600 * 1000;
const IS_EXPIRED = `r.savedAt < timestamp() - ${RETENTION_MILLISECONDS}`;

/** Identifies a request that has a `requestId`, so that a retry does not repeat its effect. */
export interface IdempotencyKey {
  /** A hash of the client and the `requestId`. */
  readonly key: string;
  /** A hash of the request's content. */
  readonly digest: string;
}

export interface IdempotencyRecord<Result> extends IdempotencyKey {
  readonly result: Result;
}

/** Call it in the transaction that commits the request's effect. It does nothing without an `idempotencyKey`. */
export async function saveIdempotencyRecord(
  query: Query,
  idempotencyKey: IdempotencyKey | undefined,
  result: unknown,
): Promise<void> {
  if (!idempotencyKey) return;
  await query('CREATE (:KgfuseReceipt {key: $key, digest: $digest, result: $result, savedAt: timestamp()})', {
    ...idempotencyKey,
    result: JSON.stringify(result),
  });
}

export async function findIdempotencyRecord<Result>(
  database: Database,
  key: string,
): Promise<IdempotencyRecord<Result> | undefined> {
  const rows = await database.query<IdempotencyRecord<string>>(
    'MATCH (r:KgfuseReceipt {key: $key}) RETURN r.key AS key, r.digest AS digest, r.result AS result',
    { key },
  );
  return rows.map((row) => ({ ...row, result: JSON.parse(row.result) as Result })).at(0);
}

/** Returns how many of `keys` had a record. */
export async function deleteIdempotencyRecords(database: Database, keys: readonly string[]): Promise<number> {
  const [{ count }] = await database.query<{ count: number }>(
    'MATCH (r:KgfuseReceipt) WHERE r.key IN $keys DELETE r RETURN count(*) AS count',
    { keys },
  );
  return count;
}

/** Whether `expireIdempotencyRecords` has anything to do. It scans all records. */
export async function hasIdempotencyRecordsToExpire(database: Database): Promise<boolean> {
  const rows = await database.query(
    `MATCH (r:KgfuseReceipt) WHERE r.savedAt IS NULL OR ${IS_EXPIRED} RETURN 1 LIMIT 1`,
  );
  return rows.length > 0;
}

/** Deletes the records that are past their retention. For a record without `savedAt`, the retention starts now. */
export async function expireIdempotencyRecords(database: Database): Promise<void> {
  await updateInBatches(database, 'r.savedAt IS NULL', 'SET r.savedAt = timestamp()');
  await updateInBatches(database, IS_EXPIRED, 'DELETE r');
}

/** `update` must make `condition` false for the record `r`. */
async function updateInBatches(database: Database, condition: string, update: string): Promise<void> {
  for (let count = ROWS_PER_BATCH; count === ROWS_PER_BATCH;) {
    [{ count }] = await database.query<{ count: number }>(
      `MATCH (r:KgfuseReceipt) WHERE ${condition} WITH r LIMIT ${ROWS_PER_BATCH} ${update} RETURN count(*) AS count`,
    );
  }
}
