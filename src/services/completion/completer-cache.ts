import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { GraphVectors, Vectors } from '../../graph/model/vectors.js';
import { TripleCompleter } from '../../linkage/graph-completion.js';
import { loadVectors } from '../../storage/arrays/vectors.js';
import type { Database } from '../../storage/client/database.js';
import type { StoredEmbeddings } from './embeddings.js';

const MAX_COMPLETERS = 8;
const MAX_CACHE_BYTES = 512 * 1024 * 1024;
/** A float32, and its copy in the distance kernel's memory. */
const BYTES_PER_VALUE = 8;

/** An LRU cache of triple completers by run and side. Stored embeddings are immutable, so it needs no invalidation. */
export class CompleterCache {
  private readonly limitConcurrency = pLimit(1);
  private readonly cache = new LRUCache<string, TripleCompleter, StoredEmbeddings>({
    max: MAX_COMPLETERS,
    maxSize: MAX_CACHE_BYTES,
    // A load that is evicted while in flight must still resolve for the requests that await it.
    ignoreFetchAbort: true,
    fetchMethod: (_key, _staleValue, { context }) => this.limitConcurrency(() => this.loadCompleter(context)),
  });

  constructor(private readonly database: Database) {}

  /** Concurrent calls share one load, and a failed load is not cached. */
  get(embeddings: StoredEmbeddings): Promise<TripleCompleter> {
    const { run, side, width, entityCount, relations } = embeddings;
    const byteCount = BYTES_PER_VALUE * width * (entityCount + relations.length);
    // An oversized completer evicts all others. If it were not cached, each query would reload it.
    const size = Math.min(byteCount, MAX_CACHE_BYTES);
    return this.cache.forceFetch(`${run} ${side}`, { context: embeddings, size });
  }

  private async loadCompleter(embeddings: StoredEmbeddings): Promise<TripleCompleter> {
    const loadAll = (kind: keyof GraphVectors, limit: number): Promise<Vectors> =>
      loadVectors(this.database, { ...embeddings, kind }, { offset: 0, limit });
    const [entities, relations] = await Promise.all([
      loadAll('entities', embeddings.entityCount),
      loadAll('relations', embeddings.relations.length),
    ]);
    return new TripleCompleter({ entities, relations });
  }
}
