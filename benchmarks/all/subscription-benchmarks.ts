import { Client, collect } from '../../test/support/client.js';
import { recordEvents } from '../support/event-recorder.js';
import type { Benchmark } from './benchmark.js';
import { confirmLinks, measureBaselineWrite, selectLink, WRITE_BASELINE } from './decision-benchmarks.js';
import { buildRoundTripQuery, getAlignedServer } from './server-fixture.js';
import { measureInterleaved, measureMedian } from './timing.js';

const PAIRS = '{ id status probability }';
const UPDATES = {
  decisions: 'decisions { id verdict }',
  pairsChanged: `aligned ${PAIRS} withdrawn ${PAIRS} rescored ${PAIRS}`,
};

function createUpdateBenchmark([field, selection]: [string, string]): Benchmark {
  return {
    name: `Subscription: a decision to its event in \`${field}\``,
    baseline: WRITE_BASELINE,
    async measure(fixture) {
      const aligned = await getAlignedServer(fixture);
      const { client, alignment } = aligned;
      await using subscriber = createSubscriber(client.url);
      const updates = recordEvents(
        subscriber,
        `subscription { ${field}(alignmentId: "${alignment}", snapshot: false) { ${selection} } }`,
      );
      const nextEvent = async () => (await updates.takeUntil(() => true))[0];
      await updates.waitUntilOpen();
      return await measureMedian(async (trial) => {
        const links = [selectLink(aligned, trial)];
        const start = performance.now();
        const id = await confirmLinks(aligned, links);
        const { receivedAt } = await nextEvent();
        await client.undo(id);
        await nextEvent();
        return { kgfuse: receivedAt - start, baseline: await measureBaselineWrite(aligned, links) };
      });
    },
  };
}

/** A client with its own socket, so that disposing of it ends its subscriptions. */
function createSubscriber(url: string) {
  const client = new Client(url);
  return Object.assign(client, { [Symbol.asyncDispose]: async () => client.socket.dispose() });
}

function createReplayBenchmark(
  eventName: string,
  replay: (client: Client, run: string) => Promise<unknown>,
): Benchmark {
  return {
    name: `Subscription: replaying a run's ${eventName}`,
    baseline: 'A socket with one round trip to Neo4j',
    async measure(fixture) {
      const aligned = await getAlignedServer(fixture);
      const { client, run } = aligned;
      return measureInterleaved(
        () => replay(client, run),
        () => collect(client.subscribe(buildRoundTripQuery(aligned))),
      );
    },
  };
}

export const SUBSCRIPTION_BENCHMARKS: Benchmark[] = [
  ...Object.entries(UPDATES).map(createUpdateBenchmark),
  {
    name: 'Subscription: `startRun` to its first `runProgress`',
    baseline: WRITE_BASELINE,
    async measure(fixture) {
      const aligned = await getAlignedServer(fixture);
      const kgfuse = aligned.elapsedMs.QUEUED - aligned.elapsedMs.created;
      return measureMedian(async (trial) => ({
        kgfuse,
        baseline: await measureBaselineWrite(aligned, [selectLink(aligned, trial)]),
      }));
    },
  },
  createReplayBenchmark('`runProgress`', (client, run) => client.waitForRunEnd(run)),
  createReplayBenchmark('`pairsAligned`', (client, run) => client.collectStreamedPairs(run)),
];
