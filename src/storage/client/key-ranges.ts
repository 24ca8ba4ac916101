import type { InputError } from '../../common/errors.js';
import { encodeKey, ITEMS_PER_OWNER, type Slice } from '../../domain/model/keys.js';
import { ROWS_PER_BATCH } from './batches.js';
import type { QueryRunner } from './database.js';
import { createConcurrentDeletionError } from './errors.js';

/** The labels of nodes that are indexed by `key = encodeKey(owner, item)`. So an owner's nodes are one key range. */
export const OWNED_LABELS = [
  'KgfuseEntity',
  'KgfusePair',
  'KgfuseChunk',
  'KgfuseDecision',
  'KgfuseEvent',
  'KgfuseClusterEvents',
  'KgfuseChoice',
  'KgfuseTranslations',
] as const;
type OwnedLabel = (typeof OWNED_LABELS)[number];

/** The keys from `from`, inclusive, to `to`, exclusive. */
type KeyRange = Record<'from' | 'to', number>;

/** @param slice The owner's items, by default all of them. Its `limit` may be `Infinity`. */
export function getKeyRange(owner: number, slice: Slice = { offset: 0, limit: ITEMS_PER_OWNER }): KeyRange {
  const encodeBound = (item: number): number => encodeKey(owner, Math.min(item, ITEMS_PER_OWNER));
  return { from: encodeBound(slice.offset), to: encodeBound(slice.offset + slice.limit) };
}

/** Returns Cypher that restricts the node `variable` to a range from `getKeyRange`, passed as the parameters. */
export function buildKeyRangePredicate(variable: string): string {
  return `${variable}.key >= toInteger($from) AND ${variable}.key < toInteger($to)`;
}

/**
 * Returns a value for each key, or an error if no node has that key. The values are sent as one row, which the driver
 * decodes fastest.
 * @param expression Cypher that computes the value from the node `n`.
 */
export async function findByKeys<Value>(
  { query }: QueryRunner,
  label: OwnedLabel,
  keys: readonly number[],
  expression: string,
): Promise<(Value | InputError)[]> {
  const [{ keyIndexes, values }] = await query<{ keyIndexes: number[]; values: Value[] }>(
    `UNWIND range(0, size($keys) - 1) AS i MATCH (n:${label} {key: toInteger($keys[i])})
     RETURN collect(i) AS keyIndexes, collect(${expression}) AS values`,
    { keys },
  );
  const results = new Array<Value | InputError>(keys.length);
  if (values.length < keys.length) results.fill(createConcurrentDeletionError());
  keyIndexes.forEach((keyIndex, valueIndex) => (results[keyIndex] = values[valueIndex]));
  return results;
}

/** Deletes the relationships of `type` that start at the nodes of `owner`. */
export function deleteRelationships(
  database: QueryRunner,
  label: OwnedLabel,
  type: 'KGFUSE_TRIPLE' | 'KGFUSE_PCG',
  owner: number,
): Promise<void> {
  return deleteInBatches(database, `(n:${label})-[r:${type}]->()`, 'r', getKeyRange(owner));
}

/** Deletes the nodes of `owner`, or a `slice` of them, with their relationships. */
export function deleteNodes(database: QueryRunner, label: OwnedLabel, owner: number, slice?: Slice): Promise<void> {
  return deleteInBatches(database, `(n:${label})`, 'n', getKeyRange(owner, slice));
}

/**
 * Each batch is a separate query, because Neo4j's `IN TRANSACTIONS` would continue after a lease is lost.
 * @param pattern A pattern whose node `n` is restricted to `range`.
 * @param variable The element of `pattern` to delete.
 */
async function deleteInBatches(
  { query }: QueryRunner,
  pattern: string,
  variable: string,
  range: KeyRange,
): Promise<void> {
  for (let [from, count] = [range.from, ROWS_PER_BATCH]; count === ROWS_PER_BATCH;) {
    [{ from, count }] = await query<{ from: number; count: number }>(
      `MATCH ${pattern} WHERE ${buildKeyRangePredicate('n')}
       WITH ${variable}, n.key AS key ORDER BY key LIMIT ${ROWS_PER_BATCH}
       DETACH DELETE ${variable} RETURN max(key) AS from, count(*) AS count`,
      { ...range, from },
    );
  }
}
