import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../src/compute/numeric/random.js';
import {
  align,
  type AlignOptions,
  evaluate,
  GraphBuilder,
  type IdPair,
  type KnowledgeGraph,
} from '../../../src/index.js';
import { Vocabulary } from '../../../src/linkage/indexes/vocabulary.js';
import { buildAttributeMatrices } from '../../../src/linkage/methods/epea/attribute-matrices.js';
import { normalizeValues } from '../../../src/linkage/methods/epea/normalized-values.js';
import { findSimilarSets } from '../../../src/linkage/methods/epea/minhash.js';
import { computeNameSimilarities } from '../../../src/linkage/methods/epea/node-features.js';
import { preprocessGraphs } from '../../../src/linkage/preprocessing/preprocess-graphs.js';
import { resolveOptions } from '../../../src/linkage/task/options/linkage-options.js';
import { createTempFile } from '../../support/files.js';
import { buildTable, generateGraphPair } from '../../support/graphs.js';

function normalizeValuess(left: KnowledgeGraph, right: KnowledgeGraph) {
  const [sources, vocabulary] = [preprocessGraphs(left, right, resolveOptions({})), new Vocabulary()];
  return [sources.left, sources.right].map((source) => normalizeValues(source, vocabulary));
}

function toTermSets(sets: number[][]) {
  const start = Int32Array.from({ length: sets.length + 1 }, (_, index) => sets.slice(0, index).flat().length);
  return { start, term: Int32Array.from(sets.flatMap((set) => set.toSorted((a, b) => a - b))) };
}

test('MinHash finds the sets that are well above δ, and none that is not above it', () => {
  const sets = fc.array(fc.uniqueArray(fc.nat(15), { maxLength: 10 }), { maxLength: 12 });
  fc.assert(
    fc.property(sets, sets, fc.constantFrom(0.05, 0.1, 0.3), (leftSets, rightSets, threshold) => {
      const similarPairs = findSimilarSets(
        toTermSets(leftSets),
        toTermSets(rightSets),
        {
          threshold,
          maxCandidateCount: 12,
          getEligibilityMask: () => new Float32Array(12).fill(1),
          isAllowed: (_, rightIndex) => rightIndex !== 1,
        },
        new Random(1),
      );
      leftSets.forEach((left, leftIndex) => {
        const row = [...similarPairs.right.subarray(similarPairs.start[leftIndex], similarPairs.start[leftIndex + 1])];
        const exactSimilarities = rightSets.map(
          (right) => right.filter((term) => left.includes(term)).length / new Set([...left, ...right]).size,
        );
        expect(similarPairs.similarity.slice(similarPairs.start[leftIndex], similarPairs.start[leftIndex + 1])).toEqual(
          row.map((rightIndex) => exactSimilarities[rightIndex]).sort((a, b) => b - a),
        );
        expect(row.filter((rightIndex) => rightIndex === 1 || !(exactSimilarities[rightIndex] > threshold))).toEqual(
          [],
        );
        expect(row).toEqual(
          expect.arrayContaining(
            [...exactSimilarities.keys()].filter(
              (rightIndex) => rightIndex !== 1 && exactSimilarities[rightIndex] > threshold + 0.4,
            ),
          ),
        );
      });
    }),
  );
});

test('the name similarities are equations 2 and 4 to 6', () => {
  const compareNames = (s: string, t: string) => {
    const [left, right] = normalizeValuess(buildTable({ a: { name: s } }), buildTable({ b: { name: t } }));
    return computeNameSimilarities(left, right, [0, 0]);
  };
  expect(compareNames('Zürich', 'ZURICH')).toEqual([1, 1, 1, 1]);
  expect(compareNames('kitten', 'sitting')).toEqual([0, 1 - 3 / 7, 1 / 12, 6 / 13]);
  const word = fc.string({ unit: fc.constantFrom('a', 'b', 'c'), minLength: 1 });
  fc.assert(
    fc.property(word, word, (s, t) => {
      const commonSubstrings = [...s]
        .flatMap((_, from) => [...s].map((_, to) => s.slice(from, to + 1)))
        .filter((part) => t.includes(part));
      expect(compareNames(s, t)[3]).toBe(
        (2 * Math.max(0, ...commonSubstrings.map((part) => part.length))) / (s.length + t.length),
      );
    }),
  );
});

test('thousands of attributes make a small matrix, with those that agree on its diagonal', () => {
  const buildSide = (side: string) =>
    buildTable(
      Object.fromEntries(
        [...Array(2000).keys()].map((id) => [
          id,
          { [`${side}${id}`]: side.repeat(5), [`z${side}`]: `code ${id ** 2}` },
        ]),
      ),
    );
  const [left, right] = [buildSide('l'), buildSide('r')];
  const pairs = left.entities.map((id, leftIndex) => [leftIndex, right.entities.indexOf(id)] as const);
  const matrices = buildAttributeMatrices(normalizeValuess(left, right), pairs.slice(0, 1), pairs.slice(1));
  expect(matrices).toEqual({
    rowCount: 8,
    columnCount: 8,
    cells: Uint8Array.from({ length: 64 }, (_, index) => (index ? 0 : 255)),
  });
});

const graphPair = generateGraphPair({ size: 500, hasNames: true });
const seeds = graphPair.links.slice(0, 200);

async function computeHitsAt1(
  epea: AlignOptions['epea'],
  { left, right }: Pick<typeof graphPair, 'left' | 'right'> = graphPair,
) {
  const alignment = await align({ left, right, seeds, method: 'epea', epea: { epochs: 12, ...epea } });
  return evaluate({ links: alignment.links(1), gold: graphPair.links, seeds }).ranking.hits[1];
}

