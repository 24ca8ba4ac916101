import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/common/errors.js';
import { getPartition } from '../../../src/domain/clusters/partition.js';
import { createRegistryTarget } from '../../../src/domain/clusters/plan-cluster-events.js';
import { getPairRecords } from '../../../src/domain/clusters/record-pairs.js';
import { DecisionConflict } from '../../../src/domain/decisions/decision-conflict.js';
import { PairProjection } from '../../../src/domain/decisions/pair-projection.js';
import { collectRecordLabels } from '../../../src/domain/decisions/record-labels.js';
import type { Decision } from '../../../src/domain/model/decision.js';
import { encodeRecordId, findPairIds } from '../../../src/domain/model/record-id.js';
import { getReviewQueue, ReviewQueue } from '../../../src/domain/review/review-queue.js';
import { clusterRecords } from '../../../src/linkage/clustering/cluster-records.js';
import { buildProjection, listPairs, recordBatch } from '../../support/pair-projections.js';
import { createResolvingProjection, mergeClusters, type ScoredLink, splitCluster } from './cluster-fixture.js';
import { CheckedRegistry } from './registry-fixture.js';

/** Two graphs of six entities. */
const ENTITY_ID_COUNTS = [6, 6];
const RECORD_IDS = Array.from({ length: 12 }, (_, index) => encodeRecordId(index % 2, index >> 1));

const recordArbitrary = fc.constantFrom(...RECORD_IDS);
const probabilityArbitrary = fc.constantFrom(0.05, 0.3, 0.55, 0.7, 0.9, 0.95, 0.99, 1);
const linksArbitrary = fc
  .uniqueArray(fc.tuple(recordArbitrary, recordArbitrary, probabilityArbitrary), {
    selector: ([a, b]) => [a, b].sort().join(),
    minLength: 8,
    maxLength: 30,
    size: 'max',
  })
  .map((links): ScoredLink[] => links.filter(([a, b]) => a !== b));
const keysArbitrary = fc.array(fc.tuple(recordArbitrary, fc.nat(1)), { maxLength: 4 }).map((rows) => ({
  entity: Int32Array.from(rows, ([recordId]) => recordId),
  key: Int32Array.from(rows, ([, key]) => key),
}));
const constraintsArbitrary = fc.record({ uniqueKeys: keysArbitrary, tags: keysArbitrary, cannotLinks: keysArbitrary });

const operationArbitrary = fc.record({
  kind: fc.constantFrom('merge', 'merge', 'split', 'split', 'removal', 'undo', 'SAME', 'DIFFERENT', 'UNSURE'),
  recordId: recordArbitrary,
  otherId: recordArbitrary,
  // For a split: the part of each member. Part 0 is not listed.
  partIndexes: fc.array(fc.nat(2), { minLength: 12, maxLength: 12 }),
  // For an undo: the distance of the batch from the last one.
  batchOffset: fc.nat(2),
});
const operationsArbitrary = fc.array(operationArbitrary, { minLength: 5, maxLength: 20 });
type Operation = typeof operationArbitrary extends fc.Arbitrary<infer Value> ? Value : never;

const getMembers = (projection: PairProjection, recordId: number) =>
  getPartition(projection).getCluster(recordId).members;
const listClusters = (projection: PairProjection) =>
  RECORD_IDS.map((recordId) => getPartition(projection).getCluster(recordId));

function undoBatch(projection: PairProjection, batch: readonly Decision[]) {
  return recordBatch(projection, (plan) => batch.toReversed().forEach((decision) => plan.undoDecision(decision)));
}

/** Applies an edit, and checks that it gives exactly the requested clusters. Returns its decisions. */
async function applyEdit(projection: PairProjection, { kind, recordId, otherId, partIndexes }: Operation) {
  const members = getMembers(projection, recordId);
  const options = { overrules: true };
  if (kind === 'merge') {
    if (members.includes(otherId)) return [];
    const union = [...members, ...getMembers(projection, otherId)].sort((a, b) => a - b);
    const decisions = await mergeClusters(projection, [recordId, otherId], options);
    expect(getMembers(projection, recordId)).toEqual(union);
    return decisions;
  }
  if (kind === 'split' || kind === 'removal') {
    const getPartIndex = (id: number, index: number) => (kind === 'split' ? partIndexes[index] : +(id === recordId));
    const parts = [0, 1, 2]
      .map((partIndex) => members.filter((id, index) => getPartIndex(id, index) === partIndex))
      .filter(({ length }) => length > 0);
    if (parts.length < 2) return [];
    const decisions = await splitCluster(projection, parts.slice(1), options);
    expect(parts.map(([id]) => getMembers(projection, id))).toEqual(parts);
    return decisions;
  }
  const ids = findPairIds(projection.alignment, recordId, otherId);
  if (!ids || kind === 'undo') return [];
  const { count } = projection.decisionLog;
  await recordBatch(projection, (plan) => plan.addDecision({ ...ids, verdict: kind, replaces: [], ...options }));
  return projection.decisionLog.getRange(count, projection.decisionLog.count);
}

