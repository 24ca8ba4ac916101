import { createTwoGraphScope } from '../../src/domain/model/alignment.js';
import { BatchPlan } from '../../src/domain/decisions/batch-plan.js';
import { type AdjacencySource, NeighbourEvidence } from '../../src/domain/decisions/neighbour-evidence.js';
import { PairProjection, type RunResults } from '../../src/domain/decisions/pair-projection.js';
import { appendCounterfactuals, buildScoreColumns, RunPairTable } from '../../src/domain/decisions/run-pair-table.js';
import type { EntityIdPair, PairIds } from '../../src/domain/model/decision.js';
import { buildAdjacency } from '../../src/graph/adjacency.js';
import type { KnowledgeGraph } from '../../src/graph/model/knowledge-graph.js';
import type { Verdict } from '../../src/graph/model/labels.js';
import type { Alignment } from '../../src/linkage/alignment.js';
import { selectPcgNodes } from '../../src/linkage/assignment/pcg-nodes.js';
import type { ScoredPair } from '../../src/linkage/assignment/ranking.js';
import { createInfluenceEstimator } from '../../src/linkage/explanation/active-learning.js';
import type { Cardinality } from '../../src/linkage/task/cardinality.js';

const EMPTY_ADJACENCY: AdjacencySource = { relations: [], loadNeighbours: () => Promise.resolve([]) };

function createAdjacencySource(graph: KnowledgeGraph): AdjacencySource {
  const { groupStart, groupRelation, groupNeighbourStart, groupNeighbours } = buildAdjacency(graph, {
    keepLoops: true,
  });
  const loadNeighbours = async (entityId: number, maxGroupSize: number) =>
    [...groupRelation.subarray(groupStart[entityId], groupStart[entityId + 1])]
      .map((directedRelation, offset) => {
        const group = groupStart[entityId] + offset;
        const entityIds = groupNeighbours.subarray(groupNeighbourStart[group], groupNeighbourStart[group + 1]);
        return { directedRelation, entityIds };
      })
      .filter(({ entityIds }) => entityIds.length <= maxGroupSize);
  return { relations: graph.relations, loadNeighbours };
}

/** Converts a result of the library to the run results that a server would store and load. */
export function buildRunResults(
  result: Alignment,
  appliedDecisionCount: number,
  threshold = 0.5,
  counterfactuals: readonly ScoredPair[] = [],
): RunResults {
  const ranked = selectPcgNodes(result.ranking);
  const rows = appendCounterfactuals(ranked, counterfactuals);
  const pairTable = new RunPairTable(buildScoreColumns(rows, createInfluenceEstimator(result.ranking)), ranked.length);
  const correspondences = result.correspondences();
  const graphs = { left: createAdjacencySource(result.left), right: createAdjacencySource(result.right) };
  const evidence = new NeighbourEvidence(graphs, pairTable, correspondences);
  return { run: 1, threshold, appliedDecisionCount, pairTable, correspondences, evidence };
}

/** Builds the results of a run that predicted `pairs`, with a threshold of 0.5 and no evidence from neighbours. */
export function createPredictedResults(pairs: readonly (EntityIdPair & { probability: number })[]): RunResults {
  const threshold = 0.5;
  const rows = pairs.map(({ leftId, rightId, probability }): ScoredPair => ({
    leftIndex: leftId,
    rightIndex: rightId,
    probability,
    origin: 'predicted',
    match: probability > threshold,
  }));
  const pairTable = new RunPairTable(buildScoreColumns(rows, () => 1));
  const evidence = new NeighbourEvidence({ left: EMPTY_ADJACENCY, right: EMPTY_ADJACENCY }, pairTable, []);
  return { run: 1, threshold, appliedDecisionCount: 0, pairTable, correspondences: [], evidence };
}

/** @param seeds Pairs of a left and a right entity id. */
export async function createProjection(
  results: RunResults,
  seeds: readonly (readonly number[])[],
  cardinality: Cardinality = 'one-to-one',
) {
  const projection = new PairProjection(
    { id: 1, ...createTwoGraphScope(2, 3), initialCardinality: cardinality },
    results,
  );
  const seedFields = { alignment: 1, verdict: 'SAME', author: 'seeds', createdAt: '' } as const;
  const decisions = seeds.map(([leftId, rightId], number) => ({ ...seedFields, leftId, rightId, number }));
  projection.applyChange(await projection.previewDecisions(decisions));
  return projection;
}

/** Records a batch as `DecisionService` does, without storage. Returns the resulting decision of each operation. */
export async function recordBatch(
  projection: PairProjection,
  buildPlan: (plan: BatchPlan) => void,
  author = 'curator',
) {
  const plan = new BatchPlan(projection.decisionLog, projection.alignment.id, { author, createdAt: '' });
  buildPlan(plan);
  projection.applyChange(await projection.previewDecisions(plan.newDecisions));
  return plan.resultDecisions;
}

export function listPairs(projection: PairProjection) {
  return Array.from({ length: projection.pairCount }, (_, pairIndex) => projection.getPair(pairIndex));
}

export interface ProjectionSpec {
  /** Graph ids. */
  left: number;
  right: number;
  cardinality?: Cardinality;
  pairs?: (EntityIdPair & { probability: number })[];
  decisions?: (PairIds & { verdict: Verdict; isSeed?: boolean })[];
}

/** Builds a projection from `createPredictedResults`, and applies the decisions without checking them for conflicts. */
export async function buildProjection(spec: ProjectionSpec, alignmentId = 0) {
  const { left, right, cardinality = 'one-to-one', pairs = [], decisions = [] } = spec;
  const projection = new PairProjection(
    { id: alignmentId, ...createTwoGraphScope(left, right), initialCardinality: cardinality },
    createPredictedResults(pairs),
  );
  const numberedDecisions = decisions.map(({ leftId, rightId, verdict, isSeed }, number) => {
    const batch = isSeed ? undefined : number;
    return { leftId, rightId, verdict, number, batch, alignment: alignmentId, author: 'test', createdAt: '' };
  });
  projection.applyChange(await projection.previewDecisions(numberedDecisions));
  return projection;
}
