import { describe, expect, test } from 'vitest';
import { Random } from '../../../../src/compute/numeric/random.js';
import { align, type Alignment, type AlignOptions, type Progress } from '../../../../src/index.js';
import {
  buildGraph,
  buildTable,
  computePrecisionAndRecall,
  generateGraphPair,
  listTriples,
  type Triple,
} from '../../../support/graphs.js';

const listPredicted = (alignment: Alignment) => [...alignment.links()].filter(({ origin }) => origin === 'predicted');
const alignAndListMatches = async (options: AlignOptions) =>
  [...(await align(options)).links()].map(({ left, right }) => `${left}=${right}`).sort();

describe('on a synthetic graph pair', () => {
  const { left, right, links } = generateGraphPair({ size: 2500 });
  const [seeds, testLinks] = [links.slice(0, 500), links.slice(500)];

  test('structure alone finds most pairs from a fifth of them', async () => {
    const { precision, recall } = computePrecisionAndRecall(
      listPredicted(await align({ left, right, seeds })),
      testLinks,
    );
    expect(precision).toBeGreaterThan(0.98);
    expect(recall).toBeGreaterThan(0.95);
  });

  test('names with typos need no seeds', async () => {
    const graphPair = generateGraphPair({ size: 1000, hasNames: true });
    const { precision, recall } = computePrecisionAndRecall(listPredicted(await align(graphPair)), graphPair.links);
    expect(Math.min(precision, recall)).toBeGreaterThan(0.98);
  });

  test('the result depends on the random seed, not on the thread count or the input order', async () => {
    const listTopCandidates = async (options: Partial<AlignOptions>) => [
      ...(await align({ left, right, seeds, ...options })).links(5),
    ];
    const singleThreaded = await listTopCandidates({ threads: 1 });
    const reordered = { left: buildGraph(listTriples(left).reverse()), seeds: seeds.toReversed() };
    expect(await listTopCandidates({ threads: 3, ...reordered })).toEqual(singleThreaded);
    expect(await listTopCandidates({ threads: 1, randomSeed: 2 })).not.toEqual(singleThreaded);
  });

  test('replaying the progress events gives the final matches, and never a seed', async () => {
    const events: Progress[] = [];
    const alignment = await align({ left, right, seeds, onProgress: (event) => void events.push(event) });
    const currentMatches = new Set<string>();
    for (const { withdrawn, aligned, matches } of events) {
      for (const pair of withdrawn) expect(currentMatches.delete(`${pair.left},${pair.right}`)).toBe(true);
      for (const pair of aligned) currentMatches.add(`${pair.left},${pair.right}`);
      expect(currentMatches.size).toBe(matches);
      expect(seeds.filter((seed) => currentMatches.has(String(seed)))).toEqual([]);
    }
    expect([...currentMatches].sort()).toEqual(
      listPredicted(alignment)
        .map((pair) => `${pair.left},${pair.right}`)
        .sort(),
    );
    expect(events.at(-1)).toMatchObject({ round: events.length, rounds: events.length, secondsLeft: 0 });
  });

  test('a rejected pair is never a candidate, even if it is also a seed', async () => {
    const rejected = [seeds[0], ...testLinks.slice(0, 20)];
    const listed = [...(await align({ left, right, seeds, rejected })).links(100)];
    expect(computePrecisionAndRecall(listed, rejected).recall).toBe(0);
  });

  test('an abort ends the run', async () => {
    const controller = new AbortController();
    const rounds: number[] = [];
    const onProgress = ({ round }: Progress) => void (rounds.push(round), controller.abort());
    await expect(align({ left, right, seeds, signal: controller.signal, onProgress })).rejects.toMatchObject({
      name: 'AbortError',
    });
    expect(rounds).toEqual([1]);
  });

  test('a model state supplies the weights of a run that has too few seeds to train', async () => {
    const { state } = await align({ left, right, seeds });
    const unseeded = { left, right, seeds: [] };
    // The last weight is the bias, which depends on the estimated unmatched rate.
    const trainWeights = async (options: AlignOptions) => (await align(options)).state?.weights.slice(0, -1);
    expect(await trainWeights({ ...unseeded, state: JSON.parse(JSON.stringify(state)) })).toEqual(
      state?.weights.slice(0, -1),
    );
    expect(await trainWeights(unseeded)).not.toEqual(state?.weights.slice(0, -1));
  });
});

