import type { MaybePromise } from '../../common/maybe-promise.js';
import { listRecordLinks, viewClusteredRecords } from '../../domain/decisions/clustered-records.js';
import { findDecidingLabel, getOutcomeInput } from '../../domain/decisions/outcome-input.js';
import type { Pair, PairProjection } from '../../domain/decisions/pair-projection.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import { type EntityIdPair, getEntityId } from '../../domain/model/decision.js';
import type { Entity, EntityRef } from '../../domain/model/entity.js';
import { getKeyOwner } from '../../domain/model/keys.js';
import type { Partition } from '../../domain/model/partition.js';
import { getSideEntity, isReversed } from '../../domain/model/record-id.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import { createClusterOutcome, findClusterCause } from '../../linkage/explanation/cluster-outcome.js';
import { createEntityConstraint } from '../../linkage/explanation/constraints.js';
import {
  decodeEvidence,
  type DecodingContext,
  type EncodedExplanation,
  type Evidence,
  swapExplanationSides,
} from '../../linkage/explanation/evidence.js';
import { findOutcomeCause, type Outcome } from '../../linkage/explanation/outcome.js';
import { createOutcome, type SummarizedEvidence } from '../../linkage/explanation/outcome-summary.js';
import { formatEntity } from '../../linkage/explanation/phrases.js';
import { listUnexplainedWords, type UnexplainedWords } from '../../linkage/explanation/unexplained-words.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { ExplainerThreads } from '../explanations/explainer-threads.js';
import { loadValueFormats } from '../fusion/fusion-source.js';
import { type PairArguments, requirePairEntities, requirePairIds } from '../requests/pair-arguments.js';
import type { RequestContext } from '../requests/request-context.js';
import { loadRecordEntity } from './cluster-queries.js';
import { getStorageKey } from './pair-queries.js';

/** An `Explanation` whose other parts are derived only if a client selects them. */
export interface LazyExplanation extends Evidence<Entity> {
  readonly loadOutcome: () => Promise<Outcome<Entity>>;
  readonly getUnexplainedWords: () => UnexplainedWords;
}

/**
 * Two entities of the alignment of `projection`, which is that of the run `runId`. In a resolving alignment, their side
 * ids are in the order that the client gave.
 */
interface ExplainedPair extends EntityIdPair {
  readonly projection: PairProjection;
  readonly runId: number;
}

/** Decodes the explanation that the pair's run stored. Returns undefined for a pair that only decisions have. */
export async function explainPair(pair: Pair, context: RequestContext): Promise<LazyExplanation | undefined> {
  const key = getStorageKey(pair);
  if (key === undefined) return undefined;
  const runId = getKeyOwner(key);
  const [encoded] = await Promise.all([context.sharedLoaders.getExplanation(key), context.loaders.getRun(runId)]);
  return decodeExplanation({ ...pair, runId }, encoded, context);
}

/** Explains any two entities under the alignment's current run. Returns undefined if it has none. */
export async function explainEntities(
  alignment: AlignmentRecord,
  args: PairArguments,
  context: RequestContext & { readonly explainerThreads: ExplainerThreads },
): Promise<LazyExplanation | undefined> {
  const [projection, { left, right }] = await Promise.all([
    context.loaders.getProjection(alignment.id),
    requirePairEntities(alignment, args, context.graphs),
  ]);
  const runId = projection.results.run;
  if (runId === undefined) return undefined;
  const pair = { projection, runId, ...requirePairIds(alignment, left, right) };
  const projectedPair = projection.findPair(pair);
  const key = projectedPair && getStorageKey(projectedPair);
  const encoded = await (key === undefined
    ? computeExplanation(pair, context)
    : context.sharedLoaders.getExplanation(key));
  if (!isReversed(alignment, pair, left)) return decodeExplanation(pair, encoded, context);
  return decodeExplanation(
    { ...pair, leftId: pair.rightId, rightId: pair.leftId },
    swapExplanationSides(encoded),
    context,
  );
}

function getExplainedEntity(pair: ExplainedPair, side: Side): EntityRef {
  return getSideEntity(pair.projection.alignment, side, getEntityId(side, pair));
}

async function computeExplanation(
  pair: ExplainedPair,
  { loaders, explainerThreads }: RequestContext & { readonly explainerThreads: ExplainerThreads },
): Promise<EncodedExplanation> {
  const { alignment } = pair.projection;
  const [run, runGraphs] = await Promise.all([loaders.getRun(pair.runId), loaders.getRunGraphs(pair.runId)]);
  const graphs = await Promise.all(alignment.graphs.map(async ({ id }) => runGraphs.getGraph(id)));
  const isInRun = await Promise.all(
    SIDES.map(async (side) => {
      const { graph, entityId } = getExplainedEntity(pair, side);
      return (await runGraphs.getExistingEntities(graph, [entityId])).length > 0;
    }),
  );
  const constraint = createEntityConstraint('not-in-run', (side) => !isInRun[SIDES.indexOf(side)]);
  if (constraint) return { neighbours: [], values: [], runnerUp: null, constraint };
  return explainerThreads.explainPair({ run, alignment, graphs }, [pair.leftId, pair.rightId]);
}

