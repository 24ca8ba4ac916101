import { recordEvents } from '../support/event-recorder.js';
import { computeQuantile } from '../support/statistics.js';
import { printTable } from '../support/tables.js';
import { buildPairsChangedSubscription, createCurator } from './curator.js';
import type { SectionContext } from './section-context.js';

const BATCHES = [
  { name: 'One decision', size: 1, count: 100 },
  { name: '1,000 at once', size: 1000, count: 1 },
];

export async function measureDecisions({ kgfuse: { client }, sets }: SectionContext) {
  const rows = [];
  for (const set of sets) {
    await using curator = createCurator(set, client);
    const changes = recordEvents(client, buildPairsChangedSubscription(set));
    await changes.waitUntilOpen();
    for (const { name, size, count } of BATCHES) {
      const times: number[] = [];
      let changedCount = 0;
      for (let i = 0; i < count; i++) {
        const start = performance.now();
        await curator.decide(size);
        const last = await curator.getLastCursor();
        const events = await changes.takeUntil(({ cursor }) => cursor === last);
        times.push(events[events.length - 1].receivedAt - start);
        for (const { event } of events)
          changedCount += event.aligned.length + event.withdrawn.length + event.rescored.length;
      }
      rows.push([
        `${name}, ${set.size}`,
        count,
        changedCount / count,
        ...[0.5, 0.95, 1].map((q) => computeQuantile(times, q)),
      ]);
    }
  }
  printTable(
    'Milliseconds from sending decisions on the top of the queue to their last `pairsChanged` event, in a server that has just started.',
    ['Request', 'Requests', 'Pairs changed by each', 'Median', 'p95', 'Slowest'],
    rows,
  );
}
