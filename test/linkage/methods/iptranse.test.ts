import { expect, test } from 'vitest';
import { Random } from '../../../src/compute/numeric/random.js';
import { buildAdjacency } from '../../../src/graph/adjacency.js';
import { align, type AlignOptions, evaluate, evaluateCompletion, type IdPair } from '../../../src/index.js';
import { prepareRun } from '../../../src/linkage/align-graphs.js';
import { GraphEmbeddings } from '../../../src/linkage/graph-completion.js';
import { samplePaths } from '../../../src/linkage/methods/iptranse/paths.js';
import { selectNearestPairs } from '../../../src/linkage/methods/iptranse/pseudo-labels.js';
import { shareRelations } from '../../../src/linkage/methods/iptranse/shared-relations.js';
import { createPairTable } from '../../../src/linkage/pairs/pair-table.js';
import { resolveOptions } from '../../../src/linkage/task/options/linkage-options.js';
import { buildGraph, generateGraphPair, listTriples, type Triple } from '../../support/graphs.js';

const graphPair = generateGraphPair({ size: 500, triplesPerEntity: 8 });

async function computeHitsAt1(iptranse: AlignOptions['iptranse'], seedCount = 200) {
  const seeds = graphPair.links.slice(0, seedCount);
  const alignment = await align({ ...graphPair, seeds, method: 'iptranse', iptranse });
  return evaluate({ links: alignment.links(1), gold: graphPair.links, seeds }).ranking.hits[1];
}

test.each<AlignOptions['iptranse']>([
  { embedding: 'transe', iteration: 'none' },
  { iteration: 'hard' },
  { joint: 'translation' },
  { joint: 'linear', iteration: 'none' },
  { preset: 'paper' },
])('the variant %j aligns', async (variant) => {
  expect(await computeHitsAt1(variant)).toBeGreaterThan(0.6);
});

test('soft alignment outperforms no iteration with few seeds', async () => {
  expect(await computeHitsAt1({}, 70)).toBeGreaterThan((await computeHitsAt1({ iteration: 'none' }, 70)) + 0.03);
});

test("the paper's preset has its settings", () => {
  expect(resolveOptions({ method: 'iptranse', iptranse: { preset: 'paper' } }).iptranse).toMatchObject({
    ...{ dimensions: 50, margin: 1, learningRate: 0.001, epochs: 3000, distanceThreshold: 3, steepness: 1 },
    ...{ alignAt: [1000, 1500, 2000, 2500], mostAligned: [5000, 6000, 7000, 8000] },
  });
});

test('the nearest pairs under θ are aligned, one to one and up to C, with equation 13', () => {
  const negatedDistances = Float32Array.of(-2, -2.5, -1, -4, -3.5, -4, -0.5, -2);
  const table = {
    stride: 2,
    sizes: Int32Array.of(2, 2, 2, 2),
    right: Int32Array.of(0, 1, 0, 1, 2, 1, 3, 4),
    columns: [negatedDistances],
  };
  const options = resolveOptions({ method: 'iptranse', iptranse: { preset: 'paper' } });
  const task = { cardinality: 'one-to-one', options } as const;
  const computeReliability = (distance: number) => 1 / (1 + Math.exp(distance - 3));
  expect(selectNearestPairs(table, [[9, 3]], 9, task)).toEqual([
    { pair: [1, 0], reliability: computeReliability(1) },
    { pair: [3, 4], reliability: computeReliability(2) },
  ]);
  expect(selectNearestPairs(table, [], 1, task).map(({ pair }) => pair)).toEqual([[3, 3]]);
});

test('paths are sampled by their reliability', () => {
  // The path p, q has the reliability 1/2 × 1, and the path s, u has 1 × 1/4.
  const others = ['o1', 'o2', 'o3'].map((other): Triple => ['m3', 'u', other]);
  const graph = buildGraph([
    ['h', 'r', 't'],
    ['h', 'p', 'm1'],
    ['h', 'p', 'm2'],
    ['m1', 'q', 't'],
    ['h', 's', 'm3'],
    ['m3', 'u', 't'],
    ...others,
  ]);
  const [random, adjacency, triple] = [
    new Random(1),
    buildAdjacency(graph),
    listTriples(graph).findIndex(([, r]) => r === 'r'),
  ];
  const sampledPaths = Array.from({ length: 3000 }, () => {
    const { first, second } = samplePaths(graph.triples, adjacency, random);
    expect(first.filter((relation) => relation >= 0)).toHaveLength(1);
    return graph.relations[first[triple]] + graph.relations[second[triple]];
  });
  expect(new Set(sampledPaths)).toEqual(new Set(['pq', 'su']));
  expect(sampledPaths.filter((path) => path === 'pq').length / 3000).toBeCloseTo(2 / 3, 1);
});

