import { beforeAll, describe, expect, test } from 'vitest';
import { align, type Alignment, type AlignOptions, evaluate, type IdPair } from '../../../../src/index.js';
import { alignGraphs } from '../../../../src/linkage/align-graphs.js';
import { selectPcgNodes } from '../../../../src/linkage/assignment/pcg-nodes.js';
import { generateVersionPair, generateVersions } from '../../../support/graph-versions.js';
import { buildGraph, buildTable, generateGraphPair, listTriples, type Triple } from '../../../support/graphs.js';

const BASE_OPTIONS = { threads: 1, onWarning: () => undefined };
const listMatches = (alignment: Alignment) =>
  [...alignment.links()].filter(({ match }) => match).map(({ left, right }): IdPair => [left, right]);
const findPartner = (alignment: Alignment, id: string) => listMatches(alignment).find(([left]) => left === id)?.[1];
const listNodes = ({ left, right, ranking }: Alignment) =>
  selectPcgNodes(ranking).map(({ leftIndex, rightIndex, ...pair }) => ({
    ...pair,
    leftId: left.entities[leftIndex],
    rightId: right.entities[rightIndex],
  }));

async function alignAndDetectTraining(options: AlignOptions) {
  let hasTrained = false;
  const alignment = await align({
    ...BASE_OPTIONS,
    ...options,
    onProgress: ({ loss }) => void (hasTrained ||= loss !== null),
  });
  return { alignment, hasTrained };
}

async function alignWarm(options: AlignOptions) {
  const { alignment, hasTrained } = await alignAndDetectTraining(options);
  expect([alignment.isWarm, hasTrained]).toEqual([true, false]);
  return alignment;
}

function computeF1(alignment: Alignment, links: readonly IdPair[], seeds: readonly IdPair[]) {
  const [leftIds, rightIds] = [new Set(alignment.left.entities), new Set(alignment.right.entities)];
  const gold = links.filter(([left, right]) => leftIds.has(left) && rightIds.has(right));
  return evaluate({ links: alignment.links(), gold, seeds }).matches.f1;
}

describe.each([
  { kind: 'structure alone', hasNames: false, seedCount: 400, triplesPerEntity: 6 },
  { kind: 'names and no seeds', hasNames: true, seedCount: 0, triplesPerEntity: 3 },
  { kind: 'tables', hasNames: true, seedCount: 400, triplesPerEntity: 0 },
])('with $kind', ({ seedCount, ...shape }) => {
  const { left, right, links } = generateGraphPair({ size: 2000, coverage: 0.9, ...shape });
  const seeds = links.slice(0, seedCount);

  test('a sequence of warm starts is as accurate as a cold run, and matches the new entities', async () => {
    const [leftVersions, rightVersions] = [generateVersions(left, 0.01, 1, 6), generateVersions(right, 0.01, 2, 6)];
    let earlier = await align({ ...BASE_OPTIONS, left: leftVersions[0], right: rightVersions[0], seeds });
    const initialIds = { left: new Set(leftVersions[0].entities), right: new Set(rightVersions[0].entities) };
    for (let version = 1; version <= 6; version++)
      earlier = await alignWarm({ left: leftVersions[version], right: rightVersions[version], seeds, earlier });
    const cold = await align({ ...BASE_OPTIONS, left: leftVersions[6], right: rightVersions[6], seeds });
    expect(computeF1(earlier, links, seeds)).toBeGreaterThan(computeF1(cold, links, seeds) - 0.01);
    for (const [column, side] of (['left', 'right'] as const).entries()) {
      const added = new Set(links.filter((link) => !initialIds[side].has(link[column])).map(String));
      const countFound = (alignment: Alignment) =>
        listMatches(alignment).filter((pair) => added.has(String(pair))).length;
      expect(countFound(cold)).toBeGreaterThan(10);
      expect(countFound(earlier)).toBeGreaterThanOrEqual(countFound(cold) - 1);
    }
  });
});

