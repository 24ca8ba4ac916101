import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/storage/client/database.js';
import { findRuns } from '../../src/storage/repositories/runs.js';
import { type Client, parseNumericId, selectResult } from '../support/client.js';
import { findJobPids, isAlive, runCli, toNeo4jEnvironment } from '../support/command.js';
import {
  hasRedis,
  type ScaledDeployment,
  startProcess,
  startScaledDeployment,
  waitUntil,
} from '../support/deployment.js';
import { generateGraphPair } from '../support/graphs.js';
import { countPcg } from '../support/projections.js';
import { uploadAlignment } from '../support/server.js';
import { startTcpProxy } from '../support/tcp-proxy.js';
import { testDatabase } from '../support/test-database.js';

const neo4j = testDatabase.connection;
const database = new Database(neo4j);
const graphPair = generateGraphPair({ size: 1500 });
const ENDLESS_RUN = { method: 'IPTRANSE', options: { iptranse: { epochs: 100_000 } } };
const POLL = { timeout: 60_000 };
let deployment: ScaledDeployment;
let replicaA: Client, replicaB: Client;
let alignment: string;
let reference: { pairs: unknown[]; pcg: object };

beforeAll(async () => {
  deployment = await startScaledDeployment(neo4j, {
    KGFUSE_SILENCE_SECONDS: '6',
    KGFUSE_CHECKPOINT_SECONDS: '0',
    KGFUSE_LOG_LEVEL: 'debug',
  });
  [replicaA, replicaB] = deployment.replicas.map(({ client }) => client);
  ({ alignment } = await uploadAlignment(replicaA, graphPair, graphPair.links.slice(0, 300)));
  const run = await replicaB.runToCompletion(alignment);
  reference = { pairs: await replicaA.listPairs(run), pcg: await countPcg(database, run) };
  expect(reference.pairs).not.toEqual([]);
});
afterAll(async () => {
  await deployment.stop();
  await database.close();
});

const createTableFile = (...names: string[]) =>
  new File([`id,name\n${names.map((name) => `${name},${name}\n`).join('')}`], 't.csv');
const cancelRun = (client: Client, run: string) =>
  client.get(`mutation { cancelRun(id: "${run}") ${selectResult('Run', 'status')} }`);

async function createTableAlignment(names: string[]) {
  const [left, right] = await Promise.all([
    replicaA.importGraph(createTableFile(...names)),
    replicaB.importGraph(createTableFile(...names)),
  ]);
  return { left, id: await replicaA.createAlignment(left, right) };
}

/** Also returns the run's worker, and the pid of its job process. */
async function startRunUntilCheckpoint(settings?: Record<string, unknown>) {
  const run = await replicaA.startRun(alignment, settings);
  await waitUntil(async () => (await findRuns(database, [parseNumericId(run)]))[0].checkpoint);
  const worker = await waitUntil(() => deployment.workers.find(({ pid }) => findJobPids(pid).length > 0));
  return { run, worker, trainer: findJobPids(worker.pid)[0] };
}

async function expectReferenceResult(run: string) {
  expect(await replicaB.waitForRunEnd(run)).toMatchObject({ status: 'SUCCEEDED' });
  expect({ pairs: await replicaB.listPairs(run), pcg: await countPcg(database, run) }).toEqual(reference);
}

