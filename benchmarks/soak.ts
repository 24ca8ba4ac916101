// Keeps a deployment busy with decisions, imports, runs, reads and a subscription, and shows whether its memory grows.
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { startScaledDeployment, startStandaloneDeployment } from '../test/support/deployment.js';
import { Workload } from '../test/support/workload.js';
import { computeQuantile } from './support/statistics.js';
import { printTable } from './support/tables.js';
import { createTempDirectory, openNeo4j } from './support/temp-store.js';

const { values } = parseArgs({ options: { minutes: { type: 'string', default: '15' }, redis: { type: 'boolean' } } });
const INTERVAL_COUNT = 5;
const SAMPLE_SECONDS = 2;
/** The last interval's memory over the second's, by which time all caches are warm. */
const MAX_GROWTH_FACTOR = 1.25;
const METRICS = {
  'resident MB': ['process_resident_memory_bytes', 2 ** 20],
  'heap MB': ['nodejs_heap_size_used_bytes', 2 ** 20],
  'open files': ['process_open_fds', 1],
} as const;

await using directory = await createTempDirectory();
await using neo4j = await openNeo4j(directory.path);
const {
  replicas: servers,
  all: processes,
  stop,
} = await (values.redis ? startScaledDeployment : startStandaloneDeployment)(neo4j.connection);
const workload = new Workload(servers.map(({ client }) => client.url));
try {
  await workload.start();
  const series = processes.flatMap((member, index) =>
    Object.entries(METRICS).map(([name, [metric, unit]]) => ({
      name: `${servers.includes(member) ? 'Server' : 'Worker'} ${(index % 2) + 1}, ${name}`,
      read: async () => (await member.getMetric(metric)) / unit,
      intervals: Array.from({ length: INTERVAL_COUNT }, (): number[] => []),
    })),
  );
  const [start, length] = [performance.now(), 60_000 * Number(values.minutes)];
  for (let fraction = 0; fraction < 1; fraction = (performance.now() - start) / length) {
    for (const { read, intervals } of series) intervals[Math.floor(INTERVAL_COUNT * fraction)].push(await read());
    await delay(1000 * SAMPLE_SECONDS);
  }
  await workload.stop();
  const intervalTitles = Array.from(
    { length: INTERVAL_COUNT },
    (_, interval) => `To minute ${((interval + 1) * length) / 60_000 / INTERVAL_COUNT}`,
  );
  // A leak raises the 5th percentile. Usage above it is mostly uncollected garbage.
  const minimums = series.map(({ intervals }) => intervals.map((samples) => computeQuantile(samples, 0.05)));
  printTable(
    '5th percentiles',
    ['', ...intervalTitles, 'Highest'],
    series.map(({ name, intervals }, index) => [name, ...minimums[index], Math.max(...intervals.flat())]),
  );
  const isStable = minimums.every((minimum) => minimum[INTERVAL_COUNT - 1] <= MAX_GROWTH_FACTOR * minimum[1]);
  const errors = [...workload.errors, ...processes.flatMap(({ errors }) => errors)];
  console.log({
    decisions: workload.acknowledgedDecisions.size,
    runs: workload.runs.length,
    ...workload.counts,
    faults: errors,
    isLevel: isStable,
  });
  process.exitCode = isStable && errors.length === 0 ? 0 : 1;
} finally {
  await workload.close();
  await stop();
}
