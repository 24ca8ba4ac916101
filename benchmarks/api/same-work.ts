import { printTable } from '../support/tables.js';
import { type Case, drawRequests, formatCaseTitle } from './load.js';
import type { ServerProcess } from './processes.js';
import { PEERS } from './workloads.js';

const SAMPLE_SIZE = 200;

function listSourceIds(response: unknown) {
  return [...new Set(JSON.stringify(response).match(/"sourceId":"(\\.|[^"])*"/g))].sort();
}

/** Throws unless the peer returns the same entities as kgfuse for every response that no limit truncated. */
export async function checkSameWork(cases: readonly Case[], kgfuse: ServerProcess, peer: ServerProcess) {
  const rows = [];
  for (const benchmarkCase of cases) {
    const dialects = ['kgfuse', ...PEERS] as const;
    const requests = dialects.map((dialect) => drawRequests(benchmarkCase, dialect));
    const counts = dialects.map(() => 0);
    let comparedCount = 0;
    for (let i = 0; i < SAMPLE_SIZE; i++) {
      const drawnRequests = requests.map((drawn) => drawn.next().value);
      const responses = await Promise.all(
        drawnRequests.map(({ query, variables }, index) => (index === 0 ? kgfuse : peer).client.get(query, variables)),
      );
      const sourceIds = responses.map(listSourceIds);
      sourceIds.forEach(({ length }, index) => (counts[index] += length));
      if (benchmarkCase.workload.isTruncated(responses[0])) continue;
      comparedCount++;
      const mismatchIndex = sourceIds.findIndex((entities) => entities.join() !== sourceIds[0].join());
      if (mismatchIndex > 0)
        throw new Error(
          `${formatCaseTitle(benchmarkCase)}: ${dialects[mismatchIndex]} differs for ${JSON.stringify(drawnRequests[mismatchIndex].variables)}`,
        );
    }
    rows.push([formatCaseTitle(benchmarkCase), ...counts.map((count) => count / SAMPLE_SIZE), comparedCount]);
  }
  printTable(
    `The mean number of distinct entities in ${SAMPLE_SIZE} answers. Where no cap applied, all three named the same ones.`,
    ['Request', 'kgfuse', 'Peer, generated', 'Peer, @cypher', 'Uncapped answers'],
    rows,
  );
}