describe('on a synthetic graph pair', () => {
  const { left, right, links } = generateGraphPair({ size: 2500 });
  const seeds = links.slice(0, 500);
  const baseInput = { left, right, seeds };
  let earlier: Alignment;
  let correctMatches: IdPair[];
  beforeAll(async () => {
    earlier = await align({ ...BASE_OPTIONS, ...baseInput });
    const matchKeys = new Set(listMatches(earlier).map(String));
    correctMatches = links.slice(500).filter((link) => matchKeys.has(String(link)));
  });

  test('with nothing changed, the stored pairs and state give the same result', async () => {
    const nodes = selectPcgNodes(earlier.ranking);
    const rerun = await alignGraphs(left, right, baseInput, {
      earlier: {
        state: JSON.parse(JSON.stringify(earlier.state)),
        pairs: {
          left: Int32Array.from(nodes, ({ leftIndex }) => leftIndex),
          right: Int32Array.from(nodes, ({ rightIndex }) => rightIndex),
          probability: Float64Array.from(nodes, ({ probability }) => probability),
        },
        changed: { left: new Uint8Array(left.entities.length), right: new Uint8Array(right.entities.length) },
      },
    });
    expect(selectPcgNodes(rerun.ranking)).toEqual(nodes);
    expect(rerun.state).toEqual(earlier.state);
  });

  test('after a small change, most pairs are unchanged and the result is one-to-one, for any thread count', async () => {
    const changed = { ...baseInput, right: generateVersionPair(right, 0.004, 1).after, earlier };
    const alignment = await alignWarm(changed);
    const nodes = listNodes(alignment);
    const before = new Set(listNodes(earlier).map((pair) => JSON.stringify(pair)));
    expect(nodes.filter((pair) => before.has(JSON.stringify(pair))).length / nodes.length).toBeGreaterThan(0.9);
    expect(listNodes(await alignWarm({ ...changed, threads: 3 }))).toEqual(nodes);
    const sums = new Map<string, number>();
    for (const { leftId, rightId, probability } of nodes)
      for (const id of [leftId, rightId]) sums.set(id, (sums.get(id) ?? 0) + probability);
    expect(Math.max(...sums.values())).toBeLessThan(1 + 1e-3);
  });

  test('manual labels take effect, and so does their removal', async () => {
    const [a, b, c, d, e] = correctMatches;
    const labels = {
      confirmed: [[a[0], b[1]]] as IdPair[],
      rejected: [c],
      noCounterpart: { left: [d[0]], right: [e[1]] },
    };
    const labelled = await alignWarm({ ...baseInput, ...labels, earlier });
    const listed = [...labelled.links(100)];
    expect(listed.filter((link) => link.left === a[0] || link.right === b[1])).toMatchObject([{ origin: 'known' }]);
    expect(listed.filter((link) => link.left === c[0] && link.right === c[1])).toEqual([]);
    expect(listed.filter((link) => link.left === d[0] || link.right === e[1])).toEqual([]);

    const undone = await alignWarm({ ...baseInput, earlier: labelled });
    expect([a, b, c, d, e].map(([id]) => [id, findPartner(undone, id)])).toEqual([a, b, c, d, e]);
  });

  test('a new wrong seed becomes suspect, and stays suspect until it is confirmed', async () => {
    const [a, b] = correctMatches;
    const wrongSeed: IdPair = [a[0], b[1]];
    const noisyInput = { ...baseInput, seeds: [...seeds, wrongSeed] };
    const first = await alignWarm({ ...noisyInput, earlier });
    const second = await alignWarm({ ...noisyInput, earlier: first });
    const third = await alignWarm({ ...noisyInput, left: generateVersionPair(left, 0.004, 1).after, earlier: second });
    for (const alignment of [first, second, third]) {
      expect(alignment.suspectSeeds()).toMatchObject([{ left: wrongSeed[0], right: wrongSeed[1] }]);
      expect([findPartner(alignment, a[0]), findPartner(alignment, b[0])]).toEqual([a[1], b[1]]);
    }
    const confirmed = await alignWarm({ ...noisyInput, confirmed: [wrongSeed], earlier: second });
    expect([confirmed.suspectSeeds(), findPartner(confirmed, a[0])]).toEqual([[], wrongSeed[1]]);
  });

  const addName = (graph: typeof left) => buildGraph(listTriples(graph), [[graph.entities[0], 'name', 'Ada Byron']]);
  test.each<[string, () => Partial<AlignOptions>]>([
    ['half of a graph changes', () => ({ right: generateVersionPair(right, 0.5, 1).after })],
    ['many labels are added', () => ({ confirmed: correctMatches.slice(0, 200) })],
    ['the graphs gain their first literals', () => ({ left: addName(left), right: addName(right) })],
    ['an option differs', () => ({ manyToOne: true })],
  ])('the run starts cold when %s', async (_, change) => {
    const { alignment, hasTrained } = await alignAndDetectTraining({ ...baseInput, ...change(), earlier });
    expect(hasTrained).toBe(true);
    expect(listNodes(alignment)).toEqual(listNodes(await align({ ...BASE_OPTIONS, ...baseInput, ...change() })));
  });

  test('entities of other types are still evidence', async () => {
    const personIds = new Set(links.filter((_, index) => index % 2 === 0).flat());
    const addPersonTypes = (graph: typeof left) =>
      buildGraph([
        ...listTriples(graph),
        ...graph.entities.filter((id) => personIds.has(id)).map((id): Triple => [id, 'type', 'Person']),
      ]);
    const typedInput = { left: addPersonTypes(left), right: addPersonTypes(right), seeds, types: ['Person'] };
    const first = await align({ ...BASE_OPTIONS, ...typedInput });
    expect(listNodes(await alignWarm({ ...typedInput, earlier: first }))).toEqual(listNodes(first));
    const changed = { ...typedInput, left: addPersonTypes(generateVersionPair(left, 0.01, 1).after) };
    const gold = links.filter(([id]) => personIds.has(id));
    const cold = await align({ ...BASE_OPTIONS, ...changed });
    expect(computeF1(await alignWarm({ ...changed, earlier: first }), gold, seeds)).toBeGreaterThan(
      computeF1(cold, gold, seeds) - 0.01,
    );
  });
});

