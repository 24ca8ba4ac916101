import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { waitForGraphProjections } from '../../test/support/projections.js';
import { openNeo4j } from '../support/temp-store.js';
import { type DataSetListing, listDataSet } from './data-set-listing.js';
import { loadDataSets } from './data.js';
import { setUpPeer } from './peer-set-up.js';
import { startProcess } from './processes.js';

/** Loads the data sets in `directory` into the store at `dataDir`, unless it already has them. */
export async function loadStore(dataDir: string, directory: string): Promise<DataSetListing[]> {
  const file = join(dataDir, 'catalogues.json');
  const saved = await readFile(file, 'utf8').catch(() => undefined);
  if (saved) return JSON.parse(saved);

  await using neo4j = await openNeo4j(dataDir);
  await using kgfuse = await startProcess('kgfuse', neo4j.connection);
  const sets = [];
  for (const set of await loadDataSets(kgfuse.client, directory)) sets.push(await listDataSet(set, kgfuse.client));
  await waitForGraphProjections(neo4j.connection);
  console.error('Setting up the peer…');
  for (const set of sets) await setUpPeer(neo4j.database, set);
  await writeFile(file, JSON.stringify(sets));
  return sets;
}

/**
 * A run's pairs stay in the store, and would slow the peer in the next benchmark, so a kept store is only ever copied.
 */
export function copyStore(dataDir: string, destination: string) {
  return cp(dataDir, destination, { recursive: true });
}
