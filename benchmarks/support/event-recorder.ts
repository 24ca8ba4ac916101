import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '../../test/support/client.js';

const TIMEOUT_SECONDS = 120;

export interface ReceivedEvent {
  readonly event: any;
  readonly receivedAt: number;
}

/** Records each event of `subscription` with its arrival time, until the client's socket is disposed of. */
export function recordEvents(client: Client, subscription: string) {
  const events: ReceivedEvent[] = [];
  let failure: unknown;
  (async () => {
    for await (const event of client.subscribe(subscription)) events.push({ event, receivedAt: performance.now() });
  })().catch((error) => (failure = error));
  const waitUntil = async (isDone: () => boolean) => {
    for (const start = performance.now(); !isDone(); await delay(5)) {
      if (failure) throw failure;
      if (performance.now() - start > 1000 * TIMEOUT_SECONDS)
        throw new Error(`No expected event arrived within ${TIMEOUT_SECONDS} s`);
    }
  };
  return {
    /** Waits for the initial empty snapshot. */
    waitUntilOpen: () => waitUntil(() => events.length > 0).then(() => void events.shift()),
    /** Waits for an event that satisfies `isLast`, and removes and returns all recorded events. */
    takeUntil: (isLast: (event: any) => boolean) =>
      waitUntil(() => events.some(({ event }) => isLast(event))).then(() => events.splice(0)),
  };
}
