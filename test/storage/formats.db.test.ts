import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openServices } from '../../src/services/services.js';
import { getLatestFormat, listMigrations, readStoreFormat } from '../../src/storage/client/schema-version.js';
import { acquireExclusiveAccess } from '../../src/storage/coordination/join-store.js';
import { type Client, selectResult } from '../support/client.js';
import { runCli } from '../support/command.js';
import { createTempFile } from '../support/files.js';
import { dumpStore, loadStoreDump, removeStore, type StoreDump } from '../support/store-dump.js';
import {
  addResolvingAlignment,
  ALIGNMENT,
  confirmIdempotently,
  executeQueries,
  populateStore,
} from '../support/store-fixture.js';
import { useTempStore } from '../support/temp-store.js';

const store = useTempStore();
const FORMATS = (await listMigrations()).map(({ format }) => format);
const LATEST_FORMAT = await getLatestFormat();

const getFixturePath = (name: string, format = LATEST_FORMAT) =>
  fileURLToPath(new URL(`format-${format}/${name}`, import.meta.url));
const readFixture = (name: string, format = LATEST_FORMAT) =>
  gunzipSync(readFileSync(getFixturePath(name, format))).toString();
const readStoreFixture = (format = LATEST_FORMAT): StoreDump => JSON.parse(readFixture('store.json.gz', format));
const runCommand = (command: string, file: string) => runCli([command, file, '--data-dir', store.dataDir]);

async function expectRecordedResponses(format: number, client: Client) {
  expect(await readStoreFormat(store.database)).toBe(LATEST_FORMAT);
  const responses = JSON.parse(readFixture('answers.json.gz', format));
  expect(await executeQueries(client, Object.keys(responses))).toEqual(responses);
  await expect(confirmIdempotently(client, 'r:p3')).rejects.toThrow('This requestId was used');
}

/** Splits a cluster of two seeds, and checks that an undo restores its id. */
async function expectEditableClusters(client: Client) {
  const getCluster = (id: string) => client.get(`{ cluster(id: "${id}", alignmentId: "${ALIGNMENT}") { id size } }`);
  const cluster = await getCluster('FusedEntity:1:l:p0');
  expect(cluster).toMatchObject({ size: 2 });
  const { clusters, batch } = await client.get(
    `mutation { removeClusterMember(clusterId: "${cluster.id}", entityId: "Entity:2:r:p0", overrule: true)
      ${selectResult('ClusterEdit', 'clusters { id size } batch { id }')} }`,
  );
  expect(clusters).toMatchObject([{ size: 1 }, { size: 1 }]);
  await client.undo(batch.id);
  for (const { id } of clusters) expect(await getCluster(id)).toEqual(cluster);
}

/** Returns an entry such as `KgfuseRun.pairCount: integer` for each property that occurs in a dump. */
function listPropertyTypes({ nodes, relationships }: StoreDump) {
  const entries = [...nodes, ...relationships].flatMap((element) =>
    Object.entries(element.properties).map(([name, value]) => {
      const type = element.integers.includes(name) ? 'integer' : typeof value;
      return `${'label' in element ? element.label : element.type}.${name}: ${type}`;
    }),
  );
  return new Set(entries);
}

test.each(FORMATS)(
  'a store of format %i returns the recorded responses, and accepts a cluster edit, a warm run and a decision',
  async (format) => {
    await loadStoreDump(store.database, readStoreFixture(format));
    await store.withServer(async ({ client }) => {
      await expectRecordedResponses(format, client);
      expect((await dumpStore(store.database)).schema).toEqual(readStoreFixture().schema);
      await expectEditableClusters(client);
      const warmRun = await client.runToCompletion(ALIGNMENT, { warmStart: true });
      expect(await client.get(`{ run(id: "${warmRun}") { warm } }`)).toEqual({ warm: true });
      expect(await client.decide('confirmPair', ALIGNMENT, 'l:p3', 'r:p3')).toMatchObject({ verdict: 'SAME' });
    });
  },
);

test.each(FORMATS)('a restored backup of format %i returns the recorded responses', async (format) => {
  await removeStore(store.database);
  expect(await runCommand('restore', getFixturePath('backup.jsonl.gz', format))).toMatchObject({ code: 0 });
  await store.withServer(async ({ client }) => {
    await expectRecordedResponses(format, client);
    await expectEditableClusters(client);
  });
});

test('a new store has the indexes, property names and property types of the latest format', async () => {
  await loadStoreDump(store.database, { schema: [], nodes: [], relationships: [] });
  await store.withServer(async ({ client }) => {
    await populateStore(client, store.database);
    await addResolvingAlignment(client, store.database);
  });
  const [actual, expected] = [await dumpStore(store.database), readStoreFixture()];
  expect(await readStoreFormat(store.database)).toBe(LATEST_FORMAT);
  expect(actual.schema).toEqual(expected.schema);
  // Optional properties can be added without a new format.
  const actualTypes = listPropertyTypes(actual);
  expect([...listPropertyTypes(expected)].filter((entry) => !actualTypes.has(entry))).toEqual([]);
});

test('a store is not migrated while an older server is using it', async () => {
  const { database } = store;
  const olderFormat = LATEST_FORMAT - 1;
  await loadStoreDump(database, readStoreFixture());
  await database.query(`MATCH (store:KgfuseStore) SET store.format = ${olderFormat}`);
  const lock = await acquireExclusiveAccess(database);
  const releaseLock = () => lock.release();
  await expect(openServices(database.connection).finally(releaseLock)).rejects.toThrow('needs an upgrade, but another');
  expect(await readStoreFormat(database)).toBe(olderFormat);
});

test('a store of a newer format is not served, backed up or restored into, and is left unchanged', async () => {
  const { database } = store;
  await database.query(`MERGE (store:KgfuseStore {name: 'kgfuse'}) SET store.format = 1000`);
  const [before, message] = [await dumpStore(database), 'This database has format 1000, from a newer kgfuse'];
  await expect(openServices(database.connection)).rejects.toThrow(message);
  expect((await runCommand('backup', createTempFile('backup.gz', ''))).stderr).toContain(message);
  expect((await runCommand('restore', getFixturePath('backup.jsonl.gz'))).stderr).toContain(message);
  expect(await dumpStore(database)).toEqual(before);
});

test('a backup of a newer format is rejected before any write', async () => {
  await removeStore(store.database);
  const text = readFixture('backup.jsonl.gz').replace(`"format":${LATEST_FORMAT}`, '"format":1000');
  expect(await runCommand('restore', createTempFile('newer.gz', gzipSync(text)))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('newer.gz has format 1000, from a newer kgfuse'),
  });
  expect((await dumpStore(store.database)).nodes).toEqual([]);
});