describe.runIf(hasRedis)('replicas', () => {
  test('a client reads from one replica what it has just written to the other', async () => {
    const names = Array.from({ length: 20 }, (_, index) => `n${index}`);
    const { left, id } = await createTableAlignment(names);
    for (const [index, name] of names.entries()) {
      const [writer, reader] = index % 2 ? [replicaA, replicaB] : [replicaB, replicaA];
      await writer.decide('confirmPair', id, name, name);
      expect(await reader.get(`{ alignment(id: "${id}") { metrics { linkCount } } }`)).toEqual({
        metrics: { linkCount: index + 1 },
      });
    }
    const count = `{ graph(id: "${left}") { entityCount } }`;
    expect(await replicaB.get(count)).toEqual({ entityCount: 20 });
    await replicaA.refreshGraph(left, createTableFile(...names, 'new'));
    expect(await replicaB.get(count)).toEqual({ entityCount: 21 });
    await replicaA.delete(id);
    await expect(replicaB.get(`{ alignment(id: "${id}") { id } }`)).rejects.toThrow('NOT_FOUND');
  });

  test('a request sent to both replicas is applied once, and refreshes of one graph are serialized', async () => {
    const { left, id } = await createTableAlignment(['x', 'y']);
    const sendToBoth = <T>(send: (client: Client, index: number) => Promise<T>) =>
      Promise.all([replicaA, replicaB].map(send));
    const decisions = await sendToBoth((client) => client.decide('confirmPair', id, 'x', 'x', { requestId: id }));
    expect(decisions[0]).toEqual(decisions[1]);
    const importMutation = `mutation ($file: File!) { importGraph(files: [$file], requestId: "${left}") ${selectResult('Graph')} }`;
    const graphs = await sendToBoth((client) => client.get(importMutation, { file: createTableFile('z') }));
    expect(graphs[0]).toEqual(graphs[1]);

    await sendToBoth((client, index) => client.refreshGraph(left, createTableFile('x', 'y', `n${index}`), true));
    expect(await replicaA.get(`{ graph(id: "${left}") { entityCount version { number } } }`)).toEqual({
      entityCount: 3,
      version: { number: 3 },
    });
  });

  test('a subscriber receives the events of the other replica, even while Redis is down', async () => {
    const { id } = await createTableAlignment(['x', 'y']);
    const events = replicaB.subscribe(`subscription { decisions(alignmentId: "${id}") { decisions { id } } }`);
    await events.next();
    for (const name of ['x', 'y']) {
      const decision = await replicaA.decide('confirmPair', id, name, name);
      expect((await events.next()).value).toEqual({ decisions: [{ id: decision.id }] });
      await deployment.redis.kill();
    }
    await replicaA.delete(id);
    await expect(events.next()).rejects.toMatchObject([
      { message: expect.stringContaining(id), extensions: { code: 'NOT_FOUND' } },
    ]);
    const getReadinessStatuses = () => Promise.all(deployment.all.map(({ getStatus }) => getStatus('/ready')));
    expect(await getReadinessStatuses()).toEqual([200, 200, 503, 503]);
    await deployment.redis.start();
    await expect.poll(getReadinessStatuses, POLL).toEqual([200, 200, 200, 200]);
  });

  test('a standalone server is rejected while replicas are running', async () => {
    expect((await runCli(['serve', '--port', '0'], toNeo4jEnvironment(neo4j))).stderr).toMatch(
      /^error: A kgfuse (replica|worker) on .* give this server the same REDIS_URL\n$/,
    );
  });
});

