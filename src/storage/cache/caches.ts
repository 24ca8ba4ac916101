import { LRUCache } from 'lru-cache';
import type { MaybePromise } from '../../common/maybe-promise.js';
import { type BatchRead, createBatchLoader, type Key } from './batch-loader.js';

// A hit in either cache returns the value and not a promise, which saves most of the cost of a GraphQL resolver.

export interface ImmutableCache<K, Value> {
  readonly get: (key: K) => MaybePromise<Value>;
  /** Returns the cached value, without loading it. */
  readonly peek: (key: K) => Value | undefined;
  /** Adds a value that was obtained by another read. */
  readonly prime: (key: K, value: NonNullable<Value>) => void;
}

interface ImmutableCacheOptions<K, Value> {
  readonly maxBytes: number;
  readonly estimateBytes: (value: NonNullable<Value>, key: K) => number;
  /** By default, entries do not expire. */
  readonly ttlMilliseconds?: number;
}

const MAX_MUTABLE_ENTRIES = 10_000;
/** Bounds the staleness from a commit that completes after its invalidation. */
const MUTABLE_TTL_MILLISECONDS = 10_000;

/** Caches values that never change, and batches the reads of misses. Null values and errors are not cached. */
export function createImmutableCache<K extends Key, Value>(
  read: BatchRead<K, Value>,
  { maxBytes, estimateBytes, ttlMilliseconds }: ImmutableCacheOptions<K, Value>,
): ImmutableCache<K, Value> {
  const cache = new LRUCache<K, NonNullable<Value>>({
    maxSize: maxBytes,
    sizeCalculation: estimateBytes,
    ttl: ttlMilliseconds,
    ttlAutopurge: true,
  });
  const load = createBatchLoader<K, Value>(async (keys) => {
    const values = await read(keys);
    values.forEach((value, index) => value != null && !(value instanceof Error) && cache.set(keys[index], value));
    return values;
  });
  return {
    // Updating the recency on each hit would cost more than occasionally reloading a frequently used value.
    get: (key) => cache.peek(key) ?? load(key),
    peek: (key) => cache.peek(key),
    prime: (key, value) => cache.set(key, value),
  };
}

/** Caches mutable values, which their writer invalidates. Concurrent misses of one key share a read. */
export class InvalidatingCache<Value extends object> {
  private readonly cache: LRUCache<number, Value>;

  /**
   * @param isSoleWriter The cache is bypassed while this is false, because an invalidation from another process could
   *   arrive after that process's client has sent its next request.
   */
  constructor(
    private readonly read: (key: number) => Promise<Value>,
    private readonly isSoleWriter: () => boolean,
  ) {
    this.cache = new LRUCache({
      max: MAX_MUTABLE_ENTRIES,
      ttl: MUTABLE_TTL_MILLISECONDS,
      fetchMethod: (key) => read(key),
      // A read that is invalidated while in flight still resolves for its callers, but is not cached.
      ignoreFetchAbort: true,
    });
  }

  get(key: number): MaybePromise<Value> {
    if (!this.isSoleWriter()) return this.read(key);
    return this.cache.get(key) ?? this.cache.forceFetch(key);
  }

  /** Returns the cached value, or undefined if it is absent or still being read. */
  peek(key: number): Value | undefined {
    return this.cache.peek(key);
  }

  invalidate(key: number): void {
    this.cache.delete(key);
  }

  invalidateAll(): void {
    this.cache.clear();
  }
}
