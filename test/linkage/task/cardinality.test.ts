import { expect, test } from 'vitest';
import { align, type Alignment, type IdPair } from '../../../src/index.js';
import { prepareRun } from '../../../src/linkage/align-graphs.js';
import { addDuplicates, computePrecisionAndRecall, generateGraphPair } from '../../support/graphs.js';

const graphPair = generateGraphPair({ size: 300, hasNames: true });
const oneToMany = addDuplicates(graphPair, 'right', 3);
const manyToMany = addDuplicates(oneToMany, 'left', 4);

const listMatches = (alignment: Alignment) => [...alignment.links()].filter(({ match }) => match);
const listKeys = (pairs: readonly { left: string; right: string }[]) =>
  pairs.map(({ left, right }) => `${left} ${right}`).sort();

test.each([
  ['one-to-one', graphPair],
  ['many-to-one', addDuplicates(graphPair, 'left', 3)],
  ['one-to-many', oneToMany],
  ['many-to-many', manyToMany],
])('%s graphs are recognized and matched, and the progress events add up to the matches', async (expected, input) => {
  const streamedKeys = new Set<string>();
  const alignment = await align({
    left: input.left,
    right: input.right,
    onProgress: ({ aligned, withdrawn }) => {
      for (const key of listKeys(withdrawn)) streamedKeys.delete(key);
      for (const key of listKeys(aligned)) streamedKeys.add(key);
    },
  });
  expect(alignment.cardinality).toBe(expected);
  const { precision, recall } = computePrecisionAndRecall(listMatches(alignment), input.links);
  expect(precision).toBeGreaterThan(0.95);
  expect(recall).toBeGreaterThan(0.8);
  expect([...streamedKeys].sort()).toEqual(listKeys(listMatches(alignment)));
});

test('without duplicates or names, many-to-many does not amplify false matches', async () => {
  const { links, ...graphs } = generateGraphPair({ size: 300, coverage: 0.85 });
  const alignment = await align({ ...graphs, seeds: links.slice(0, 70), cardinality: 'many-to-many' });
  expect(computePrecisionAndRecall(listMatches(alignment), links).precision).toBeGreaterThan(0.9);
});

test('an entity with a confirmed match gains its other matches, in a cold and in a warm run', async () => {
  const { links, ...graphs } = manyToMany;
  const seeds = links.filter(([left, right]) => !left.endsWith('b') && !right.endsWith('b')).slice(0, 30);
  const earlier = await align({ ...graphs, seeds });
  const duplicate = listMatches(earlier).find(({ right }) => right.endsWith('b'));
  const confirmed: IdPair[] = [[duplicate?.left ?? '', duplicate?.right.slice(0, -1) ?? '']];
  for (const options of [{}, { earlier }]) {
    const alignment = await align({ ...graphs, seeds, confirmed, ...options });
    expect(alignment.isWarm).toBe('earlier' in options);
    const matches = listMatches(alignment).filter(({ left }) => left === duplicate?.left);
    expect(matches.map(({ origin }) => origin)).toEqual(['known', 'predicted']);
    expect(listKeys(alignment.questions(Infinity))).not.toContain(confirmed[0].join(' '));
  }
});

test('labels that give many entities several partners relax the estimate, and a few exceptions are kept', async () => {
  const { links, ...graphs } = generateGraphPair({ size: 60 });
  const secondPartners = links.slice(0, 10).map(([left], index): IdPair => [left, links[40 + index][1]]);
  const createTask = async (confirmed: IdPair[]) =>
    (await prepareRun(graphs.left, graphs.right, { confirmed }, {})).task;
  expect((await createTask([...links.slice(0, 30), ...secondPartners])).cardinality).toBe('one-to-many');
  const { cardinality, labels } = await createTask([...links.slice(0, 30), secondPartners[0]]);
  expect([cardinality, labels.confirmed.length]).toEqual(['one-to-one', 31]);
});

test('a confirmed pair that corrects a seed makes it suspect, and does not relax the estimate', async () => {
  const { links, ...graphs } = graphPair;
  const wrongSeed: IdPair = [links[0][0], links[1][1]];
  const alignment = await align({ ...graphs, seeds: [wrongSeed], confirmed: [links[0]] });
  expect(alignment.cardinality).toBe('one-to-one');
  expect(listKeys(alignment.suspectSeeds())).toEqual([wrongSeed.join(' ')]);
});