test('relations are shared by IRI, by relationPairs, and by the seeds, inverses too', async () => {
  const rewriteTriple = ([s, r, o]: Triple): Triple =>
    r.endsWith('/r0') ? [o, r, s] : [s, r.replace('right.test/r9', 'left.test/r3'), o];
  const right = buildGraph(listTriples(graphPair.right).map(rewriteTriple));
  const { input } = await prepareRun(graphPair.left, right, { seeds: graphPair.links }, {});
  const getSharedRelations = (relationPairs: IdPair[]) => {
    const { directedRelations } = shareRelations(
      input.sources,
      relationPairs,
      createPairTable(input.labels.seeds, graphPair.left.entities.length),
    );
    const formatRelation = (directedRelation: number) =>
      (directedRelation % 2 ? '^' : '') + graphPair.left.relations[directedRelation >> 1]?.split('/').at(-1);
    return Object.fromEntries(
      right.relations.map((name, relation) => [name.slice(7), formatRelation(directedRelations[1][relation])]),
    );
  };
  expect(getSharedRelations([])).toMatchObject({
    'right.test/r0': '^r0',
    'right.test/r1': 'r1',
    'left.test/r3': 'r3',
    'right.test/r3': 'undefined',
  });
  expect(getSharedRelations([['r5', 'r1']])).toMatchObject({ 'right.test/r1': 'r5' });
  expect(() => getSharedRelations([['r5', 'r3']])).toThrow(/The right graph has several relations that end in "r3"/);
  expect(() => getSharedRelations([['knows', 'r1']])).toThrow(/The left graph has no relation "knows"/);
});

test('raw ranks count all competing answers, and filtered ranks only the false ones', () => {
  const graph = buildGraph([
    ['a', 'next', 'b'],
    ['c', 'far', 'd'],
  ]);
  const coordinates: Record<string, number> = { a: 0, b: 1, c: 1.25, d: 5, next: 1, far: 4 };
  const createVectors = (names: readonly string[]) => ({
    width: 1,
    values: Float32Array.from(names, (name) => coordinates[name]),
  });
  const model = new GraphEmbeddings(graph, {
    entities: createVectors(graph.entities),
    relations: createVectors(graph.relations),
  });
  // As a tail, c ranks after b, which is a true answer too. As a head, a ranks first.
  expect(
    evaluateCompletion(
      model,
      buildGraph([
        ['a', 'next', 'c'],
        ['a', 'next', 'z'],
      ]),
    ),
  ).toMatchObject({
    triples: 1,
    skipped: 1,
    entities: { raw: { meanRank: 1.5, hits1: 0.5 }, filtered: { meanRank: 1, hits1: 1 } },
    relations: { raw: { meanRank: 1 } },
  });
  expect(model.predict({ head: 'a', relation: 'next' }, 1)).toEqual([
    { head: 'a', relation: 'next', tail: 'c', energy: 0.25 },
  ]);
  expect(() => model.predict({ head: 'a' })).toThrow(/Give two of head, relation and tail, not 1/);
  expect(() => model.predict({ head: 'a', tail: 'z' })).toThrow(/no entity "z"/);
});

test.each(['sharing', 'linear'] as const)(
  "with %s, the right graph's triples complete the left graph",
  async (joint) => {
    const leftIdByRightId = new Map(graphPair.links.map(([leftId, rightId]) => [rightId, leftId]));
    const leftTriples = new Set(listTriples(graphPair.left).map(String));
    const missingTriples = listTriples(graphPair.right)
      .map(([s, r, o]): Triple => [
        leftIdByRightId.get(s) ?? s,
        r.replace('right', 'left'),
        leftIdByRightId.get(o) ?? o,
      ])
      .filter((triple) => !leftTriples.has(String(triple)));
    const iptranse = { joint, dimensions: 50 };
    const { embeddings } = await align({
      ...graphPair,
      seeds: graphPair.links.slice(0, 300),
      method: 'iptranse',
      iptranse,
    });
    const { entities } = evaluateCompletion(embeddings?.left as GraphEmbeddings, buildGraph(missingTriples));
    expect(entities.filtered.hits10).toBeGreaterThan(0.25);
    const exported = [...(embeddings?.right ?? [])];
    expect(exported.map(({ id }) => id)).toEqual([...graphPair.right.entities, ...graphPair.right.relations]);
    expect(new Set(exported.map(({ vector }) => vector.length))).toEqual(new Set([50]));
  },
);

test('pseudo-labelling does not make false matches overconfident', async () => {
  const partialOverlap = generateGraphPair({ size: 900, coverage: 0.6, triplesPerEntity: 14 });
  const unrelated = { ...generateGraphPair({ size: 300 }), right: generateGraphPair({ size: 300, seed: 2 }).right };
  for (const [{ left, right, links }, seedCount] of [
    [partialOverlap, 200],
    [unrelated, 30],
  ] as const) {
    const trueLinks = new Set(links.map(String));
    const alignment = await align({ left, right, seeds: links.slice(0, seedCount), method: 'iptranse' });
    const confidentLinks = [...alignment.links()].filter(
      ({ origin, probability }) => origin === 'predicted' && probability > 0.9,
    );
    expect(confidentLinks.filter((link) => !trueLinks.has(`${link.left},${link.right}`)).length).toBeLessThanOrEqual(
      confidentLinks.length / 10,
    );
  }
});

test('held-out seeds share a vector in the end, and no entity is predicted as its own neighbour', async () => {
  const seeds = graphPair.links.slice(0, 100);
  const { embeddings } = await align({ ...graphPair, seeds, method: 'iptranse', iptranse: { epochs: 50 } });
  const vectors = new Map(
    [...(embeddings?.left ?? []), ...(embeddings?.right ?? [])].map(({ id, vector }) => [id, vector]),
  );
  for (const [leftId, rightId] of seeds) {
    expect(vectors.get(leftId)).toEqual(vectors.get(rightId));
    expect(embeddings?.left.predict({ head: leftId, relation: 'r0' }, 3).map(({ tail }) => tail === leftId)).toEqual([
      false,
      false,
      false,
    ]);
  }
});
