import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { KeyedMutex } from '../../common/keyed-mutex.js';
import { awaitAll, type MaybePromise } from '../../common/maybe-promise.js';
import { ClusterRegistry } from '../../domain/clusters/cluster-registry.js';
import { getPartition } from '../../domain/clusters/partition.js';
import { createRegistryTarget, planClusterEvents } from '../../domain/clusters/plan-cluster-events.js';
import type { PairProjection } from '../../domain/decisions/pair-projection.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import { type ClusterEvent, formatClusterId } from '../../domain/model/cluster-event.js';
import type { Partition } from '../../domain/model/partition.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { Database, QueryRunner } from '../../storage/client/database.js';
import { lockAlignment } from '../../storage/repositories/alignments.js';
import {
  appendClusterEvents,
  INITIAL_REGISTRY_CURSOR,
  parseRegistryCursor,
  readClusterEvents,
  type RegistryCursor,
} from '../../storage/repositories/cluster-events.js';
import type { SharedLoaders } from '../requests/shared-loaders.js';

const MAX_CACHE_BYTES = 2 ** 28;
const ESTIMATED_BYTES = { perRegistry: 10_000, perEvent: 64 };

/** The clusters of an alignment at one moment. Later changes do not affect `partition` or the ids. */
export interface ClusterSnapshot {
  /** `results.versions` has the graph versions of the snapshot. */
  readonly projection: PairProjection;
  readonly partition: Partition;
  /** Takes the id of a record that is not deleted. */
  readonly getClusterId: (recordId: number) => string;
  /** The cursor of the last cluster event that the snapshot includes. */
  readonly feedCursor: string;
}

interface CacheEntry {
  /** It has at least the events of `cursor`. */
  readonly registry: ClusterRegistry;
  readonly cursor: RegistryCursor;
}

/**
 * Caches the cluster registries of alignments, and synchronizes them with their partitions. A synchronization is one
 * transaction under the alignment's lock, and any process performs it before it reads an id. So no id is served before
 * it is stored, and a killed process leaves nothing to repair.
 */
export class ClusterRegistries {
  private readonly cache = new LRUCache<number, CacheEntry>({
    maxSize: MAX_CACHE_BYTES,
    // An oversized registry is cached alone, since otherwise every request would replay it.
    sizeCalculation: ({ cursor }) =>
      Math.min(ESTIMATED_BYTES.perRegistry + ESTIMATED_BYTES.perEvent * cursor.eventCount, MAX_CACHE_BYTES),
  });
  /** By alignment id. A registry is modified only under this mutex. */
  private readonly mutex = new KeyedMutex<number>();

  /** @param onCommitted Called with the id of an alignment whose stored cursor may have moved. */
  constructor(
    private readonly database: Database,
    private readonly graphs: GraphReader,
    private readonly loaders: Pick<SharedLoaders, 'alignments' | 'projections'>,
    private readonly onCommitted: (alignmentId: number) => void,
  ) {}

  /** Returns the registry, at least as recent as `alignment` and `projection`. It creates one on first use. */
  getRegistry(alignment: AlignmentRecord, projection: PairProjection): MaybePromise<ClusterRegistry> {
    const findCurrentRegistry = (): ClusterRegistry | undefined => {
      const entry = this.cache.get(alignment.id);
      const isCurrent = entry && entry.cursor.revision >= getStoredRevision(alignment) && hasReached(entry, projection);
      return isCurrent ? entry.registry : undefined;
    };
    return (
      findCurrentRegistry() ??
      this.mutex.runExclusive(
        alignment.id,
        async () => findCurrentRegistry() ?? (await this.updateEntry(alignment.id)).entry.registry,
      )
    );
  }

  /** Brings the registry up to the alignment's current state. Returns its event count, and the projection of that state. */
  async synchronize(alignmentId: number): Promise<{ eventCount: number; projection: PairProjection }> {
    const { entry, projection } = await this.mutex.runExclusive(alignmentId, () => this.updateEntry(alignmentId));
    return { eventCount: entry.cursor.eventCount, projection };
  }

  isCached(alignmentId: number): boolean {
    return this.cache.has(alignmentId);
  }

  takeSnapshot({ id }: Pick<AlignmentRecord, 'id'>): Promise<ClusterSnapshot> {
    return this.mutex.runExclusive(id, async () => {
      for (;;) {
        const { entry, projection } = await this.updateEntry(id);
        // A decision may have been applied to the projection since the lock was released.
        if (entry.cursor.decisionCount !== projection.decisionLog.count) continue;
        const getClusterNumber = entry.registry.copyAssignments();
        return {
          projection,
          partition: getPartition(projection).clone(),
          getClusterId: (recordId) => formatClusterId(getClusterNumber(recordId)),
          feedCursor: String(entry.cursor.eventCount),
        };
      }
    });
  }

