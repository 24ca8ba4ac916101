import type { Entity } from '../../domain/model/entity.js';
import { getQueryTerms } from '../../graph/text/search-terms.js';
import { MAX_SEARCH_LENGTH, searchEntities } from '../../storage/projections/entity-search.js';
import { describeEntity } from './describe-entity.js';
import { type EntitySummary, type SchemaLookup, summarizeEntity } from './schema-lookup.js';

const PAGE_SIZE = 20;
const MAX_SEARCHED_CLASSES = 10_000;

/**
 * Returns one page of the entities that match `prefix`, starting with the entity whose source id it is.
 * @param cursor The number of results to skip, as in the other suggest functions.
 */
export async function suggestEntities(
  prefix: string,
  cursor: number,
  schemaLookup: SchemaLookup,
): Promise<(EntitySummary & { description: string; notable: EntitySummary[] })[]> {
  const { database, graph } = schemaLookup;
  await schemaLookup.ensureSearchIndex();
  // OpenRefine sends the whole cell as its initial prefix.
  const keys = await searchEntities(database, prefix.slice(0, MAX_SEARCH_LENGTH), [graph.id]);
  const entityById = await schemaLookup.findEntity(prefix.trim());
  const hits = await schemaLookup.loadSearchHits(keys.slice(0, cursor + PAGE_SIZE + 1));
  const entities: Entity[] = entityById
    ? [entityById, ...hits.filter(({ entityId }) => entityId !== entityById.entityId)]
    : hits;
  return Promise.all(
    entities.slice(cursor, cursor + PAGE_SIZE).map(async (entity) => ({
      ...summarizeEntity(entity),
      description: await describeEntity(entity, schemaLookup),
      notable: await schemaLookup.loadTypes(entity),
    })),
  );
}

export async function suggestTypes(
  prefix: string,
  cursor: number,
  schemaLookup: SchemaLookup,
): Promise<EntitySummary[]> {
  const classes = await schemaLookup.loadEntities(schemaLookup.graph.classes.slice(0, MAX_SEARCHED_CLASSES));
  return selectMatchingPage(classes.map(summarizeEntity), prefix, cursor);
}

export function suggestProperties(prefix: string, cursor: number, schemaLookup: SchemaLookup): EntitySummary[] {
  return selectMatchingPage(schemaLookup.listProperties(), prefix, cursor);
}

/**
 * Returns one page of the matching `items`: first those whose name starts with `prefix`, then those whose words do. For
 * example, "date" matches birthDate.
 */
function selectMatchingPage(items: readonly EntitySummary[], prefix: string, cursor: number): EntitySummary[] {
  const splitWords = (text: string): string[] => getQueryTerms(text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '));
  const prefixWords = splitWords(prefix.slice(0, MAX_SEARCH_LENGTH));
  const [prefixMatches, wordMatches]: EntitySummary[][] = [[], []];
  for (const item of items) {
    const words = splitWords(item.name);
    if (item.id === prefix || words.join('').startsWith(prefixWords.join(''))) prefixMatches.push(item);
    else if (prefixWords.every((prefixWord) => words.some((word) => word.startsWith(prefixWord))))
      wordMatches.push(item);
  }
  return [...prefixMatches, ...wordMatches].slice(cursor, cursor + PAGE_SIZE);
}
