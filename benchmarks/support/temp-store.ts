import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Database } from '../../src/storage/client/database.js';
import { startPrivateNeo4j } from '../../src/storage/embedded/private-neo4j.js';

export async function createTempDirectory() {
  const path = await mkdtemp(join(tmpdir(), 'kgfuse-benchmark-'));
  return { path, [Symbol.asyncDispose]: () => rm(path, { recursive: true }) };
}

export async function openNeo4j(dataDir: string) {
  const { connection, stop } = await startPrivateNeo4j(dataDir);
  const database = new Database(connection);
  // Neo4j has its own process group, which does not receive Ctrl-C.
  const interrupt = () => void stop();
  process.once('SIGINT', interrupt);
  const close = async () => {
    process.off('SIGINT', interrupt);
    await database.close();
    await stop();
  };
  return { connection, database, [Symbol.asyncDispose]: close };
}
