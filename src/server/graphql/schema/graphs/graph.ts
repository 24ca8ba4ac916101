import { andThen } from '../../../../common/maybe-promise.js';
import type { Entity } from '../../../../domain/model/entity.js';
import { listInstanceIds } from '../../../../services/queries/entity-queries.js';
import { parseNumericId } from '../../../../services/requests/global-ids.js';
import { getClassesByName } from '../../../../services/requests/node-lookup.js';
import { buildServiceUrl, getServiceScope } from '../../../http/reconciliation-url.js';
import { builder } from '../builder.js';
import { idArgument, sourceIdArgument } from '../common/arguments.js';
import { getScanComplexity } from '../common/complexity.js';
import { paginateByOffset, paginateIds, paginateRecords } from '../common/pagination.js';
import {
  AlignmentConnection,
  createConnectionType,
  createNodeOptions,
  EntityConnection,
  EntityType,
  GraphType,
} from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';

export const typeArgument = builder.args((t) => ({
  type: t.string({ description: 'Returns only direct instances of the class with this IRI or local name.' }),
}));

const ClassType = builder.objectRef<{ entity: Entity; count: number }>('Class').implement({
  description: 'An entity that is the type of other entities, by rdf:type or a similar relation.',
  fields: (t) => ({
    entity: t.expose('entity', {
      type: EntityType,
      description: 'The class entity. A `type` argument accepts its `sourceId`.',
    }),
    instanceCount: t.exposeInt('count', {
      description: 'The number of direct instances, excluding those of subclasses.',
    }),
  }),
});
const ClassConnection = createConnectionType(ClassType);

builder.node(GraphType, {
  description: 'A knowledge graph or a table, at its latest version. Only a refresh modifies it.',
  ...createNodeOptions(
    'Graph',
    ({ id }) => id,
    (id, { graphs }) => graphs.getGraph(parseNumericId('Graph', id)),
  ),
  fields: (t) => ({
    name: t.exposeString('name', { description: 'The name of the graph.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'The time at which the first import finished.' }),
    entityCount: t.exposeInt('entityCount', { description: 'The number of entities: subjects and objects, or rows.' }),
    tripleCount: t.exposeInt('tripleCount', { description: 'The number of triples between two entities.' }),
    literalCount: t.exposeInt('literalCount', {
      description: 'The number of literals: triples with a value, or non-empty cells.',
    }),
    entity: t.field({
      description: 'The entity with this source id, or null if the current version has none.',
      type: EntityType,
      nullable: true,
      args: sourceIdArgument,
      resolve: ({ id }, { sourceId }, { graphs }) => graphs.findEntity(id, sourceId),
    }),
    entities: t.field({
      description: 'The entities, in a stable but arbitrary order.',
      type: EntityConnection,
      args: { ...t.arg.connectionArgs(), ...typeArgument },
      complexity: (args) => getScanComplexity(args, args.type != null),
      resolve: async ({ id, entityCount }, args, { graphs }) => {
        if (args.type == null)
          return paginateByOffset(args, entityCount, (slice) => graphs.getEntitiesByIndex(id, slice));
        const instanceIds = await listInstanceIds(id, await getClassesByName(args.type, [id], graphs), graphs);
        return paginateByOffset(args, instanceIds.length, ({ offset, limit }) =>
          graphs.getEntities(id, instanceIds.subarray(offset, offset + limit)),
        );
      },
    }),
    classes: t.field({
      description: 'The classes of the entities, by descending instance count.',
      type: ClassConnection,
      args: t.arg.connectionArgs(),
      resolve: ({ id, classes, classSizes }, args, { graphs }) =>
        paginateByOffset(args, classes.length, ({ offset, limit }) =>
          andThen(graphs.getEntities(id, classes.slice(offset, offset + limit)), (entities) =>
            entities.map((entity, index) => ({ entity, count: classSizes[offset + index] })),
          ),
        ),
    }),
    reconciliationUrl: t.string({
      description:
        "The URL of the graph's Reconciliation API service, for OpenRefine. On a server with credentials, it contains a token that can only read this service, and that expires with the client's own token.",
      resolve: async ({ id }, _, { session, signingKey }) =>
        buildServiceUrl(session.origin, id, await session.deriveToken?.(await getServiceScope(id, signingKey))),
    }),
    alignments: t.field({
      description: 'The alignments that have this graph, oldest first.',
      type: AlignmentConnection,
      args: t.arg.connectionArgs(),
      resolve: async ({ id }, args, { sharedLoaders }) =>
        paginateRecords(args, await sharedLoaders.alignments.listByGraph(id)),
    }),
  }),
});
const GraphConnection = createConnectionType(GraphType);

builder.queryFields((t) => ({
  graphs: t.field({
    ...requireRole('reader'),
    description: 'All graphs, oldest first.',
    type: GraphConnection,
    args: t.arg.connectionArgs(),
    resolve: async (_, args, { sharedLoaders, graphs }) =>
      paginateIds(args, await sharedLoaders.listGraphIds(), (id) => graphs.getGraph(id)),
  }),
  graph: t.field({
    ...requireRole('reader'),
    description: 'The graph with this id.',
    type: GraphType,
    nullable: true,
    args: idArgument,
    resolve: (_, { id }, { graphs }) => graphs.getGraph(parseNumericId('Graph', id)),
  }),
}));
