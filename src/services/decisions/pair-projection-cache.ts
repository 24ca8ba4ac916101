import { LRUCache } from 'lru-cache';
import { adjustThreshold } from '../../domain/decisions/adjust-threshold.js';
import { PairProjection } from '../../domain/decisions/pair-projection.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { Database } from '../../storage/client/database.js';
import { readDecisions } from '../../storage/repositories/decisions.js';
import type { ThresholdAdjustment } from '../requests/shared-loaders.js';
import { loadRunResults } from './load-run-results.js';

const MAX_CACHE_BYTES = 2 ** 30;
const ESTIMATED_BYTES = { perProjection: 100_000, perPair: 80, perDecision: 600, perRecord: 250 };
/** A superseded projection that has been idle for this long is evicted when its successor is loaded. */
const IDLE_TIMEOUT_MS = 15_000;
/** Clients may try any number of thresholds, which must not evict the projections of other alignments. */
const MAX_CACHED_PREVIEWS = 4;

interface ProjectionRequest extends ThresholdAdjustment {
  readonly alignment: AlignmentRecord;
  readonly run: number | undefined;
}

/** Times are values of `performance.now()`. */
interface CacheEntry {
  readonly projection: PairProjection;
  isPreview: boolean;
  readonly byteCount: number;
  readonly createdAt: number;
  lastUsedAt: number;
  /** Set while stored decisions are being applied to `projection`. */
  pendingSync?: Promise<void>;
}

/** An LRU cache of pair projections. Concurrent requests for a projection share one load. */
export class PairProjectionCache {
  private readonly cache = new LRUCache<string, CacheEntry, ProjectionRequest>({
    maxSize: MAX_CACHE_BYTES,
    // An oversized projection is cached alone, since otherwise every request would reload it.
    sizeCalculation: ({ byteCount }) => Math.min(byteCount, MAX_CACHE_BYTES),
    // A load that is evicted while in flight must still resolve for its callers.
    ignoreFetchAbort: true,
    fetchMethod: (_key, _staleEntry, { context }) => this.loadEntry(context),
  });

  constructor(
    private readonly database: Database,
    private readonly graphs: GraphReader,
  ) {}

  /**
   * Returns a projection on the graph versions of `alignment`, with at least `alignment.decisionCount` decisions applied.
   * @param run The id of a run whose pairs are stored, or undefined for a projection of the decisions alone.
   * @param adjustment Defaults to the stored one for the current run, and to none for any other.
   */
  async getProjection(
    alignment: AlignmentRecord,
    run: number | undefined,
    adjustment: ThresholdAdjustment = {
      threshold: run === alignment.currentRun ? alignment.adjustedThreshold : undefined,
    },
  ): Promise<PairProjection> {
    const key = `${alignment.id} ${run ?? ''} ${adjustment.threshold ?? ''} ${alignment.versions.join(' ')}`;
    const entry =
      this.cache.get(key) ?? (await this.cache.forceFetch(key, { context: { alignment, run, ...adjustment } }));
    entry.lastUsedAt = performance.now();
    // A preview is reused once its threshold is stored.
    entry.isPreview &&= adjustment.isPreview ?? false;
    const { projection } = entry;
    while (projection.decisionLog.count < alignment.decisionCount) {
      entry.pendingSync ??= this.syncDecisions(projection, alignment.decisionCount).finally(() => {
        entry.pendingSync = undefined;
      });
      await entry.pendingSync;
    }
    return projection;
  }

  private async loadEntry({ alignment, run, threshold, isPreview = false }: ProjectionRequest): Promise<CacheEntry> {
    if (isPreview) this.evictPreviews();
    else if (run === alignment.currentRun) this.evictSuperseded(alignment.id);
    const createdAt = performance.now();
    const storedResults = await loadRunResults(this.database, this.graphs, alignment, run);
    const results = adjustThreshold(storedResults, threshold ?? storedResults.threshold, alignment.initialCardinality);
    const projection = await PairProjection.create(alignment, results);
    const { perProjection, perPair, perDecision, perRecord } = ESTIMATED_BYTES;
    const byteCount =
      perProjection +
      perPair * projection.pairCount +
      perDecision * alignment.decisionCount +
      perRecord * (projection.partition?.recordCount ?? 0);
    return { projection, isPreview, byteCount, createdAt, lastUsedAt: createdAt };
  }

  /**
   * Each projection holds its own copy of the decisions. So an alignment's projections are retained only if they were
   * used within `IDLE_TIMEOUT_MS`, and after the newest of them was created.
   */
  private evictSuperseded(alignmentId: number): void {
    const entries = [...this.cache.entries()].filter(([, { projection }]) => projection.alignment.id === alignmentId);
    const cutoff = Math.max(performance.now() - IDLE_TIMEOUT_MS, ...entries.map(([, { createdAt }]) => createdAt));
    for (const [key, { lastUsedAt }] of entries) if (lastUsedAt < cutoff) this.cache.delete(key);
  }

  /** Makes room for one more preview, by evicting the least recently used ones. */
  private evictPreviews(): void {
    const previews = [...this.cache.entries()].filter(([, { isPreview }]) => isPreview);
    for (const [key] of previews.slice(MAX_CACHED_PREVIEWS - 1)) this.cache.delete(key);
  }

  /** Applies the stored decisions that `projection` lacks, up to a total of `decisionCount`. */
  private async syncDecisions(projection: PairProjection, decisionCount: number): Promise<void> {
    const { alignment, decisionLog } = projection;
    for await (const decisions of readDecisions(this.database, alignment.id, decisionLog.count, decisionCount)) {
      // This process may have recorded and applied the same decisions during the read.
      if (decisions[0].number !== decisionLog.count) return;
      projection.applyChange(await projection.previewDecisions(decisions));
    }
  }
}
