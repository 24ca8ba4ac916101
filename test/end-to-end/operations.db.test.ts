import { readFileSync } from 'node:fs';
import getPort from 'get-port';
import { register } from 'prom-client';
import { expect, onTestFinished, test } from 'vitest';
import { ImportSession } from '../../src/cli/client/import-session.js';
import { ServerClient } from '../../src/cli/client/server-client.js';
import { runOnServer } from '../../src/cli/client/server-run.js';
import { readEnvironment, SERVER_VARIABLES } from '../../src/cli/process/environment.js';
import { Database } from '../../src/storage/client/database.js';
import { recordHeartbeat, removeMembers } from '../../src/storage/coordination/cluster-members.js';
import { Client, selectResult } from '../support/client.js';
import { findJobPids, isAlive, launchCli, runCli, toNeo4jEnvironment } from '../support/command.js';
import { KGFUSE_TOKENS, TOKENS } from '../support/credentials.js';
import { hasRedis, startProcess, startRedis, waitUntil } from '../support/deployment.js';
import { generateGraphPair, toNTriples } from '../support/graphs.js';
import { createSmallAlignment, uploadAlignment } from '../support/server.js';
import { testDatabase } from '../support/test-database.js';
import { createChainGraph } from '../support/workload.js';
import '../../src/common/metrics.js';

const ENV = toNeo4jEnvironment(testDatabase.connection);
const OPERATIONS_DOC = readFileSync(new URL('../../docs/operations.md', import.meta.url), 'utf8');

async function startServerProcess(env?: NodeJS.ProcessEnv) {
  const server = await startProcess(['serve'], { ...ENV, ...env });
  onTestFinished(async () => void (await server.stop()));
  return server;
}

test('docs/operations.md has a row for each setting and each metric', () => {
  const names = [...SERVER_VARIABLES, ...register.getMetricsAsArray().map(({ name }) => name)];
  expect(names.filter((name) => !new RegExp(`^\\|[^|]*\`${name}\``, 'm').test(OPERATIONS_DOC))).toEqual([]);
});

test.each([
  [{ KGFUSE_RUN_MEMORY_MB: '4g' }, /^KGFUSE_RUN_MEMORY_MB must be an integer from 1 to \d+, not "4g"$/],
  [{ KGFUSE_SILENCE_SECONDS: '1' }, /from 3 to 3600/],
  [{ KGFUSE_LOG_LEVEL: 'loud' }, /must be one of debug, info, warn, error, silent/],
  [{ KGFUSE_RUN_MEMORY: '4000' }, /^KGFUSE_RUN_MEMORY is not a kgfuse setting. Did you mean KGFUSE_RUN_MEMORY_MB\?$/],
  [{ NEO4J_URL: 'bolt://localhost' }, /Did you mean NEO4J_URI/],
  [{ REDIS_URL: 'localhost:6379' }, /^REDIS_URL must look like redis:/],
  [{ REDIS_URL: 'redis://localhost' }, /^REDIS_URL is set, but NEO4J_URI is not/],
])('%o is rejected at startup', (env, message) => {
  expect(() => readEnvironment([], env)).toThrow(message);
});

test('the variables that Kubernetes adds for a service are not rejected as typos', () => {
  const env = { KGFUSE_PORT: 'tcp://10.0.0.1:80', KGFUSE_SERVICE_HOST: '10.0.0.1', KGFUSE_LOG_LEVEL: 'WARN' };
  expect(readEnvironment([], { ...env, KGFUSE_RUN_MEMORY_MB: '512' }).settings.memoryMegabytes).toBe(512);
});

test.runIf(hasRedis)('an unusable Redis causes one error message, without the password', async () => {
  const redis = await startRedis();
  onTestFinished(redis.kill);
  const cases = [
    ['', /^error: A worker needs REDIS_URL/],
    [redis.url.replace(redis.password, 'not-the-password'), /^error: Redis at 127.0.0.1:\d+ cannot be used: WRONGPASS/],
    [`redis://:not-the-password@127.0.0.1:${await getPort()}`, /cannot be used: .*ECONNREFUSED/],
    [redis.url, /cannot be used: Socket timeout/],
  ] as const;
  for (const [REDIS_URL, message] of cases) {
    if (REDIS_URL === redis.url) redis.freeze();
    const { code, stderr } = await runCli(['worker', '--device', 'cpu', '--port', '0'], { ...ENV, REDIS_URL });
    expect({ code, lines: stderr.trim().split('\n') }).toEqual({ code: 1, lines: [expect.stringMatching(message)] });
    expect(stderr).not.toContain('not-the-password');
  }
});

test.runIf(hasRedis)('a worker rejects a device that does not work, and reports why', async () => {
  const redis = await startRedis();
  onTestFinished(redis.kill);
  const env = { ...ENV, REDIS_URL: redis.url, CUDA_VISIBLE_DEVICES: '-1', KGFUSE_EMULATED_GPU: '' };
  const { code, stderr } = await runCli(['worker', '--device', 'cuda', '--port', '0'], env);
  expect({ code, stderr }).toEqual({
    code: 1,
    stderr: expect.stringMatching(/^error: The cuda device cannot be used: \S/),
  });
  expect(stderr).not.toContain('died');
});

