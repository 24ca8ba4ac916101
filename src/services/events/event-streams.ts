import { InputError } from '../../common/errors.js';
import type { Pair, PairProjection } from '../../domain/decisions/pair-projection.js';
import type { PairStatus } from '../../domain/decisions/status-override.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import type { Decision } from '../../domain/model/decision.js';
import {
  type AlignmentEvent,
  type ChangesEvent,
  type LogEntry,
  PAIRS_PER_EVENT,
} from '../../storage/repositories/events.js';
import { hasEnded, type RunRecord } from '../../storage/repositories/run-record.js';
import type { EventLogReader } from '../alignments/event-log-reader.js';
import { parseNumericId } from '../requests/global-ids.js';
import type { RequestContext } from '../requests/request-context.js';

type EventStreamContext = RequestContext & { readonly eventLog: EventLogReader };

type EventOfKind<Kind> = LogEntry<Extract<AlignmentEvent, { kind: Kind }>>;

interface AlignmentSubscriptionArguments {
  readonly alignmentId: string;
  readonly after?: string | null;
  readonly snapshot: boolean;
}

/** A snapshot may span several updates. Only the first has `reset`, and only the last has a `cursor` to resume from. */
export interface StreamUpdate {
  readonly alignment: number;
  readonly cursor: number | null;
  readonly reset: boolean;
}

export interface DecisionsUpdate extends StreamUpdate {
  readonly decisions: readonly Decision[];
}

type PairChange = 'aligned' | 'withdrawn' | 'rescored';

export interface PairsUpdate extends StreamUpdate {
  /** The pairs are created on demand, so that an event that waits to be sent retains none. */
  readonly getPairs: (change: PairChange) => Pair[];
}

/**
 * Streams a run's events of one `kind` until the run ends. Without the cursor `after`, progress starts with the run's
 * current state, and the other kinds start at its first event.
 */
export async function streamRunEvents<Kind extends 'progress' | 'pairs' | 'merges'>(
  kind: Kind,
  { runId, after }: { runId: string; after?: string | null },
  { eventLog, loaders }: EventStreamContext,
): Promise<AsyncIterable<EventOfKind<Kind>>> {
  const run = await loaders.getRun(parseNumericId('Run', runId));
  const requestedCursor = parseCursor(after, await loaders.getAlignment(run.alignment));
  const startsFromState = kind === 'progress' && requestedCursor === undefined;
  const cursor = startsFromState ? run.lastEvent : Math.max(run.firstEvent - 1, requestedCursor ?? 0);
  return createCancellableStream(async function* (signal) {
    if (startsFromState) yield createProgressEvent(run) as EventOfKind<Kind>;
    if (hasEnded(run.status) && cursor >= run.lastEvent) return;
    for await (const event of eventLog.follow(run.alignment, cursor, signal)) {
      if ((event.kind !== 'progress' && event.kind !== 'pairs' && event.kind !== 'merges') || event.run !== run.id)
        continue;
      if (event.kind === kind) yield event as EventOfKind<Kind>;
      if (event.kind === 'progress' && hasEnded(event.status)) return;
    }
  });
}

/** Streams an alignment's decisions after the cursor `after` or, without one, after a snapshot. */
export async function streamDecisionUpdates(
  { alignmentId, after, snapshot }: AlignmentSubscriptionArguments,
  { eventLog, loaders }: EventStreamContext,
): Promise<AsyncIterable<DecisionsUpdate>> {
  const initialAlignment = await loaders.getAlignment(parseNumericId('Alignment', alignmentId));
  const { id: alignment, seedCount, decisionCount, lastEvent } = initialAlignment;
  const cursor = parseCursor(after, initialAlignment);
  return createCancellableStream(async function* (signal) {
    if (cursor === undefined) {
      const { decisionLog } = await loaders.getProjection(alignment);
      const endIndex = snapshot ? decisionCount : seedCount;
      for (const [update, indexes] of generateSnapshot(initialAlignment, seedCount, endIndex, () => true))
        yield { ...update, decisions: indexes.map((index) => decisionLog.getDecision(index)) };
    }
    for await (const event of eventLog.follow(alignment, cursor ?? lastEvent, signal)) {
      if (event.kind !== 'decisions') continue;
      loaders.clear();
      const decisions = (await loaders.getProjection(alignment)).decisionLog.getRange(event.from, event.to);
      yield { alignment, cursor: event.sequence, reset: false, decisions };
    }
  });
}