/**
 * Applies `operations`, and checks the invariants of both kinds of alignment after each: among them, that every
 * rejection is obeyed, and that every cluster id resolves.
 * @param checkState Further checks.
 */
async function applyOperations(projection: PairProjection, operations: Operation[], checkState = () => {}) {
  const { alignment, results, decisionLog } = projection;
  const queue = getReviewQueue(projection);
  const batches: Decision[][] = [];
  const registry = new CheckedRegistry(RECORD_IDS);
  registry.synchronize(createRegistryTarget(projection, ENTITY_ID_COUNTS));
  for (const operation of operations) {
    const [before, countBefore] = [listClusters(projection), decisionLog.count];
    try {
      if (operation.kind === 'undo') await undoBatch(projection, batches.at(-1 - operation.batchOffset) ?? []);
      else batches.push(await applyEdit(projection, operation));
    } catch (error) {
      // A resolving alignment can express every edit.
      const isExpected = operation.kind === 'undo' ? error instanceof DecisionConflict : !alignment.isResolving;
      if (!(error instanceof InputError && isExpected)) throw error;
    }

    const after = listClusters(projection);
    const changedIds = RECORD_IDS.filter((_, index) => before[index].members.join() !== after[index].members.join());
    expect(getPartition(projection).getTouchedRecords(countBefore)).toEqual(new Set(changedIds));
    for (const pair of listPairs(projection).filter(({ status }) => status === 'REJECTED')) {
      const [a, b] = getPairRecords(projection, pair);
      expect(getMembers(projection, a)).not.toContain(b);
    }
    registry.synchronize(createRegistryTarget(projection, ENTITY_ID_COUNTS, countBefore));
    expect(registry.listDeletedNumbers()).toEqual([]);

    const rebuilt = new PairProjection(alignment, results);
    rebuilt.applyChange(await rebuilt.previewDecisions(decisionLog.getRange(0, decisionLog.count)));
    expect(listClusters(rebuilt)).toEqual(after);
    expect(rebuilt.statusCounts).toEqual(projection.statusCounts);
    expect(new ReviewQueue(rebuilt).items).toEqual(queue.items);

    if (operation.kind !== 'undo' && decisionLog.count > countBefore) {
      const clone = projection.clone();
      await undoBatch(clone, decisionLog.getBatch(countBefore));
      expect(listClusters(clone)).toEqual(before);
    }
    checkState();
  }
}

test('any sequence of edits keeps ids resolvable, rejections obeyed, and clusters equal to those of clusterRecords', async () => {
  const property = fc.asyncProperty(
    linksArbitrary,
    constraintsArbitrary,
    fc.constantFrom(0.2, 0.5, 0.8),
    operationsArbitrary,
    async (links, constraints, threshold, operations) => {
      const projection = createResolvingProjection(links, { constraints, threshold });
      const { leftId: left, rightId: right, probability } = projection.results.pairTable.scores;
      await applyOperations(projection, operations, () => {
        const { clusterIndexes, membershipProbability } = clusterRecords({
          recordCount: Math.max(...RECORD_IDS) + 1,
          links: { left, right, probability },
          threshold,
          constraints,
          labels: collectRecordLabels(projection.decisionLog),
        });
        const expected = RECORD_IDS.map((recordId) => {
          const members = RECORD_IDS.filter((id) => clusterIndexes[id] === clusterIndexes[recordId]);
          return { members, probabilities: members.map((id) => membershipProbability[id]) };
        });
        expect(listClusters(projection)).toMatchObject(expected);
        const pairs = listPairs(projection);
        expect(pairs.map(({ isLink }) => isLink)).toEqual(
          pairs.map(({ leftId, rightId }) => clusterIndexes[leftId] === clusterIndexes[rightId]),
        );
      });
    },
  );
  await fc.assert(property, { numRuns: 40 });
});

test('each edit of a two-graph alignment is exact, or is rejected', async () => {
  const cardinalityArbitrary = fc.constantFrom('one-to-one', 'many-to-one', 'many-to-many');
  await fc.assert(
    fc.asyncProperty(linksArbitrary, cardinalityArbitrary, operationsArbitrary, async (links, cardinality, edits) => {
      const { alignment } = await buildProjection({ left: 1, right: 2 });
      const scored = links.flatMap(([a, b, probability]) => {
        const ids = findPairIds(alignment, a, b);
        return ids ? [{ ...ids, probability }] : [];
      });
      // The probabilities of competing pairs sum to at most 1.
      const sumProbabilities = (key: 'leftId' | 'rightId', pair: (typeof scored)[number]) =>
        scored.reduce((sum, other) => sum + (other[key] === pair[key] ? other.probability : 0), 0);
      const pairs = scored.map((pair) => {
        const sum = Math.max(1, sumProbabilities('leftId', pair), sumProbabilities('rightId', pair));
        return cardinality === 'many-to-many' ? pair : { ...pair, probability: (0.98 * pair.probability) / sum };
      });
      await applyOperations(await buildProjection({ left: 1, right: 2, cardinality, pairs }), edits);
    }),
    { numRuns: 30 },
  );
});
