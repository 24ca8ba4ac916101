import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { createBackup } from '../../../src/cli/commands/backup.js';
import { readBackup } from '../../../src/cli/io/backup-file.js';
import { encodeKey, getKeyOwner } from '../../../src/domain/model/keys.js';
import { openServices } from '../../../src/services/services.js';
import { encodeChunkKey, saveChunks } from '../../../src/storage/arrays/chunks.js';
import { BACKUP_LABELS, DERIVED_LABELS } from '../../../src/storage/backup/backup-nodes.js';
import { restoreStore } from '../../../src/storage/backup/restore-store.js';
import { allocateId, SigningKey } from '../../../src/storage/client/store-metadata.js';
import { createRun, updateRun } from '../../../src/storage/repositories/runs.js';
import { beginStagedWrite } from '../../../src/storage/repositories/staged-writes.js';
import { type Client, collect, parseNumericId } from '../../support/client.js';
import { launchCli, runCli } from '../../support/command.js';
import { createTempDirectory, createTempFile } from '../../support/files.js';
import { dumpStore, loadStoreDump, removeStore, type StoreDump } from '../../support/store-dump.js';
import {
  ALIGNMENT,
  ALL_QUERIES,
  confirmIdempotently,
  executeQueries,
  LEFT,
  populateStore,
} from '../../support/store-fixture.js';
import { useTempStore } from '../../support/temp-store.js';

const store = useTempStore();
const STORE_SUMMARY = '2 graphs, 1 alignment, 4 runs and 15 decisions';
let original: StoreDump;
let expectedResponses: unknown;
let signingKey: string;

beforeAll(async () => {
  await store.withServer(async ({ client }) => {
    await populateStore(client, store.database);
    signingKey = await new SigningKey(store.database.query).get();
    expectedResponses = await executeQueries(client, ALL_QUERIES);
  });
  original = await dumpStore(store.database);
});
afterEach(() => void vi.restoreAllMocks());

const createBackupPath = () => join(createTempDirectory(), 'backup.jsonl.gz');
const runCommand = (command: string, file: string) => runCli([command, file, '--data-dir', store.dataDir]);
const matchCliError = (text: string) => ({
  code: 1,
  stderr: expect.stringMatching(new RegExp(`^error: .*${text}.*\n$`)),
});
const readBackupNodes = async (file: string, label: string) =>
  (await collect(readBackup(file))).flat().flatMap((node): any => (node.label === label ? node.properties : []));

function getNeo4jEnvironment() {
  const { uri, password } = store.database.connection;
  return { NEO4J_URI: uri, NEO4J_USERNAME: 'neo4j', NEO4J_PASSWORD: password, NEO4J_DATABASE: 'neo4j' };
}

async function restoreFromFile(file: string) {
  await removeStore(store.database);
  await restoreStore(store.database, readBackup(file));
}

let cachedBackup: Buffer | undefined;
/** Returns the path of a backup of the store as `populateStore` left it. */
async function getOriginalBackup() {
  if (!cachedBackup) {
    const file = createBackupPath();
    await loadStoreDump(store.database, original);
    await createBackup(store.database, file);
    cachedBackup = readFileSync(file);
  }
  return createTempFile('backup.jsonl.gz', cachedBackup);
}

/** Runs `work` each time that a backup is about to read its first chunk. */
function runDuringBackup(work: () => Promise<unknown>) {
  const { query } = store.database;
  let isPending = false;
  vi.spyOn(store.database as any, 'query').mockImplementation(async (cypher: any, parameters: any) => {
    if (cypher.includes('KgfuseReceipt')) isPending = true;
    else if (isPending && cypher.includes('KgfuseChunk')) await work().finally(() => (isPending = false));
    return query(cypher, parameters);
  });
}

