import { InputError } from '../../common/errors.js';
import { type AlignmentScope, getSideGraphId, listGraphIds } from '../../domain/model/alignment.js';
import type { EntityIdPair } from '../../domain/model/decision.js';
import { type Entity, isDeleted } from '../../domain/model/entity.js';
import { findEntityPairIds } from '../../domain/model/record-id.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import { parseNumericId } from './global-ids.js';

/** The global id of the graph of each entity of a pair. It is needed only if several graphs have the source id. */
export type GraphArguments = Readonly<Partial<Record<`${Side}GraphId`, string | null>>>;

/** Two entities of an alignment as a client identifies them: `left` and `right` are source ids. */
export type PairArguments = Readonly<Record<Side, string>> & GraphArguments;

/** Returns the ids of the graphs that may have the entity on `side`. Throws if `args` names any other. */
export function listSideGraphIds(alignment: AlignmentScope, side: Side, args: GraphArguments): number[] {
  const graphIds = alignment.isResolving ? listGraphIds(alignment) : [getSideGraphId(alignment, side)];
  const requestedId = args[`${side}GraphId`];
  if (requestedId == null) return graphIds;
  const graphId = parseNumericId('Graph', requestedId);
  if (graphIds.includes(graphId)) return [graphId];
  throw new InputError(
    `${side}GraphId must be ${formatGraphIds(graphIds, 'or')} in this alignment, not ${requestedId}`,
  );
}

/**
 * Returns the entity on `side` with `sourceId`, or undefined. A deleted entity is returned only if no graph has a
 * current one. Throws if several graphs have it.
 */
export async function findSideEntity(
  alignment: AlignmentScope,
  side: Side,
  sourceId: string,
  args: GraphArguments,
  graphs: GraphReader,
): Promise<Entity | undefined> {
  const results = await Promise.all(
    listSideGraphIds(alignment, side, args).map(async (id) => graphs.findEntityIncludingDeleted(id, sourceId)),
  );
  const found = results.filter((entity) => entity !== null);
  const entities = found.every(isDeleted) ? found : found.filter((entity) => !isDeleted(entity));
  if (entities.length <= 1) return entities.at(0);
  const owners = formatGraphIds(
    entities.map(({ graph }) => graph),
    'and',
  );
  throw new InputError(`${owners} each have an entity "${sourceId}". Select one with ${side}GraphId`);
}

/** Throws NOT_FOUND unless both entities exist, and an `InputError` if they are the same one. */
export async function requirePairEntities(
  alignment: AlignmentScope,
  args: PairArguments,
  graphs: GraphReader,
): Promise<Record<Side, Entity>> {
  const [left, right] = await Promise.all(
    SIDES.map(async (side) => {
      const entity = await findSideEntity(alignment, side, args[side], args, graphs);
      if (entity && !isDeleted(entity)) return entity;
      const searched = formatGraphIds(listSideGraphIds(alignment, side, args), 'or');
      throw new InputError(`${searched} has no entity "${args[side]}"`, 'NOT_FOUND');
    }),
  );
  requirePairIds(alignment, left, right);
  return { left, right };
}

/** Returns the side ids of a left and a right entity. In a resolving alignment, their order may be reversed. */
export function requirePairIds(alignment: AlignmentScope, left: Entity, right: Entity): EntityIdPair {
  const ids = findEntityPairIds(alignment, left, right);
  if (ids) return ids;
  throw new InputError(
    `left and right are both the entity "${left.sourceId}" of Graph:${left.graph}. A pair needs two`,
  );
}

function formatGraphIds(graphIds: readonly number[], conjunction: 'and' | 'or'): string {
  return graphIds.map((id) => `Graph:${id}`).join(` ${conjunction} `);
}
