import { describe, expect, test } from 'vitest';
import { countClusters, listClusterKeys } from '../../../src/domain/clusters/cluster-list.js';
import { getPartition } from '../../../src/domain/clusters/partition.js';
import { PairProjection } from '../../../src/domain/decisions/pair-projection.js';
import { encodeRecordId } from '../../../src/domain/model/record-id.js';
import { getReviewQueue } from '../../../src/domain/review/review-queue.js';
import { buildEntityKeys } from '../../../src/linkage/clustering/cluster-links.js';
import { NO_CONSTRAINTS } from '../../../src/linkage/clustering/cluster-records.js';
import { buildProjection, listPairs, recordBatch } from '../../support/pair-projections.js';
import {
  createResolvingProjection,
  listMembers,
  mergeClusters,
  type ScoredLink,
  splitCluster,
} from './cluster-fixture.js';

/** Records 0 and 3 are in a source without duplicates. */
const constraints = { ...NO_CONSTRAINTS, uniqueKeys: buildEntityKeys([[0], [], [], [0]]) };

function recordVerdict(projection: PairProjection, verdict: 'SAME' | 'DIFFERENT', leftId: number, rightId: number) {
  return recordBatch(projection, (plan) => plan.addDecision({ leftId, rightId, verdict, replaces: [] }));
}

function listQueuedPairs(projection: PairProjection) {
  return getReviewQueue(projection).items.map(({ pairIndex }) => Object.values(projection.getPairIds(pairIndex)));
}

function buildClique(recordIds: number[], probability: number): ScoredLink[] {
  return recordIds.flatMap((a, index) => recordIds.slice(index + 1).map((b): ScoredLink => [a, b, probability]));
}

