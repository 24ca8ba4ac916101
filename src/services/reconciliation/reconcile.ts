import { iterateBatches } from '../../common/batches.js';
import type { Entity } from '../../domain/model/entity.js';
import { foldLetters } from '../../graph/text/fold.js';
import { getQueryTerms } from '../../graph/text/search-terms.js';
import { MAX_SEARCH_HITS } from '../../storage/projections/entity-search.js';
import { describeEntity } from './describe-entity.js';
import { MAX_NAME_LENGTH } from './name-similarity.js';
import { isSubject, type PropertyInput, type QueryProperty, resolveQueryProperty } from './query-properties.js';
import { type EntitySummary, type SchemaLookup, summarizeEntity } from './schema-lookup.js';
import {
  getPercentScore,
  hasConfidentMatch,
  isIri,
  scoreCandidates,
  type ScoredCandidate,
} from './score-candidates.js';

export interface ReconciliationQuery {
  /** Empty if the query has only properties. */
  readonly name: string;
  /** A candidate must have a type from each of these lists. */
  readonly types: readonly (readonly Entity[])[];
  readonly properties: readonly PropertyInput[];
  readonly limit: number;
}

/** A candidate, with the keys of the Reconciliation API. */
export interface ReconciliationCandidate extends EntitySummary {
  readonly description: string;
  readonly type: EntitySummary[];
  readonly score: number;
  readonly match: boolean;
}

/** The minimum number of search hits to score. */
const MIN_POOL_SIZE = 30;
/** A name with this many words is found by its other words if one is misspelt. */
const LONG_NAME_WORD_COUNT = 5;

/**
 * Returns the best candidates for one query, in descending order of score. Candidates come from the full-text index and
 * from triples, and are scored with fixed weights, not by the linkage engine.
 */
export async function reconcileQuery(
  query: ReconciliationQuery,
  schemaLookup: SchemaLookup,
): Promise<ReconciliationCandidate[]> {
  const truncatedName = query.name.trim().slice(0, MAX_NAME_LENGTH);
  const name = foldLetters(truncatedName) === '' ? '' : truncatedName;
  const resolved = await Promise.all(query.properties.map((input) => resolveQueryProperty(input, schemaLookup)));
  const queryProperties = resolved.flatMap((queryProperty) => queryProperty ?? []);
  const pool = new Map<number, Entity>();
  const expandPool = async (size: number, allowsTypos: boolean): Promise<ScoredCandidate[]> => {
    for (const entity of await generateCandidates({ ...query, name }, queryProperties, size, allowsTypos, schemaLookup))
      pool.set(entity.entityId, entity);
    return scoreCandidates(name, queryProperties, [...pool.values()], schemaLookup);
  };

  const size = Math.max(MIN_POOL_SIZE, query.limit);
  let ranked = await expandPool(size, false);
  const best = ranked.at(0);
  // If entities with the same name fill the pool, the one that agrees with the properties may be outside it.
  const tiedCount = ranked.filter(({ similarity }) => similarity === best?.similarity).length;
  if (name !== '' && queryProperties.length > 0 && tiedCount >= size) ranked = await expandPool(MAX_SEARCH_HITS, false);
  else if (name !== '' && mayBeMisspelt(name, best)) ranked = await expandPool(size, true);

  const isMatch = hasConfidentMatch(ranked, name);
  return Promise.all(
    ranked.slice(0, query.limit).map(async (scored, index) => ({
      ...summarizeEntity(scored.entity),
      description: await describeEntity(scored.entity, schemaLookup),
      type: await schemaLookup.loadTypes(scored.entity),
      score: getPercentScore(scored, name !== ''),
      match: isMatch && index === 0,
    })),
  );
}

/** Whether a fuzzy search, which is expensive, may find a better candidate than `best`. */
function mayBeMisspelt(name: string, best: ScoredCandidate | undefined): boolean {
  if (!best) return true;
  return getQueryTerms(name).length < LONG_NAME_WORD_COUNT && Math.min(best.similarity, best.score) < 1;
}

/** Returns up to `size` search hits, and up to `size` subjects of the entity values of `queryProperties`. */
async function generateCandidates(
  { name, types }: ReconciliationQuery,
  queryProperties: readonly QueryProperty[],
  size: number,
  allowsTypos: boolean,
  schemaLookup: SchemaLookup,
): Promise<Entity[]> {
  const entityProperties = queryProperties.filter(({ subjectIds }) => subjectIds.length > 0);
  const values = queryProperties.flatMap(({ property, texts }) => (property.attributes.length > 0 ? texts : []));
  const hits = await schemaLookup.searchSimilar(
    { name, values, types, allowsTypos },
    entityProperties.length > 0 ? MAX_SEARCH_HITS : size,
  );

  // The search index has no triples, so the subjects of rare values are added in case the hits were truncated.
  const subjectLists = entityProperties.map(({ subjectIds }) => subjectIds).sort((a, b) => a.length - b.length);
  const extraSubjectIds = subjectLists
    .filter((list, index) => list.length <= size || (name === '' && index === 0))
    .flatMap((list) => [...list]);
  schemaLookup.budget.spend('subjects', extraSubjectIds.length);
  const rankedSubjects = [...new Set([...hits, ...extraSubjectIds])]
    .map((entityId) => ({
      entityId,
      count: entityProperties.filter((queryProperty) => isSubject(queryProperty, entityId)).length,
    }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  const entityById = isIri(name) ? await schemaLookup.findEntity(name) : null;
  const typedEntities = await filterByTypes(entityById ? [entityById] : [], types, schemaLookup);
  // The scan continues until enough subjects have the types, since any of them may be the match or its competitor.
  for await (const batch of iterateBatches(rankedSubjects, types.length > 0 ? MAX_SEARCH_HITS : size)) {
    schemaLookup.budget.spend('comparisons', batch.length);
    const subjects = await schemaLookup.loadEntities(batch.map(({ entityId }) => entityId));
    typedEntities.push(...(await filterByTypes(subjects, types, schemaLookup)));
    if (typedEntities.length >= size) break;
  }
  return [...(await schemaLookup.loadEntities(hits.slice(0, size))), ...typedEntities.slice(0, size)];
}

async function filterByTypes(
  entities: Entity[],
  types: ReconciliationQuery['types'],
  { graphs, graph }: SchemaLookup,
): Promise<Entity[]> {
  if (types.length === 0) return entities;
  const classIds = await Promise.all(
    entities.map(async (entity) =>
      graphs.getDistinctNeighbourIds(graph.id, await graphs.getTypeGroups(entity, 'classes')),
    ),
  );
  return entities.filter((_, index) =>
    types.every((list) => list.some(({ entityId }) => classIds[index].includes(entityId))),
  );
}
