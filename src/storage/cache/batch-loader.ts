import DataLoader from 'dataloader';
import pLimit from 'p-limit';
import type { Database, QueryRunner } from '../client/database.js';
import { createConsistentReader, type LockableLabel, readUnderLock } from './consistent-read.js';

export type Key = number | string;
/** Returns a value or an error for each key, in the order of `keys`. */
export type BatchRead<K, Value> = (keys: readonly K[]) => Promise<(Value | Error)[]>;

const MAX_KEYS_PER_BATCH = 2000;

/**
 * Returns a loader to be shared by all requests. Keys accumulate while the previous batch is in flight, so batches grow
 * with the load. A key is always read after it was requested, so no result is stale.
 */
export function createBatchLoader<K extends Key, Value>(read: BatchRead<K, Value>): (key: K) => Promise<Value> {
  const runSerially = pLimit(1);
  let inFlightRead: Promise<unknown> = Promise.resolve();
  const dispatchAndWait = (dispatch: () => void): Promise<unknown> => {
    dispatch();
    return inFlightRead.catch(() => undefined);
  };
  const loader: DataLoader<K, Value> = new DataLoader(
    (keys) => {
      // The loader's cache only deduplicates the keys of batches that are not yet dispatched.
      loader.clearAll();
      return (inFlightRead = read(keys));
    },
    {
      maxBatchSize: MAX_KEYS_PER_BATCH,
      batchScheduleFn: (dispatch) => void setImmediate(() => void runSerially(dispatchAndWait, dispatch)),
    },
  );
  return (key) => loader.load(key);
}

/**
 * Returns a batch loader of mutable records that never returns a partly applied commit.
 * @param label The writers of a record lock the node with this label and the record's id.
 * @param read Returns a value or an error for each id.
 */
export function createConsistentLoader<Value extends object>(
  database: Database,
  label: LockableLabel,
  read: (source: QueryRunner, ids: readonly number[]) => Promise<(Value | Error)[]>,
): (id: number) => Promise<Value> {
  const readLocked = async (id: number): Promise<Value | Error> =>
    (await readUnderLock(database, label, id, (transaction) => read(transaction, [id])))[0];
  return createConsistentReader(
    createBatchLoader<number, Value>((ids) => read(database, ids)),
    createBatchLoader<number, Value>((ids) => Promise.all(ids.map(readLocked))),
  );
}
