import { LRUCache } from 'lru-cache';
import { awaitAll, type MaybePromise } from '../../common/maybe-promise.js';
import { getOrCreate } from '../../common/memoize.js';
import type { FusionSource } from '../../domain/fusion/statements.js';
import type { GraphRecord } from '../../domain/model/graph-record.js';
import { inferValueFormats, type ValueFormats } from '../../graph/text/value-formats.js';
import type { GraphCache } from '../../storage/cache/graph-cache.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import { loadPropertyMapping } from './load-property-mapping.js';

/** Entities are ordered by a hash of their ids, so the first ones are a uniform sample. */
const SAMPLED_ENTITY_COUNT = 1000;
const MAX_CACHED_GRAPH_VERSIONS = 1000;

type ValueFormatCache = LRUCache<number, ValueFormats, { record: GraphRecord; graphs: GraphReader }>;

/** One cache for each store, since it is keyed by version id. */
const valueFormatCaches = new WeakMap<GraphCache, ValueFormatCache>();

/** Returns a `FusionSource` that reads from `graphs`. Its caches are shared by all requests. */
export function createFusionSource(graphs: GraphReader): FusionSource {
  return {
    graphs,
    loadValueFormats: (record) => loadValueFormats(record, graphs),
    loadPropertyMapping: (projections) => loadPropertyMapping(projections, graphs),
  };
}

/** Returns the number and date formats of a graph version's attributes, which are inferred from a sample and cached. */
export function loadValueFormats(record: GraphRecord, graphs: GraphReader): MaybePromise<ValueFormats> {
  const cache = getOrCreate(valueFormatCaches, graphs.cache, createValueFormatCache);
  return cache.get(record.version) ?? cache.forceFetch(record.version, { context: { record, graphs } });
}

function createValueFormatCache(): ValueFormatCache {
  return new LRUCache({
    max: MAX_CACHED_GRAPH_VERSIONS,
    // A read that is evicted while in flight must still resolve for its callers.
    ignoreFetchAbort: true,
    fetchMethod: (_version, _staleFormats, { context }) => readValueFormats(context.record, context.graphs),
  });
}

async function readValueFormats(record: GraphRecord, graphs: GraphReader): Promise<ValueFormats> {
  const { id, entityCount, decimalCommaAttributes = [] } = record;
  const slice = { offset: 0, limit: Math.min(entityCount, SAMPLED_ENTITY_COUNT) };
  const sample = await graphs.getEntityIds(id, 'entities', slice);
  const literals = await awaitAll(sample.map((entityId) => graphs.getLiterals({ graph: id, entityId })));
  const formats = new Map(inferValueFormats({ literals }));
  // The import scanned every value, whereas the sample can miss those of a sparse column.
  for (const attribute of decimalCommaAttributes)
    formats.set(attribute, { ...formats.get(attribute), decimalSeparator: ',' });
  return formats;
}