describe('a resolving alignment', () => {
  test('a merge names all rejections between the clusters, and replaces them on request', async () => {
    const projection = createResolvingProjection([...buildClique([0, 1], 0.9), ...buildClique([2, 3], 0.9)]);
    const rejections = [
      ...(await recordVerdict(projection, 'DIFFERENT', 0, 2)),
      ...(await recordVerdict(projection, 'DIFFERENT', 1, 3)),
    ];
    await expect(mergeClusters(projection, [0, 2])).rejects.toMatchObject({
      kind: 'contradiction',
      decisions: rejections,
    });
    await expect(mergeClusters(projection, [0, 2], { replaces: [0] })).rejects.toMatchObject({
      decisions: [rejections[1]],
    });
    await mergeClusters(projection, [0, 2], { replaces: [0, 1] });
    expect(listMembers(projection)).toEqual([[0, 1, 2, 3]]);
  });

  test('a removal confirms the other members only if they would be separated', async () => {
    const clique = createResolvingProjection(buildClique([0, 1, 2], 0.9));
    expect((await splitCluster(clique, [[1]])).map(({ verdict }) => verdict)).toEqual(['DIFFERENT', 'DIFFERENT']);
    expect(listMembers(clique)).toEqual([[0, 2]]);

    const chain = createResolvingProjection([...buildClique([0, 1], 0.99), ...buildClique([1, 2], 0.99)]);
    await splitCluster(chain, [[1]]);
    expect(listMembers(chain)).toEqual([[0, 2]]);
  });

  test('a removed member does not join the cluster that a constraint kept it from', async () => {
    const projection = createResolvingProjection([...buildClique([0, 1], 0.99), [1, 3, 0.9]], { constraints });
    await splitCluster(projection, [[1]]);
    expect(listMembers(projection)).toEqual([]);
  });

  test('a cluster of 700 is split and merged with a linear number of decisions', async () => {
    const recordIds = Array.from({ length: 700 }, (_, index) => index);
    const links = recordIds.flatMap((a) =>
      [1, 2, 3, 5, 8, 13, 21, 34, 55, 89].map((offset): ScoredLink => [a, (a + offset) % 700, 0.99]),
    );
    const projection = createResolvingProjection(links);
    expect(listMembers(projection)).toEqual([recordIds]);
    const parts = [0, 1].map((parity) => recordIds.filter((recordId) => recordId % 2 === parity));
    expect(await splitCluster(projection, parts)).toHaveLength(699);
    expect(listMembers(projection)).toEqual(parts);
    expect(await mergeClusters(projection, [0, 1], { overrules: true })).toHaveLength(1);
    expect(listMembers(projection)).toEqual([recordIds]);

    const singletons = recordIds.map((recordId) => [recordId]);
    expect((await splitCluster(projection, singletons, { overrules: true })).length).toBeLessThan(links.length + 700);
    expect(listMembers(projection)).toEqual([]);
  });

  test('clustering in chunks gives the same clusters and links', async () => {
    const links = Array.from({ length: 2500 }, (_, a): ScoredLink => [a, a + 1, ((a * 37) % 100) / 100]);
    const projection = createResolvingProjection(links);
    const chunked = await PairProjection.create(projection.alignment, projection.results);
    expect(listMembers(chunked)).toEqual(listMembers(projection));
    expect(chunked.statusCounts).toEqual(projection.statusCounts);
  });

  test('the review queue starts with conflicts and weak bridges', () => {
    const projection = createResolvingProjection(
      [
        [0, 1, 0.999],
        [1, 3, 0.99],
        [4, 5, 0.5],
        ...buildClique([6, 7], 0.999),
        ...buildClique([8, 9], 0.999),
        ...[8, 9].flatMap((b) => [6, 7].map((a): ScoredLink => [a, b, 0.55])),
      ],
      { constraints },
    );
    expect(getPartition(projection).getCluster(3).conflicts).toHaveLength(1);
    expect(getPartition(projection).getCluster(6).weakBridges).toHaveLength(1);
    expect(listQueuedPairs(projection).slice(0, 3)).toEqual([
      [1, 3],
      [6, 8],
      [4, 5],
    ]);
  });

  test('the review queue omits the pairs that decisions imply', async () => {
    const projection = createResolvingProjection(buildClique([0, 1, 2, 3], 0.6));
    expect(listQueuedPairs(projection)).toHaveLength(3);
    await recordVerdict(projection, 'SAME', 0, 1);
    await recordVerdict(projection, 'SAME', 1, 2);
    await recordVerdict(projection, 'DIFFERENT', 2, 3);
    expect(listQueuedPairs(projection)).toEqual([]);
    expect(projection.statusCounts).toMatchObject({ CONFIRMED: 2, MATCH: 1, REJECTED: 1, EXCLUDED: 2 });
  });

  test('a confirmation that would join a rejected pair is a conflict, and no link', async () => {
    const projection = createResolvingProjection([]);
    await recordVerdict(projection, 'DIFFERENT', 0, 2);
    await recordVerdict(projection, 'SAME', 0, 1);
    await recordVerdict(projection, 'SAME', 1, 2);
    expect(listMembers(projection)).toEqual([[0, 1]]);
    expect(listPairs(projection)[2]).toMatchObject({ status: 'CONFIRMED', isLink: false });
    expect(listQueuedPairs(projection)).toEqual([[1, 2]]);
  });

  test('lists and counts include singletons, and omit deleted records', () => {
    const [a, b, c, d, e] = [0, 1, 2, 3, 4].map((entityId) => encodeRecordId(0, entityId));
    const deleted = new Set([c]);
    const projection = createResolvingProjection([...buildClique([b, c, d], 0.9), [d, e, 0.2]], {
      deletedEntities: { left: deleted, right: deleted },
    });
    const listFirstMembers = (...args: Parameters<typeof listClusterKeys> extends [any, any, ...infer R] ? R : never) =>
      listClusterKeys(projection, [5], ...args).map(({ tiebreaker }) => tiebreaker);
    expect(listMembers(projection)).toEqual([[b, d]]);
    expect(listFirstMembers({}, 'largest-first')).toEqual([b, a, e]);
    expect(listFirstMembers({}, 'least-probable-first')).toEqual([e, b, a]);
    expect(listFirstMembers({ maxSize: 1, minProbability: 0.9 }, 'largest-first')).toEqual([a]);
    expect(countClusters(projection, 4)).toMatchObject({ total: 3, singletons: 2, maxSize: 2 });
  });
});

describe('a two-graph alignment', () => {
  const [left0, right0, left1, right1] = [0, 1].flatMap((id) => [encodeRecordId(0, id), encodeRecordId(1, id)]);
  const pairs = [0, 1].map((id) => ({ leftId: id, rightId: id, probability: 0.9 }));

  test('a merge must respect the cardinality', async () => {
    const oneToOne = await buildProjection({ left: 1, right: 2, pairs });
    await expect(mergeClusters(oneToOne, [left0, left1])).rejects.toThrow('more matches than one-to-one allows');
    const manyToMany = await buildProjection({ left: 1, right: 2, pairs, cardinality: 'many-to-many' });
    await mergeClusters(manyToMany, [left0, left1]);
    expect(listMembers(manyToMany)).toEqual([[left0, right0, left1, right1]]);
  });

  test('two entities of one graph cannot be a cluster', async () => {
    const projection = await buildProjection({ left: 1, right: 2, cardinality: 'many-to-many' });
    await expect(mergeClusters(projection, [left0, left1])).rejects.toThrow('an entity of each graph');
  });
});
