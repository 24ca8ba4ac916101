import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { generateGraphPair, generateNTripleLines } from '../../test/support/graphs.js';
import { createTempDirectory } from '../support/temp-store.js';
import { type Fixture, memoizeByScope, type Scope } from './setup.js';

/** No test uses this seed, so nothing is tuned to its graphs. */
export const RANDOM_SEED = 77;
const SEED_FRACTION = 0.3;

const getTempDirectory = memoizeByScope(async (scope: Scope) => scope.register(await createTempDirectory()).path);

export async function getTempPath(scope: Scope, name: string) {
  return join(await getTempDirectory(scope), name);
}

export async function writeTempFile(scope: Scope, name: string, chunks: Iterable<string | Buffer>) {
  const path = await getTempPath(scope, name);
  await writeFile(path, chunks);
  return path;
}

/** Two graphs with names and hubs, their files, and the gold links that are not seeds. */
export const getGraphPair = memoizeByScope(async (fixture: Fixture) => {
  const { left, right, links } = generateGraphPair({ size: fixture.entityCount, seed: RANDOM_SEED, hasNames: true });
  const seeds = links.slice(0, SEED_FRACTION * links.length);
  const files = {
    left: [await writeTempFile(fixture, 'left.nt', generateNTripleLines(left))],
    right: [await writeTempFile(fixture, 'right.nt', generateNTripleLines(right))],
    seeds: await writeTempFile(fixture, 'seeds.tsv', [seeds.map((seed) => seed.join('\t')).join('\n')]),
  };
  return { left, right, files, testLinks: links.slice(seeds.length) };
});
