import type { GraphQLParams } from 'graphql-yoga';
import type { Upload } from '../../../../services/requests/uploads.js';
import { createMalformedFormError, type MultipartForm } from './spool.js';

type JsonObject = Record<string, unknown>;

/** Parses the field `operations`, and inserts each file at the paths that the field `map` lists for it. */
export function parseOperations({ fields, files }: MultipartForm): GraphQLParams {
  const operations = parseField('operations', fields.get('operations'));
  const map = parseField('map', fields.get('map') ?? '{}');
  for (const [name, paths] of Object.entries(map)) {
    const file = files.get(name);
    if (!file) throw createMalformedFormError(`its map has a file "${name}", which was not sent`);
    if (!Array.isArray(paths) || paths.length === 0)
      throw createMalformedFormError(`its map needs a list of paths for "${name}"`);
    for (const path of paths) insertFile(file, typeof path === 'string' ? path : JSON.stringify(path), operations);
  }
  const unmappedName = [...files.keys()].find((name) => !Object.hasOwn(map, name));
  if (unmappedName !== undefined) throw createMalformedFormError(`its map has no path for the file "${unmappedName}"`);
  return operations;
}

function parseField(name: string, text = ''): JsonObject {
  try {
    const value: unknown = JSON.parse(text);
    if (isObject(value)) return value;
  } catch {
    // Reported by the error below.
  }
  throw createMalformedFormError(`it needs a field "${name}" that holds a JSON object`);
}

function insertFile(file: Upload, path: string, operations: JsonObject): void {
  const keys = path.split('.');
  const lastKey = keys.pop() as string;
  const parent = keys.reduce<unknown>(getOwnProperty, operations);
  if (getOwnProperty(parent, lastKey) !== null)
    throw createMalformedFormError(`its operations need a null at "${path}", for a file`);
  (parent as JsonObject)[lastKey] = file;
}

function getOwnProperty(parent: unknown, name: string): unknown {
  return isObject(parent) && Object.hasOwn(parent, name) ? parent[name] : undefined;
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null;
}
