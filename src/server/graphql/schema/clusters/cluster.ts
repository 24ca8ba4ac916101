import { andThen } from '../../../../common/maybe-promise.js';
import { isReviewed, listGraphIndexes } from '../../../../domain/clusters/cluster-list.js';
import type { ClusterView } from '../../../../domain/clusters/partition.js';
import { listInnerPairs, listRecordHistory } from '../../../../domain/clusters/record-pairs.js';
import type { Pair } from '../../../../domain/decisions/pair-projection.js';
import { PAIR_ROLES } from '../../../../domain/decisions/rescore.js';
import { computeClusterVersion, getWeakestMembership } from '../../../../domain/model/cluster.js';
import type { Entity } from '../../../../domain/model/entity.js';
import { listSliceIndexes } from '../../../../domain/model/keys.js';
import { getClusterById, getClusterId } from '../../../../services/clusters/cluster-ids.js';
import {
  findClusterLabel,
  findEntityCluster,
  listEntityClusters,
  loadRecordEntity,
} from '../../../../services/queries/cluster-queries.js';
import { getProjectionForEntity } from '../../../../services/requests/node-lookup.js';
import type { Context } from '../../context.js';
import { builder } from '../builder.js';
import { alignmentIdArgument } from '../common/arguments.js';
import { createEnumType } from '../common/enums.js';
import { paginateArray, paginateByOffset } from '../common/pagination.js';
import {
  AlignmentType,
  ClusterConnection,
  ClusterType,
  createConnectionType,
  createNodeOptions,
  DecisionConnection,
  EntityType,
  GraphType,
  PairConnection,
  PairType,
} from '../common/refs.js';
import { languagesArgument } from '../entities/entity.js';
import { FusedEntityType } from '../fusion/fused-entity.js';

const ClusterMemberType = builder.objectRef<{ entity: Entity; probability: number }>('ClusterMember').implement({
  description: 'The membership of an entity in a cluster.',
  fields: (t) => ({
    entity: t.expose('entity', { type: EntityType, description: 'The member.' }),
    probability: t.exposeFloat('probability', {
      description:
        'The probability that the entity belongs with the other members. For an only member, the probability that it has no match.',
    }),
  }),
});
const ClusterMemberConnection = createConnectionType(ClusterMemberType);

/** Returns the cluster's record ids, and charges the request for reading all of them. */
function readMembers({ cluster }: ClusterView, { loaders }: Context): readonly number[] {
  loaders.workBudget.spend(cluster.members.length);
  return cluster.members;
}

function listPairs({ projection }: ClusterView, pairIndexes: readonly number[]): Pair[] {
  return pairIndexes.map((pairIndex) => projection.getPair(pairIndex));
}

