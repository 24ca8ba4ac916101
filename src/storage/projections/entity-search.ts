import { createHash } from 'node:crypto';
import { InputError } from '../../common/errors.js';
import type { EntityRef } from '../../domain/model/entity.js';
import { getKeyItem } from '../../domain/model/keys.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { getEntityTerms, getExactMatchTerm, getQueryTerms } from '../../graph/text/search-terms.js';
import type { Database } from '../client/database.js';

export const MAX_SEARCH_HITS = 1000;
export const MAX_SEARCH_LENGTH = 200;
/** Lucene accepts 1,024 clauses, and a fuzzy term expands to up to 50. */
export const MAX_SEARCH_TYPES = 200;
const MAX_NAME_WORDS = 40;
const MAX_FUZZY_TERMS = 8;
const MAX_VALUE_WORDS = 100;
/** An index key may not exceed about 8 kB, and a character takes up to 3 bytes. */
const MAX_UNHASHED_ID_LENGTH = 1000;

/** A description of an entity. A hit needs to match only part of its name and values. */
export interface SimilarityQuery {
  readonly name: string;
  readonly values: readonly string[];
  /** A hit has a type from each of these lists. */
  readonly types: readonly (readonly EntityRef[])[];
  /** Adds fuzzy terms, which are slower. */
  readonly allowsTypos: boolean;
}

/** Returns the value of the indexed `lookup` property of an entity's node. */
export function encodeLookupKey(graph: number, sourceId: string): string {
  if (sourceId.length <= MAX_UNHASHED_ID_LENGTH) return `${graph}:${sourceId}`;
  return `${graph}#${createHash('sha256').update(sourceId).digest('base64')}`;
}

/** Returns the entity id for each result of `encodeLookupKey`, or null if no node has it. */
export async function findEntityIds(database: Database, lookupKeys: readonly string[]): Promise<(number | null)[]> {
  const [{ hits }] = await database.query<{ hits: [index: number, key: number][] }>(
    `UNWIND range(0, size($lookupKeys) - 1) AS i MATCH (n:KgfuseEntity {lookup: $lookupKeys[i]})
     RETURN collect([i, toFloat(n.key)]) AS hits`,
    { lookupKeys },
  );
  const entityIds = lookupKeys.map((): number | null => null);
  for (const [index, key] of hits) entityIds[index] = getKeyItem(key);
  return entityIds;
}

/**
 * Returns the node properties that the full-text index covers. Its analyser only splits them at spaces.
 * @param types The entity ids of the entity's classes.
 */
export function buildSearchProperties(
  graph: number,
  sourceId: string,
  literals: readonly Literal[],
  types: readonly number[],
): Record<'nameTerms' | 'valueTerms' | 'scopeTerms', string> {
  const { names, values } = getEntityTerms(sourceId, literals);
  const scopes = [String(graph), ...types.map((entityId) => formatTypeTerm({ graph, entityId }))];
  return { nameTerms: names.join(' '), valueTerms: values.join(' '), scopeTerms: scopes.join(' ') };
}

/**
 * Returns the entity keys of the best hits, best first. An exact name ranks above whole words, those above prefixes,
 * and names above values.
 * @param types If given, a hit must be an instance of one of these classes.
 */
export async function searchEntities(
  database: Database,
  text: string,
  graphs: readonly number[],
  types?: readonly EntityRef[],
): Promise<number[]> {
  if (text.length > MAX_SEARCH_LENGTH) throw new InputError(`A search may have up to ${MAX_SEARCH_LENGTH} characters`);
  const terms = getQueryTerms(text);
  if (terms.length === 0) return [];
  // Lucene limits a query's clauses, so a search of all graphs does not name them.
  const scopes = types?.map(formatTypeTerm) ?? (graphs.length === 1 ? graphs : undefined);
  const luceneClauses = [
    ...(scopes ? [`+scopeTerms:(${scopes.join(' ')})^0`] : []),
    `nameTerms:${getExactMatchTerm(text)}^100`,
    ...terms.map((term) => `+(nameTerms:${term}^4 nameTerms:${term}*^30 valueTerms:${term} valueTerms:${term}*)`),
  ];
  return queryFulltextIndex(database, luceneClauses, graphs, MAX_SEARCH_HITS);
}

/** Returns the keys of up to `limit` entities that share the most, and the rarest, words with the query, best first. */
export async function searchSimilarEntities(
  database: Database,
  graph: number,
  { name, values, types, allowsTypos }: SimilarityQuery,
  limit: number,
): Promise<number[]> {
  const words = getQueryTerms(name).slice(0, MAX_NAME_WORDS);
  // As in "Mac Donald" and "KX-TS108", which the graph may have as one word.
  const joinedWords = words.slice(1).map((word, index) => words[index] + word);
  const exactTerms = words.length > 0 ? [getExactMatchTerm(name)] : [];
  const fuzzyTerms = [...exactTerms, ...words.toSorted((a, b) => b.length - a.length)]
    .filter((word) => allowsTypos && word.length >= 3 && /\D/.test(word))
    .slice(0, MAX_FUZZY_TERMS);
  const wordsPerValue = Math.ceil(MAX_VALUE_WORDS / values.length);
  const valueWords = values
    .flatMap((value) => [getExactMatchTerm(value).slice(1), ...getQueryTerms(value)].slice(0, wordsPerValue))
    .filter((word) => word !== '');
  const clauses = [
    ...exactTerms.map((term) => `nameTerms:${term}^4`),
    ...[...words, ...joinedWords].flatMap((word) => [`nameTerms:${word}`, `valueTerms:${word}^0.2`]),
    ...fuzzyTerms.map((word) => `nameTerms:${word}~${word.length < 6 ? 1 : 2}`),
    ...[...new Set(valueWords)].slice(0, MAX_VALUE_WORDS).map((word) => `(valueTerms:${word} nameTerms:${word})^0.4`),
  ];
  if (clauses.length === 0) return [];
  const scopes = [[String(graph)], ...types.map((list) => list.map(formatTypeTerm))];
  const luceneClauses = [...scopes.map((terms) => `+scopeTerms:(${terms.join(' ')})^0`), `+(${clauses.join(' ')})`];
  return queryFulltextIndex(database, luceneClauses, [graph], limit);
}

async function queryFulltextIndex(
  database: Database,
  luceneClauses: readonly string[],
  graphs: readonly number[],
  limit: number,
): Promise<number[]> {
  const [{ hits }] = await database.query<{ hits: [key: number, score: number][] }>(
    `CALL db.index.fulltext.queryNodes('kgfuse_entity_search', $lucene, {limit: toInteger($limit)}) YIELD node, score
     WHERE node.graph IN $graphs RETURN collect([toFloat(node.key), score]) AS hits`,
    { lucene: luceneClauses.join(' '), graphs, limit },
  );
  return hits.sort((a, b) => b[1] - a[1] || a[0] - b[0]).map(([key]) => key);
}

function formatTypeTerm({ graph, entityId }: EntityRef): string {
  return `${graph}_${entityId}`;
}
