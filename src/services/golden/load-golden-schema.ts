import { LRUCache } from 'lru-cache';
import { awaitAll } from '../../common/maybe-promise.js';
import { getOrCreate } from '../../common/memoize.js';
import { getPairRecords } from '../../domain/clusters/record-pairs.js';
import type { PairProjection, RunResults } from '../../domain/decisions/pair-projection.js';
import { type GoldenSchema, inferGoldenSchema } from '../../domain/golden/golden-schema.js';
import {
  type LinkSample,
  SAMPLED_RECORD_COUNT,
  sampleLinkRows,
  type SourcePair,
  type SourceSample,
} from '../../domain/golden/source-samples.js';
import { type AlignmentScope, listGraphIds } from '../../domain/model/alignment.js';
import { listGraphSourceNames } from '../../domain/model/graph-record.js';
import { decodeRecordId, getRecordEntity } from '../../domain/model/record-id.js';
import type { ColumnMatch } from '../../linkage/resolution/source-pair.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';

/** Before the first run, the links among the pairs of this many decisions are sampled. */
const MAX_SAMPLED_DECIDED_PAIRS = 200;

/** Holds the latest schema of a run and its graph versions, keyed by the number of decided pairs that it sampled. */
type SchemaCache = LRUCache<number, GoldenSchema, () => Promise<GoldenSchema>>;

/** The keys are weak, so that these caches do not retain a projection that was evicted. */
const schemaCaches = new WeakMap<RunResults, SchemaCache>();

/**
 * Returns the columns of an alignment's golden records. Decisions after a run do not change them.
 * @param graphs Reads the graph versions of `projection`.
 */
export function loadGoldenSchema(projection: PairProjection, graphs: GraphReader): Promise<GoldenSchema> {
  const { alignment, results } = projection;
  const decidedPairCount = results.run === undefined ? Math.min(projection.pairCount, MAX_SAMPLED_DECIDED_PAIRS) : 0;
  const inferSchema = async (): Promise<GoldenSchema> => {
    const probabilities =
      results.run === undefined
        ? Array.from({ length: decidedPairCount }, (_, pairIndex) => Number(projection.getPairState(pairIndex).isLink))
        : results.pairTable.scores.probability;
    const [sources, links] = await Promise.all([
      sampleSources(alignment, graphs),
      sampleLinks(projection, probabilities, graphs),
    ]);
    return inferGoldenSchema(sources, listComparedColumns(results), links);
  };
  return getOrCreate(schemaCaches, results, createSchemaCache).forceFetch(decidedPairCount, { context: inferSchema });
}

export async function loadSourceNames(alignment: AlignmentScope, graphs: GraphReader): Promise<string[]> {
  const records = await awaitAll(listGraphIds(alignment).map((id) => graphs.getGraph(id)));
  return listGraphSourceNames(records);
}

function createSchemaCache(): SchemaCache {
  return new LRUCache({
    max: 1,
    // An inference that is evicted while in flight must still resolve for its callers.
    ignoreFetchAbort: true,
    fetchMethod: (_decidedPairCount, _staleSchema, { context: inferSchema }) => inferSchema(),
  });
}

function listComparedColumns({ columnMatches, correspondences }: RunResults): readonly ColumnMatch[] {
  return (
    columnMatches ??
    correspondences
      .filter(({ kind, inverse }) => kind !== 'class' && !inverse)
      .map(({ left, right }) => ({ leftSource: 0, rightSource: 1, left, right }))
  );
}

async function sampleSources(alignment: AlignmentScope, graphs: GraphReader): Promise<SourceSample[]> {
  const names = await loadSourceNames(alignment, graphs);
  return Promise.all(
    listGraphIds(alignment).map(async (graph, source) => {
      const { attributes, relations, entityCount } = await graphs.getGraph(graph);
      const slice = { offset: 0, limit: Math.min(entityCount, SAMPLED_RECORD_COUNT) };
      const entityIds = await graphs.getEntityIds(graph, 'entities', slice);
      const literals = await awaitAll(entityIds.map((entityId) => graphs.getLiterals({ graph, entityId })));
      return { name: names[source], attributes, relations, literals };
    }),
  );
}

function sampleLinks(
  projection: PairProjection,
  probabilities: ArrayLike<number>,
  graphs: GraphReader,
): Promise<LinkSample[]> {
  const getGraphIndex = (recordId: number): number => decodeRecordId(recordId).graphIndex;
  const getRecordIds = (pairIndex: number): number[] =>
    getPairRecords(projection, projection.getPairIds(pairIndex)).toSorted(
      (a, b) => getGraphIndex(a) - getGraphIndex(b),
    );
  const getSources = (pairIndex: number): SourcePair => {
    const [leftSource, rightSource] = getRecordIds(pairIndex).map(getGraphIndex);
    return { leftSource, rightSource };
  };
  return Promise.all(
    sampleLinkRows(probabilities, getSources).map(async (pairIndex) => {
      const entities = getRecordIds(pairIndex).map((recordId) => getRecordEntity(projection.alignment, recordId));
      const [left, right] = await awaitAll(entities.map((entity) => graphs.getLiterals(entity)));
      return { ...getSources(pairIndex), left, right };
    }),
  );
}