describe('in a table', () => {
  const graphPair = generateGraphPair({ size: 300, hasNames: true, triplesPerEntity: 0 });
  const [leftRows, rightRows] = [graphPair.left, graphPair.right].map(({ entities, literals }) =>
    Object.fromEntries(entities.map((id, entity) => [id, { name: literals[entity][0].value }])),
  );
  const [[leftId, rightId], [otherLeftId, otherRightId]] = graphPair.links;
  const baseInput = { left: buildTable(leftRows), right: buildTable(rightRows), seeds: graphPair.links.slice(200) };
  const alignAfterChange = async (change: Partial<AlignOptions>, options: Partial<AlignOptions> = {}) =>
    alignWarm({
      ...baseInput,
      ...options,
      ...change,
      earlier: await align({ ...BASE_OPTIONS, ...baseInput, ...options }),
    });

  test('corrected names move their matches', async () => {
    const alignment = await alignAfterChange({
      right: buildTable({ ...rightRows, [rightId]: rightRows[otherRightId], [otherRightId]: rightRows[rightId] }),
    });
    expect([findPartner(alignment, leftId), findPartner(alignment, otherLeftId)]).toEqual([otherRightId, rightId]);
  });

  test('a duplicate name on either side removes a one-to-one match, until the duplicate is deleted', async () => {
    const options = { cardinality: 'one-to-one' } as const;
    const changes = [
      { left: buildTable({ ...leftRows, duplicate: leftRows[leftId] }) },
      { right: buildTable({ ...rightRows, duplicate: rightRows[rightId] }) },
    ];
    for (const change of changes) {
      const earlier = await alignAfterChange(change, options);
      expect(listMatches(earlier).filter(([left, right]) => left === leftId || right === rightId)).toEqual([]);
      expect(findPartner(await alignWarm({ ...baseInput, ...options, earlier }), leftId)).toBe(rightId);
    }
  });

  test('in a many-to-one run, a new duplicate gets the same match', async () => {
    const alignment = await alignAfterChange(
      { left: buildTable({ ...leftRows, duplicate: leftRows[leftId] }) },
      { manyToOne: true },
    );
    expect([findPartner(alignment, leftId), findPartner(alignment, 'duplicate')]).toEqual([rightId, rightId]);
  });

  test('the other methods start cold', async () => {
    const options = { ...BASE_OPTIONS, ...baseInput, method: 'epea' as const, epea: { epochs: 1 } };
    const earlier = await align({ ...BASE_OPTIONS, ...baseInput });
    expect(listNodes(await align({ ...options, earlier }))).toEqual(listNodes(await align(options)));
  });
});
