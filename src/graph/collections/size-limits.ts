import { getHeapStatistics } from 'node:v8';

/** Just under the 2²⁴ entries that a Map holds. */
export const MAX_ENTITIES = 16_000_000;
/** Triples and literals together, duplicates included. */
export const MAX_STATEMENTS = 100_000_000;

const MIB = 2 ** 20;
/**
 * The part of V8's heap limit that holds no long-lived objects. From Node 24 it is larger, but small beside a default
 * heap.
 */
const YOUNG_GENERATION_BYTES = 48 * MIB;
/** V8 reports only the sum of the young and old generations' limits. If the flag is repeated, the last one applies. */
const OLD_SPACE_FLAG_MIB = /.*--max.old.space.size=(\d+)/.exec(
  [process.env.NODE_OPTIONS, ...process.execArgv].join(' '),
)?.[1];
/** V8 lets garbage fill only half of the free space, so at this fraction most of the heap is live. */
const MAX_HEAP_FRACTION = 0.85;

/** @param itemName Plural name of what exceeded `limit`, such as `entities`. */
export function createLimitError(limit: number, itemName: string): Error {
  return new Error(`there are more than ${limit.toLocaleString('en')} ${itemName}, which is the limit`);
}

/** Throws if the heap is nearly full. Otherwise V8 would abort the process, with no catchable error. */
export function checkMemory(): void {
  const { used_heap_size: usedBytes, heap_size_limit: limit } = getHeapStatistics();
  const availableBytes = Math.min(limit - YOUNG_GENERATION_BYTES, Number(OLD_SPACE_FLAG_MIB ?? Infinity) * MIB);
  if (usedBytes < MAX_HEAP_FRACTION * availableBytes) return;
  throw new Error(
    `too large for the ${Math.round(availableBytes / MIB)} MB of memory that Node may use. Allow more with NODE_OPTIONS=--max-old-space-size=<MB>`,
  );
}
