import { FUSION_CONFLICT_KINDS, type FusionConflict } from '../../../../domain/fusion/cluster-entities.js';
import type { FusedEntity } from '../../../../domain/fusion/entity-fuser.js';
import { findFusedLabel } from '../../../../domain/fusion/fused-label.js';
import { isDeleted } from '../../../../domain/model/entity.js';
import { createFusionSource } from '../../../../services/fusion/fusion-source.js';
import { type FusedNeighbour, openFusedNeighbours } from '../../../../services/queries/fusion-queries.js';
import { getEntityById } from '../../../../services/requests/node-lookup.js';
import type { Context } from '../../context.js';
import { builder } from '../builder.js';
import { createEnumType } from '../common/enums.js';
import { paginateArray, paginateByOffset } from '../common/pagination.js';
import {
  createConnectionType,
  createNodeOptions,
  DecisionType,
  EntityConnection,
  EntityType,
  PairConnection,
  PairType,
} from '../common/refs.js';
import { DirectionType, getDirection, languagesArgument, neighbourArguments } from '../entities/entity.js';
import { requireRole } from '../plugins/roles.js';

export const FusedEntityType = builder.objectRef<FusedEntity>('FusedEntity');

const FUSION_COMPLEXITY = { field: 10, multiplier: 1 };

const FusionConflictKindType = createEnumType(
  'FusionConflictKind',
  'The constraint that fusing along a link would have violated.',
  FUSION_CONFLICT_KINDS,
  {
    rejected: 'A curator has rejected a pair of two of the members.',
    'no-counterpart': "A curator has marked a member as having no counterpart in another member's graph.",
    'same-graph': 'Two members would be in the same graph. Confirm the link if they are duplicates.',
  },
);

const FusionConflictType = builder.objectRef<FusionConflict>('FusionConflict').implement({
  description: 'A link that fusion skipped. Both fused entities that it would have merged report it.',
  fields: (t) => ({
    kind: t.expose('kind', { type: FusionConflictKindType, description: 'The reason for which the link was skipped.' }),
    link: t.expose('link', {
      type: PairType,
      description: 'The skipped link. It remains a link in its own alignment.',
    }),
    decision: t.expose('decision', {
      type: DecisionType,
      nullable: true,
      description: 'The conflicting decision. Null for SAME_GRAPH.',
    }),
  }),
});
const FusionConflictConnection = createConnectionType(FusionConflictType);

async function getFusedEntityById(id: string, { graphs, loaders }: Context): Promise<FusedEntity> {
  return loaders.fuser.fuseEntity(await getEntityById(id, graphs, 'FusedEntity'));
}

builder.node(FusedEntityType, {
  description:
    "A cluster of entities that links connect, across all alignments. Its id is derived from its first member's, and an id derived from any other member's also resolves to it.",
  ...createNodeOptions<FusedEntity>(
    'FusedEntity',
    ({ members: [{ graph, sourceId }] }) => `${graph}:${sourceId}`,
    getFusedEntityById,
  ),
  fields: (t) => ({
    label: t.string({
      description: "A member's name in the first of `languages` that has one, else any name, else a source id.",
      args: languagesArgument,
      resolve: (fusedEntity, { languages }, { graphs, loaders }) => {
        loaders.workBudget.spend(fusedEntity.members.length);
        return findFusedLabel(fusedEntity, languages, createFusionSource(graphs));
      },
    }),
    vanished: t.boolean({
      description:
        'Whether a refresh has deleted the entity that this id refers to. That entity is then the only member.',
      resolve: ({ members }) => isDeleted(members[0]),
    }),
    members: t.field({
      description: 'The members, ordered by graph, oldest first, and then by source id.',
      type: EntityConnection,
      args: t.arg.connectionArgs(),
      resolve: ({ members }, args) => paginateArray(args, members),
    }),
    links: t.field({
      description: 'The links that connect the members, most confident first.',
      type: PairConnection,
      args: t.arg.connectionArgs(),
      resolve: ({ links }, args) => paginateArray(args, links),
    }),
    conflicts: t.field({
      description: "The members' links that fusion skipped, most confident first.",
      type: FusionConflictConnection,
      args: t.arg.connectionArgs(),
      resolve: ({ conflicts }, args) => paginateArray(args, conflicts),
    }),
  }),
});

builder.objectField(EntityType, 'fused', (t) =>
  t.field({
    description:
      'The fused entity that this entity is a member of, which may have no other member. Null, with an error, if its links reach too many entities.',
    type: FusedEntityType,
    nullable: true,
    complexity: FUSION_COMPLEXITY,
    resolve: (entity, _, { loaders }) => loaders.fuser.fuseEntity(entity),
  }),
);

builder.queryField('fusedEntity', (t) =>
  t.field({
    ...requireRole('reader'),
    description:
      'The fused entity with this id. After a merge or a split, an old id resolves to the fused entity that now has its first member.',
    type: FusedEntityType,
    nullable: true,
    complexity: FUSION_COMPLEXITY,
    args: { id: t.arg.id({ required: true, description: 'A current or former id of the fused entity.' }) },
    resolve: (_, { id }, context) => getFusedEntityById(id, context),
  }),
);

const FusedNeighbourType = builder.objectRef<FusedNeighbour>('FusedNeighbour').implement({
  description: 'A triple of one member of a fused entity.',
  fields: (t) => ({
    member: t.expose('member', { type: EntityType, description: 'The member that has the triple.' }),
    relation: t.exposeString('relation', { description: "The IRI of the relation in the member's graph." }),
    direction: t.field({ type: DirectionType, description: 'The direction of the triple.', resolve: getDirection }),
    entity: t.expose('entity', {
      type: EntityType,
      description: "The other entity of the triple, in the member's graph.",
    }),
  }),
});
const FusedNeighbourConnection = createConnectionType(FusedNeighbourType);

builder.objectField(FusedEntityType, 'neighbours', (t) =>
  t.field({
    description: 'The triples of all members, ordered by member and then by relation.',
    type: FusedNeighbourConnection,
    args: { ...neighbourArguments, ...t.arg.connectionArgs() },
    resolve: async (fusedEntity, args, context) => {
      const { count, readSlice } = await openFusedNeighbours(fusedEntity, args, context);
      return paginateByOffset(args, count, readSlice);
    },
  }),
);
