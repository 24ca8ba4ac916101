// Measures the API on a small and a large alignment in one database, beside @neo4j/graphql. This process sends the load.
import { availableParallelism, cpus } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { printTable } from '../support/tables.js';
import { createTempDirectory, openNeo4j } from '../support/temp-store.js';
import { measureDecisions } from './decisions.js';
import { measureFirstRequests, measureLatency } from './latency.js';
import { fillPageCache } from './peer-set-up.js';
import { startProcess } from './processes.js';
import { copyStore, loadStore } from './store.js';
import { measureSubscribers } from './subscribers.js';
import { measureThroughput } from './throughput.js';
import { measureDuringTraining } from './training.js';
import { WORKLOADS } from './workloads.js';

/** In the order that they run in. Those that write come last. */
const SECTIONS = {
  throughput: measureThroughput,
  latency: measureLatency,
  first: measureFirstRequests,
  decisions: measureDecisions,
  subscribers: measureSubscribers,
  training: measureDuringTraining,
};

function parsePositive(text: string) {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

const command = new Command('npm run bench:api --')
  .argument('[directory]', 'the directory that has dbp15k-zh-en and contea-zh-en', '../shared/data')
  .option('--data-dir <directory>', 'keeps the loaded Neo4j here, so that a rerun skips loading')
  .option('--seconds <number>', 'how long one measurement takes', parsePositive, 3)
  .addOption(new Option('--only <sections...>', 'leaves out the others').choices(Object.keys(SECTIONS)))
  .parse();
const { dataDir, seconds, only } = command.opts<{ dataDir?: string; seconds: number; only?: string[] }>();

await using tempDirectory = await createTempDirectory();
const sets = await loadStore(dataDir ?? tempDirectory.path, command.processedArgs[0]);
if (dataDir) await copyStore(dataDir, tempDirectory.path);
await using neo4j = await openNeo4j(tempDirectory.path);
const { connection, database } = neo4j;
await fillPageCache(database);

printTable(
  `On ${availableParallelism()} cores of ${cpus()[0].model} with Node ${process.versions.node}, shared by Neo4j, the server and the clients.`,
  ['Graphs', 'Entities', 'Triples', 'Pairs'],
  sets.map(({ name, size, entities, graphs: [left, right], pairCount }) => [
    `${name} (${size})`,
    entities.length,
    left.tripleCount + right.tripleCount,
    pairCount,
  ]),
);
const cases = WORKLOADS.flatMap((workload) => sets.map((set) => ({ workload, set })));
for (const [name, measure] of Object.entries(SECTIONS)) {
  if (only && !only.includes(name)) continue;
  const start = performance.now();
  await using kgfuse = await startProcess('kgfuse', connection);
  await measure({ connection, kgfuse, sets, cases, seconds });
  console.error(`(${name} took ${((performance.now() - start) / 1000).toFixed(0)} s)\n`);
}
