import { computeQuantile } from '../support/statistics.js';
import { printTable } from '../support/tables.js';
import { fillCaches } from './data-set-listing.js';
import { type Case, drawRequests, formatCaseTitle, generateColdLoad, generateLoad, type Timing } from './load.js';
import { startProcess } from './processes.js';
import { checkSameWork } from './same-work.js';
import type { SectionContext } from './section-context.js';
import { type Dialect, PEERS } from './workloads.js';

const CONNECTIONS = 16;
const WARM_UP_ROUNDS = 4;
const ROUNDS = 7;

const getRate = ({ times, seconds }: Timing) => times.length / seconds;

export async function measureThroughput({ connection, kgfuse, sets, cases, seconds }: SectionContext) {
  await using peer = await startProcess('peer', connection);
  await checkSameWork(cases, kgfuse, peer);
  const measureWarmRate = async (benchmarkCase: Case, dialect: Dialect, round: number) =>
    getRate(
      await generateLoad(
        dialect === 'kgfuse' ? kgfuse : peer,
        drawRequests(benchmarkCase, dialect, 2 + round),
        CONNECTIONS,
        seconds / 3,
      ),
    );
  await fillCaches(sets, kgfuse.client);
  const rows = [];
  for (const benchmarkCase of cases) {
    // The machine's speed drifts, so the servers alternate. The first rounds warm up the JIT compilers of Node and
    // Java.
    const rounds: number[][] = [];
    for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
      const rates = [];
      for (const dialect of [...PEERS, 'kgfuse'] as const)
        rates.push(await measureWarmRate(benchmarkCase, dialect, round));
      rates.push(getRate(await generateColdLoad(kgfuse, benchmarkCase, CONNECTIONS, seconds / 3)));
      await kgfuse.restoreCaches();
      const best = Math.max(...rates.slice(0, PEERS.length));
      if (round >= WARM_UP_ROUNDS) rounds.push([...rates, ...rates.slice(PEERS.length).map((rate) => rate / best)]);
    }
    rows.push([
      formatCaseTitle(benchmarkCase),
      ...rounds[0].map((_, column) =>
        computeQuantile(
          rounds.map((round) => round[column]),
          0.5,
        ),
      ),
    ]);
  }
  printTable(
    `Requests a second over ${CONNECTIONS} connections, the median of ${ROUNDS} rounds. Cold: the caches of the graphs are emptied every 1,000 requests or 200 queue pages, in which nothing is asked for twice; the alignment's pair projection stays loaded. Ratios are to the peer's faster query.`,
    ['Request', 'Peer, generated', 'Peer, @cypher', 'kgfuse, warm', 'kgfuse, cold', 'Ratio, warm', 'Ratio, cold'],
    rows,
  );
}