test("a restored store returns the original's responses, accepts new work, and leaves foreign data unchanged", async () => {
  const [{ database }, file] = [store, createBackupPath()];
  await database.query(`CREATE (:ForeignNode {name: 'Nobody'})`);
  expect(await store.withServer(() => runCommand('backup', file))).toMatchObject({
    code: 0,
    stderr: `Backed up ${STORE_SUMMARY} to ${file}\n`,
  });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(gunzipSync(readFileSync(file)).toString()).not.toContain('Nobody');
  expect(await runCommand('restore', file)).toMatchObject(matchCliError('already holds kgfuse data'));
  expect(await dumpStore(database)).toEqual(original);

  await removeStore(database);
  expect(await runCli(['restore', file], getNeo4jEnvironment())).toMatchObject({ code: 0 });
  expect(await database.query('MATCH (n:ForeignNode) DELETE n RETURN 1')).toHaveLength(1);
  // No run refers to the second version, so only its lists of changes are kept.
  const { id } = original.nodes.find(({ properties }) => properties.versionNumber === 2)?.properties ?? {};
  const listRetainedNodes = ({ nodes }: StoreDump) =>
    nodes.filter(({ label, properties }) => label !== 'KgfuseChunk' || getKeyOwner(properties.key) !== id);
  const listRelationships = ({ nodes, relationships }: StoreDump) =>
    relationships.map((edge) => JSON.stringify({ ...edge, from: nodes[edge.from], to: nodes[edge.to] })).sort();
  const restored = await dumpStore(database);
  expect(listRetainedNodes(restored)).toEqual(listRetainedNodes(original));
  expect(listRelationships(restored)).toEqual(listRelationships(original));
  expect(new Set(original.nodes.map(({ label }) => label))).toEqual(new Set([...BACKUP_LABELS, ...DERIVED_LABELS]));

  await store.withServer(async ({ client }) => {
    expect(await executeQueries(client, ALL_QUERIES)).toEqual(expectedResponses);
    await expect(confirmIdempotently(client, 'r:p3')).rejects.toThrow('This requestId was used');
    expect(await client.decide('confirmPair', ALIGNMENT, 'l:p3', 'r:p3')).toMatchObject({ verdict: 'SAME' });
    await client.runToCompletion(ALIGNMENT);
  });
});

test('a backup during decisions contains all that were acknowledged before it, in complete batches with their events', async () => {
  await restoreFromFile(await getOriginalBackup());
  const file = createBackupPath();
  const acknowledged: string[] = [];
  const decideAndUndo = async (client: Client, left: string, requestId: string) => {
    const rejections = Array.from({ length: 5 }, (_, index) => ({ verdict: 'DIFFERENT', left, right: `r:p${index}` }));
    const { batch, decisions } = await client.decideMany(ALIGNMENT, rejections, requestId);
    acknowledged.push(...[...decisions, ...(await client.undo(batch.id)).decisions].map(({ id }) => id));
  };
  const before = await store.withServer(async ({ client }) => {
    // More than one page of idempotency records.
    await store.database.query(
      `UNWIND range(1, 2500) AS n CREATE (:KgfuseReceipt {key: toString(n), digest: '', result: '1'})`,
    );
    let isDone = false;
    const curators = ['l:Erlangen', 'l:Brno', 'l:p5'].map(async (left) => {
      for (let iteration = 0; !isDone; iteration++) await decideAndUndo(client, left, `${left} ${iteration}`);
    });
    await vi.waitUntil(() => acknowledged.length >= 30, 60_000);
    const ids = [...acknowledged];
    runDuringBackup(() => decideAndUndo(client, 'l:London', 'too late'));
    await createBackup(store.database, file).finally(() => (isDone = true));
    await Promise.all(curators);
    return ids;
  });
  vi.restoreAllMocks();

  const [{ decisionCount, lastEvent }] = await readBackupNodes(file, 'KgfuseAlignment');
  const events = (await readBackupNodes(file, 'KgfuseEvent')).map(({ payload }) => JSON.parse(payload));
  const idempotentResults = (await readBackupNodes(file, 'KgfuseReceipt')).map(({ result }) => JSON.parse(result));
  expect(decisionCount).toBeLessThan(15 + acknowledged.length);
  expect((await readBackupNodes(file, 'KgfuseDecision')).map(({ number }) => number)).toEqual([
    ...Array(decisionCount).keys(),
  ]);
  expect(events).toHaveLength(lastEvent);
  expect(events.findLast(({ kind }) => kind === 'decisions').to).toBe(decisionCount);
  expect(idempotentResults.filter((result) => result === 1)).toHaveLength(2500);
  expect(Math.max(...idempotentResults.flatMap(({ decisions = [] }) => decisions))).toBeLessThan(decisionCount);
  await restoreFromFile(file);
  const query = 'query ($before: [ID!]!) { nodes(ids: $before) { id } }';
  expect(await store.withServer(({ client }) => client.get(query, { before }))).toEqual(before.map((id) => ({ id })));
});

