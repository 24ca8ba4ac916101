import { getErrorMessage, InputError } from '../../../common/errors.js';
import type { PropertyInput, PropertyValueInput } from '../../../services/reconciliation/query-properties.js';
import type { UnresolvedQuery } from '../../../services/reconciliation/reconcile-batch.js';

/** docs/api/openrefine.md documents each of these. */
export const MAX_QUERIES_PER_BATCH = 100;
const MAX_COUNTS = { candidates: 100, types: 10, properties: 20, values: 20, ids: 1000, columns: 100 };
const DEFAULT_CANDIDATE_COUNT = 5;
const QUERY_FIELDS = ['query', 'type', 'type_strict', 'limit', 'properties'];

export function parseQueries(json: string): [key: string, query: UnresolvedQuery][] {
  const entries = Object.entries(requireObject(parseJson(json, 'queries'), '"queries"'));
  return requireList(entries, 'A batch', MAX_QUERIES_PER_BATCH, 'queries').map((entry) => {
    const [key, input] = entry as [string, unknown];
    return [key, parseQuery(input, `The query "${key}"`)];
  });
}

export function parseExtension(json: string): { ids: string[]; properties: string[] } {
  const { ids, properties } = requireObject(parseJson(json, 'extend'), '"extend"');
  return {
    ids: requireList(ids, '"extend"', MAX_COUNTS.ids, 'ids').map((id) => requireString(id, 'Each of the ids')),
    properties: requireList(properties, '"extend"', MAX_COUNTS.columns, 'properties').map((property) =>
      requireString(requireObject(property, 'Each of the properties').id, "A property's id"),
    ),
  };
}

/** @param location Names `value` in the error message. */
export function parseNonNegativeInteger(value: unknown, location: string): number {
  if ((typeof value === 'string' || typeof value === 'number') && /^\d{1,9}$/.test(String(value))) return Number(value);
  throw new InputError(`${location} must be a non-negative integer`);
}

function parseQuery(input: unknown, location: string): UnresolvedQuery {
  const fields = requireObject(input, location);
  const unknownField = Object.keys(fields).find((name) => !QUERY_FIELDS.includes(name));
  if (unknownField !== undefined)
    throw new InputError(`${location} has "${unknownField}", which is none of ${QUERY_FIELDS.join(', ')}`);
  const properties = requireList(fields.properties ?? [], location, MAX_COUNTS.properties, 'properties');
  if (fields.query == null && properties.length === 0) throw new InputError(`${location} needs a query or properties`);
  const types = requireList([fields.type ?? []].flat(), location, MAX_COUNTS.types, 'types').map((type) =>
    requireString(type, `${location}: a type`),
  );
  return {
    name: requireString(fields.query ?? '', `${location}: its query`),
    types: fields.type_strict === 'all' || types.length === 0 ? types.map((type) => [type]) : [types],
    properties: properties.map((property) => parseProperty(property, `${location}: a property`)),
    limit: Math.min(
      parseNonNegativeInteger(fields.limit ?? 0, `${location}: its limit`) || DEFAULT_CANDIDATE_COUNT,
      MAX_COUNTS.candidates,
    ),
  };
}

function parseProperty(input: unknown, location: string): PropertyInput {
  const { pid, v } = requireObject(input, location);
  const parseValue = (value: unknown): PropertyValueInput => {
    if (['string', 'number', 'boolean'].includes(typeof value)) return { text: String(value) };
    const { id, name } = requireObject(value, `${location}'s "v"`, 'a string, a number, a boolean or an entity');
    return { id: requireString(id, `${location}'s entity id`), text: typeof name === 'string' ? name : undefined };
  };
  return {
    id: requireString(pid, `${location}'s "pid"`),
    values: requireList([v].flat(), location, MAX_COUNTS.values, 'values').map(parseValue),
  };
}

function parseJson(json: string, field: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new InputError(`"${field}" is not valid JSON: ${getErrorMessage(error)}`);
  }
}

function requireObject(value: unknown, location: string, expectedType = 'an object'): Record<string, unknown> {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as Record<string, unknown>;
  throw new InputError(`${location} must be ${expectedType}`);
}

function requireList(value: unknown, location: string, maxLength: number, itemName: string): unknown[] {
  if (!Array.isArray(value)) throw new InputError(`${location} must have its ${itemName} in a list`);
  if (value.length > maxLength)
    throw new InputError(`${location} may have up to ${maxLength} ${itemName}, not ${value.length}`);
  return value;
}

function requireString(value: unknown, location: string): string {
  if (typeof value === 'string') return value;
  throw new InputError(`${location} must be a string`);
}