describe('on small inputs', () => {
  const [ada, alan] = [{ name: 'Ada Byron' }, { name: 'Alan Turing' }];

  test('a row id is not evidence', async () => {
    expect(
      await alignAndListMatches({ left: buildTable({ 1: ada, 2: alan }), right: buildTable({ 1: alan, 2: ada }) }),
    ).toEqual(['1=2', '2=1']);
  });

  test('an IRI that both graphs have is a certain match', async () => {
    const alignment = await align({
      left: buildTable({ 'http://x.test/1': ada }),
      right: buildTable({ 'http://x.test/1': alan, 2: ada }),
    });
    expect([...alignment.links(5)]).toMatchObject([{ right: 'http://x.test/1', origin: 'same-iri' }]);
  });

  test('empty names and placeholders match nothing', async () => {
    const table = buildTable({ 1: ada, 2: { name: 'N/A' }, 3: { name: ' ' }, 4: {} });
    expect(await alignAndListMatches({ left: table, right: table })).toEqual(['1=1']);
  });

  test('of two entities with one name, the one with the same code matches; in a one-to-one tie, neither does', async () => {
    const left = buildTable({ a: { ...ada, passport: 'K-4471' }, b: alan });
    const right = buildTable({ x: { ...ada, passport: 'P-9020' }, y: { ...ada, passport: 'K4471' }, z: alan, w: alan });
    expect(await alignAndListMatches({ left, right, cardinality: 'one-to-one' })).toEqual(['a=y']);
    expect((await alignAndListMatches({ left, right })).filter((match) => match.startsWith('a'))).toEqual(['a=y']);
  });

  test('names match if only one table has a name attribute', async () => {
    const right = buildTable({ x: { person: 'Turing, Alan' }, y: { person: 'ADA BYRON' } });
    expect(await alignAndListMatches({ left: buildTable({ 1: ada, 2: alan }), right })).toEqual(['1=y', '2=x']);
  });

  test('an entity with edges and no literals is matched, and so is one with literals and no edges', async () => {
    const buildSide = (prefix: string) =>
      buildGraph(
        [
          [`${prefix}1`, `${prefix}Wrote`, `${prefix}Paper`],
          [`${prefix}2`, `${prefix}Read`, `${prefix}Paper`],
        ],
        [
          [`${prefix}1`, 'name', ada.name],
          [`${prefix}2`, 'name', alan.name],
          [`${prefix}3`, 'name', 'Grace Hopper'],
        ],
      );
    expect(await alignAndListMatches({ left: buildSide('l'), right: buildSide('r') })).toEqual([
      'l1=r1',
      'l2=r2',
      'l3=r3',
      'lPaper=rPaper',
    ]);
  });

  test('a neighbour and a value shared by 50,000 entities are not evidence', async () => {
    const buildSide = (prefix: string) => {
      const ids = Array.from({ length: 50_000 }, (_, index) => `${prefix}${index}`);
      return buildGraph(
        ids.map((id): Triple => [id, 'type', 'http://x.test/Thing']),
        ids.map((id): Triple => [id, 'name', 'Thing']),
      );
    };
    expect(listPredicted(await align({ left: buildSide('l'), right: buildSide('r') }))).toEqual([]);
  });

  test('graphs with nothing to compare give no matches', async () => {
    expect(await alignAndListMatches({ left: buildTable({ 1: ada }), right: buildGraph([['a', 'p', 'b']]) })).toEqual(
      [],
    );
  });
});

test('a few seeds prevent error propagation from similar names if most entities have no match', async () => {
  const { left, right, links } = generateGraphPair({
    size: 1500,
    coverage: 0.25,
    triplesPerEntity: 150,
    relationCount: 6,
  });
  const random = new Random(1);
  const generateWord = () => Array.from({ length: 7 }, () => String.fromCharCode(97 + random.nextInt(26))).join('');
  const surnames = Array.from({ length: 30 }, generateWord);
  const names = new Map(
    [...left.entities, ...right.entities].map((id) => [id, `${surnames[random.nextInt(30)]} ${generateWord()}`]),
  );
  for (const [leftId, rightId] of links) names.set(rightId, String(names.get(leftId)));
  const addNames = (graph: typeof left) =>
    buildGraph(
      listTriples(graph),
      graph.entities.map((id): Triple => [id, 'name', String(names.get(id))]),
    );
  const predictions = listPredicted(
    await align({ left: addNames(left), right: addNames(right), seeds: links.slice(0, 40) }),
  );
  const { precision, recall } = computePrecisionAndRecall(predictions, links.slice(40));
  expect(Math.min(precision, recall)).toBeGreaterThan(0.85);
});