async function decodeExplanation(
  pair: ExplainedPair,
  encoded: EncodedExplanation,
  context: RequestContext,
): Promise<LazyExplanation> {
  const { partition } = pair.projection;
  const [left, right] = await Promise.all(SIDES.map((side) => loadDecodingContext(pair, side, encoded, context)));
  const evidence = decodeEvidence(encoded, left, right);
  let unexplainedWords: UnexplainedWords | undefined;
  const getUnexplainedWords = (): UnexplainedWords =>
    (unexplainedWords ??= listUnexplainedWords(evidence.values, encoded.types, {
      left: left.literals,
      right: right.literals,
    }));
  return {
    ...evidence,
    runnerUp: partition ? await loadRecordRunnerUp(pair, context.graphs) : evidence.runnerUp,
    getUnexplainedWords,
    loadOutcome: () => {
      const summarized = { ...evidence, unexplainedWords: getUnexplainedWords() };
      return partition
        ? loadClusterOutcome(pair, partition, encoded, summarized, context.graphs)
        : loadOutcome(pair, encoded, summarized, context.graphs);
    },
  };
}

/** Literals and relations are those of the version that the run used, and entities those of the current version. */
async function loadDecodingContext(
  pair: ExplainedPair,
  side: Side,
  { neighbours, runnerUp, constraint }: EncodedExplanation,
  { graphs, loaders }: RequestContext,
): Promise<DecodingContext<Entity>> {
  const entity = getExplainedEntity(pair, side);
  const entityIds = neighbours.map((neighbour) => neighbour[SIDES.indexOf(side)]);
  if (runnerUp && side === 'right') entityIds.push(runnerUp[0]);
  const runGraphs = await loaders.getRunGraphs(pair.runId);
  const isInRun = constraint?.reason !== 'not-in-run';
  const [graph, literals, entities] = await Promise.all([
    runGraphs.getGraph(entity.graph),
    isInRun ? runGraphs.getLiterals(entity) : [],
    graphs.getEntities(entity.graph, entityIds),
  ]);
  return {
    relations: graph.relations,
    literals,
    formats: await loadValueFormats(graph, runGraphs),
    getEntity: (entityId) => entities[entityIds.indexOf(entityId)],
  };
}

/** Returns the best other candidate of the left record of a resolving alignment's pair. */
async function loadRecordRunnerUp(
  { projection, leftId, rightId }: ExplainedPair,
  graphs: GraphReader,
): Promise<LazyExplanation['runnerUp']> {
  const link = listRecordLinks(projection, leftId).find(({ record }) => record !== rightId);
  if (link?.probability == null) return null;
  return { entity: await loadRecordEntity(projection, link.record, graphs), probability: link.probability };
}

async function loadOutcome(
  { projection, leftId, rightId }: ExplainedPair,
  { constraint }: EncodedExplanation,
  evidence: SummarizedEvidence,
  graphs: GraphReader,
): Promise<Outcome<Entity>> {
  const input = getOutcomeInput(projection, { leftId, rightId }, constraint);
  const { reason, competitor } = findOutcomeCause(input);
  const loadEntity = ({ graph, entityId }: EntityRef): MaybePromise<Entity> => graphs.getEntity(graph, entityId);
  const loadedCompetitor = competitor && {
    ...competitor,
    entity: await loadEntity(getSideEntity(projection.alignment, competitor.side, competitor.entity)),
  };
  return createOutcome(input, { reason, competitor: loadedCompetitor }, evidence, ({ entity }) =>
    formatEntity(entity.sourceId, entity),
  );
}

async function loadClusterOutcome(
  pair: ExplainedPair,
  partition: Partition,
  encoded: EncodedExplanation,
  evidence: SummarizedEvidence,
  graphs: GraphReader,
): Promise<Outcome<Entity>> {
  const { projection, leftId, rightId } = pair;
  // Without a pair, the only deciding label is a deletion. `findClusterCause` finds the decisions itself.
  const constraint = findDecidingLabel(projection, pair, undefined) ?? encoded.constraint;
  const cause = findClusterCause(viewClusteredRecords(projection, partition), leftId, rightId, constraint);
  const recordNames = await Promise.all(
    cause.namedRecords.map(async (recordId) => {
      const entity = await loadRecordEntity(projection, recordId, graphs);
      const text = formatEntity(entity.sourceId, entity);
      return projection.alignment.graphs.length > 1 ? `${text} in ${(await graphs.getGraph(entity.graph)).name}` : text;
    }),
  );
  return createClusterOutcome(cause, evidence, recordNames);
}
