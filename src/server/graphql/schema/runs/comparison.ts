import {
  CLUSTER_DIFFERENCE_KINDS,
  type ClusterDifference,
  getLinkComparison,
  getPartitionComparison,
  type ProjectionPair,
} from '../../../../domain/clusters/compare-projections.js';
import type { ClusterView } from '../../../../domain/clusters/partition.js';
import { getWeakestMembership } from '../../../../domain/model/cluster.js';
import { getAlignmentMetrics } from '../../../../domain/review/alignment-metrics.js';
import { findClusterLabel, loadRecordEntity } from '../../../../services/queries/cluster-queries.js';
import { loadComparedProjections } from '../../../../services/queries/comparison-queries.js';
import { builder } from '../builder.js';
import { getScanComplexity } from '../common/complexity.js';
import { createEnumType } from '../common/enums.js';
import { paginateFiltered, paginateMapped } from '../common/pagination.js';
import { ClusterConnection, createConnectionType, EntityConnection, PairConnection, RunType } from '../common/refs.js';
import { languagesArgument } from '../entities/entity.js';
import { MetricsType } from '../pairs/metrics.js';

/** A comparison may load a run's pairs, so the default cost limit admits only a few in one operation. */
const COMPARISON_COST = 20_000;

const ProposedClusterType = builder.objectRef<ClusterView>('ProposedCluster').implement({
  description: 'A cluster that the compared run would give. It gets an id only if that run becomes current.',
  fields: (t) => ({
    label: t.string({
      description: 'The most frequent name among the first members, or else a source id.',
      args: languagesArgument,
      resolve: (view, { languages }, { graphs }) => findClusterLabel(view, languages, graphs),
    }),
    size: t.int({ description: 'The number of members.', resolve: ({ cluster }) => cluster.members.length }),
    probability: t.float({
      description: 'The probability of the weakest membership.',
      resolve: ({ cluster }) => getWeakestMembership(cluster),
    }),
    entities: t.field({
      description: 'The members, in a stable order.',
      type: EntityConnection,
      args: t.arg.connectionArgs(),
      resolve: ({ projection, cluster }, args, { graphs }) =>
        paginateMapped(args, cluster.members, (recordId) => loadRecordEntity(projection, recordId, graphs)),
    }),
  }),
});
const ProposedClusterConnection = createConnectionType(ProposedClusterType);

const ClusterDifferenceKindType = createEnumType(
  'ClusterDifferenceKind',
  'The way in which the compared run clusters some entities differently.',
  CLUSTER_DIFFERENCE_KINDS,
  {
    merged: 'Several current clusters would become one.',
    split: 'One current cluster would become several.',
    regrouped: 'Several current clusters would become several others.',
  },
);

const ClusterDifferenceType = builder.objectRef<ClusterDifference & ProjectionPair>('ClusterDifference').implement({
  description: 'Current clusters, and those that would replace them. Both sides have the same entities.',
  fields: (t) => ({
    kind: t.expose('kind', { type: ClusterDifferenceKindType, description: 'The kind of difference.' }),
    entityCount: t.exposeInt('recordCount', { description: 'The number of entities on either side.' }),
    before: t.field({
      description: 'The current clusters, largest first.',
      type: ClusterConnection,
      args: t.arg.connectionArgs(),
      resolve: ({ before, current }, args) =>
        paginateMapped(args, before, (cluster) => ({ projection: current, cluster })),
    }),
    after: t.field({
      description: 'The clusters that would replace them, largest first.',
      type: ProposedClusterConnection,
      args: t.arg.connectionArgs(),
      resolve: ({ after, candidate }, args) =>
        paginateMapped(args, after, (cluster) => ({ projection: candidate, cluster })),
    }),
  }),
});
const ClusterDifferenceConnection = createConnectionType(ClusterDifferenceType);

const RunComparisonType = builder.objectRef<ProjectionPair>('RunComparison').implement({
  description: 'What would change if a run became current. All current decisions are applied to both sides.',
  fields: (t) => ({
    currentRun: t.field({
      description: 'The run that it is compared with. Null if there is none, so that only decisions give links.',
      type: RunType,
      nullable: true,
      resolve: ({ current: { results } }, _, { loaders }) =>
        results.run === undefined ? null : loaders.getRun(results.run),
    }),
    threshold: t.float({
      description: 'The threshold that is applied to the compared run.',
      resolve: ({ candidate }) => candidate.results.threshold,
    }),
    metrics: t.field({
      description: "Statistics on the compared run's pairs at that threshold.",
      type: MetricsType,
      resolve: ({ candidate }) => getAlignmentMetrics(candidate),
    }),
    gainedLinks: t.field({
      description: 'The links that only the compared run has, as its pairs, in order of rank.',
      type: PairConnection,
      args: t.arg.connectionArgs(),
      resolve: (projections, args) =>
        paginateMapped(args, getLinkComparison(projections).gained, (index) => projections.candidate.getPair(index)),
    }),
    lostLinks: t.field({
      description: 'The links that only the current run has, as its pairs, in order of rank.',
      type: PairConnection,
      args: t.arg.connectionArgs(),
      resolve: (projections, args) =>
        paginateMapped(args, getLinkComparison(projections).lost, (index) => projections.current.getPair(index)),
    }),
    unchangedLinkCount: t.int({
      description: 'The number of links that both have.',
      resolve: (projections) => getLinkComparison(projections).unchangedCount,
    }),
    clusterDifferences: t.field({
      description: 'The differences between the clusters, those with the most entities first.',
      type: ClusterDifferenceConnection,
      args: {
        kind: t.arg({ type: ClusterDifferenceKindType, description: 'Returns only differences of this kind.' }),
        ...t.arg.connectionArgs(),
      },
      complexity: (args) => getScanComplexity(args),
      resolve: (projections, { kind, ...args }) => {
        const { differences } = getPartitionComparison(projections);
        return paginateFiltered(
          args,
          { start: 0, end: differences.length },
          kind ? (index) => differences[index].kind === kind : undefined,
          (index) => ({ ...differences[index], ...projections }),
        );
      },
    }),
    unchangedClusterCount: t.int({
      description: 'The number of clusters of two or more entities that both have.',
      resolve: (projections) => getPartitionComparison(projections).unchangedCount,
    }),
  }),
});

builder.objectField(RunType, 'comparison', (t) =>
  t.field({
    description:
      "Compares the run with the current one. On the current run itself, it previews `setThreshold`. Null until the run's pairs are stored.",
    type: RunComparisonType,
    nullable: true,
    args: {
      threshold: t.arg.float({
        description: 'At least `Alignment.minThreshold`, and below 1. Defaults to `appliedThreshold`.',
      }),
    },
    complexity: { field: COMPARISON_COST, multiplier: 1 },
    resolve: (run, { threshold }, context) => loadComparedProjections(run, threshold ?? undefined, context),
  }),
);
