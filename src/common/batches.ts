import { setImmediate as yieldToEventLoop } from 'node:timers/promises';

/** Yields ranges of up to `batchSize` that cover [0, `count`), and lets the event loop run between them. */
export async function* iterateRanges(
  count: number,
  batchSize: number,
): AsyncGenerator<{ offset: number; limit: number }> {
  for (let offset = 0; offset < count; offset += batchSize) {
    if (offset > 0) await yieldToEventLoop();
    yield { offset, limit: Math.min(batchSize, count - offset) };
  }
}

/** Yields `items` in slices of up to `batchSize`, and lets the event loop run between them. */
export async function* iterateBatches<Item>(items: readonly Item[], batchSize: number): AsyncGenerator<Item[]> {
  for await (const { offset, limit } of iterateRanges(items.length, batchSize))
    yield items.slice(offset, offset + limit);
}