test('staged writes and partial results are omitted, and unfinished runs complete after a restore', async () => {
  await restoreFromFile(await getOriginalBackup());
  const [{ database }, file] = [store, createBackupPath()];
  const [{ storing }] = await database.query<any>(
    `MATCH (a:KgfuseAlignment), (r:KgfuseRun {id: a.currentRun}) SET r.status = 'STORING_PCG' RETURN r.id AS storing`,
  );
  const trainingRun = await createRun(database, parseNumericId(ALIGNMENT), {
    method: 'soft-pcg',
    randomSeed: 1,
    options: '{}',
  });
  await updateRun(database, trainingRun, { status: 'STORING_PAIRS' });
  await database.query(`MATCH (r:KgfuseRun {id: $id}) SET r.checkpoint = '{}'`, { id: trainingRun.id });
  const stagedId = await allocateId(database.query);
  await beginStagedWrite(database, stagedId);
  for (const key of [
    encodeKey(trainingRun.id, 0),
    encodeKey(stagedId, 0),
    encodeChunkKey(storing, 'first checkpoint', 0),
  ])
    await saveChunks(database, [[key, 'lines', 'half written']]);

  await createBackup(database, file);
  expect(gunzipSync(readFileSync(file)).toString()).not.toMatch(/half written|checkpoint/);
  await restoreFromFile(file);
  await store.withServer(async ({ client }) => {
    for (const id of [storing, trainingRun.id])
      await vi.waitFor(
        async () => expect(await client.get(`{ run(id: "Run:${id}") { status } }`)).toEqual({ status: 'SUCCEEDED' }),
        60_000,
      );
  });
});

test('a backup restarts if a run or a version is deleted concurrently', async () => {
  await restoreFromFile(await getOriginalBackup());
  const file = createBackupPath();
  await store.withServer(async ({ client }) => {
    const refresh = (name: string) =>
      client.refreshGraph(LEFT, new File([`<l:p0> <l:name> "${name}" .`], 'a.nt'), true);
    // No run refers to this version, so two more refreshes delete its snapshot.
    await refresh('a');
    const deletions = [() => client.delete('Run:4'), () => refresh('b').then(() => refresh('c'))];
    runDuringBackup(async () => deletions.shift()?.());
    expect(await createBackup(store.database, file)).toContain('3 runs');
  });
  expect(await readBackupNodes(file, 'KgfuseVersion')).toHaveLength(7);
  vi.restoreAllMocks();
  await restoreFromFile(file);
});

test('a backup that fails leaves the previous file unchanged, and no temporary file', async () => {
  await restoreFromFile(await getOriginalBackup());
  const file = createTempFile('backup.jsonl.gz', 'earlier');
  await store.database.query('MATCH (a:KgfuseAlignment) SET a.odd = datetime()');
  await expect(createBackup(store.database, file)).rejects.toThrow('A backup cannot represent this node');
  expect([readdirSync(dirname(file)), readFileSync(file, 'utf8')]).toEqual([['backup.jsonl.gz'], 'earlier']);
  expect(await runCli(['backup', file, '--data-dir', createTempDirectory()])).toMatchObject(
    matchCliError('contains no kgfuse data'),
  );
  expect(await runCli(['backup', file, '--data-dir', '.'], getNeo4jEnvironment())).toMatchObject(
    matchCliError('not both'),
  );
});

