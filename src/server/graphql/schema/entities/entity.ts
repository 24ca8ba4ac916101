import { andThen } from '../../../../common/maybe-promise.js';
import { type AdjacencyGroup, countNeighbours, type Entity, isDeleted } from '../../../../domain/model/entity.js';
import { describeDirectedRelation } from '../../../../graph/model/directed-relation.js';
import type { Literal } from '../../../../graph/model/knowledge-graph.js';
import { selectLabel } from '../../../../graph/text/names.js';
import type { Edge } from '../../../../linkage/explanation/evidence.js';
import {
  filterAdjacencyGroups,
  getCaption,
  listLiterals,
  listNeighbours,
} from '../../../../services/queries/entity-queries.js';
import { getEntityById } from '../../../../services/requests/node-lookup.js';
import { builder } from '../builder.js';
import { idArgument } from '../common/arguments.js';
import { paginateByOffset } from '../common/pagination.js';
import { createConnectionType, createNodeOptions, EntityConnection, EntityType, GraphType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';

export const LiteralType = builder.objectRef<Literal>('Literal').implement({
  description: 'A literal value of an entity, exactly as it was imported.',
  fields: (t) => ({
    attribute: t.exposeString('attribute', { description: 'The IRI of the property, or the header of the column.' }),
    value: t.exposeString('value', { description: 'The text of the value.' }),
    language: t.string({
      description: 'The language tag, in lower case. Null if there is none.',
      nullable: true,
      resolve: ({ language }) => language || null,
    }),
    datatype: t.string({
      description: 'The IRI of the datatype. Null for plain text.',
      nullable: true,
      resolve: ({ datatype }) => datatype || null,
    }),
  }),
});

export const DirectionType = builder.enumType('Direction', {
  description: 'The direction of a triple, relative to one of its entities.',
  values: {
    OUTGOING: { description: 'The neighbour is the object of the triple.' },
    INCOMING: { description: 'The neighbour is the subject of the triple.' },
  } as const,
});

export const NeighbourType = builder.objectRef<Edge<Entity>>('Neighbour').implement({
  description: 'A triple, relative to one of its entities.',
  fields: (t) => ({
    relation: t.exposeString('relation', { description: 'The IRI of the relation.' }),
    direction: t.field({ type: DirectionType, description: 'The direction of the triple.', resolve: getDirection }),
    entity: t.expose('entity', { type: EntityType, description: 'The other entity of the triple.' }),
  }),
});
const NeighbourConnection = createConnectionType(NeighbourType);

const RelationUseType = builder.objectRef<Omit<Edge<Entity>, 'entity'> & AdjacencyGroup>('RelationUse').implement({
  description: "An entity's triples of one relation and direction.",
  fields: (t) => ({
    relation: t.exposeString('relation', { description: 'The IRI of the relation.' }),
    direction: t.field({ type: DirectionType, description: 'The direction of the triples.', resolve: getDirection }),
    count: t.exposeInt('size', { description: 'The number of triples.' }),
  }),
});

export function getDirection({ isOutgoing }: { isOutgoing: boolean }): 'OUTGOING' | 'INCOMING' {
  return isOutgoing ? 'OUTGOING' : 'INCOMING';
}

export const languagesArgument = builder.args((t) => ({
  languages: t.stringList({
    required: true,
    defaultValue: ['en'],
    description: 'Language tags in order of preference.',
  }),
}));

export const neighbourArguments = builder.args((t) => ({
  relation: t.string({ description: 'Returns only triples of the relation with this IRI or local name.' }),
  direction: t.field({ type: DirectionType, description: 'Returns only triples in this direction.' }),
}));

builder.node(EntityType, {
  description: 'A node of a knowledge graph, or a row of a table.',
  ...createNodeOptions(
    'Entity',
    ({ graph, sourceId }) => `${graph}:${sourceId}`,
    (id, { graphs }) => getEntityById(id, graphs),
  ),
  fields: (t) => ({
    sourceId: t.exposeString('sourceId', { description: 'The IRI or row id of the entity in the imported files.' }),
    graph: t.field({
      type: GraphType,
      description: 'The graph that the entity belongs to.',
      resolve: ({ graph }, _, { graphs }) => graphs.getGraph(graph),
    }),
    vanished: t.boolean({
      description:
        'Whether a refresh has deleted the entity from its graph. It then has only its ids, labels and decisions.',
      resolve: isDeleted,
    }),
    label: t.string({
      description: "The entity's name in the first of `languages` that has one, else any name, else its source id.",
      args: languagesArgument,
      resolve: (entity, { languages }) => selectLabel(entity, languages) ?? entity.sourceId,
    }),
    caption: t.string({
      description:
        "A display text: the entity's name, or else the words of its IRI. For an opaque id such as `row-7`, some of the entity's values, or else of its neighbours' names, if it has any.",
      args: languagesArgument,
      resolve: (entity, { languages }, { graphs }) => getCaption(entity, languages, graphs),
    }),
    literals: t.field({
      description: "The entity's literal values, by attribute.",
      type: [LiteralType],
      args: {
        attribute: t.arg.string({
          description: 'Returns only values of the attribute with this IRI, local name or column header.',
        }),
        language: t.arg.string({ description: 'Returns only values in this language, or without a language tag.' }),
      },
      resolve: (entity, filter, context) => listLiterals(entity, filter, context),
    }),
    types: t.field({
      description: 'The classes of the entity.',
      type: EntityConnection,
      args: t.arg.connectionArgs(),
      resolve: async (entity, args, { graphs }) => {
        const classIds = await graphs.getDistinctNeighbourIds(
          entity.graph,
          await graphs.getTypeGroups(entity, 'classes'),
        );
        return paginateByOffset(args, classIds.length, ({ offset, limit }) =>
          graphs.getEntities(entity.graph, classIds.subarray(offset, offset + limit)),
        );
      },
    }),
    relations: t.field({
      description: 'The number of neighbours for each relation and direction.',
      type: [RelationUseType],
      resolve: ({ graph, adjacencyGroups }, _, { graphs, loaders }) => {
        loaders.workBudget.spend(adjacencyGroups.length);
        return andThen(graphs.getGraph(graph), ({ relations }) =>
          adjacencyGroups.map((group) => ({
            ...group,
            ...describeDirectedRelation(relations, group.directedRelation),
          })),
        );
      },
    }),
    neighbours: t.field({
      description: "The entity's triples, grouped by relation.",
      type: NeighbourConnection,
      args: { ...neighbourArguments, ...t.arg.connectionArgs() },
      resolve: ({ graph, adjacencyGroups }, args, { graphs }) =>
        andThen(graphs.getGraph(graph), ({ relations }) => {
          const groups = filterAdjacencyGroups(adjacencyGroups, relations, args);
          return paginateByOffset(args, countNeighbours(groups), (slice) =>
            listNeighbours({ graph, relations, groups }, slice, graphs),
          );
        }),
    }),
  }),
});

builder.queryField('entity', (t) =>
  t.field({
    ...requireRole('reader'),
    description: 'The entity with this global id. To find an entity by its source id, use `Graph.entity`.',
    type: EntityType,
    nullable: true,
    args: idArgument,
    resolve: (_, { id }, { graphs }) => getEntityById(id, graphs),
  }),
);
