import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import getPort from 'get-port';
import pLimit from 'p-limit';
import type { TestProject } from 'vitest/node';
import { readConnectionFromEnvironment } from '../../src/storage/client/connection-settings.js';
import type { Connection } from '../../src/storage/client/database.js';
import { startPrivateNeo4j } from '../../src/storage/embedded/private-neo4j.js';

declare module 'vitest' {
  interface ProvidedContext {
    /** Each has a `dataDir`, except the one at TEST_NEO4J_URI. */
    databases: { connection: Connection; dataDir?: string }[];
    /** This port sends the index of a free database, which stays acquired until the connection closes. */
    databasePoolPort: number;
  }
}

/** Starts one Neo4j for each concurrent test file. */
export default async function setup(project: TestProject) {
  // Not NEO4J_URI, which may well name a database that is in use.
  const externalConnection = readConnectionFromEnvironment({
    NEO4J_URI: process.env.TEST_NEO4J_URI,
    NEO4J_PASSWORD: process.env.TEST_NEO4J_PASSWORD,
  });
  const started: Awaited<ReturnType<typeof startDatabase>>[] = [];
  // Sequentially, since the first may have to download Neo4j.
  while (!externalConnection && started.length < project.config.maxWorkers) started.push(await startDatabase());
  const databases = externalConnection
    ? [{ connection: externalConnection }]
    : started.map(({ connection, dataDir }) => ({ connection, dataDir }));
  const poolServer = await startPoolServer([...databases.keys()]);
  project.provide('databases', databases);
  project.provide('databasePoolPort', (poolServer.address() as AddressInfo).port);
  return async () => {
    poolServer.close();
    await Promise.all(started.map(({ stop, dataDir }) => stop().then(() => rm(dataDir, { recursive: true }))));
  };
}

async function startDatabase() {
  const dataDir = await mkdtemp(join(tmpdir(), 'kgfuse-test-'));
  return { dataDir, ...(await startPrivateNeo4j(dataDir, { log: console.log, port: await getPort() })) };
}

async function startPoolServer(freeIndexes: number[]) {
  const limit = pLimit(freeIndexes.length);
  const poolServer = createServer((socket) => {
    const closed = new Promise((resolve) => socket.on('error', resolve).on('close', resolve).resume());
    void limit(async () => {
      const index = Number(freeIndexes.pop());
      socket.write(String(index));
      await closed;
      freeIndexes.push(index);
    });
  });
  await once(poolServer.listen(0, '127.0.0.1'), 'listening');
  return poolServer;
}