describe.runIf(hasRedis)('workers', () => {
  test('workers train concurrently, and a cancellation on any replica ends the job process', async () => {
    const [{ left, right }] = (
      await replicaA.get(`{ alignments(last: 20) { nodes { id left { id } right { id } } } }`)
    ).nodes.filter(({ id }: { id: string }) => id === alignment);
    const seeds = new File([graphPair.links.slice(0, 300).join('\n')], 'seeds.csv');
    const other = await replicaA.createAlignment(left.id, right.id, seeds);
    const runs = [await replicaA.startRun(alignment, ENDLESS_RUN), await replicaA.startRun(other, ENDLESS_RUN)];
    const countTrainers = () => deployment.all.map(({ pid }) => findJobPids(pid, 'run').length);
    await expect.poll(countTrainers, POLL).toEqual([0, 0, 1, 1]);
    for (const run of runs) expect(await cancelRun(replicaB, run)).toEqual({ status: 'CANCELLED' });
    await expect.poll(countTrainers, POLL).toEqual([0, 0, 0, 0]);
  });

  test('queued and active runs complete even if Redis loses their jobs', async () => {
    const { run } = await startRunUntilCheckpoint();
    const queued = await replicaA.startRun(alignment);
    await deployment.redis.kill();
    await deployment.redis.start();
    for (const id of [run, queued]) await expectReferenceResult(id);
  });

  test.each(['SIGKILL', 'SIGTERM'] as const)(
    'after %s another worker resumes the run, and no job process remains',
    async (signal) => {
      const { run, worker, trainer: trainerPid } = await startRunUntilCheckpoint();
      expect(await worker.stop(signal)).toBe(signal === 'SIGTERM' ? 0 : null);
      await expectReferenceResult(run);
      expect(isAlive(trainerPid)).toBe(false);
      await worker.start();
    },
  );

  test('without workers a run is requeued, and resumes when one starts', async () => {
    const { run } = await startRunUntilCheckpoint(ENDLESS_RUN);
    const status = async () => (await replicaB.get(`{ run(id: "${run}") { status } }`)).status;
    await Promise.all(deployment.workers.map((worker) => worker.stop()));
    await expect.poll(status, POLL).toBe('QUEUED');
    await Promise.all(deployment.workers.map((worker) => worker.start()));
    await expect.poll(status, POLL).toBe('TRAINING');
    await cancelRun(replicaA, run);
    await waitUntil(() => deployment.workers.every(({ pid }) => findJobPids(pid).length === 0));
  });

  test('an evicted worker that resumes cannot modify what its successor has stored', async () => {
    const { run, worker, trainer: trainerPid } = await startRunUntilCheckpoint();
    process.kill(worker.pid, 'SIGSTOP');
    // The worst case: the job process is suspended while its transaction holds the alignment's lock.
    const lockHoldersQuery = `SHOW TRANSACTIONS YIELD metaData, activeLockCount
      WHERE size(metaData.kgfuse.leases) > 0 AND activeLockCount > 5 RETURN activeLockCount`;
    await waitUntil(async () => {
      process.kill(trainerPid, 'SIGSTOP');
      if ((await database.query(lockHoldersQuery)).length > 0) return true;
      process.kill(trainerPid, 'SIGCONT');
      return false;
    });
    await expectReferenceResult(run);

    const [before] = await findRuns(database, [parseNumericId(run)]);
    // The job process resumes first, so that fencing stops it, and not its worker.
    process.kill(trainerPid, 'SIGCONT');
    await waitUntil(async () => (await database.query(lockHoldersQuery.replace('> 5', '>= 0'))).length === 0);
    process.kill(worker.pid, 'SIGCONT');
    await expect.poll(() => isAlive(trainerPid), POLL).toBe(false);
    expect(await findRuns(database, [parseNumericId(run)])).toEqual([before]);
    await expectReferenceResult(run);
    await expect.poll(() => deployment.replicas[0].getMetric('kgfuse_members{role="worker"'), POLL).toBe(2);
  });

  test.skipIf(neo4j.uri.includes('+s'))('a worker that reaches Redis but not Neo4j releases its run', async () => {
    const { hostname, port } = new URL(neo4j.uri);
    const proxy = await startTcpProxy(hostname, Number(port || 7687));
    const env = { ...deployment.env, NEO4J_URI: `bolt://${proxy.address}` };
    const [isolatedWorker] = await Promise.all([
      startProcess(['worker', '--device', 'cpu'], env),
      ...deployment.workers.map((worker) => worker.stop()),
    ]);
    onTestFinished(async () => void (await isolatedWorker.stop(), proxy.disconnect()));
    const run = await replicaA.startRun(alignment);
    await waitUntil(() => findJobPids(isolatedWorker.pid).length > 0);
    proxy.stall();
    await deployment.workers[0].start();
    await expectReferenceResult(run);
    expect(findJobPids(isolatedWorker.pid)).toEqual([]);

    await deployment.workers[0].stop();
    proxy.disconnect();
    await proxy.reconnect();
    await expectReferenceResult(await replicaA.startRun(alignment));
    await Promise.all(deployment.workers.map((worker) => worker.start()));
  });

  test('a GPU run is rejected while no worker has that GPU, and otherwise is routed to that worker', async ({
    skip,
  }) => {
    await expect(replicaA.startRun(alignment, { device: 'WEBGPU' })).rejects.toThrow('No worker trains on webgpu');
    const gpuWorker = await startProcess(['worker', '--device', 'webgpu'], deployment.env).catch((error: unknown) => {
      expect(String(error)).toContain('The webgpu device cannot be used');
    });
    if (!gpuWorker) return skip('There is no WebGPU device here');
    onTestFinished(async () => void (await gpuWorker.stop()));
    const run = await replicaA.runToCompletion(alignment, {
      method: 'IPTRANSE',
      device: 'WEBGPU',
      options: { iptranse: { epochs: 2 } },
    });
    expect(await replicaB.get(`{ run(id: "${run}") { device } }`)).toEqual({ device: 'WEBGPU' });
    await expect.poll(() => gpuWorker.getMetric('kgfuse_job_seconds_count{kind="run"'), POLL).toBe(1);
  });
});

test.runIf(hasRedis)('the logs are lines of JSON, and contain no password', () => {
  const text = deployment.all.map(({ log }) => log).join('');
  for (const secret of [neo4j.password, deployment.redis.password]) expect(text).not.toContain(secret);
  const lines = text.split('\n').filter((line) => line && !line.includes('http://127.0.0.1'));
  const entries = lines.map((line) => JSON.parse(line));
  expect(entries).toContainEqual(expect.objectContaining({ level: 'info', msg: 'Run attempt started', attempt: 2 }));
  expect(entries.filter(({ level }) => level === 'error')).toEqual([]);
});
