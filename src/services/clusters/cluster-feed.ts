import { InputError } from '../../common/errors.js';
import type { MaybePromise } from '../../common/maybe-promise.js';
import type { ClusterEventKind } from '../../domain/model/cluster-event.js';
import type { Entity } from '../../domain/model/entity.js';
import { getRecordEntity } from '../../domain/model/record-id.js';
import { type LoggedClusterEvent, readClusterEvents } from '../../storage/repositories/cluster-events.js';
import type { EventLogReader } from '../alignments/event-log-reader.js';
import { createCancellableStream } from '../events/event-streams.js';
import { parseNumericId } from '../requests/global-ids.js';
import type { RequestContext } from '../requests/request-context.js';
import type { ClusterContext } from './cluster-ids.js';

type FeedContext = ClusterContext & Pick<RequestContext, 'database'>;

export interface FeedEvent extends LoggedClusterEvent {
  /** Takes one of `recordIds`. */
  readonly getEntity: (recordId: number) => MaybePromise<Entity>;
}

export interface FeedPage {
  readonly events: readonly FeedEvent[];
  /** The sequence numbers of the event before the page, and of the last event that was read. */
  readonly startSequence: number;
  readonly endSequence: number;
  /** The number of events in the whole feed. */
  readonly eventCount: number;
}

/** A page ends before the event that would exceed this, unless that is its first. */
export const MAX_RECORDS_PER_FEED_PAGE = 2000;
export const EVENTS_PER_CLUSTERS_UPDATE = 1000;

/** Returns the cursor of the last event of the alignment's feed. */
export async function getFeedCursor({ clusterRegistries }: ClusterContext, alignmentId: number): Promise<string> {
  return String((await clusterRegistries.synchronize(alignmentId)).eventCount);
}

/** Returns up to `limit` events after the cursor `after` or, without one, from the start. */
export async function readFeedPage(
  { clusterRegistries, database, graphs }: FeedContext,
  alignmentId: number,
  after: string | null | undefined,
  limit: number,
): Promise<FeedPage> {
  const { eventCount, projection } = await clusterRegistries.synchronize(alignmentId);
  const startSequence = parseFeedCursor(after ?? '0', eventCount);
  // The request may have pinned older versions, which lack the records of the last events.
  const feedGraphs = await graphs.withVersions(...(projection.results.versions ?? []));
  const getEntity = (recordId: number): MaybePromise<Entity> => {
    const { graph, entityId } = getRecordEntity(projection.alignment, recordId);
    return feedGraphs.getEntity(graph, entityId);
  };
  const loggedEvents: LoggedClusterEvent[] = [];
  const lastSequence = Math.min(eventCount, startSequence + limit);
  for await (const page of readClusterEvents(database, alignmentId, startSequence, lastSequence))
    loggedEvents.push(...page);
  const events = limitRecordCount(loggedEvents).map((event) => ({ ...event, getEntity }));
  return { events, startSequence, endSequence: startSequence + events.length, eventCount };
}

/**
 * Streams the pages of an alignment's feed after the cursor `after` or, without one, from the start. The page that
 * first reaches the end is sent even if it is empty, so that a client knows that it is up to date.
 */
export async function streamFeedPages(
  args: { alignmentId: string; after?: string | null; kinds?: readonly ClusterEventKind[] | null },
  context: FeedContext & { readonly eventLog: EventLogReader },
): Promise<AsyncIterable<FeedPage>> {
  const { loaders, eventLog, clusterRegistries } = context;
  // Read before the feed, so that each later change of the partition has a later event in the alignment's log.
  const { id, lastEvent } = await loaders.getAlignment(parseNumericId('Alignment', args.alignmentId));
  let cursor = parseFeedCursor(args.after ?? '0', (await clusterRegistries.synchronize(id)).eventCount);
  async function* readNewPages(signal: AbortSignal, mustYield: boolean): AsyncGenerator<FeedPage> {
    for (let isComplete = false; !isComplete && !signal.aborted;) {
      const page = await readFeedPage(context, id, String(cursor), EVENTS_PER_CLUSTERS_UPDATE);
      cursor = page.endSequence;
      isComplete = cursor === page.eventCount;
      const events = page.events.filter(({ kind }) => args.kinds?.includes(kind) ?? true);
      if (events.length === 0 && !(mustYield && isComplete)) continue;
      loaders.clear();
      yield { ...page, events };
    }
  }
  return createCancellableStream(async function* (signal) {
    yield* readNewPages(signal, true);
    for await (const { kind } of eventLog.follow(id, lastEvent, signal))
      if (kind === 'decisions' || kind === 'switch') yield* readNewPages(signal, false);
  });
}

function limitRecordCount(events: LoggedClusterEvent[]): LoggedClusterEvent[] {
  let recordCount = 0;
  const end = events.findIndex(({ recordIds }) => (recordCount += recordIds.length) > MAX_RECORDS_PER_FEED_PAGE);
  return end < 0 ? events : events.slice(0, Math.max(end, 1));
}

function parseFeedCursor(cursor: string, eventCount: number): number {
  if (/^\d+$/.test(cursor) && Number(cursor) <= eventCount) return Number(cursor);
  throw new InputError(`"${cursor}" is not a cursor of this alignment's cluster events, whose last is "${eventCount}"`);
}
