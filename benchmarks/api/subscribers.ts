import { Client } from '../../test/support/client.js';
import { type ReceivedEvent, recordEvents } from '../support/event-recorder.js';
import { computeQuantile } from '../support/statistics.js';
import { printTable } from '../support/tables.js';
import { buildPairsChangedSubscription, createCurator } from './curator.js';
import type { SectionContext } from './section-context.js';

const SOCKET_COUNT = 1000;
const DECISION_COUNT = 100;

const serializeEvents = (received: ReceivedEvent[]) => JSON.stringify(received.map(({ event }) => event));

function createClients(url: string) {
  const clients = Array.from({ length: SOCKET_COUNT }, () => new Client(url));
  const dispose = async () => void (await Promise.all(clients.map(({ socket }) => socket.dispose())));
  return { clients, [Symbol.asyncDispose]: dispose };
}

/** Each decision is sent after the previous response, whether or not the subscribers have caught up. */
export async function measureSubscribers({ kgfuse: { client }, sets: [, set] }: SectionContext) {
  await using curator = createCurator(set, client);
  const log = `subscription { decisions(alignmentId: "${set.alignment}", snapshot: false) { cursor decisions { id } } }`;
  const first = await curator.getLastCursor();
  // Declared after `curator`, so that the clients disconnect before the decisions are undone.
  await using clientGroup = createClients(client.url);
  const listeners = [];
  for (const subscriber of clientGroup.clients) {
    const [decisions, pairs] = [
      recordEvents(subscriber, log),
      recordEvents(subscriber, buildPairsChangedSubscription(set)),
    ];
    await Promise.all([decisions.waitUntilOpen(), pairs.waitUntilOpen()]);
    listeners.push({ decisions, pairs });
  }

  const sentDecisions: { id: string; time: number }[] = [];
  while (sentDecisions.length < DECISION_COUNT)
    sentDecisions.push({ time: performance.now(), id: (await curator.decide(1))[0] });
  const last = await curator.getLastCursor();
  const isLastChange = ({ cursor }: any) => cursor === last;
  const received = [];
  for (const { decisions, pairs } of listeners) {
    const isLastDecision = (event: any) => event.decisions[0].id === sentDecisions[DECISION_COUNT - 1].id;
    received.push({ decisions: await decisions.takeUntil(isLastDecision), pairs: await pairs.takeUntil(isLastChange) });
  }

  // A replay of the event log gives the expected changes.
  const changes = serializeEvents(
    await recordEvents(client, buildPairsChangedSubscription(set, first)).takeUntil(isLastChange),
  );
  const ids = sentDecisions.map(({ id }) => id).join();
  const complete = {
    decisions: received.filter(({ decisions }) => decisions.map(({ event }) => event.decisions[0].id).join() === ids),
    pairs: received.filter(({ pairs }) => serializeEvents(pairs) === changes),
  };
  const starts = received[0].decisions.map(({ event }) => Number(event.cursor));
  const rows = (['decisions', 'pairs'] as const).map((stream) => {
    const delays = sentDecisions.map(() => 0);
    for (const { event, receivedAt: time } of complete[stream].flatMap((subscriber) => subscriber[stream])) {
      const cause = starts.findLastIndex((start) => start <= Number(event.cursor));
      delays[cause] = Math.max(delays[cause], time - sentDecisions[cause].time);
    }
    if (complete[stream].length < SOCKET_COUNT) process.exitCode = 1;
    const name = stream === 'pairs' ? '`pairsChanged`' : '`decisions`';
    return [name, complete[stream].length, ...[0.5, 0.95, 1].map((fraction) => computeQuantile(delays, fraction))];
  });
  const intervalMs = (sentDecisions[DECISION_COUNT - 1].time - sentDecisions[0].time) / (DECISION_COUNT - 1);
  printTable(
    `1,000 sockets with both subscriptions, and ${DECISION_COUNT} decisions on ${set.name}, each sent when the last was answered (every ${intervalMs.toFixed(0)} ms). Milliseconds from sending one to the last socket's event.`,
    ['Subscription', 'Sockets that got all, in order', 'Median', 'p95', 'Slowest'],
    rows,
  );
}
