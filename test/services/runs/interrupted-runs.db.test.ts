import { afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { encodeKey } from '../../../src/domain/model/keys.js';
import { writeRows } from '../../../src/storage/client/batches.js';
import { allocateId } from '../../../src/storage/client/store-metadata.js';
import { findRuns } from '../../../src/storage/repositories/runs.js';
import { beginStagedWrite, findOrphanedStagedWrites } from '../../../src/storage/repositories/staged-writes.js';
import { collect, parseNumericId, selectResult } from '../../support/client.js';
import { findJobPids } from '../../support/command.js';
import { generateGraphPair } from '../../support/graphs.js';
import { countOwnedNodes, countPcg, waitForGraphProjections } from '../../support/projections.js';
import { killJob, restartServer, simulateInterruptedRun, startServer, uploadAlignment } from '../../support/server.js';

let server: Awaited<ReturnType<typeof startServer>>;
let alignment: string;
let referenceRun: string;
let referencePcgCounts: object;

beforeAll(async () => {
  const graphPair = generateGraphPair({ size: 3000 });
  server = await startServer();
  ({ alignment } = await uploadAlignment(server.client, graphPair, graphPair.links.slice(0, 600)));
  referenceRun = await server.client.runToCompletion(alignment);
  referencePcgCounts = await countStoredPcg(referenceRun);
  expect(referencePcgCounts).not.toEqual({ pairs: 0, edges: 0 });
  await waitForGraphProjections(server.database.connection);
  await server.stop();
});
beforeEach(async () => void (server = await startServer()));
afterEach(() => server.stop());

async function startRunUntilStatus(status: string) {
  const run = await server.client.startRun(alignment);
  for await (const event of server.client.subscribeToProgress(run)) if (event.status === status) break;
  return run;
}

const countStoredPcg = (run: string) => countPcg(server.database, run);
const findRunRecord = async (run: string) => (await findRuns(server.database, [parseNumericId(run)]))[0];

/** Returns the rounds that each attempt at the run reported. */
async function listRoundsByAttempt(run: string) {
  const attempts: number[][] = [];
  for (const { status, progress } of await collect(server.client.subscribeToProgress(run))) {
    if (progress) attempts.at(-1)?.push(progress.round);
    else if (status === 'TRAINING') attempts.push([]);
  }
  return attempts;
}

const fetchScores = async (run: string) =>
  (await server.client.listPairs(run)).map(({ left, right, runProbability }) => [left, right, runProbability]);

test('a killed run resumes from its checkpoint with identical scores, despite concurrent decisions', async () => {
  await restartServer(server, { checkpointSeconds: 0 });
  const run = await server.client.startRun(alignment);
  await expect.poll(async () => (await findRunRecord(run)).checkpoint, { timeout: 60_000, interval: 5 }).toBeDefined();
  killJob('run', 'SIGSTOP');
  const [[left, right]] = (await fetchScores(referenceRun)).slice(1000);
  const deciding = server.client.decide('rejectPair', alignment, left, right);
  killJob('run');
  const { id } = await deciding;

  const [first, second] = await listRoundsByAttempt(run);
  expect([first[0], second[0] > 1]).toEqual([1, true]);
  await server.client.undo(id);
  expect(await fetchScores(run)).toEqual(await fetchScores(referenceRun));
  expect(await countStoredPcg(run)).toEqual(referencePcgCounts);
  expect(await findRunRecord(run)).not.toHaveProperty('checkpoint');
});

test('a run whose process always dies fails and leaves no data, and the previous run stays current', async () => {
  const fetchCurrentRun = () => server.client.get(`{ alignment(id: "${alignment}") { currentRun { id } } }`);
  const before = await fetchCurrentRun();
  const run = await startRunUntilStatus('STORING_PAIRS');
  const killTimer = setInterval(() => findJobPids(process.pid).forEach((pid) => process.kill(pid, 'SIGKILL')), 50);
  const end = await server.client.waitForRunEnd(run).finally(() => clearInterval(killTimer));

  expect(end).toMatchObject({ status: 'FAILED', error: expect.stringContaining('interrupted 5 times') });
  expect(await fetchCurrentRun()).toEqual(before);
  await expect.poll(() => countOwnedNodes(server.database, run), { timeout: 30_000 }).toBe(1);
});

test('a stalled job process is replaced', async () => {
  await restartServer(server, { stallSeconds: 2 });
  const run = await startRunUntilStatus('TRAINING');
  killJob('run', 'SIGSTOP');
  expect(await listRoundsByAttempt(run)).toHaveLength(2);
  expect(await countStoredPcg(run)).toEqual(referencePcgCounts);
});

test.each([
  [1, /^This run needs at least \d+ MB, which is more than its memory budget of 1 MB.*KGFUSE_RUN_MEMORY_MB/],
  [60, /^This run exceeded its memory budget of 60 MB/],
])(
  'with a budget of %i MB a run fails at its first attempt, and the API keeps responding',
  async (memoryMegabytes, cause) => {
    await restartServer(server, { memoryMegabytes });
    const run = await server.client.startRun(alignment);
    expect(await server.client.waitForRunEnd(run)).toMatchObject({
      status: 'FAILED',
      error: expect.stringMatching(cause),
    });
    expect(await findRunRecord(run)).toMatchObject({ attemptCount: 1 });
    expect(findJobPids(process.pid)).toEqual([]);
  },
);

test('only the two newest runs keep their PCGs, and an older run that becomes current has its PCG restored', async () => {
  const { client } = server;
  const small = await uploadAlignment(client, generateGraphPair({ size: 200, hasNames: true }));
  const runs = [await client.runToCompletion(small.alignment), await client.runToCompletion(small.alignment)];
  const [pcg, pairs] = [await countStoredPcg(runs[0]), await client.listPairs(runs[0])];
  const neighbours = () =>
    client.get(`{ run(id: "${runs[0]}") { pairs(first: 1) { nodes { neighbours { totalCount } } } } }`);
  const before = await neighbours();
  expect(pairs).not.toEqual([]);
  expect(pcg).not.toEqual({ pairs: 0, edges: 0 });

  runs.push(await client.runToCompletion(small.alignment));
  await expect.poll(() => countStoredPcg(runs[0]), { timeout: 30_000 }).toEqual({ pairs: 0, edges: 0 });
  expect([await countStoredPcg(runs[1]), await countStoredPcg(runs[2])]).toEqual([pcg, pcg]);
  expect(await client.listPairs(runs[0])).toEqual(pairs);
  await expect(neighbours()).rejects.toThrow(/NOT_FOUND: .* is old, and its PCG has been cleared/);

  for (const run of [runs[2], runs[1]]) await client.delete(run);
  await expect.poll(neighbours, { timeout: 30_000 }).toEqual(before);
  expect(await countStoredPcg(runs[0])).toEqual(pcg);
});

test('a cancelled run leaves no data and stays cancelled, and one that has its pairs cannot be cancelled', async () => {
  const cancelRun = (id: string) =>
    server.client.get(`mutation { cancelRun(id: "${id}") ${selectResult('Run', 'status')} }`);
  const [storing, queued] = [await startRunUntilStatus('STORING_PAIRS'), await server.client.startRun(alignment)];
  for (const run of [storing, queued]) expect(await cancelRun(run)).toEqual({ status: 'CANCELLED' });
  await restartServer(server);
  for (const run of [storing, queued]) {
    expect(await server.client.waitForRunEnd(run)).toMatchObject({ status: 'CANCELLED' });
    await expect.poll(() => countStoredPcg(run), { timeout: 30_000 }).toEqual({ pairs: 0, edges: 0 });
  }
  await expect(cancelRun(referenceRun)).rejects.toThrow(/^CONFLICT: .*too late to cancel/);
});

test.each(['TRAINING', 'STORING_PAIRS', 'STORING_PCG'])(
  'a run that is stopped in %s completes after a restart',
  async (status) => {
    const run = await startRunUntilStatus(status);
    await restartServer(server);
    const alignedPairs = new Set<string>();
    const fields = '{ left { id } right { id } }';
    for await (const event of server.client.subscribe(
      `subscription { pairsAligned(runId: "${run}") { aligned ${fields} withdrawn ${fields} } }`,
    )) {
      for (const pair of event.withdrawn) alignedPairs.delete(`${pair.left.id} ${pair.right.id}`);
      for (const pair of event.aligned) alignedPairs.add(`${pair.left.id} ${pair.right.id}`);
    }
    expect(await server.client.get(`{ run(id: "${run}") { status matchCount } }`)).toEqual({
      status: 'SUCCEEDED',
      matchCount: alignedPairs.size + 600,
    });
    expect(await countStoredPcg(run)).toEqual(referencePcgCounts);
  },
);

test('edges that were written before an interruption are not written twice', async () => {
  const { id: run } = (await server.client.get(`{ alignment(id: "${alignment}") { currentRun { id } } }`)).currentRun;
  const { cursor } = await server.client.waitForRunEnd(run);
  await simulateInterruptedRun(server, run, { status: 'STORING_PCG' });
  expect((await collect(server.client.subscribeToProgress(run, cursor))).at(-1).status).toBe('SUCCEEDED');
  expect(await countStoredPcg(run)).toEqual(referencePcgCounts);
});

test('an uncommitted import is garbage-collected, and nodes without kgfuse labels are not', async () => {
  const stagedWriteId = await allocateId(server.database.query);
  const rows = [{ key: encodeKey(stagedWriteId, 0) }];
  await writeRows(
    server.database,
    'CREATE (:KgfuseEntity {key: toInteger($key[i])}), (:TestForeignNode {key: toInteger($key[i])})',
    rows,
  );
  await beginStagedWrite(server.database, stagedWriteId);
  await expect.poll(() => findOrphanedStagedWrites(server.database), { timeout: 30_000 }).toEqual([]);
  const left = await server.database.query(
    'MATCH (n {key: toInteger($key)}) WITH n, labels(n) AS labels DELETE n RETURN labels',
    rows[0],
  );
  expect(left).toEqual([{ labels: ['TestForeignNode'] }]);
});

test('a second server on the same database is rejected', async () => {
  await expect(startServer()).rejects.toThrow('Another kgfuse server is using this database');
});
