import type { MaybePromise } from '../../../../common/maybe-promise.js';
import type { Statement } from '../../../../domain/fusion/statements.js';
import type { Entity } from '../../../../domain/model/entity.js';
import type { GraphReader } from '../../../../storage/cache/graph-reader.js';
import { builder } from '../builder.js';
import { EntityType } from '../common/refs.js';
import { DirectionType, getDirection, LiteralType } from './entity.js';

export const namesArgument = builder.args((t) => ({
  names: t.stringList({
    description: 'Returns only the properties with one of these IRIs, local names or column headers.',
  }),
}));

export function getStatementNeighbour(
  { entity, neighbour }: Statement,
  graphs: GraphReader,
): MaybePromise<Entity> | null {
  return neighbour === undefined ? null : graphs.getEntity(entity.graph, neighbour);
}

export const StatementType = builder.objectRef<Statement>('Statement').implement({
  description: 'A literal or a neighbour of an entity, as one graph states it.',
  fields: (t) => ({
    entity: t.expose('entity', { type: EntityType, description: 'The entity that the statement describes.' }),
    property: t.exposeString('name', {
      description: "The IRI or column header of the property in that entity's graph.",
    }),
    direction: t.field({
      type: DirectionType,
      description: 'The direction of the triple. OUTGOING for a literal.',
      resolve: getDirection,
    }),
    literal: t.field({
      type: LiteralType,
      nullable: true,
      description: 'The literal, as it was imported. Null for a neighbour.',
      resolve: ({ literal }) => literal,
    }),
    neighbour: t.field({
      type: EntityType,
      nullable: true,
      description: 'The other entity of the triple. Null for a literal.',
      resolve: (statement, _, { graphs }) => getStatementNeighbour(statement, graphs),
    }),
  }),
});
