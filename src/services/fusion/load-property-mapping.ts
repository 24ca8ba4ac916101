import { LRUCache } from 'lru-cache';
import { groupBy } from '../../common/group-by.js';
import { awaitAll } from '../../common/maybe-promise.js';
import { getOrCreate } from '../../common/memoize.js';
import type { Pair, PairProjection, RunResults } from '../../domain/decisions/pair-projection.js';
import { findPartWholePairs } from '../../domain/fusion/part-attributes.js';
import { PropertyMapping, type SchemaMapping } from '../../domain/fusion/property-mapping.js';
import type { EntityRef } from '../../domain/model/entity.js';
import type { GraphSource } from '../../domain/model/graph-source.js';
import { listSideEntities } from '../../domain/model/record-id.js';
import type { Correspondence } from '../../linkage/explanation/correspondences.js';
import type { ColumnMatch } from '../../linkage/resolve-graphs.js';

const SAMPLED_LINK_COUNT = 300;

/** Holds a run's latest mappings, keyed by the number of decisions that their sample depends on. */
type SchemaMappingCache = LRUCache<number, SchemaMapping[], () => Promise<SchemaMapping[]>>;

/** The keys are weak, so that these caches do not retain a projection that was evicted. */
const schemaMappingCaches = new WeakMap<RunResults, SchemaMappingCache>();
const singleAlignmentMappings = new WeakMap<SchemaMapping[], PropertyMapping>();

/** Returns the unified properties of the graphs of `projections`. Attributes that hold a part of another stay separate. */
export async function loadPropertyMapping(
  projections: readonly PairProjection[],
  graphs: GraphSource,
): Promise<PropertyMapping> {
  const mappings = await Promise.all(projections.map((projection) => loadSchemaMappings(projection, graphs)));
  if (mappings.length !== 1) return new PropertyMapping(mappings.flat());
  return getOrCreate(singleAlignmentMappings, mappings[0], () => new PropertyMapping(mappings[0]));
}

/** Returns a mapping for each two graphs of the alignment. */
function loadSchemaMappings(projection: PairProjection, graphs: GraphSource): Promise<SchemaMapping[]> {
  const { alignment, results, decisionLog } = projection;
  const hasMatches = results.pairTable.scores.match.includes(1);
  const inferMappings = async (): Promise<SchemaMapping[]> => {
    const sample = hasMatches ? sampleMatches(projection) : listFirstLinks(projection);
    const sampledEntities = sample.map((link) => listSideEntities(alignment, link));
    return Promise.all(
      listSchemaMappings(projection).map((mapping) => addPartWholePairs(mapping, sampledEntities, graphs)),
    );
  };
  const cache = getOrCreate(schemaMappingCaches, results, createSchemaMappingCache);
  return cache.forceFetch(hasMatches ? 0 : decisionLog.count, { context: inferMappings });
}

function listSchemaMappings({ alignment: { id, graphs }, results }: PairProjection): SchemaMapping[] {
  const { correspondences, columnMatches } = results;
  if (!columnMatches) return [{ alignment: { id, left: graphs[0].id, right: graphs[1].id }, correspondences }];
  const matchesBetweenGraphs = columnMatches.filter(({ leftSource, rightSource }) => leftSource !== rightSource);
  const groups = groupBy(matchesBetweenGraphs, ({ leftSource, rightSource }) => `${leftSource} ${rightSource}`);
  return Array.from(groups.values(), (matches) => ({
    alignment: { id, left: graphs[matches[0].leftSource].id, right: graphs[matches[0].rightSource].id },
    correspondences: convertColumnMatches(matches),
  }));
}

/** Omits the matches of a whole with its several parts, since no part is equivalent to it. */
function convertColumnMatches(matches: readonly ColumnMatch[]): Correspondence[] {
  return matches
    .filter((match) => !matches.some((other) => (other.left === match.left) !== (other.right === match.right)))
    .map(({ left, right }) => ({ kind: 'attribute', left, right, inverse: false, strength: 1, support: 1 }));
}

/** @param sample The two entities of each sampled link. Only those between the graphs of `mapping` are read. */
async function addPartWholePairs(
  mapping: SchemaMapping,
  sample: readonly EntityRef[][],
  graphs: GraphSource,
): Promise<SchemaMapping> {
  const { alignment, correspondences } = mapping;
  const orientedSample = sample
    .map((entities) => (entities[0].graph === alignment.left ? entities : entities.toReversed()))
    .filter(([left, right]) => left.graph === alignment.left && right.graph === alignment.right);
  const literals = await Promise.all(
    orientedSample.map(async (entities) => {
      const [left, right] = await awaitAll(entities.map((entity) => graphs.getLiterals(entity)));
      return { left, right };
    }),
  );
  return { ...mapping, partWholePairs: findPartWholePairs(literals, correspondences) };
}

function createSchemaMappingCache(): SchemaMappingCache {
  return new LRUCache({
    max: 1,
    // An inference that is evicted while in flight must still resolve for its callers.
    ignoreFetchAbort: true,
    fetchMethod: (_decisionCount, _staleMapping, { context: inferMapping }) => inferMapping(),
  });
}

/** Returns evenly spaced matches of the run. Later decisions are ignored, so that all replicas take the same sample. */
function sampleMatches(projection: PairProjection): Pair[] {
  const pairIndexes: number[] = [];
  projection.results.pairTable.scores.match.forEach((isMatch, pairIndex) => isMatch && pairIndexes.push(pairIndex));
  const stride = Math.ceil(pairIndexes.length / SAMPLED_LINK_COUNT);
  return pairIndexes.filter((_, index) => index % stride === 0).map((pairIndex) => projection.getPair(pairIndex));
}

function listFirstLinks(projection: PairProjection): Pair[] {
  const links: Pair[] = [];
  for (let pairIndex = 0; pairIndex < projection.pairCount && links.length < SAMPLED_LINK_COUNT; pairIndex++)
    if (projection.getPairState(pairIndex).isLink) links.push(projection.getPair(pairIndex));
  return links;
}
