import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../../src/compute/numeric/random.js';
import {
  align,
  type Alignment,
  type AlignOptions,
  type IdPair,
  loadModel,
  type Progress,
  saveModel,
} from '../../../../src/index.js';
import { LINK_SCORER } from '../../../../src/linkage/records/record-model.js';
import { createTempDirectory } from '../../../support/files.js';
import { buildTable, computePrecisionAndRecall } from '../../../support/graphs.js';
import {
  addNoise,
  buildRecordTable,
  generatePeople,
  generateProperName,
  getOtherFirstName,
  listDiagonalLinks,
} from '../../../support/records.js';

type Rows = readonly Record<string, string>[];

const people = generatePeople(200, 1);
const links = listDiagonalLinks(people.length);
/** Each table has 40 rows without a match. */
const leftRows = [...people, ...generatePeople(40, 2)];
const rightRows = addNoise([...people, ...generatePeople(40, 3)], 4);
const tables = { left: buildRecordTable('l', leftRows), right: buildRecordTable('r', rightRows) };

const alignRows = (left: Rows, right: Rows, options: Partial<AlignOptions> = {}) =>
  align({ left: buildRecordTable('l', left), right: buildRecordTable('r', right), ...options });
const listMatches = (alignment: Alignment) => [...alignment.links()].filter(({ match }) => match);

function expectAccurate(alignment: Alignment, gold: readonly IdPair[]) {
  const { precision, recall } = computePrecisionAndRecall(listMatches(alignment), gold);
  expect(precision).toBeGreaterThan(0.97);
  expect(recall).toBeGreaterThan(0.95);
}

describe('without labels', () => {
  test('Chinese names that sound alike are not matched', async () => {
    const ideographs = [...'王刘陈杨黄赵周吴徐孙'];
    const names = ideographs.flatMap((family) => [...'芳娜敏静强磊军洋'].map((given) => ({ name: family + given })));
    const alignment = await alignRows([...names, { name: '张伟' }], [...names, { name: '章威' }]);
    expect(
      listMatches(alignment)
        .map(({ left, right }) => [left, right])
        .sort(),
    ).toEqual(listDiagonalLinks(names.length).sort());
  });

  test('noisy records are matched one-to-one with the shipped model', async () => {
    const alignment = await align(tables);
    expectAccurate(alignment, links);
    expect(alignment.cardinality).toBe('one-to-one');
    expect(JSON.stringify(alignment.state?.weights)).toBe(JSON.stringify(LINK_SCORER.loadModel().weights));
  });

  test('columns that are split in one table match the joined columns of the other', async () => {
    const joinedRows = rightRows.map(({ first_name, last_name, street, city }) => ({
      customer: `${last_name}, ${first_name}`,
      address: `${street} ${city}`,
    }));
    expectAccurate(await alignRows(leftRows, joinedRows), links);
  });

  test.each(['one-to-many', 'many-to-one'])('%s is estimated if one table has duplicates', async (cardinality) => {
    const rows = [...rightRows, ...addNoise(people.slice(0, 80), 5)];
    const gold = [...links, ...links.slice(0, 80).map(([id], index): IdPair => [id, `r${rightRows.length + index}`])];
    const [left, right] = [tables.left, buildRecordTable('r', rows)];
    const isSwapped = cardinality === 'many-to-one';
    const alignment = await align(isSwapped ? { left: right, right: left } : { left, right });
    expect(alignment.cardinality).toBe(cardinality);
    expectAccurate(alignment, isSwapped ? gold.map(([a, b]) => [b, a]) : gold);
  });

  test('a cardinality that is set limits the matches of a table with duplicates', async () => {
    const alignment = await alignRows(leftRows, [...rightRows, ...addNoise(people, 5)], { cardinality: 'one-to-one' });
    const leftIds = listMatches(alignment).map(({ left }) => left);
    expect([alignment.cardinality, leftIds]).toEqual(['one-to-one', [...new Set(leftIds)]]);
  });

  test('the result does not depend on the order of the rows or of the columns', async () => {
    const reversedRows = rightRows.map((row, index) => [
      `r${index}`,
      Object.fromEntries(Object.entries(row).reverse()),
    ]);
    const reordered = await align({ ...tables, right: buildTable(Object.fromEntries(reversedRows.reverse())) });
    expect([...reordered.links(3)]).toEqual([...(await align(tables)).links(3)]);
  });

  test('the result does not depend on the thread count', async () => {
    // A second thread starts above 15,000 records.
    const rows = generatePeople(7600, 6);
    const listCandidates = async (threads: number) => [
      ...(await alignRows(rows, addNoise(rows, 7), { threads })).links(2),
    ];
    expect(await listCandidates(2)).toEqual(await listCandidates(1));
  });

  test.each([
    ['one row each', people.slice(0, 1), people.slice(0, 1), 1],
    ['one row against many', people.slice(0, 1), people, 1],
    ['exact copies', people.slice(0, 5), people.slice(0, 5), 5],
    ['no shared character', [{ name: 'abc' }], [{ name: 'xyz' }], 0],
    ['only punctuation', [{ name: '?!' }], [{ name: '?!' }], 0],
  ])('tiny tables: %s', async (_, left, right, matchCount) => {
    const matches = listMatches(await alignRows(left, right));
    expect(matches.map((match) => [match.left, match.right]).sort()).toEqual(listDiagonalLinks(matchCount));
  });
});

