import { ClusterEditor, type ClusterEditOptions } from '../../../src/domain/clusters/cluster-editor.js';
import { getPartition } from '../../../src/domain/clusters/partition.js';
import { BatchPlan } from '../../../src/domain/decisions/batch-plan.js';
import { PairProjection, type RunResults } from '../../../src/domain/decisions/pair-projection.js';
import { NO_CONSTRAINTS } from '../../../src/linkage/clustering/cluster-records.js';
import { createPredictedResults } from '../../support/pair-projections.js';

export type ScoredLink = readonly [a: number, b: number, probability: number];

/** Builds the projection of a resolving alignment whose run scored `links` between record ids. */
export function createResolvingProjection(links: readonly ScoredLink[], overrides: Partial<RunResults> = {}) {
  const pairs = links
    .map(([a, b, probability]) => ({ leftId: Math.min(a, b), rightId: Math.max(a, b), probability }))
    .sort((a, b) => b.probability - a.probability);
  const graphs = [2, 3].map((id) => ({ id, isDuplicateFree: false }));
  return new PairProjection(
    { id: 1, graphs, isResolving: true, initialCardinality: 'many-to-many' },
    { ...createPredictedResults(pairs), constraints: NO_CONSTRAINTS, ...overrides },
  );
}

/** Records one edit as the server does, without storage. Returns the new decisions. */
export async function recordEdit(
  projection: PairProjection,
  edit: (editor: ClusterEditor) => Promise<void>,
  options?: ClusterEditOptions,
) {
  const plan = new BatchPlan(projection.decisionLog, projection.alignment.id, { author: 'curator', createdAt: '' });
  await edit(new ClusterEditor(projection, plan, options));
  projection.applyChange(await projection.previewDecisions(plan.newDecisions));
  return plan.newDecisions;
}

/** Merges the clusters of `recordIds`. */
export function mergeClusters(projection: PairProjection, recordIds: number[], options?: ClusterEditOptions) {
  const clusters = recordIds.map((recordId) => getPartition(projection).getCluster(recordId));
  return recordEdit(projection, (editor) => editor.mergeClusters(clusters), options);
}

/** Splits `parts` from the cluster that has them. */
export function splitCluster(projection: PairProjection, parts: number[][], options?: ClusterEditOptions) {
  const cluster = getPartition(projection).getCluster(parts[0][0]);
  return recordEdit(projection, (editor) => editor.splitCluster(cluster, parts), options);
}

/** Returns the members of each cluster of two or more, in order of first member. */
export function listMembers(projection: PairProjection) {
  return [...getPartition(projection).listClusters()].map(({ members }) => members).sort((a, b) => a[0] - b[0]);
}
