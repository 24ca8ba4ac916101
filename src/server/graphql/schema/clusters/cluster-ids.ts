import {
  CLUSTER_ID_STATUSES,
  type ClusterLookup,
  getClusterById,
  lookUpCluster,
} from '../../../../services/clusters/cluster-ids.js';
import { parseNumericId } from '../../../../services/requests/global-ids.js';
import { builder } from '../builder.js';
import { createEnumType } from '../common/enums.js';
import { ClusterType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';

const ClusterIdStatusType = createEnumType('ClusterIdStatus', 'What has become of a cluster id.', CLUSTER_ID_STATUSES, {
  current: 'A cluster has this id.',
  redirected: 'Its cluster was merged into another.',
  deleted: 'All members of its cluster, or of the one that it redirects to, were deleted from their graphs.',
});

const ClusterLookupType = builder.objectRef<ClusterLookup>('ClusterLookup').implement({
  description: 'What a cluster id refers to now.',
  fields: (t) => ({
    status: t.expose('status', { type: ClusterIdStatusType, description: 'What has become of the id.' }),
    cluster: t.expose('view', {
      type: ClusterType,
      nullable: true,
      description: 'The cluster at the end of the redirects. Null if `status` is DELETED.',
    }),
  }),
});

const lookupArguments = builder.args((t) => ({
  id: t.id({
    required: true,
    description:
      'Any id that a cluster has had. With `alignmentId`, also a `clusterId` from a crosswalk, or the id of an entity or a fused entity.',
  }),
  alignmentId: t.id({ description: 'The id of the alignment.' }),
}));

function parseAlignmentId(alignmentId: string | null | undefined): number | undefined {
  return alignmentId == null ? undefined : parseNumericId('Alignment', alignmentId);
}

builder.queryFields((t) => ({
  cluster: t.field({
    ...requireRole('reader'),
    description:
      'The cluster with this id, or the one that it was merged into. A NOT_FOUND error says if all members were deleted.',
    type: ClusterType,
    nullable: true,
    args: lookupArguments,
    resolve: (_, { id, alignmentId }, context) => getClusterById(context, id, parseAlignmentId(alignmentId)),
  }),
  clusterLookup: t.field({
    ...requireRole('reader'),
    description: 'Like `cluster`, but it succeeds for every id that was ever issued.',
    type: ClusterLookupType,
    nullable: true,
    args: lookupArguments,
    resolve: (_, { id, alignmentId }, context) => lookUpCluster(context, id, parseAlignmentId(alignmentId)),
  }),
}));