const mapValues = (graph: KnowledgeGraph, mapValue: (name: string, entity: number) => string) => ({
  ...graph,
  literals: graph.literals.map((entityLiterals, entity) =>
    entityLiterals.map((literal) => ({ ...literal, value: mapValue(literal.value, entity) })),
  ),
});
const reverseText = (name: string) => [...name].reverse().join('');

test('propagation finds the entities whose names are uninformative', async () => {
  const graphs = { ...graphPair, left: mapValues(graphPair.left, (name, entity) => (entity % 2 ? name : 'x')) };
  const [withoutPropagation, gat, edgeAware] = [
    await computeHitsAt1({ propagation: 'none' }, graphs),
    await computeHitsAt1({ propagation: 'gat' }, graphs),
    await computeHitsAt1({}, graphs),
  ];
  expect(Math.min(gat, edgeAware)).toBeGreaterThan(withoutPropagation + 0.05);
  expect(edgeAware).toBeGreaterThan(0.8);
});

test.each(['names', 'attributes', 'seeds'] as const)('candidates come from %s alone', async (representation) => {
  expect(await computeHitsAt1({ representations: [representation], propagation: 'none' })).toBeGreaterThan(0.8);
});

test('translations are looked up by name or by id, from a list or a file', async () => {
  const graphs = { ...graphPair, left: mapValues(graphPair.left, reverseText) };
  const translations = graphPair.left.literals.map(([{ value }], leftIndex): IdPair => [
    leftIndex % 2 ? reverseText(value) : graphPair.left.entities[leftIndex],
    value,
  ]);
  const file = createTempFile('names.csv', `name;english\n${translations.map((pair) => pair.join(';')).join('\n')}`);
  const options = { propagation: 'none', representations: ['names'] } as const;
  expect(await computeHitsAt1(options, graphs)).toBeLessThan(0.5);
  expect(await computeHitsAt1({ ...options, translations }, graphs)).toBe(await computeHitsAt1(options));
  expect(await computeHitsAt1({ ...options, translations: file }, graphs)).toBe(await computeHitsAt1(options));
  await expect(computeHitsAt1({ translations: [['Qqq', 'Q']] })).rejects.toThrow(
    /No source text in translations .* "Qqq"/,
  );
});

test('a few seeds suffice if no two names are similar', async () => {
  const fruit =
    'apple banana cherry damson elder fig grape hazel jujube kiwi lemon mango nutmeg olive peach quince'.split(' ');
  const buildSide = (prefix: string, extraName: string) =>
    buildTable(Object.fromEntries([...fruit, extraName].map((name) => [prefix + name, { name }])));
  const links = fruit.map((name): IdPair => [`l${name}`, `r${name}`]);
  const alignment = await align({
    left: buildSide('l', 'walnut'),
    right: buildSide('r', 'walrus'),
    seeds: links.slice(0, 10),
    method: 'epea',
  });
  expect([...alignment.links()].map(({ left, right }) => [left, right]).sort()).toEqual(links);
});

test('a run starts from the state of the previous run', async () => {
  const options = { ...graphPair, seeds, method: 'epea' } as const;
  const getFirstLoss = async (state?: AlignOptions['state']) => {
    const losses: unknown[] = [];
    await align({ ...options, state, epea: { epochs: 1 }, onProgress: ({ loss }) => void losses.push(loss) });
    return losses[1] as number;
  };
  const { state } = await align({ ...options, epea: { epochs: 20 } });
  expect(await getFirstLoss(JSON.parse(JSON.stringify(state)))).toBeLessThan((await getFirstLoss()) / 3);
});

test('the model does not rely on an attribute that only the seeds have', async () => {
  const withCodes = (graph: KnowledgeGraph, side: number) => {
    const codes = new Map(seeds.map((seed, index) => [seed[side], `978-${(index * 7919) ** 2}`]));
    const createCodeLiterals = (value?: string) =>
      value ? [{ attribute: 'isbn', value, language: '', datatype: '' }] : [];
    return {
      ...graph,
      literals: graph.literals.map((entityLiterals, entity) => [
        ...entityLiterals,
        ...createCodeLiterals(codes.get(graph.entities[entity])),
      ]),
    };
  };
  const graphs = { left: withCodes(graphPair.left, 0), right: withCodes(graphPair.right, 1) };
  const alignment = await align({ ...graphs, identifierProperties: ['isbn'], method: 'epea', epea: { epochs: 12 } });
  expect(evaluate({ links: alignment.links(), gold: graphPair.links, seeds }).matches.f1).toBeGreaterThan(0.95);
});

test('out-of-scope entities with the same name do not displace the true candidate', async () => {
  const buildSide = (prefix: string, albumCount: number) => {
    const builder = new GraphBuilder();
    const addEntity = (id: string, type: string, name: string) =>
      builder.addTriple(id, 'type', type).addLiteral(id, 'name', name);
    graphPair.left.literals.slice(0, 40).forEach(([{ value }], band) => addEntity(`${prefix}${band}`, 'Band', value));
    for (let album = 0; album < albumCount; album++)
      addEntity(`album${album}`, 'Album', graphPair.left.literals[39][0].value);
    return builder.build();
  };
  const bandSeeds = [...Array(30).keys()].map((band): IdPair => [`l${band}`, `r${band}`]);
  const alignment = await align({
    left: buildSide('l', 0),
    right: buildSide('r', 200),
    seeds: bandSeeds,
    types: ['Band'],
    method: 'epea',
  });
  expect([...alignment.links()].find(({ left }) => left === 'l39')?.right).toBe('r39');
});
