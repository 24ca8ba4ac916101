import type { Database } from '../../storage/client/database.js';
import { PAIRS_PER_EVENT, type PairsEvent, readEvents, type StreamedPair } from '../../storage/repositories/events.js';
import type { RunRecord } from '../../storage/repositories/run-record.js';

const EVENTS_PER_PAGE = 100;

/** Splits a round's changes into events. Withdrawals come first, so that no client sees conflicting matches. */
export function createPairEvents(
  runId: number,
  round: number,
  changes: Pick<PairsEvent, 'aligned' | 'withdrawn'>,
): PairsEvent[] {
  const events: PairsEvent[] = [];
  for (const change of ['withdrawn', 'aligned'] as const) {
    for (let offset = 0; offset < changes[change].length; offset += PAIRS_PER_EVENT) {
      const pairs = changes[change].slice(offset, offset + PAIRS_PER_EVENT);
      events.push({ kind: 'pairs', run: runId, round, aligned: [], withdrawn: [], [change]: pairs });
    }
  }
  return events;
}

/** Withdraws the pairs that earlier attempts at `run` streamed. On a GPU, the next attempt may find other pairs. */
export async function createWithdrawalEvents(database: Database, run: RunRecord): Promise<PairsEvent[]> {
  const alignedPairs = new Map<string, StreamedPair>();
  let cursor = run.firstEvent;
  while (cursor < run.lastEvent) {
    const events = await readEvents(database, run.alignment, cursor, EVENTS_PER_PAGE);
    for (const event of events) {
      if (event.kind !== 'pairs' || event.run !== run.id) continue;
      for (const pair of event.withdrawn) alignedPairs.delete(encodeStreamedPair(pair));
      for (const pair of event.aligned) alignedPairs.set(encodeStreamedPair(pair), pair);
    }
    cursor = events.at(-1)?.sequence ?? run.lastEvent;
  }
  return createPairEvents(run.id, 0, { aligned: [], withdrawn: [...alignedPairs.values()] });
}

function encodeStreamedPair({ left, right, graphs }: StreamedPair): string {
  return JSON.stringify([left, right, graphs]);
}