describe('records that differ in one decisive word are not merged', () => {
  const random = new Random(8);
  const names = people.map(() => generateProperName(random));
  const SIBLING_COUNT = 20;

  test.each<[string, (index: number, isSibling: boolean) => Record<string, string>]>([
    [
      'twins',
      (index, isSibling) => ({
        ...people[index],
        first_name: isSibling ? getOtherFirstName(people[index].first_name) : people[index].first_name,
      }),
    ],
    [
      'unit numbers',
      (index, isSibling) => ({
        address: `Flat ${1 + (index % 9) + (isSibling ? 5 : 0)}, ${people[index].street}`,
        city: people[index].city,
      }),
    ],
    [
      'numbered names',
      (index, isSibling) => ({
        name: `${names[index]} Growth Fund ${['I', 'II', 'III', 'IV'][(index % 3) + Number(isSibling)]}`,
        city: people[index].city,
      }),
    ],
  ])('%s', async (_, createRow) => {
    // The last rows of the right table are siblings of those of the left table, so they have no better candidate.
    const matchCount = people.length - SIBLING_COUNT;
    const alignment = await alignRows(
      people.map((_, index) => createRow(index, false)),
      people.map((_, index) => createRow(index, index >= matchCount)),
    );
    const { precision, recall } = computePrecisionAndRecall(listMatches(alignment), listDiagonalLinks(matchCount));
    expect(precision).toBeGreaterThan(0.99);
    expect(recall).toBeGreaterThan(0.97);
  });
});

describe('with labels', () => {
  const seeds = links.slice(0, 60);
  /** Rejections of true matches contradict any good scorer, so fine-tuning must change its weights. */
  const labels = { seeds, confirmed: links.slice(60, 80), rejected: links.slice(80, 85) };

  test('a fine-tuned model that is saved and loaded gives the same scores', async () => {
    const { state } = await align({ ...tables, ...labels });
    const file = join(createTempDirectory(), 'model.json');
    await saveModel(file, state);
    const listCandidates = async (options: Partial<AlignOptions>) => [
      ...(await align({ ...tables, ...options })).links(3),
    ];
    const candidates = await listCandidates({ state: await loadModel(file) });
    expect(candidates).toEqual(await listCandidates({ state }));
    expect(candidates).not.toEqual(await listCandidates({}));
  });

  test('replaying the progress events gives the final matches, and only fine-tuning has a loss', async () => {
    const events: Progress[] = [];
    const alignment = await align({ ...tables, ...labels, onProgress: (event) => void events.push(event) });
    const streamedKeys = new Set<string>();
    for (const { withdrawn, aligned } of events) {
      for (const { left, right } of withdrawn) expect(streamedKeys.delete(left + right)).toBe(true);
      for (const { left, right } of aligned) streamedKeys.add(left + right);
    }
    const predicted = listMatches(alignment).filter(({ origin }) => origin === 'predicted');
    expect(predicted.length).toBeGreaterThan(50);
    expect([...streamedKeys].sort()).toEqual(predicted.map(({ left, right }) => left + right).sort());
    expect(events.map(({ round, rounds, loss }) => [round, rounds, loss !== null])).toEqual(
      events.map((_, index) => [index + 1, events.length, index + 1 === events.length]),
    );
  });

  test('an abort ends the run', async () => {
    const controller = new AbortController();
    const rounds: number[] = [];
    const onProgress = ({ round }: Progress) => void (rounds.push(round), controller.abort());
    await expect(align({ ...tables, signal: controller.signal, onProgress })).rejects.toMatchObject({
      name: 'AbortError',
    });
    expect(rounds).toEqual([1]);
  });

  test('a wrong seed is suspect, and its records get their own matches', async () => {
    const alignment = await align({ ...tables, seeds: [...seeds, ['l100', 'r101']] });
    expect(alignment.suspectSeeds()).toMatchObject([{ left: 'l100', right: 'r101' }]);
    expect(computePrecisionAndRecall(listMatches(alignment), links.slice(100, 102)).recall).toBe(1);
  });

  test('decisions take effect in a warm run, and so does their removal', async () => {
    const earlier = await align({ ...tables, seeds });
    const decided = await align({
      ...tables,
      seeds,
      confirmed: [['l100', 'r101']],
      rejected: [links[102]],
      noCounterpart: { left: ['l103'], right: ['r104'] },
      earlier,
    });
    const candidates = [...decided.links(100)];
    expect(candidates.filter(({ left, right }) => left === 'l100' || right === 'r101')).toMatchObject([
      { origin: 'known' },
    ]);
    expect(candidates.filter(({ left, right }) => left === 'l103' || right === 'r104')).toEqual([]);
    expect(computePrecisionAndRecall(candidates, [links[102]]).recall).toBe(0);

    const undone = await align({ ...tables, seeds, earlier: decided });
    expect([decided.isWarm, undone.isWarm]).toEqual([true, true]);
    expect(computePrecisionAndRecall(listMatches(undone), links.slice(100, 105)).recall).toBe(1);
  });

  test('a warm run with nothing changed has the same links and model', async () => {
    const earlier = await align({ ...tables, ...labels });
    const rerun = await align({ ...tables, ...labels, earlier });
    expect(rerun.isWarm).toBe(true);
    expect([[...rerun.links()], rerun.state]).toEqual([[...earlier.links()], earlier.state]);
  });
});
