import { CLUSTER_ORDERS, type ClusterCounts } from '../../../../domain/clusters/cluster-list.js';
import { getClusterView } from '../../../../domain/clusters/partition.js';
import { loadClusterCounts, queryClusterKeys } from '../../../../services/queries/cluster-queries.js';
import { MAX_SEARCH_HITS } from '../../../../storage/projections/entity-search.js';
import { builder } from '../builder.js';
import { getScanComplexity } from '../common/complexity.js';
import { createEnumType } from '../common/enums.js';
import { paginateBySortKey } from '../common/pagination.js';
import { validateProbability } from '../common/ranges.js';
import { AlignmentType, ClusterConnection } from '../common/refs.js';

const ClusterOrderType = createEnumType('ClusterOrder', 'The order of a list of clusters.', CLUSTER_ORDERS, {
  'largest-first': 'By descending number of members.',
  'smallest-first': 'By ascending number of members.',
  'least-probable-first': 'By ascending probability of the weakest membership.',
  'most-probable-first': 'By descending probability of the weakest membership.',
});

const ClusterCountsType = builder.objectRef<ClusterCounts>('ClusterCounts').implement({
  description: "Statistics of an alignment's clusters.",
  fields: (t) => ({
    total: t.exposeInt('total', { description: 'The number of clusters, including singletons.' }),
    singletons: t.exposeInt('singletons', { description: 'The number of clusters with one member.' }),
    records: t.exposeInt('records', { description: "The number of entities in the alignment's graphs." }),
    maxSize: t.exposeInt('maxSize', { description: 'The number of members of the largest cluster.' }),
    withConflicts: t.exposeInt('withConflicts', { description: 'The number of clusters that have a conflict.' }),
    withWeakBridges: t.exposeInt('withWeakBridges', { description: 'The number of clusters that have a weak bridge.' }),
  }),
});

const filterArguments = builder.args((t) => ({
  minSize: t.int({ description: 'Returns only clusters with at least this many members. 2 omits singletons.' }),
  maxSize: t.int({ description: 'Returns only clusters with at most this many members.' }),
  minProbability: t.float({ description: 'Returns only clusters whose `probability` is at least this.' }),
  maxProbability: t.float({ description: 'Returns only clusters whose `probability` is at most this.' }),
  hasConflict: t.boolean({ description: 'Returns only clusters with a conflict if true, and without one if false.' }),
  hasWeakBridge: t.boolean({
    description: 'Returns only clusters with a weak bridge if true, and without one if false.',
  }),
  reviewed: t.boolean({ description: 'Returns only clusters whose `reviewed` has this value.' }),
}));

builder.objectFields(AlignmentType, (t) => ({
  clusters: t.field({
    description: 'The current clusters, including singletons.',
    type: ClusterConnection,
    args: {
      ...filterArguments,
      graphIds: t.arg.idList({ description: 'Returns only clusters with a member of each of these graphs.' }),
      text: t.arg.string({
        description: `Returns only the clusters of the ${MAX_SEARCH_HITS} entities that \`search\` finds for this text.`,
      }),
      orderBy: t.arg({
        type: ClusterOrderType,
        description: 'Defaults to the relevance to `text`, or else to LARGEST_FIRST.',
      }),
      ...t.arg.connectionArgs(),
    },
    complexity: (args) => getScanComplexity(args),
    resolve: async ({ id }, args, context) => {
      const { minSize, maxSize, hasConflict, hasWeakBridge, reviewed, graphIds, text, orderBy: order } = args;
      const minProbability = validateProbability('minProbability', args.minProbability);
      const maxProbability = validateProbability('maxProbability', args.maxProbability);
      const filter = { minSize, maxSize, minProbability, maxProbability, hasConflict, hasWeakBridge, reviewed };
      const projection = await context.loaders.getProjection(id);
      const sortKeys = await queryClusterKeys(projection, { filter, graphIds, text, order }, context);
      return paginateBySortKey(args, sortKeys, ({ tiebreaker }) => getClusterView(projection, tiebreaker));
    },
  }),
  clusterCounts: t.field({
    description: 'Statistics of the current clusters.',
    type: ClusterCountsType,
    complexity: getScanComplexity({ first: 1 }),
    resolve: async ({ id }, _, { loaders, graphs }) => loadClusterCounts(await loaders.getProjection(id), graphs),
  }),
}));
