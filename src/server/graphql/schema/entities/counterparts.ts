import { type LinkHop, listEntityDecisions } from '../../../../domain/decisions/link-traversal.js';
import { rankCandidates, rankCounterparts } from '../../../../services/queries/entity-queries.js';
import { getProjectionForEntity } from '../../../../services/requests/node-lookup.js';
import { builder } from '../builder.js';
import { alignmentIdArgument } from '../common/arguments.js';
import { paginateBySortKey, paginateIds } from '../common/pagination.js';
import { createConnectionType, DecisionConnection, EntityType, PairConnection, PairType } from '../common/refs.js';

const CounterpartType = builder.objectRef<LinkHop>('Counterpart').implement({
  description: 'An entity that is linked to this entity.',
  fields: (t) => ({
    entity: t.field({
      type: EntityType,
      description: 'The linked entity.',
      resolve: ({ target }, _, { graphs }) => graphs.getEntity(target.graph, target.entityId),
    }),
    pair: t.expose('pair', { type: PairType, description: 'The pair that links the two entities.' }),
  }),
});

const CounterpartConnection = createConnectionType(CounterpartType);

builder.objectFields(EntityType, (t) => ({
  counterpart: t.field({
    description:
      'The best linked entity in the alignment: a confirmed one, or else the most probable match. `counterparts` lists all.',
    type: EntityType,
    nullable: true,
    args: alignmentIdArgument,
    resolve: async (entity, { alignmentId }, { loaders, graphs }) => {
      const best = rankCounterparts(entity, [await getProjectionForEntity(entity, alignmentId, loaders)]).at(0);
      return best && graphs.getEntity(best.target.graph, best.target.entityId);
    },
  }),
  counterparts: t.field({
    description:
      'The directly linked entities: confirmed ones first, then by descending probability. A cluster may have further members, which chains of links join.',
    type: CounterpartConnection,
    args: {
      alignmentId: t.arg.id({ description: 'The id of the alignment whose links are listed. By default, all.' }),
      ...t.arg.connectionArgs(),
    },
    resolve: async (entity, args, { loaders }) => {
      const projections =
        args.alignmentId == null
          ? await loaders.loadProjections(entity.graph)
          : [await getProjectionForEntity(entity, args.alignmentId, loaders)];
      return paginateBySortKey(args, rankCounterparts(entity, projections), (hop) => hop);
    },
  }),
  candidates: t.field({
    description: "The entity's pairs of any status in an alignment, by descending probability.",
    type: PairConnection,
    args: { ...alignmentIdArgument, ...t.arg.connectionArgs() },
    resolve: async (entity, args, { loaders }) => {
      const projection = await getProjectionForEntity(entity, args.alignmentId, loaders);
      return paginateBySortKey(args, rankCandidates(entity, projection), ({ pair }) => pair);
    },
  }),
  decisions: t.field({
    description: 'The decisions in effect on the entity in an alignment, including seeds and NO_COUNTERPART.',
    type: DecisionConnection,
    args: { ...alignmentIdArgument, ...t.arg.connectionArgs() },
    resolve: async (entity, args, { loaders }) => {
      const projection = await getProjectionForEntity(entity, args.alignmentId, loaders);
      const decisionNumbers = listEntityDecisions(projection, entity).map(({ number }) => number);
      return paginateIds(args, decisionNumbers, (decisionNumber) => projection.decisionLog.getDecision(decisionNumber));
    },
  }),
}));
