import type { PairProjection } from '../../domain/decisions/pair-projection.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import type { FusionRule } from '../../domain/model/fusion-rule.js';
import type { GraphRecord } from '../../domain/model/graph-record.js';
import type { Slice } from '../../domain/model/keys.js';
import type { EncodedExplanation } from '../../linkage/explanation/evidence.js';
import { findEncodedExplanations } from '../../storage/arrays/scores.js';
import { createBatchLoader, createConsistentLoader } from '../../storage/cache/batch-loader.js';
import type { Database } from '../../storage/client/database.js';
import { orderByIds } from '../../storage/client/errors.js';
import { countPairEdges, findPairEdges, type PairEdge } from '../../storage/projections/pcg-queries.js';
import { findAlignments } from '../../storage/repositories/alignments.js';
import { findFusionRules } from '../../storage/repositories/fusion-rules.js';
import { findVersions, listGraphIds } from '../../storage/repositories/graphs.js';
import { type AuditRecord, findAudits } from '../../storage/repositories/reviews.js';
import type { RunProgress, RunRecord } from '../../storage/repositories/run-record.js';
import { findHistories, findRuns, findRunsOfAlignments } from '../../storage/repositories/runs.js';
import type { AlignmentCache } from './alignment-cache.js';

type Loader<Value> = (key: number) => Promise<Value>;

export interface ThresholdAdjustment {
  /** Undefined for the run's own threshold. */
  readonly threshold: number | undefined;
  /** Whether `threshold` is not the stored one. */
  readonly isPreview?: boolean;
}

export interface PairProjectionSource {
  /** @param runId Undefined for the projection of the decisions alone. */
  getProjection(
    alignment: AlignmentRecord,
    runId: number | undefined,
    adjustment?: ThresholdAdjustment,
  ): Promise<PairProjection>;
}

/**
 * The readers that all requests share, so that concurrent requests batch their reads. A `get` loader rejects with
 * NOT_FOUND if there is no record with its id.
 */
export interface SharedLoaders {
  readonly projections: PairProjectionSource;
  readonly alignments: AlignmentCache;
  readonly listAlignments: () => Promise<AlignmentRecord[]>;
  readonly listGraphIds: () => Promise<number[]>;
  /** By graph id. */
  readonly listVersions: Loader<GraphRecord[]>;
  readonly getRun: Loader<RunRecord>;
  /** By alignment id. */
  readonly listRuns: Loader<RunRecord[]>;
  readonly getRunHistory: Loader<RunProgress[]>;
  readonly getAudit: Loader<AuditRecord>;
  /** By alignment id. */
  readonly listAudits: Loader<AuditRecord[]>;
  readonly listFusionRules: () => Promise<FusionRule[]>;
  /** This and the next two take the storage key of a pair. */
  readonly getExplanation: Loader<EncodedExplanation>;
  readonly countPairEdges: Loader<number>;
  readonly listPairEdges: (request: Slice & { key: number }) => Promise<PairEdge[]>;
}

export function createSharedLoaders(
  database: Database,
  projections: PairProjectionSource,
  alignments: AlignmentCache,
): SharedLoaders {
  // A run's record can show an event that its job has not yet published.
  const observeLastEvents = (runs: RunRecord[]): RunRecord[] => {
    for (const { alignment, lastEvent } of runs) alignments.observeEvent(alignment, lastEvent);
    return runs;
  };
  // Batch loaders compare keys by identity, so requests are serialized.
  const loadPairEdges = createBatchLoader((requests: readonly string[]) =>
    findPairEdges(
      database,
      requests.map((json) => JSON.parse(json) as Slice & { key: number }),
    ),
  );
  const loadFusionRules = createBatchLoader<'all', FusionRule[]>(async () => [await findFusionRules(database)]);
  return {
    projections,
    alignments,
    listAlignments: () => findAlignments(database),
    listGraphIds: () => listGraphIds(database),
    listVersions: createBatchLoader(async (graphIds) => {
      const versions = await findVersions(database, 'graph', graphIds);
      return graphIds.map((graphId) => versions.filter(({ id }) => id === graphId));
    }),
    getRun: createConsistentLoader<RunRecord>(database, 'KgfuseRun', async (source, ids) =>
      orderByIds('Run', ids, observeLastEvents(await findRuns(source, ids))),
    ),
    listRuns: createConsistentLoader(database, 'KgfuseAlignment', async (source, ids) =>
      groupByAlignment(ids, observeLastEvents(await findRunsOfAlignments(source, ids))),
    ),
    getRunHistory: createBatchLoader((runIds) => findHistories(database, runIds)),
    getAudit: createBatchLoader<number, AuditRecord>(async (ids) =>
      orderByIds('Audit', ids, await findAudits(database, 'id', ids)),
    ),
    listAudits: createBatchLoader(async (ids) => groupByAlignment(ids, await findAudits(database, 'alignment', ids))),
    listFusionRules: () => loadFusionRules('all'),
    getExplanation: createBatchLoader<number, EncodedExplanation>((keys) => findEncodedExplanations(database, keys)),
    countPairEdges: createBatchLoader<number, number>((keys) => countPairEdges(database, keys)),
    listPairEdges: (request) => loadPairEdges(JSON.stringify(request)),
  };
}

function groupByAlignment<Value extends { alignment: number }>(
  ids: readonly number[],
  values: readonly Value[],
): Value[][] {
  return ids.map((id) => values.filter(({ alignment }) => alignment === id));
}
