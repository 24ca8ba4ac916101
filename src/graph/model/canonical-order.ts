import { gather, groupByKey } from '../collections/typed-arrays.js';
import type { Literal, Triples } from './knowledge-graph.js';

const HASH_SEED = 0x811c9dc5;
const HASH_BITS = 30;
const MAX_INSERTION_SORT_LENGTH = 16;

/**
 * Returns the indexes of `ids` sorted by hash. Sequential ids often leak the correct match, so their alphabetical order
 * must not break ties.
 */
export function orderByHash(ids: readonly string[]): Int32Array {
  const hashes = new Int32Array(ids.length);
  for (let i = 0; i < ids.length; i++) hashes[i] = hashText(ids[i], HASH_SEED);
  // Bucket by the leading bits, with enough bits to leave a few ids in each bucket.
  const bits = Math.max(0, 30 - Math.clz32(ids.length));
  const keys = hashes.map((code) => code >> (HASH_BITS - bits));
  return sortWithinGroups(keys, 1 << bits, (a, b) => hashes[a] - hashes[b] || compareText(ids[a], ids[b]));
}

/** FNV-1a with a final mix, truncated to 30 bits so that V8 stores it as a small integer. */
export function hashText(text: string, seed: number): number {
  let state = seed | 0;
  for (let i = 0; i < text.length; i++) state = Math.imul(state ^ text.charCodeAt(i), 0x01000193);
  return Math.imul(state ^ (state >>> 15), 0x85ebca6b) >>> 2;
}

/**
 * Returns the distinct triples, sorted by subject, object and relation.
 * @param onDuplicate Called with the index of each row that equals an earlier one.
 */
export function deduplicateTriples(triples: Triples, entityCount: number, onDuplicate: (row: number) => void): Triples {
  const { subject, relation, object } = triples;
  const order = sortWithinGroups(
    subject,
    entityCount,
    (a, b) => object[a] - object[b] || relation[a] - relation[b] || a - b,
  );
  let count = 0;
  for (let i = 0, last = -1; i < order.length; i++) {
    const row = order[i];
    const isDuplicate =
      i > 0 && object[row] === object[last] && subject[row] === subject[last] && relation[row] === relation[last];
    if (isDuplicate) onDuplicate(row);
    else order[count++] = last = row;
  }
  const rows = order.subarray(0, count);
  return { subject: gather(subject, rows), relation: gather(relation, rows), object: gather(object, rows) };
}

/** Returns the indexes of `keys`, sorted by key and then by `compare`. */
function sortWithinGroups(keys: Int32Array, keyCount: number, compare: (a: number, b: number) => number): Int32Array {
  const { start, items } = groupByKey(keys, keyCount);
  for (let key = 0; key < keyCount; key++) sortRange(items, start[key], start[key + 1], compare);
  return items;
}

/** Sorts [`from`, `to`) of `items` in place. Short ranges use insertion sort, to avoid the built-in sort's overhead. */
export function sortRange(
  items: Int32Array,
  from: number,
  to: number,
  compare: (a: number, b: number) => number,
): void {
  if (to - from > MAX_INSERTION_SORT_LENGTH) return void items.subarray(from, to).sort(compare);
  for (let i = from + 1; i < to; i++) {
    const item = items[i];
    let index = i;
    for (; index > from && compare(items[index - 1], item) > 0; index--) items[index] = items[index - 1];
    items[index] = item;
  }
}

export function compareLiterals(a: Literal, b: Literal): number {
  return (
    compareText(a.attribute, b.attribute) ||
    compareText(a.value, b.value) ||
    compareText(a.language, b.language) ||
    compareText(a.datatype, b.datatype)
  );
}

export function compareText(a: string, b: string): number {
  return a === b ? 0 : a < b ? -1 : 1;
}