test.runIf(hasRedis)("a worker's young generation does not grow with the work that it has done", async () => {
  const redis = await startRedis();
  onTestFinished(redis.kill);
  const worker = await startProcess(['worker', '--device', 'cpu'], { ...ENV, REDIS_URL: redis.url });
  onTestFinished(worker.end);
  const getYoungGenerationBytes = () => worker.getMetric('nodejs_heap_space_size_total_bytes{space="new"');
  for (let batch = 0; batch < 4; batch++) await Promise.all(Array.from({ length: 50 }, getYoungGenerationBytes));
  const megabytes = (await getYoungGenerationBytes()) / 2 ** 20;
  expect(megabytes).toBeGreaterThan(0);
  expect(megabytes).toBeLessThanOrEqual(8);
});

test('probes need no token, metrics do, and no token reaches the log', async () => {
  const server = await startServerProcess({ KGFUSE_TOKENS, KGFUSE_LOG_LEVEL: 'debug' });
  expect(await Promise.all(['/health', '/ready', '/metrics'].map(server.getStatus))).toEqual([200, 200, 401]);
  const admin = new Client(server.client.url, TOKENS.admin);
  await admin.decide('confirmPair', await createSmallAlignment(admin), 'a', 'x');
  await expect(admin.get('{ run(id: "Run:0") { id } }')).rejects.toThrow('NOT_FOUND');
  await server.getStatus(`/reconcile/Graph:0/token/${TOKENS.admin}`);

  const response = await fetch(`${server.origin}/metrics`, { headers: { authorization: `Bearer ${TOKENS.reader}` } });
  expect((await response.text()).split('\n')).toEqual(
    expect.arrayContaining([
      'kgfuse_decisions_total 1',
      'kgfuse_graphql_errors_total{code="NOT_FOUND"} 1',
      'kgfuse_job_seconds_count{kind="graph",outcome="done"} 2',
      'kgfuse_http_request_seconds_count{route="graphql",status="200"} 5',
      'kgfuse_members{role="lone",device=""} 1',
      'kgfuse_runs{status="TRAINING"} 0',
      'kgfuse_up{service="neo4j"} 1',
      expect.stringMatching(/^process_resident_memory_bytes \d+$/),
    ]),
  );
  await server.stop();
  expect(server.log).toContain('"route":"reconcile"');
  for (const secret of [...Object.values(TOKENS), ENV.NEO4J_PASSWORD]) expect(server.log).not.toContain(secret);
});

test('on SIGTERM a server rejects new requests, and completes the import in progress', async () => {
  const server = await startServerProcess();
  const importing = server.client.get(
    `mutation ($file: File!) { importGraph(files: [$file]) ${selectResult('Graph', 'entityCount')} }`,
    { file: new File([toNTriples(createChainGraph(100))], 'chain.nt') },
  );
  const jobPid = await waitUntil(() => findJobPids(server.pid, 'graph').at(0));
  process.kill(jobPid, 'SIGSTOP');
  const stopping = server.stop();
  await waitUntil(async () => (await server.getStatus('/ready')) === 503);
  expect(await Promise.all(['/health', '/graphql'].map(server.getStatus))).toEqual([200, 503]);
  process.kill(jobPid, 'SIGCONT');
  expect(await Promise.all([importing, stopping])).toEqual([{ entityCount: 100 }, 0]);
});

test('the job process of a killed server exits, and the next server resumes the run', async () => {
  const server = await startServerProcess();
  const graphPair = generateGraphPair({ size: 1500 });
  const { alignment } = await uploadAlignment(server.client, graphPair, graphPair.links.slice(0, 300));
  // As `kgfuse import --run` does.
  const waiting = runOnServer(new ImportSession(new ServerClient(server.origin), []), alignment, undefined, true);
  const fetchRuns = async () =>
    (await server.client.get(`{ alignment(id: "${alignment}") { runs { nodes { status progress { round } } } } }`)).runs
      .nodes;
  await waitUntil(async () => (await fetchRuns())[0]?.progress);
  const [trainerPid] = findJobPids(server.pid, 'run');
  await server.stop('SIGKILL');
  await waitUntil(() => !isAlive(trainerPid));
  await server.start();
  await waiting;
  expect(await fetchRuns()).toMatchObject([{ status: 'SUCCEEDED' }]);
});

test('a standalone server stops if another member has joined', async () => {
  const server = launchCli(['serve', '--port', '0'], ENV);
  onTestFinished(() => void server.child.kill());
  await server.waitForUrl();
  const database = new Database(testDatabase.connection);
  onTestFinished(() => removeMembers(database, ['other']).then(() => database.close()));
  await recordHeartbeat(database, { id: 'other', role: 'replica', host: 'elsewhere' });
  expect(await server.ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Another kgfuse, on elsewhere'),
  });
});
