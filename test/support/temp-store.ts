import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { Database } from '../../src/storage/client/database.js';
import { findPrivateNeo4j, type PrivateNeo4j, startPrivateNeo4j } from '../../src/storage/embedded/private-neo4j.js';
import { startServer } from './server.js';
import { removeStore } from './store-dump.js';
import { testDatabase } from './test-database.js';

/** Provides a Neo4j that a file's tests may empty: the test worker's own, and never the one in TEST_NEO4J_URI. */
export function useTempStore() {
  const store = {} as { database: Database; dataDir: string };
  let ownNeo4j: PrivateNeo4j | undefined;
  beforeAll(async () => {
    store.dataDir = testDatabase.dataDir ?? (await mkdtemp(join(tmpdir(), 'kgfuse-test-')));
    const sharedConnection = await findPrivateNeo4j(store.dataDir);
    store.database = new Database(sharedConnection ?? (ownNeo4j = await startPrivateNeo4j(store.dataDir)).connection);
    await removeStore(store.database);
  });
  afterAll(async () => {
    await removeStore(store.database);
    await store.database.close();
    await ownNeo4j?.stop();
    if (ownNeo4j) await rm(store.dataDir, { recursive: true });
  });
  const withServer = async <T>(work: (server: Awaited<ReturnType<typeof startServer>>) => Promise<T>) => {
    const server = await startServer(store.database.connection);
    return work(server).finally(server.stop);
  };
  return Object.assign(store, { withServer });
}
