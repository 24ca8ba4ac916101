// Measures the resources that a deployment needs for the graphs in the given directories, and its failover times.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { estimateMinMegabytes } from '../src/services/runs/run-requirements.js';
import { findGraphs } from '../src/storage/repositories/graphs.js';
import { type Client, parseNumericId, selectResult } from '../test/support/client.js';
import { findJobPids, isAlive, toNeo4jEnvironment } from '../test/support/command.js';
import { type ScaledDeployment, startProcess, startScaledDeployment, waitUntil } from '../test/support/deployment.js';
import { computeMedianAndP95 } from './support/statistics.js';
import { printTable } from './support/tables.js';
import { createTempDirectory, openNeo4j } from './support/temp-store.js';

const MB = 2 ** 20;
const LONG_RUN = { method: 'IPTRANSE', options: { iptranse: { epochs: 100_000 } } };
const RESIDENT = 'process_resident_memory_bytes';

const measureSeconds = async (work: () => Promise<unknown>, start = performance.now()) => (
  await work(),
  (performance.now() - start) / 1000
);

await using directory = await createTempDirectory();
await using neo4j = await openNeo4j(directory.path);
const measureStoreMegabytes = () =>
  parseInt(String(execFileSync('du', ['-sm', join(directory.path, 'neo4j/data/databases')])));

async function importAlignment(client: Client, data: string) {
  const readFiles = (...names: string[]) =>
    names
      .filter((name) => existsSync(join(data, name)))
      .map((name) => new File([readFileSync(join(data, name))], name));
  const graphs: string[] = [];
  for (const side of ['left', 'right'])
    graphs.push(await client.importGraph(...readFiles(`${side}.relations.nt.gz`, `${side}.names.nt.gz`)));
  const alignment = await client.createAlignment(graphs[0], graphs[1], readFiles('seeds.tsv')[0]);
  return { alignment, graphs: await findGraphs(neo4j.database, graphs.map(parseNumericId)) };
}

/** Requests a page of the review queue over 16 connections. */
async function measurePagesPerSecond(client: Client, alignment: string) {
  const page = `{ alignment(id: "${alignment}") { reviewQueue(first: 20) { nodes { probability left { label } right { label } } } } }`;
  const measureRate = async (seconds: number) => {
    let count = 0;
    const end = performance.now() + 1000 * seconds;
    const sendRequests = async () => {
      for (; performance.now() < end; count++) await client.get(page);
    };
    await Promise.all(Array.from({ length: 16 }, sendRequests));
    return count / seconds;
  };
  await measureRate(3);
  // Waits for the client's rate limit window to reset.
  await delay(10_000);
  return measureRate(3);
}

async function measureRuns(directories: string[]) {
  const server = await startProcess(['serve'], toNeo4jEnvironment(neo4j.connection));
  const [rows, alignments]: [(string | number)[][], string[]] = [[], []];
  try {
    for (const data of directories) {
      const before = measureStoreMegabytes();
      const { alignment, graphs } = await importAlignment(server.client, data);
      alignments.push(alignment);
      const size = (['entityCount', 'tripleCount'] as const).map((count) => graphs[0][count] + graphs[1][count]);
      // The papers' methods would take hours on the larger ones.
      for (const method of data === directories[0] ? ['EPEA', 'IPTRANSE', 'SOFT_PCG'] : ['SOFT_PCG']) {
        const options = method === 'IPTRANSE' ? { iptranse: { epochs: 100 } } : undefined;
        const seconds = await measureSeconds(() => server.client.runToCompletion(alignment, { method, options }));
        await waitUntil(() => findJobPids(server.pid).length === 0);
        await server.client.get(`{ alignment(id: "${alignment}") { reviewQueue { totalCount } } }`);
        const memory = [
          await server.getMetric('kgfuse_job_peak_memory_bytes{kind="run"'),
          await server.getMetric(RESIDENT),
        ];
        const megabytes = [
          estimateMinMegabytes(graphs),
          ...memory.map((bytes) => bytes / MB),
          measureStoreMegabytes() - before,
        ];
        rows.push([basename(data), ...size, method, seconds, ...megabytes]);
      }
    }
    const header = ['Case', 'Entities', 'Triples', 'Method', 'Seconds', 'Estimate', 'Run', 'Server', 'Store'];
    printTable('One run, in MB', header, rows);
    console.log('Pages a second, of a server on its own:', await measurePagesPerSecond(server.client, alignments[0]));
    return alignments[0];
  } finally {
    await server.stop();
  }
}

async function measureFailovers({ replicas, workers }: ScaledDeployment, alignment: string) {
  const [a, b] = replicas.map(({ client }) => client);
  console.log('Pages a second, of a replica:', await measurePagesPerSecond(a, alignment));
  console.log("An idle worker's MB:", (await workers[0].getMetric(RESIDENT)) / MB);
  const times: Record<string, number[]> = {};
  const time = async (name: string, work: () => Promise<unknown>) =>
    (times[name] ??= []).push(await measureSeconds(work));

  const { reviewQueue } = await b.get(
    `{ alignment(id: "${alignment}") { reviewQueue(first: 100) { nodes { left { sourceId } right { sourceId } } } } }`,
  );
  const events = b.subscribe(`subscription { decisions(alignmentId: "${alignment}") { cursor } }`);
  await events.next();
  for (const { left, right } of reviewQueue.nodes) {
    await time('From sending a decision to its event on the other replica', () =>
      Promise.all([a.decide('markUnsure', alignment, left.sourceId, right.sourceId), events.next()]),
    );
  }
  const waitForBusyWorker = () => waitUntil(() => workers.find(({ pid }) => findJobPids(pid).length > 0));
  for (let trial = 0; trial < 5; trial++) {
    const run = await a.startRun(alignment, LONG_RUN);
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      const worker = await waitForBusyWorker();
      await delay(2000);
      await time(`From a worker's ${signal} to its successor's start`, () =>
        worker.stop(signal).then(waitForBusyWorker),
      );
      await worker.start();
    }
    const [trainer] = findJobPids((await waitForBusyWorker()).pid);
    await time("From sending cancelRun to the trainer's end", async () => {
      await b.get(`mutation { cancelRun(id: "${run}") ${selectResult('Run')} }`);
      await waitUntil(() => !isAlive(trainer));
    });
  }
  const rows = Object.entries(times).map(([name, seconds]) => [name, seconds.length, ...computeMedianAndP95(seconds)]);
  printTable('Seconds', ['', 'Tries', 'Median', '95th percentile'], rows);
  await b.socket.dispose();
}

const alignment = await measureRuns(process.argv.slice(2));
const deployment = await startScaledDeployment(neo4j.connection);
await measureFailovers(deployment, alignment).finally(deployment.stop);
