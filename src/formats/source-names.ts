import { resolve, sep } from 'node:path';
import { InputError } from '../common/errors.js';

export interface SourceDescription {
  readonly name?: string;
  /** Absent for a graph in memory. */
  readonly files?: readonly string[];
  readonly sheet?: string;
}

/**
 * Returns a distinct name for each source: its `name`, or else the base name of its first file, with its sheet and as
 * many parent directories as distinguish it. A graph in memory is named by its position.
 */
export function nameSources(sources: readonly SourceDescription[]): string[] {
  const paths = sources.map(({ name, files: [file] = [], sheet }) =>
    name === undefined && file ? `${resolve(file)}${sheet === undefined ? '' : `:${sheet}`}`.split(sep) : [],
  );
  const names = sources.map(({ name }, index) => name ?? findDistinctSuffix(paths, index) ?? `source-${index + 1}`);
  if (names.some((name) => name === '' || name !== name.trim()))
    throw new InputError('The name of a source must not be empty, or start or end with a space');
  const repeatedName = names.find((name, index) => names.indexOf(name) < index);
  if (repeatedName === undefined) return names;
  throw new InputError(
    `Two sources are named ${repeatedName}. Give each source once: one source alone is deduplicated. If they differ, give them different names`,
  );
}

/** Returns the shortest suffix of `paths[index]` that no different path ends with, or undefined if it is empty. */
function findDistinctSuffix(paths: readonly (readonly string[])[], index: number): string | undefined {
  const otherPaths = paths.filter((other) => other.join('/') !== paths[index].join('/'));
  for (let length = 1; length <= paths[index].length; length++) {
    const suffix = paths[index].slice(-length).join('/');
    if (otherPaths.every((other) => other.slice(-length).join('/') !== suffix)) return suffix;
  }
  return undefined;
}
