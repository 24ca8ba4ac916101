import { spawn } from 'node:child_process';
import { Client } from '../../test/support/client.js';
import { watchProcess } from '../../test/support/command.js';
import { openNeo4j } from '../support/temp-store.js';
import type { Benchmark } from './benchmark.js';
import { ROOT, runEmptyNode, runKgfuse, runNode } from './commands.js';
import { getTempPath, writeTempFile } from './inputs.js';
import { sendEmptyRequest } from './server-fixture.js';
import { memoizeByScope, type Scope } from './setup.js';
import { measureInterleaved, measureMs } from './timing.js';

const TRIAL_COUNT = 5;
const NAMES = ['Ada Byron', 'Alan Turing', 'Grace Hopper', 'Emmy Noether', 'Kurt Gödel'];

async function measureNeo4jStart(directory: string) {
  const start = performance.now();
  const neo4j = await openNeo4j(directory);
  const time = performance.now() - start;
  return { time, withStop: time + (await measureMs(neo4j[Symbol.asyncDispose])) };
}

/** Starts Neo4j on an empty data directory. */
export const measureNewNeo4jStart = memoizeByScope(async (rootScope: Scope) =>
  measureNeo4jStart(await getTempPath(rootScope, 'bare')),
);

/** Returns the milliseconds from `npm start` to the first response. */
async function measureNpmStart(directory: string) {
  const start = performance.now();
  const env = { ...process.env, NEO4J_URI: '', REDIS_URL: '' };
  const args = ['start', '--silent', '--', '--port', '0', '--data-dir', directory];
  const server = watchProcess(spawn('npm', args, { cwd: ROOT, env, detached: true }));
  process.once('SIGINT', server.pressCtrlC);
  try {
    await sendEmptyRequest({ client: new Client(await server.waitForUrl()) });
    return performance.now() - start;
  } finally {
    process.off('SIGINT', server.pressCtrlC);
    if (server.child.exitCode === null) server.pressCtrlC();
    await server.ended;
  }
}

const measureFirstStart = memoizeByScope(async (rootScope: Scope) => {
  const directory = await getTempPath(rootScope, 'demo');
  return { directory, time: await measureNpmStart(directory) };
});

const NODE_BASELINE = { baseline: '`node -e 0`', column: 'tiny' } as const;

export const START_UP_BENCHMARKS: Benchmark[] = [
  {
    name: 'Start-up: `kgfuse --help`',
    ...NODE_BASELINE,
    measure: () => measureInterleaved(() => runKgfuse('--help'), runEmptyNode, TRIAL_COUNT),
  },
  {
    name: 'Start-up: importing the library',
    ...NODE_BASELINE,
    measure: () => measureInterleaved(() => runNode("import 'kgfuse'"), runEmptyNode, TRIAL_COUNT),
  },
  {
    name: 'Start-up: `kgfuse align` on five rows',
    ...NODE_BASELINE,
    async measure(fixture) {
      const writeTable = (side: string) =>
        writeTempFile(fixture, `${side}.csv`, ['id,name\n', ...NAMES.map((name, row) => `${side}${row},${name}\n`)]);
      const args = ['align', '--left', await writeTable('left'), '--right', await writeTable('right')];
      return measureInterleaved(() => runKgfuse(...args), runEmptyNode, TRIAL_COUNT);
    },
  },
  {
    name: 'Start-up: the first `npm start`, with its demo',
    baseline: 'Starting a new Neo4j',
    column: 'tiny',
    measure: async ({ rootScope }) => ({
      kgfuse: (await measureFirstStart(rootScope)).time,
      baseline: (await measureNewNeo4jStart(rootScope)).time,
    }),
  },
  {
    name: 'Start-up: a warm `npm start`',
    baseline: 'Starting its Neo4j',
    column: 'tiny',
    async measure({ rootScope }) {
      const { directory } = await measureFirstStart(rootScope);
      return { kgfuse: await measureNpmStart(directory), baseline: (await measureNeo4jStart(directory)).time };
    },
  },
];
