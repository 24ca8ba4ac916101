import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { Database, Query, QueryRunner } from '../client/database.js';

// A statement can see part of a commit that Neo4j is applying. The next one cannot see part of the same commit, because
// its bookmark makes it wait for that commit. So a result that is returned twice in a row is a committed state. So is a
// result that is read under the lock that its writers take, since a commit releases its locks last.

export type LockableLabel = `Kgfuse${'Alignment' | 'Graph' | 'Run'}`;

const MAX_CACHED_RESULTS = 1000;
/** After this many different results, the reader takes the lock, so that writers that never pause cannot starve it. */
const MAX_UNLOCKED_READS = 4;

/**
 * Repeats `read` until two consecutive results are equal.
 * @param readLocked Returns the same data as `read`, under its writers' lock.
 * @param lastValue An earlier result of the same read, which saves one read if it is still current.
 */
export async function readConsistently<Value>(
  read: () => Promise<Value>,
  readLocked: () => Promise<Value>,
  lastValue?: Value,
): Promise<Value> {
  let previousValue = lastValue;
  for (let readCount = 0; readCount < MAX_UNLOCKED_READS; readCount++) {
    const value = await read();
    if (isDeepStrictEqual(value, previousValue)) return value;
    previousValue = value;
  }
  return readLocked();
}

/** Like `readConsistently`, but it caches each key's last result, so that only a change costs a second read. */
export function createConsistentReader<Value extends object>(
  read: (key: number) => Promise<Value>,
  readLocked: (key: number) => Promise<Value>,
): (key: number) => Promise<Value> {
  const results = new LRUCache<number, Value>({ max: MAX_CACHED_RESULTS });
  return async (key) => {
    const value = await readConsistently(
      () => read(key),
      () => readLocked(key),
      results.get(key),
    );
    results.set(key, value);
    return value;
  };
}

/** Calls `read` in a transaction that has locked the node with `label` and `id`, if any, and an alignment's runs. */
export function readUnderLock<Value>(
  database: Database,
  label: LockableLabel,
  id: number,
  read: (transaction: QueryRunner) => Promise<Value>,
): Promise<Value> {
  return database.transaction(async (query) => {
    await lockNodes(query, label, 'id', id);
    // Some properties of a run are written without its alignment's lock.
    if (label === 'KgfuseAlignment') await lockNodes(query, 'KgfuseRun', 'alignment', id);
    return read({ query });
  });
}

async function lockNodes(query: Query, label: LockableLabel, property: 'id' | 'alignment', id: number): Promise<void> {
  await query(`MATCH (n:${label} {${property}: toInteger($id)}) SET n.locked = true REMOVE n.locked`, { id });
}
