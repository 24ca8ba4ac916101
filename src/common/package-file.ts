import { readFileSync } from 'node:fs';

/** Resolves `path` against the package root, whether the caller runs from src/, as in tests, or from dist/. */
export function resolvePackageFile(path: string): URL {
  return new URL(`../../${path}`, import.meta.url);
}

export function readPackageFile(path: string): string {
  return readFileSync(resolvePackageFile(path), 'utf8');
}