builder.node(ClusterType, {
  description:
    "The entities that one alignment's current run and decisions count as the same. Each entity of the alignment's graphs is in exactly one cluster, which may have no other member.",
  ...createNodeOptions<ClusterView>(
    'Cluster',
    (view, _, context) =>
      andThen(getClusterId(context, view), (clusterId) => `${view.projection.alignment.id}:${clusterId}`),
    (id, context) => getClusterById(context, id),
  ),
  fields: (t) => ({
    clusterId: t.string({
      description: 'The stable id of the cluster within its alignment, as in golden records and crosswalks.',
      resolve: (view, _, context) => getClusterId(context, view),
    }),
    version: t.string({
      description:
        'An opaque value that changes whenever the members do. Pass it to an edit, so that the edit fails if they have changed since.',
      resolve: (view, _, context) => computeClusterVersion(readMembers(view, context)),
    }),
    alignment: t.field({
      type: AlignmentType,
      description: 'The alignment that the cluster belongs to.',
      resolve: ({ projection }, _, { loaders }) => loaders.getAlignment(projection.alignment.id),
    }),
    label: t.string({
      description: 'The most frequent name among the first members, or else a source id.',
      args: languagesArgument,
      resolve: (view, { languages }, { graphs }) => findClusterLabel(view, languages, graphs),
    }),
    size: t.int({ description: 'The number of members.', resolve: ({ cluster }) => cluster.members.length }),
    graphs: t.field({
      type: [GraphType],
      description: "The graphs that have a member, in the alignment's order.",
      resolve: (view, _, context) =>
        listGraphIndexes(readMembers(view, context)).map((graphIndex) =>
          context.graphs.getGraph(view.projection.alignment.graphs[graphIndex].id),
        ),
    }),
    probability: t.float({
      description: 'The probability of the weakest membership.',
      resolve: ({ cluster }) => getWeakestMembership(cluster),
    }),
    reviewed: t.boolean({
      description: "Whether a curator's decision other than UNSURE is in effect for a member.",
      resolve: (view, _, context) => isReviewed(view.projection, readMembers(view, context)),
    }),
    members: t.field({
      description: 'The members with their probabilities, in a stable order.',
      type: ClusterMemberConnection,
      args: t.arg.connectionArgs(),
      resolve: ({ projection, cluster: { members, probabilities } }, args, { graphs }) =>
        paginateByOffset(args, members.length, (slice) =>
          Promise.all(
            listSliceIndexes(slice).map(async (index) => ({
              entity: await loadRecordEntity(projection, members[index], graphs),
              probability: probabilities[index],
            })),
          ),
        ),
    }),
    links: t.field({
      description: 'The links between the members, most probable first.',
      type: PairConnection,
      args: t.arg.connectionArgs(),
      resolve: (view, args, context) => {
        const links = listInnerPairs(view.projection, view.cluster.members).filter(({ isLink }) => isLink);
        context.loaders.workBudget.spend(links.length);
        return paginateArray(
          args,
          links.sort((a, b) => b.probability - a.probability),
        );
      },
    }),
    weakBridges: t.field({
      description:
        'The undecided links that join two parts of the cluster which little else joins. A two-graph alignment has none.',
      type: PairConnection,
      args: t.arg.connectionArgs(),
      resolve: (view, args) => paginateArray(args, listPairs(view, view.cluster.weakBridges)),
    }),
    conflicts: t.field({
      description:
        'The pairs from a member to another cluster that are confirmed, or undecided and above the threshold. A constraint, a rejection or the other pairs keep the two clusters apart.',
      type: PairConnection,
      args: t.arg.connectionArgs(),
      resolve: (view, args) => paginateArray(args, listPairs(view, view.cluster.conflicts)),
    }),
    decisions: t.field({
      description: 'All seeds, decisions and undos on the members, oldest first.',
      type: DecisionConnection,
      args: t.arg.connectionArgs(),
      resolve: (view, args, context) => {
        const decisions = listRecordHistory(view.projection, readMembers(view, context));
        context.loaders.workBudget.spend(decisions.length);
        return paginateArray(args, decisions);
      },
    }),
  }),
});

const PairRoleType = createEnumType('PairRole', 'The reason for which a pair is reviewed first.', PAIR_ROLES, {
  'weak-bridge': 'It is in `Cluster.weakBridges`.',
  conflict: 'It is in `Cluster.conflicts`.',
});

builder.objectField(PairType, 'role', (t) =>
  t.field({
    description: 'Whether the pair is a weak bridge or a conflict of a resolving alignment. Otherwise null.',
    type: PairRoleType,
    nullable: true,
    resolve: ({ projection, pairIndex }) => projection.getPairState(pairIndex).role,
  }),
);

builder.objectField(EntityType, 'cluster', (t) =>
  t.field({
    description: "The entity's cluster in an alignment of its graph. Null if a refresh has deleted the entity.",
    type: ClusterType,
    nullable: true,
    args: alignmentIdArgument,
    resolve: async (entity, { alignmentId }, { loaders }) =>
      findEntityCluster(await getProjectionForEntity(entity, alignmentId, loaders), entity),
  }),
);

builder.objectField(FusedEntityType, 'clusters', (t) =>
  t.field({
    description: "The members' clusters in all alignments of their graphs, oldest alignment first.",
    type: ClusterConnection,
    args: t.arg.connectionArgs(),
    resolve: async ({ members }, args, context) => paginateArray(args, await listEntityClusters(members, context)),
  }),
);
