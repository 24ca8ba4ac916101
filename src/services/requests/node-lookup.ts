import { InputError } from '../../common/errors.js';
import type { Pair, PairProjection } from '../../domain/decisions/pair-projection.js';
import { hasGraph } from '../../domain/model/alignment.js';
import type { Decision } from '../../domain/model/decision.js';
import type { Entity } from '../../domain/model/entity.js';
import { matchesName } from '../../graph/text/names.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import { createNotFoundError } from '../../storage/client/errors.js';
import { parseIdParts, parseNumericId } from './global-ids.js';
import type { RequestLoaders } from './request-loaders.js';

// Lookups by global id or by name. Each throws NOT_FOUND if there is no such object.

/** Only this many of a graph's largest classes can be looked up by the local name of their IRI. */
const MAX_CLASSES_BY_LOCAL_NAME = 1000;

/** Also finds an entity that a refresh has deleted. */
export async function getEntityById(
  id: string,
  graphs: GraphReader,
  type: 'Entity' | 'FusedEntity' = 'Entity',
): Promise<Entity> {
  const [graph, sourceId] = parseIdParts(type, id);
  const entity = await graphs.findEntityIncludingDeleted(Number(graph), sourceId);
  if (!entity) throw createNotFoundError(type, id);
  return entity;
}

export async function getPairById(id: string, loaders: RequestLoaders): Promise<Pair> {
  const [alignment, run, pairIndex] = parseIdParts('Pair', id).map(Number);
  const projection = await (run === 0
    ? loaders.getInitialProjection(alignment)
    : loaders.getRunProjection(await loaders.getRun(run)));
  if (projection?.alignment.id !== alignment || pairIndex >= projection.pairCount)
    throw createNotFoundError('Pair', id);
  return projection.getPair(pairIndex);
}

export async function getDecisionById(id: string, loaders: RequestLoaders): Promise<Decision> {
  const [alignment, decisionNumber] = parseIdParts('Decision', id).map(Number);
  const { decisionLog } = await loaders.getProjection(alignment);
  if (decisionNumber >= decisionLog.count) throw createNotFoundError('Decision', id);
  return decisionLog.getDecision(decisionNumber);
}

export async function getBatchById(id: string, loaders: RequestLoaders): Promise<Decision[]> {
  const [alignment, firstNumber] = parseIdParts('DecisionBatch', id).map(Number);
  const batch = (await loaders.getProjection(alignment)).decisionLog.getBatch(firstNumber);
  if (batch.length === 0) throw createNotFoundError('DecisionBatch', id);
  return batch;
}

/** Returns the current projection of the alignment, which must have the entity's graph. */
export async function getProjectionForEntity(
  { graph }: Entity,
  alignmentId: string,
  loaders: RequestLoaders,
): Promise<PairProjection> {
  const projection = await loaders.getProjection(parseNumericId('Alignment', alignmentId));
  if (hasGraph(projection.alignment, graph)) return projection;
  throw new InputError(`Graph:${graph} is not in ${alignmentId}`);
}

/** Returns, from each graph, the class whose source id is `name`, or else the classes whose local name is `name`. */
export async function getClassesByName(
  name: string,
  graphIds: readonly number[],
  graphs: GraphReader,
): Promise<Entity[]> {
  const findInGraph = async (graph: number): Promise<Entity[]> => {
    const [{ classes }, exactMatch] = await Promise.all([graphs.getGraph(graph), graphs.findEntity(graph, name)]);
    if (exactMatch && classes.includes(exactMatch.entityId)) return [exactMatch];
    const largestClasses = await graphs.getEntities(graph, classes.slice(0, MAX_CLASSES_BY_LOCAL_NAME));
    return largestClasses.filter(({ sourceId }) => matchesName(sourceId, name));
  };
  const matches = (await Promise.all(graphIds.map(findInGraph))).flat();
  if (matches.length === 0) throw new InputError(`No entity has the type "${name}"`, 'NOT_FOUND');
  return matches;
}