test('a file that is not an intact backup is rejected', async () => {
  const intact = readFileSync(await getOriginalBackup());
  const text = gunzipSync(intact).toString();
  const flipped = intact.map((byte, index) => (index === intact.length >> 1 ? byte ^ 1 : byte));
  for (const [content, message] of [
    [intact.subarray(0, -4), 'is corrupt or truncated'],
    [flipped, 'is corrupt or truncated'],
    ['', 'is corrupt or truncated'],
    [gzipSync(text.replace(/.*\n$/, '')), 'some of its lines are missing'],
    [gzipSync(text.replace(/.*KgfuseDecision.*\n/, '')), 'some of its lines are missing'],
    [gzipSync(text.replace('KgfuseReceipt', 'Person')), 'line 2 is not a kgfuse node'],
    [gzipSync('id,name\n'), 'is not a kgfuse backup'],
    ['id,name\n', 'is not a kgfuse backup'],
  ] as const)
    await expect(collect(readBackup(createTempFile('file', content)))).rejects.toThrow(message);

  await removeStore(store.database);
  expect(await runCommand('restore', createTempFile('file', flipped))).toMatchObject(matchCliError('is corrupt'));
  expect(await runCommand('restore', createBackupPath())).toMatchObject(matchCliError('no such file'));
  expect((await dumpStore(store.database)).nodes).toEqual([]);
});

test('a restore that fails leaves no data, and one that is killed is not served but can be repeated', async () => {
  const [{ database }, file] = [store, await getOriginalBackup()];
  await removeStore(database);
  async function* readFailingBackup() {
    yield* readBackup(file);
    throw new Error('Simulated read error');
  }
  await expect(restoreStore(database, readFailingBackup())).rejects.toThrow('Simulated read error');
  expect((await dumpStore(database)).nodes.map(({ label }) => label)).toEqual(['KgfuseStore']);

  // After it has written the graphs, the restore blocks on this transaction's lock on the run id.
  await database.transaction(async (query) => {
    await query('CREATE (:KgfuseRun {id: 4})');
    const { child, ended } = launchCli(['restore', file], getNeo4jEnvironment());
    await vi.waitUntil(async () => (await database.query('MATCH (g:KgfuseGraph) RETURN g.id')).length > 0, 60_000);
    child.kill('SIGKILL');
    await ended;
    await query('MATCH (r:KgfuseRun {id: 4}) DELETE r');
  });
  await expect(openServices(database.connection)).rejects.toThrow('A restore into this database is incomplete');
  await expect(createBackup(database, createBackupPath())).rejects.toThrow('is incomplete');
  await restoreStore(database, readBackup(file));
  expect(await store.withServer(({ client }) => executeQueries(client, ALL_QUERIES))).toEqual(expectedResponses);
});

test('a restore is rejected while a server runs, and starts the private Neo4j where none does', async () => {
  const file = await getOriginalBackup();
  await removeStore(store.database);
  const dataDirectory = createTempDirectory();
  const [rejected, restored] = await Promise.all([
    store.withServer(() => runCommand('restore', file)),
    runCli(['restore', file, '--data-dir', dataDirectory]),
  ]);
  expect(rejected).toMatchObject(matchCliError('Another kgfuse server is using this database'));
  expect(restored).toMatchObject({ code: 0, stderr: expect.stringContaining(`Restored ${STORE_SUMMARY}`) });
  expect(readdirSync(join(dataDirectory, 'neo4j'))).not.toContain('launch.json');
});

test('each label in the code is backed up, derived, or transient', () => {
  const transientLabels = ['KgfuseDraft', 'KgfuseLock', 'KgfuseMember', 'KgfuseLease'];
  const files = readdirSync('src/storage', { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.ts'),
  );
  const labels = files.flatMap(
    (name) => readFileSync(join('src/storage', name), 'utf8').match(/Kgfuse[A-Z]\w+/g) ?? [],
  );
  expect([...BACKUP_LABELS, ...DERIVED_LABELS, ...transientLabels]).toEqual(expect.arrayContaining(labels));
});

test('the signing key of scoped tokens survives a restore', async () => {
  await restoreFromFile(await getOriginalBackup());
  expect(await new SigningKey(store.database.query).get()).toBe(signingKey);
});
