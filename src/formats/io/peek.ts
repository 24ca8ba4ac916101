/**
 * Reads the first chunks of a stream without consuming them.
 * @param minLength The total length to read, unless the stream ends first.
 * @returns `peeked`, the chunks that were read, and `stream`, which yields every chunk from the start. The caller must
 * exhaust or close `stream`.
 */
export async function peekStream<Chunk extends { length: number }>(
  chunks: AsyncIterableIterator<Chunk>,
  minLength: number,
): Promise<{ peeked: Chunk[]; stream: AsyncIterableIterator<Chunk> }> {
  const peeked: Chunk[] = [];
  for (let peekedLength = 0; peekedLength < minLength;) {
    const next = await chunks.next();
    if (next.done) break;
    peekedLength += next.value.length;
    if (next.value.length > 0) peeked.push(next.value);
  }
  const buffered = peeked.values();
  // Not a generator: closing one before its first `next` would leave the file open.
  const stream: AsyncIterableIterator<Chunk> = {
    next: async () => {
      const next = buffered.next();
      return next.done ? chunks.next() : next;
    },
    return: async () => (await chunks.return?.()) ?? { done: true, value: undefined },
    [Symbol.asyncIterator]: () => stream,
  };
  return { peeked, stream };
}
