// Writes the fixtures of the latest store format, using a temporary Neo4j. Those of a released format must not change.
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { createBackup } from '../../src/cli/commands/backup.js';
import { HttpServer } from '../../src/server/http-server.js';
import { openServices } from '../../src/services/services.js';
import { getLatestFormat } from '../../src/storage/client/schema-version.js';
import { startPrivateNeo4j } from '../../src/storage/embedded/private-neo4j.js';
import { Client } from '../support/client.js';
import { dumpStore } from '../support/store-dump.js';
import {
  addResolvingAlignment,
  executeQueries,
  populateStore,
  STORED_CLUSTER_QUERIES,
  STORED_DATA_QUERIES,
} from '../support/store-fixture.js';

const format = await getLatestFormat();
const getFixturePath = (name: string) => fileURLToPath(new URL(`format-${format}/${name}`, import.meta.url));
const writeFixture = (name: string, value: unknown) => writeFile(getFixturePath(name), gzipSync(JSON.stringify(value)));

// Job processes run compiled code, so they must not inherit the TypeScript loader.
process.execArgv = [];
const dataDirectory = await mkdtemp(join(tmpdir(), 'kgfuse-test-'));
const neo4j = await startPrivateNeo4j(dataDirectory);
const services = await openServices(neo4j.connection);
const httpServer = await HttpServer.open({ port: 0 });
httpServer.serve(services);
const client = new Client(httpServer.url);
try {
  await mkdir(getFixturePath(''), { recursive: true });
  await populateStore(client, services.database);
  await addResolvingAlignment(client, services.database);
  await writeFixture(
    'answers.json.gz',
    await executeQueries(client, [...STORED_DATA_QUERIES, ...STORED_CLUSTER_QUERIES]),
  );
  await writeFixture('store.json.gz', await dumpStore(services.database));
  console.log(await createBackup(services.database, getFixturePath('backup.jsonl.gz')));
} finally {
  await client.socket.dispose();
  await httpServer.close();
  await services.close();
  await neo4j.stop();
  await rm(dataDirectory, { recursive: true });
}