  private async updateEntry(alignmentId: number): Promise<{ entry: CacheEntry; projection: PairProjection }> {
    const alignment = await this.loaders.alignments.get(alignmentId);
    // The slow loads come before the lock, which decisions and runs also need. A current registry needs no lock.
    const projection = await this.loaders.projections.getProjection(alignment, alignment.currentRun);
    const entry = await this.replayEvents(this.database, alignment, this.cache.get(alignmentId));
    if (hasReached(entry, projection) && entry.cursor.decisionCount === projection.decisionLog.count)
      return { entry, projection };
    getPartition(projection);
    return this.storeChanges(alignmentId, entry).finally(() => this.onCommitted(alignmentId));
  }

  /** Appends the events that bring the registry to the alignment's current partition, and then applies them. */
  private async storeChanges(
    alignmentId: number,
    cachedEntry: CacheEntry,
  ): Promise<{ entry: CacheEntry; projection: PairProjection }> {
    const { projection, events, cursor } = await this.database.transaction(async (query) => {
      const alignment = await lockAlignment(query, alignmentId);
      const projection = await this.loaders.projections.getProjection(alignment, alignment.currentRun);
      const entry = await this.replayEvents({ query }, alignment, cachedEntry);
      if (hasReached(entry, projection)) return { projection, events: [], cursor: entry.cursor };
      const events = await this.planEvents({ query }, alignment, entry, projection);
      const cursor = {
        revision: entry.cursor.revision + 1,
        eventCount: entry.cursor.eventCount + events.length,
        resultsKey: getResultsKey(projection),
        decisionCount: projection.decisionLog.count,
        baselineEventCount: getNextBaselineEventCount(entry.cursor, projection),
      };
      await appendClusterEvents(query, alignmentId, events, cursor);
      return { projection, events, cursor };
    });
    const entry = { registry: cachedEntry.registry, cursor };
    for (const event of events) entry.registry.applyEvent(event);
    this.cache.set(alignmentId, entry);
    return { entry, projection };
  }

  /** Applies the stored events that the registry of `entry` lacks, up to the cursor of `alignment`. */
  private async replayEvents(
    source: QueryRunner,
    alignment: AlignmentRecord,
    entry: CacheEntry = { registry: new ClusterRegistry(), cursor: INITIAL_REGISTRY_CURSOR },
  ): Promise<CacheEntry> {
    const cursor = parseRegistryCursor(alignment);
    if (cursor.revision <= entry.cursor.revision) return entry;
    const { registry } = entry;
    for await (const events of readClusterEvents(source, alignment.id, registry.eventCount, cursor.eventCount))
      for (const event of events) registry.applyEvent(event);
    this.cache.set(alignment.id, { registry, cursor });
    return { registry, cursor };
  }

  private async planEvents(
    source: QueryRunner,
    { id, versions }: AlignmentRecord,
    { registry, cursor }: CacheEntry,
    projection: PairProjection,
  ): Promise<ClusterEvent[]> {
    const graphs = await awaitAll(versions.map(this.graphs.cache.getVersion));
    const entityIdCounts = graphs.map(({ numberCount }) => numberCount);
    const registeredCount = cursor.resultsKey === getResultsKey(projection) ? cursor.decisionCount : undefined;
    // Until the next run, deleted records may cause merges and splits. Reverting those must restore the ids.
    const baseline =
      registeredCount === undefined && cursor.baselineEventCount !== undefined
        ? await loadRegistry(source, id, cursor.baselineEventCount)
        : undefined;
    const target = createRegistryTarget(projection, entityIdCounts, registeredCount);
    return planClusterEvents(registry, { ...target, baseline });
  }
}

/** Returns the state of an alignment's registry after its first `eventCount` events. */
async function loadRegistry(source: QueryRunner, alignmentId: number, eventCount: number): Promise<ClusterRegistry> {
  const registry = new ClusterRegistry();
  for await (const events of readClusterEvents(source, alignmentId, 0, eventCount))
    for (const event of events) registry.applyEvent(event);
  return registry;
}

/** Returns the `baselineEventCount` of the cursor that follows `cursor`, and registers `projection`. */
function getNextBaselineEventCount(cursor: RegistryCursor, { results }: PairProjection): number | undefined {
  if (cursor.revision === 0) return undefined;
  const [run, , versions] = JSON.parse(cursor.resultsKey) as unknown[];
  if (run !== results.run) return undefined;
  return cursor.baselineEventCount ?? (isDeepStrictEqual(versions, results.versions) ? undefined : cursor.eventCount);
}

function getStoredRevision(alignment: AlignmentRecord): number {
  return parseRegistryCursor(alignment).revision;
}

function getResultsKey({ results: { run, threshold, versions } }: PairProjection): string {
  return JSON.stringify([run, threshold, versions]);
}

/** Whether the registry has the partition of `projection`, or that of later decisions on the same results. */
function hasReached({ registry, cursor }: CacheEntry, projection: PairProjection): boolean {
  return (
    registry.eventCount === cursor.eventCount &&
    cursor.decisionCount >= projection.decisionLog.count &&
    cursor.resultsKey === getResultsKey(projection)
  );
}