/** Streams the changes of an alignment's links after the cursor `after` or, without one, after a snapshot. */
export async function streamPairUpdates(
  { alignmentId, after, snapshot }: AlignmentSubscriptionArguments,
  { eventLog, loaders }: EventStreamContext,
): Promise<AsyncIterable<PairsUpdate>> {
  const id = parseNumericId('Alignment', alignmentId);
  let cursor = parseCursor(after, await loaders.getAlignment(id));
  const reloadAlignment = (): Promise<[AlignmentRecord, PairProjection]> => {
    loaders.clear();
    return Promise.all([loaders.getAlignment(id), loaders.getProjection(id)]);
  };
  return createCancellableStream(async function* (signal) {
    // Each iteration follows one run, from a snapshot of its links until the next run becomes current.
    for (; !signal.aborted; cursor = undefined) {
      if (cursor === undefined) {
        const [alignment, projection] = await reloadAlignment();
        const isLink = (index: number): boolean => projection.getPairState(index).isLink;
        for (const [update, indexes] of generateSnapshot(alignment, 0, snapshot ? projection.pairCount : 0, isLink)) {
          const getLinks = (): Pair[] => indexes.filter(isLink).map((index) => projection.getPair(index));
          yield { ...update, getPairs: (change) => (change === 'aligned' ? getLinks() : []) };
        }
        cursor = alignment.lastEvent;
      }
      for await (const event of eventLog.follow(id, cursor, signal)) {
        if (event.kind === 'switch') break;
        if (event.kind !== 'changes') continue;
        const [, projection] = await reloadAlignment();
        if (projection.results.run !== event.run) break;
        yield createPairsUpdate(event, projection);
      }
    }
  });
}

function createProgressEvent({
  id,
  alignment,
  lastEvent,
  status,
  progress,
  error,
}: RunRecord): EventOfKind<'progress'> {
  return {
    kind: 'progress',
    run: id,
    alignment,
    sequence: lastEvent,
    status,
    progress: progress ?? null,
    error: error ?? null,
  };
}

/**
 * Yields the included indexes in batches. It is lazy, so a slow client retains one batch. Later events repeat whatever
 * changes in the meantime.
 */
function* generateSnapshot(
  { id: alignment, lastEvent }: AlignmentRecord,
  startIndex: number,
  endIndex: number,
  isIncluded: (index: number) => boolean,
): Generator<[StreamUpdate, indexes: number[]]> {
  for (let [index, reset] = [startIndex, true]; reset || index < endIndex; reset = false) {
    const indexes: number[] = [];
    for (; index < endIndex && indexes.length < PAIRS_PER_EVENT; index++) if (isIncluded(index)) indexes.push(index);
    yield [{ alignment, cursor: index < endIndex ? null : lastEvent, reset }, indexes];
  }
}

function createPairsUpdate(
  { alignment, sequence, changes }: LogEntry<ChangesEvent>,
  projection: PairProjection,
): PairsUpdate {
  const getPairs = (change: PairChange): Pair[] =>
    changes
      .filter(
        ([, , , isLink, wasLink]) => change === (isLink === wasLink ? 'rescored' : isLink ? 'aligned' : 'withdrawn'),
      )
      .map(([index, status, probability, isLink]) => ({
        ...projection.getPair(index),
        status: status as PairStatus,
        probability,
        isLink,
      }));
  return { alignment, cursor: sequence, reset: false, getPairs };
}

function parseCursor(cursor: string | null | undefined, { lastEvent }: AlignmentRecord): number | undefined {
  if (cursor == null) return undefined;
  if (/^\d+$/.test(cursor) && Number(cursor) <= lastEvent) return Number(cursor);
  throw new InputError(`"${cursor}" is not a cursor of this alignment's events`);
}

/** `return` on a generator waits for its pending `next`, so `signal` aborts that wait when the client unsubscribes. */
export function createCancellableStream<Event>(
  generate: (signal: AbortSignal) => AsyncGenerator<Event>,
): AsyncIterableIterator<Event> {
  const abortController = new AbortController();
  const events = generate(abortController.signal);
  return {
    next: () => events.next(),
    return: () => {
      abortController.abort();
      return events.return(undefined);
    },
    [Symbol.asyncIterator](): AsyncIterableIterator<Event> {
      return this;
    },
  };
}
