import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align, type Literal } from '../../../src/index.js';
import { listUnexplainedWords } from '../../../src/linkage/explanation/unexplained-words.js';
import type { ColumnType } from '../../../src/linkage/task/column-types.js';
import { buildGraph } from '../../support/graphs.js';

const createLiteral = (value: string): Literal => ({ attribute: 'term', value, language: '', datatype: '' });

function compareTexts(type: ColumnType | undefined, leftValues: string[], rightValues: string[]) {
  const [left, right] = [leftValues, rightValues].map((values) => values.map(createLiteral));
  const values = [{ left: left[0], right: right[0], agreement: 'similar', weight: 0 } as const];
  return listUnexplainedWords(values, type && [type], { left, right });
}

test.each([
  ['organization', 'Harbour Fund II Ltd', 'Harbour Fund III Limited', ['II'], ['III']],
  ['address', 'Flat 2, 14 Mill Rd', 'Flat 7, 14 Mill Road', ['2'], ['7']],
  ['person-name', "Dr. Bill O'Brien", 'Gödel, William', ["O'Brien"], ['Gödel']],
  ['text', 'Espresso Beans 0.5 kg', 'Expresso beans 250g', ['0.5 kg'], ['250g']],
  ['text', 'Learning C++', 'Learning Rust, Illustrated', ['C++'], ['Rust', 'Illustrated']],
  ['date', '3 Jan 1960', '1906-04-28', [], []],
  [undefined, '3 Jan 1960', '1906-04-28', [], []],
] as const)('as %s, "%s" and "%s" have the unexplained words %j and %j', (type, leftValue, rightValue, left, right) => {
  expect(compareTexts(type, [leftValue], [rightValue])).toEqual({ left, right });
});

test('a value that was not compared explains words, but has none that are reported', () => {
  expect(compareTexts('text', ['Sony Walkman'], ['Walkman', 'Sony Corporation'])).toEqual({ left: [], right: [] });
});

test('any text explains itself, and its unexplained words are its own', () => {
  const text = fc.array(fc.stringMatching(/^[A-Z][a-z]{4,8}$/), { minLength: 1 }).map((words) => words.join(' '));
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), text, (anyText, words) => {
      expect(compareTexts('text', [anyText], [anyText])).toEqual({ left: [], right: [] });
      for (const word of compareTexts('text', [words], [anyText]).left) expect(words).toContain(word);
    }),
    { seed: 1 },
  );
});

test.each([true, false])('two spellings of a phone number or date are no conflict (edges: %s)', async (hasEdges) => {
  const names = ['Nora Quill', 'Otto Marsh', 'Ida Brandt', 'Paul Okafor', 'Lena Varga', 'Hugo Sand'];
  const buildSide = (prefix: string, getCells: (row: number) => Record<string, string>) =>
    buildGraph(
      hasEdges ? [[`${prefix}0`, 'knows', `${prefix}1`]] : [],
      names.flatMap((name, row) =>
        Object.entries({ name, ...getCells(row) }).map(([header, value]): [string, string, string] => [
          `${prefix}${row}`,
          header,
          value,
        ]),
      ),
    );
  const formatCells = (row: number) => ({ phone: `+44 20 7946 0${row}${row}8`, born: `197${row}-03-2${row}` });
  const alignment = await align({
    left: buildSide('a', formatCells),
    right: buildSide('x', (row) => (row > 0 ? formatCells(row) : { phone: '(020) 7946-0008', born: '20. März 1970' })),
  });
  const { values, conflicts, unexplainedWords } = alignment.explain('a0', 'x0');
  expect(values.map(({ left, weight }) => [left.attribute, Math.sign(weight)]).sort()).toEqual([
    ['born', 1],
    ['name', 1],
    ['phone', 1],
  ]);
  expect([conflicts, unexplainedWords]).toEqual([[], { left: [], right: [] }]);
  expect(alignment.explain('a0', 'x1').unexplainedWords).toEqual({ left: ['Nora', 'Quill'], right: ['Otto', 'Marsh'] });
});
