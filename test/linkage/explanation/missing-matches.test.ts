import { expect, test } from 'vitest';
import { align, type AlignOptions, GraphBuilder } from '../../../src/index.js';
import { buildGraph, buildTable } from '../../support/graphs.js';
import { buildPeopleGraphs } from '../../support/people.js';

async function findDiagnoses(options: AlignOptions): Promise<string[]> {
  const warnings: string[] = [];
  await align({ ...options, onWarning: (warning) => warnings.push(warning) });
  return warnings.filter((warning) => warning.startsWith('Found '));
}

function buildColumn(prefix: string, header: string, values: string[], cells = {}) {
  return buildTable(Object.fromEntries(values.map((value, row) => [`${prefix}${row}`, { [header]: value, ...cells }])));
}

function buildLabelledGraph(language: string, labels: string[]) {
  const builder = new GraphBuilder();
  labels.forEach((label, index) => builder.addLiteral(`${language}${index}`, 'label', label, language));
  return builder.build();
}

const NAMES = ['Nora Quill', 'Otto Marsh', 'Ida Brandt'];
const names = buildColumn('a', 'name', NAMES);
const buildNumbers = (prefix: string, first: number) =>
  Array.from({ length: 4 }, (_, row) =>
    Array.from({ length: 5 }, (_, index) => `${prefix}${first + 7 * (5 * row + index)}`).join(' '),
  );

const CASES: Record<string, [AlignOptions, RegExp]> = {
  'edges without values or seeds': [
    { left: buildGraph([['a', 'knows', 'b']], []), right: buildGraph([['x', 'knows', 'y']], []) },
    /Neither graph has values to compare, and there are no seeds.*Add names/,
  ],
  'ignored values': [
    { left: names, right: buildColumn('x', 'title', NAMES), ignoredProperties: ['title'] },
    /The right graph has no values to compare.*ignore fewer properties/,
  ],
  'no common word': [
    { left: names, right: buildColumn('x', 'name', ['Zephyx', 'Gusvec', 'Wykje']) },
    /no word in common/,
  ],
  'different scripts': [
    { left: names, right: buildColumn('x', 'name', ['東京', '大阪', '京都']) },
    /Latin script, and the right graph in Chinese or Japanese script\. Translate/,
  ],
  'different languages': [
    { left: buildLabelledGraph('en', ['dog', 'tree']), right: buildLabelledGraph('fi', ['koira', 'puu']) },
    /language "en", and the right graph in "fi"\. Translate/,
  ],
  'no corresponding columns': [
    {
      left: buildColumn('a', 'remark', [...buildNumbers('k', 100), 'see annex four below']),
      right: buildColumn('x', 'comment', [...buildNumbers('z', 5000), 'wait and see why']),
      threshold: 0.99,
    },
    /No columns correspond: the left graph's "remark" and the right graph's "comment"/,
  ],
  'a rule': [
    {
      left: buildColumn('a', 'name', NAMES, { status: 'open' }),
      right: buildColumn('x', 'name', NAMES, { status: 'active' }),
      rules: { neverMatchIfDifferent: ['status'] },
    },
    /rules\.neverMatchIfDifferent\[0\] \(status\) excludes 3 of 3 .*remove the rule/,
  ],
  types: [
    { ...buildPeopleGraphs(), types: ['Person', 'Town'] },
    /The requested types exclude \d of \d .*add the types/,
  ],
  ties: [
    { left: names, right: buildColumn('x', 'name', [...NAMES, ...NAMES]), cardinality: 'one-to-one' },
    /The best candidates tie: no evidence distinguishes ("[\w ]+") \(x\d\) from \1 \(x\d\) in the right graph/,
  ],
  'a threshold': [
    { left: names, right: buildColumn('x', 'name', NAMES), threshold: 0.999999999 },
    /The best unmatched pair, ("[\w ]+") \(a\d\) and \1 \(x\d\), has a probability of .*threshold is 99.9999999%.*lower/,
  ],
};

test.each(Object.entries(CASES))('a run that finds no match names the cause: %s', async (_, [options, expected]) => {
  const diagnoses = await findDiagnoses(options);
  expect(diagnoses).toEqual([expect.stringMatching(/^Found no match\. /)]);
  expect(diagnoses[0]).toMatch(expected);
});

test('a run that finds matches, or whose entities are mostly labelled, is not diagnosed', async () => {
  expect(await findDiagnoses(buildPeopleGraphs())).toEqual([]);
  const right = buildColumn('x', 'name', [NAMES[0], NAMES[1], 'Zephyx']);
  const seeds = [0, 1].map((row) => [`a${row}`, `x${row}`] as const);
  expect(await findDiagnoses({ left: names, right, seeds })).toEqual([]);
});
