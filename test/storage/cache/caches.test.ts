import { expect, test } from 'vitest';
import { InvalidatingCache } from '../../../src/storage/cache/caches.js';

/** Returns a cache whose reads stay in flight until the test resolves or rejects them. */
function createCache(isSoleWriter = true) {
  const reads: { resolve: (value: object) => void; reject: (error: Error) => void }[] = [];
  const read = () => new Promise<object>((resolve, reject) => reads.push({ resolve, reject }));
  return { cache: new InvalidatingCache(read, () => isSoleWriter), reads };
}

test('concurrent misses share one read, and a hit is synchronous', async () => {
  const { cache, reads } = createCache();
  const results = [cache.get(1), cache.get(1)];
  expect(reads).toHaveLength(1);
  reads[0].resolve({ version: 1 });
  for (const result of results) expect(await result).toEqual({ version: 1 });
  expect(cache.get(1)).toEqual({ version: 1 });
});

test.each(['invalidate', 'invalidateAll'] as const)(
  'after %s, an in-flight read resolves for its caller but is not cached',
  async (method) => {
    const { cache, reads } = createCache();
    const staleResult = cache.get(1);
    cache[method](1);
    reads[0].resolve({ version: 1 });
    expect(await staleResult).toEqual({ version: 1 });
    expect(cache.peek(1)).toBeUndefined();
  },
);

test('an invalidated read does not overwrite the result of a newer one', async () => {
  const { cache, reads } = createCache();
  const staleResult = cache.get(1);
  cache.invalidate(1);
  const freshResult = cache.get(1);
  reads[1].resolve({ version: 2 });
  await freshResult;
  reads[0].resolve({ version: 1 });
  await staleResult;
  expect(cache.get(1)).toEqual({ version: 2 });
});

test('a failed read is not cached', async () => {
  const { cache, reads } = createCache();
  const result = cache.get(1);
  reads[0].reject(new Error('Connection lost'));
  await expect(result).rejects.toThrow('Connection lost');
  void cache.get(1);
  expect(reads).toHaveLength(2);
});

test('every call reads while another process may write', () => {
  const { cache, reads } = createCache(false);
  void cache.get(1);
  void cache.get(1);
  expect(reads).toHaveLength(2);
});
