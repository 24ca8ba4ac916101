import {
  type ClusterEdit,
  MAX_MERGED_CLUSTERS,
  mergeClusters,
  splitCluster,
} from '../../../../services/clusters/edit-clusters.js';
import { builder } from '../builder.js';
import { requestIdArgument } from '../common/arguments.js';
import { ClusterType } from '../common/refs.js';
import { BatchType } from '../decisions/decision.js';
import { DECISION_MUTATION_OPTIONS, NOTE_OPTIONS, REPLACES_OPTIONS } from '../decisions/mutations.js';

const editArguments = builder.args((t) => ({
  replaces: t.idList(REPLACES_OPTIONS),
  overrule: t.boolean({
    required: true,
    defaultValue: false,
    description: "Whether to overrule all contradicting curators' decisions, without listing them in `replaces`.",
  }),
  note: t.string(NOTE_OPTIONS),
  ...requestIdArgument,
}));

const clusterArguments = builder.args((t) => ({
  clusterId: t.id({ required: true, description: 'A current or former `Cluster.id`.' }),
  version: t.string({ description: 'If given, the edit fails with a CONFLICT unless the cluster has this `version`.' }),
}));

const ClusterEditType = builder.objectRef<ClusterEdit>('ClusterEdit').implement({
  description: 'The result of a merge, a split or a removal.',
  fields: (t) => ({
    clusters: t.expose('clusters', {
      type: [ClusterType],
      description:
        'The merged cluster; or the cluster of each listed part, or of the removed member, and then that of the other members.',
    }),
    batch: t.expose('batch', {
      type: BatchType,
      nullable: true,
      description: 'The new decisions, which `undoBatch` reverts. Null if the clusters were already merged.',
    }),
  }),
});

builder.mutationFields((t) => ({
  mergeClusters: t.field({
    ...DECISION_MUTATION_OPTIONS,
    description: 'Makes all members of some clusters one cluster, by a batch of decisions that every later run obeys.',
    type: ClusterEditType,
    args: {
      clusterIds: t.arg.idList({
        required: true,
        description: `From 2 to ${MAX_MERGED_CLUSTERS} current or former ids of one alignment's clusters.`,
      }),
      versions: t.arg.stringList({
        description: 'If given, the edit fails with a CONFLICT unless each cluster has the `version` at its index.',
      }),
      ...editArguments,
    },
    resolve: (_, args, context) => mergeClusters(args, context),
  }),
  splitCluster: t.field({
    ...DECISION_MUTATION_OPTIONS,
    description: 'Splits a cluster into exactly the given parts, by a batch of decisions that every later run obeys.',
    type: ClusterEditType,
    args: {
      ...clusterArguments,
      parts: t.arg({
        type: t.arg.listRef(t.arg.listRef('ID')),
        required: true,
        description: 'The entity ids of each part. The members that no part lists form one more part.',
      }),
      ...editArguments,
    },
    resolve: (_, args, context) => splitCluster(args, context),
  }),
  removeClusterMember: t.field({
    ...DECISION_MUTATION_OPTIONS,
    description: 'Makes one member a cluster of its own, and keeps the other members together.',
    type: ClusterEditType,
    args: {
      ...clusterArguments,
      entityId: t.arg.id({ required: true, description: 'The id of the entity to remove.' }),
      ...editArguments,
    },
    resolve: (_, { entityId, ...args }, context) => splitCluster({ ...args, parts: [[entityId]] }, context),
  }),
}));
