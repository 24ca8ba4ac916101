import { computeMedianAndP95 } from '../support/statistics.js';
import { printTable } from '../support/tables.js';
import { fillCaches } from './data-set-listing.js';
import {
  type Case,
  createSender,
  drawRequests,
  formatCaseTitle,
  generateColdLoad,
  generateLoad,
  type Timing,
} from './load.js';
import { startProcess } from './processes.js';
import type { SectionContext } from './section-context.js';
import { WORKLOADS } from './workloads.js';

/** The sizes alternate, so that a drift in the machine's speed is not mistaken for a difference between them. */
const TRIAL_COUNT = 2;

export async function measureLatency({ kgfuse, sets, seconds }: SectionContext) {
  const cacheModes: Record<string, (benchmarkCase: Case, trial: number, seconds: number) => Promise<Timing>> = {
    warm: (benchmarkCase, trial, durationSeconds) =>
      generateLoad(kgfuse, drawRequests(benchmarkCase, 'kgfuse', trial + 1), 1, durationSeconds),
    cold: (benchmarkCase, _, durationSeconds) => generateColdLoad(kgfuse, benchmarkCase, 1, durationSeconds),
  };
  await fillCaches(sets, kgfuse.client);
  const rows = [];
  for (const [cacheMode, measure] of Object.entries(cacheModes)) {
    for (const workload of WORKLOADS) {
      const times = sets.map((): number[] => []);
      // Trial 0 is the warm-up.
      for (let trial = 0; trial <= TRIAL_COUNT; trial++) {
        for (const [index, set] of sets.entries()) {
          const timing = await measure({ workload, set }, trial, seconds / 2 / TRIAL_COUNT);
          if (trial > 0) times[index].push(...timing.times);
        }
      }
      const [small, large] = times.map(computeMedianAndP95);
      rows.push([
        `${workload.name}, ${cacheMode}`,
        ...small,
        ...large,
        ...large.map((time, index) => time / small[index]),
      ]);
    }
  }
  printTable(
    'Milliseconds for a single client.',
    ['Request', 'Small, median', 'Small, p95', 'Large, median', 'Large, p95', 'Ratio of medians', 'Ratio of p95s'],
    rows,
  );
}

export async function measureFirstRequests({ connection, kgfuse, cases }: SectionContext) {
  // A database admits one standalone server at a time.
  await kgfuse[Symbol.asyncDispose]();
  const rows = [];
  for (const benchmarkCase of cases) {
    await using fresh = await startProcess('kgfuse', connection);
    await using sender = createSender(fresh, 1);
    const requests = drawRequests(benchmarkCase, 'kgfuse');
    rows.push([
      formatCaseTitle(benchmarkCase),
      await sender.time(requests.next().value),
      await sender.time(requests.next().value),
    ]);
  }
  printTable(
    "Milliseconds after a start of kgfuse, with Neo4j running on. The first request loads the alignment's pair projection.",
    ['Request', 'First', 'Second'],
    rows,
  );
}
