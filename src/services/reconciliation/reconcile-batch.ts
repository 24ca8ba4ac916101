import pLimit from 'p-limit';
import { InputError } from '../../common/errors.js';
import type { Entity } from '../../domain/model/entity.js';
import { MAX_SEARCH_TYPES } from '../../storage/projections/entity-search.js';
import { getClassesByName } from '../requests/node-lookup.js';
import { reconcileQuery, type ReconciliationQuery } from './reconcile.js';
import type { SchemaLookup } from './schema-lookup.js';

const MAX_CONCURRENT_QUERIES = 4;

export interface UnresolvedQuery extends Omit<ReconciliationQuery, 'types'> {
  /** The names of classes. A candidate has a type from each of these lists. */
  readonly types: readonly (readonly string[])[];
}

/** Resolves a type that a client names: by its id if it has subclasses, else by its name. */
async function resolveClasses(name: string, schemaLookup: SchemaLookup): Promise<Entity[]> {
  const exactMatch = await schemaLookup.findEntity(name);
  // A class may have instances only through its subclasses.
  const withSubclasses = exactMatch ? await schemaLookup.expandSubclasses([exactMatch], 2) : [];
  return exactMatch && withSubclasses.length > 1
    ? [exactMatch]
    : getClassesByName(name, [schemaLookup.graph.id], schemaLookup.graphs);
}

/** Like `resolveClasses`, but adds the subclasses, and resolves an unknown `name` to no classes. */
export async function findClassesWithSubclasses(name: string, schemaLookup: SchemaLookup): Promise<Entity[]> {
  const classes = await resolveClasses(name, schemaLookup).catch((error: unknown) => {
    if (error instanceof InputError && error.code === 'NOT_FOUND') return [];
    throw error;
  });
  return schemaLookup.expandSubclasses(classes);
}

/** Reconciles the queries of `batch` concurrently, and returns their results under the same keys. */
export async function reconcileBatch(batch: [string, UnresolvedQuery][], schemaLookup: SchemaLookup): Promise<object> {
  const limiter = pLimit(MAX_CONCURRENT_QUERIES);
  const results = limiter.map(batch, async ([key, query]) => {
    const typeLists = query.types.map(async (names) => {
      const classes = (await Promise.all(names.map((name) => resolveClasses(name, schemaLookup)))).flat();
      return schemaLookup.expandSubclasses(classes, Math.floor(MAX_SEARCH_TYPES / query.types.length));
    });
    const result = await reconcileQuery({ ...query, types: await Promise.all(typeLists) }, schemaLookup);
    return [key, { result }] as const;
  });
  return Object.fromEntries(await results.finally(() => limiter.clearQueue()));
}
