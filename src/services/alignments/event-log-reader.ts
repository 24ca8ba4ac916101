import { LRUCache } from 'lru-cache';
import { InputError } from '../../common/errors.js';
import { getOrCreate } from '../../common/memoize.js';
import type { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import { readConsistently, readUnderLock } from '../../storage/cache/consistent-read.js';
import type { Database, QueryRunner } from '../../storage/client/database.js';
import { createNotFoundError } from '../../storage/client/errors.js';
import { findAlignments } from '../../storage/repositories/alignments.js';
import { type AlignmentEvent, type LogEntry, readEvents } from '../../storage/repositories/events.js';

/** A cache of alignment state. It is notified of each change before any subscriber is. */
export interface EventLogObserver {
  invalidate(alignmentId: number): void;
  invalidateAll(): void;
  /** Called with the last event of each page that is read. */
  observeEvent(alignmentId: number, sequence: number): void;
}

type LoggedEvent = LogEntry<AlignmentEvent>;

interface PageRequest {
  readonly alignmentId: number;
  /** The page starts after the event with this sequence number. */
  readonly cursor: number;
}

const EVENTS_PER_PAGE = 20;
const MAX_CACHED_PAGES = 64;

/**
 * Tails the event logs of alignments. A subscriber is only a cursor, so a slow one retains at most one event, and
 * subscribers at the same cursor share their reads.
 */
export class EventLogReader {
  private readonly database: Database;
  /** By alignment id: for each subscriber that waits for new events, the function that resumes it, and its cursor. */
  private readonly waitingSubscribers = new Map<number, Map<() => void, number>>();
  /** By alignment id: a counter that each notification increments, which invalidates the cached pages. */
  private readonly generations = new Map<number, number>();
  private readonly deletedAlignmentIds = new Set<number>();
  private readonly pages = new LRUCache<string, LoggedEvent[], PageRequest>({
    max: MAX_CACHED_PAGES,
    fetchMethod: (_key, _staleValue, { context }) => this.readPage(context),
    // A read that is evicted while in flight must still resolve.
    ignoreFetchAbort: true,
  });

  constructor(
    member: ClusterMember,
    private readonly observer: EventLogObserver,
  ) {
    this.database = member.database;
    member.bus.on('alignmentChanged', (alignmentId) => this.notifySubscribers(alignmentId));
    member.bus.on('graphChanged', () => {
      observer.invalidateAll();
      for (const alignmentId of this.generations.keys()) this.notifySubscribers(alignmentId);
    });
    const pollTask = member.schedulePeriodicTask('event log polling', () => this.pollLogs(member.controlDatabase));
    member.bus.on('alignmentDeleted', pollTask.trigger);
  }

  /**
   * Yields the alignment's events in order, and waits for new ones until `signal` aborts.
   * @param cursor The sequence number of the last event that the caller has already seen.
   */
  async *follow(alignmentId: number, cursor: number, signal: AbortSignal): AsyncGenerator<LoggedEvent> {
    if (!this.generations.has(alignmentId)) this.generations.set(alignmentId, 0);
    while (!signal.aborted) {
      if (this.deletedAlignmentIds.has(alignmentId)) throw createNotFoundError('Alignment', `Alignment:${alignmentId}`);
      const generation = this.generations.get(alignmentId);
      const page = { alignmentId, cursor };
      const pageKey = `${alignmentId} ${cursor} ${generation}`;
      // The page is looked up for each event, so that a subscriber that is suspended at `yield` does not retain it.
      const getNextEvent = async (): Promise<LoggedEvent | undefined> =>
        (await this.pages.fetch(pageKey, { context: page }))?.at(cursor - page.cursor);
      for (let event = await getNextEvent(); event; event = await getNextEvent()) {
        if (event.sequence !== ++cursor) throw await this.createGapError(alignmentId);
        yield event;
      }
      const isUpToDate = cursor - page.cursor < EVENTS_PER_PAGE && generation === this.generations.get(alignmentId);
      if (isUpToDate) await this.waitForNotification(alignmentId, cursor, signal);
    }
  }

  /** Events are missing because they have expired, or because the alignment is being deleted, oldest events first. */
  private async createGapError(alignmentId: number): Promise<Error> {
    const isDeleted = (await findAlignments(this.database, [alignmentId])).length === 0;
    if (isDeleted) return createNotFoundError('Alignment', `Alignment:${alignmentId}`);
    return new InputError(
      'The cursor is older than the log retains events for. Subscribe again from the current state',
      'CONFLICT',
    );
  }

  private notifySubscribers(alignmentId: number): void {
    this.observer.invalidate(alignmentId);
    this.generations.set(alignmentId, (this.generations.get(alignmentId) ?? 0) + 1);
    for (const resume of this.waitingSubscribers.get(alignmentId)?.keys() ?? []) resume();
  }

  /** Detects deleted alignments, and events without a bus message because Redis was unreachable or their writer died. */
  private async pollLogs(database: Database): Promise<void> {
    const alignmentIds = [...this.waitingSubscribers].flatMap(([id, { size }]) => (size > 0 ? id : []));
    const alignments = alignmentIds.length > 0 ? await findAlignments(database, alignmentIds) : [];
    for (const alignmentId of alignmentIds) {
      const alignment = alignments.find(({ id }) => id === alignmentId);
      const cursors = [...(this.waitingSubscribers.get(alignmentId)?.values() ?? [])];
      if (!alignment) this.deletedAlignmentIds.add(alignmentId);
      if (!alignment || cursors.some((cursor) => cursor < alignment.lastEvent)) this.notifySubscribers(alignmentId);
    }
  }

  private async readPage({ alignmentId, cursor }: PageRequest): Promise<LoggedEvent[]> {
    const read = (runner: QueryRunner = this.database): Promise<LoggedEvent[]> =>
      readEvents(runner, alignmentId, cursor, EVENTS_PER_PAGE);
    const readLocked = (): Promise<LoggedEvent[]> => readUnderLock(this.database, 'KgfuseAlignment', alignmentId, read);
    const firstResult = await read();
    // A gap may only mean that the read saw part of a concurrent commit.
    const hasGap = firstResult.some(({ sequence }, index) => sequence !== cursor + 1 + index);
    const events = hasGap ? await readConsistently(read, readLocked, firstResult) : firstResult;
    if (events.length > 0) this.observer.observeEvent(alignmentId, events[events.length - 1].sequence);
    return events;
  }

  private waitForNotification(alignmentId: number, cursor: number, signal: AbortSignal): Promise<void> {
    const subscribers = getOrCreate(this.waitingSubscribers, alignmentId, () => new Map<() => void, number>());
    return new Promise((resolve) => {
      const resume = (): void => {
        subscribers.delete(resume);
        signal.removeEventListener('abort', resume);
        resolve();
      };
      subscribers.set(resume, cursor);
      signal.addEventListener('abort', resume);
      if (signal.aborted) resume();
    });
  }
}
