import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { align, type AlignOptions, GraphBuilder, InputError, type Rules } from '../../../src/index.js';
import { prepareRun } from '../../../src/linkage/align-graphs.js';
import { AGREEMENTS } from '../../../src/linkage/features/comparators/agreement.js';
import { compareValues } from '../../../src/linkage/features/comparators/compare-values.js';
import { buildTypedValueTables } from '../../../src/linkage/features/comparators/declared-types.js';
import { findDecidingRule, isPairAllowed } from '../../../src/linkage/task/rules.js';
import { createTempFile } from '../../support/files.js';
import { buildGraph, buildTable, generateGraphPair, listTriples, type Triple } from '../../support/graphs.js';

type Rows = Record<string, Record<string, string>>;
type TaskOptions = Pick<AlignOptions, 'cardinality' | 'ignoredProperties' | 'identifierProperties'> &
  Pick<AlignOptions, 'confirmed' | 'rejected' | 'noCounterpart'>;

/** Prepares a run without training, and returns the rules' decision on each pair. */
async function applyRules(leftRows: Rows, rightRows: Rows, rules: Rules, options: TaskOptions = {}) {
  const [left, right] = [leftRows, rightRows].map(buildTable);
  const warnings: string[] = [];
  const onWarning = (warning: string) => warnings.push(warning);
  const { task } = await prepareRun(left, right, options, { ...options, rules, onWarning });
  const pairs = left.entities.flatMap((leftId, leftIndex) =>
    right.entities.map((rightId, rightIndex) => ({
      name: `${leftId}=${rightId}`,
      isAllowed: isPairAllowed(task.rules, leftIndex, rightIndex),
      decision: findDecidingRule(task.rules, leftIndex, rightIndex),
    })),
  );
  const listPairs = (kind: string) => pairs.flatMap((pair) => (pair.decision?.kind === kind ? pair.name : [])).sort();
  return { task, pairs, warnings, excluded: listPairs('never-match'), forced: listPairs('always-match') };
}

/** Generates records that their names identify, with the columns of `getColumns`. */
function generateRows(prefix: string, getColumns: (index: number) => Record<string, string>, rowCount = 12): Rows {
  const createRow = (index: number) => ({ name: `first${index} last${index}`, ...getColumns(index) });
  return Object.fromEntries(Array.from({ length: rowCount }, (_, index) => [`${prefix}${index}`, createRow(index)]));
}

test.each([
  ['quantity', '1.1 kg', '1100 g', 'equal'],
  ['number', '19999', '20000', 'close'],
  ['code', '19999', '20000', 'different'],
] as const)(
  'the comparators grade the %s values "%s" and "%s" as %s',
  async (type, leftValue, rightValue, expected) => {
    const rules = { columnTypes: [{ column: 'value', type }] };
    const { task } = await applyRules({ a: { value: leftValue } }, { x: { value: rightValue } }, rules);
    expect(AGREEMENTS[compareValues(buildTypedValueTables(task.sources), 0, 0)]).toBe(expected);
  },
);

test.each([
  ['a.b@x.org', 'a_b@x.org', 'different'],
  ['a+1@x.org', 'a+2@x.org', 'different'],
  ['a@x-y.org', 'a@xy.org', 'different'],
  ['a.b@x.org', 'Ada <A.B@X.org>', 'equal'],
  ['a.b@x.org', 'c@x.org; a.b@x.org', 'equal'],
  ['a.b@x.org', 'ask at the desk', 'undecided'],
  ['https://x.org/a-b', 'https://x.org/a/b', 'different'],
  ['https://x.org/a-b', 'HTTPS://X.org/a-b', 'equal'],
  ['张伟', '章伟', 'undecided'],
  ['张伟', 'Zhang Wei', 'undecided'],
  ['张伟', '张 伟', 'equal'],
  ['12345678901234567890', '12345678901234567891', 'different', 'number'],
] as const)('for rules, "%s" and "%s" are %s', async (leftValue, rightValue, expected, type?: 'number') => {
  const tables = [{ a: { value: leftValue } }, { x: { value: rightValue } }] as const;
  const columnTypes = type ? [{ column: 'value', type }] : [];
  const { excluded } = await applyRules(...tables, { columnTypes, neverMatchIfDifferent: ['value'] });
  const { forced } = await applyRules(...tables, { columnTypes, alwaysMatchIfEqual: [{ columns: 'value' }] });
  expect([excluded.length > 0, forced.length > 0]).toEqual([expected === 'different', expected === 'equal']);
});

test('the types of a table are reported even if its rows are instances of one class', async () => {
  const builder = new GraphBuilder();
  builder.addLiteral('a', 'born', '1968-07-16');
  builder.addTriple('a', 'http://www.w3.org/1999/02/22-rdf-syntax-ns#type', 'Person');
  const alignment = await align({ left: builder.build(), right: buildTable({ x: { born: '16 July 1968' } }) });
  expect(alignment.columns().map(({ type }) => type)).toEqual(['date', 'date']);
});

describe('neverMatchIfDifferent', () => {
  test.each([
    ['text', 'Zürich', 'ZURICH', false],
    ['text', 'Zürich', 'Bern', true],
    ['text', 'Zürich', 'N/A', false],
    ['date', '1968-07-16', '16 July 1968', false],
    ['date', '1968-07-16', '1968', false],
    ['date', '1968-07', '1968-07-16', false],
    ['date', '1968-07-16', '1968-07-17', true],
    ['date', '1969', '1968-07-16', true],
    ['date', '1968-07-16', 'some time ago', false],
    ['number', '1.50', '1.5', false],
    ['number', '1.5', '15', true],
    ['quantity', '1.1 kg', '1100 g', false],
    ['phone', '(412) 555-0134', '412.555.0134', false],
  ] as const)('as %s, "%s" and "%s" differ: %s', async (type, leftValue, rightValue, isDifferent) => {
    const rules = { columnTypes: [{ column: 'value', type }], neverMatchIfDifferent: ['value'] };
    const { excluded } = await applyRules({ a: { value: leftValue } }, { x: { value: rightValue } }, rules);
    expect(excluded).toEqual(isDifferent ? ['a=x'] : []);
  });

  test('compares a column with its declared counterpart, which inherits its type, even if both are ignored', async () => {
    const { pairs, excluded, task } = await applyRules(
      { a: { name: 'Ada', Sex: 'f' }, b: { name: 'Bo' } },
      { x: { name: 'Ada', gender: 'm' }, y: { name: 'Ada', gender: 'F' } },
      {
        columnTypes: [{ column: 'sex', type: 'code' }],
        correspondences: [{ left: 'sex', right: 'gender' }],
        neverMatchIfDifferent: ['gender'],
      },
      { ignoredProperties: ['sex', 'gender'] },
    );
    expect(excluded).toEqual(['a=x']);
    expect(pairs.find(({ name }) => name === 'a=x')?.decision).toMatchObject({
      effect: 'excludes',
      rule: { name: 'rules.neverMatchIfDifferent[0] (gender)', columns: { left: ['Sex'], right: ['gender'] } },
    });
    expect(task.sources.right.declaredTypes).toEqual(new Map([['gender', 'code']]));
  });

  test('compares a joined column with its parts in any order, unless a part is missing', async () => {
    const { excluded, task } = await applyRules(
      { a: { first: 'Ada', last: 'Byron' }, b: { last: 'Turing' } },
      { x: { name: 'Byron, Ada' }, y: { name: 'Nora Byron' } },
      { correspondences: [{ left: ['FIRST', 'last'], right: 'name' }], neverMatchIfDifferent: ['name'] },
    );
    expect(excluded).toEqual(['a=y']);
    expect(task.sources.declaredCorrespondences).toEqual([{ left: ['first', 'last'], right: ['name'] }]);
  });

  test('compares a date with its day, month and year', async () => {
    const { excluded } = await applyRules(
      { a: { day: '16', month: '7', year: '1968' } },
      { x: { born: '16 July 1968' }, y: { born: '17 July 1968' } },
      { correspondences: [{ left: ['day', 'month', 'year'], right: 'born' }], neverMatchIfDifferent: ['born'] },
    );
    expect(excluded).toEqual(['a=y']);
  });

  test('compares only the part of a name that it mentions', async () => {
    const { excluded } = await applyRules(
      { a: { first_name: 'Ada', last_name: 'Byron' } },
      { x: { first_name: 'Nora', last_name: 'Byron' }, y: { first_name: 'Ada', last_name: 'King' } },
      { neverMatchIfDifferent: ['last_name'] },
    );
    expect(excluded).toEqual(['a=y']);
  });
});

describe('alwaysMatchIfEqual', () => {
  const rules = { alwaysMatchIfEqual: [{ columns: ['team', 'shirt'] }] };
  const player = { team: 'Reds', shirt: 'nine' };

  test('needs every column, and a missing value is never equal', async () => {
    const left = { a: player, b: { team: 'Blues' }, c: { team: 'Blues', shirt: 'one' } };
    const right = { x: { team: 'REDS', shirt: 'nine' }, y: { team: 'Blues' }, z: { team: 'Blues', shirt: 'two' } };
    expect(await applyRules(left, right, rules)).toMatchObject({ forced: ['a=x'], warnings: [] });
  });

  test.each([
    ['one-to-one', []],
    ['many-to-one', []],
    ['one-to-many', ['a=x', 'a=y']],
    ['many-to-many', ['a=x', 'a=y']],
  ] as const)('with %s, a value of two right entities forces %j', async (cardinality, expected) => {
    const { forced, warnings } = await applyRules({ a: player }, { x: player, y: player }, rules, { cardinality });
    expect(forced).toEqual(expected);
    expect(warnings).toEqual(expected.length > 0 ? [] : [expect.stringContaining('forces no match for 1 of 1')]);
  });

  test('a value that many entities of both graphs have forces nothing', async () => {
    const [left, right] = ['a', 'b'].map((prefix) => generateRows(prefix, () => player, 21));
    const { forced, warnings } = await applyRules(left, right, rules, { cardinality: 'many-to-many' });
    expect([forced, warnings]).toEqual([[], [expect.stringContaining('forces no match for 1 of 1')]]);
  });

  test.each<[string, Rules, TaskOptions, string[]]>([
    ['a rejection', {}, { rejected: [['a', 'x']] }, ['a=y']],
    ['a confirmation', {}, { confirmed: [['a', 'z']] }, []],
    ['no counterpart', {}, { noCounterpart: { right: ['y'] } }, ['a=x']],
    ['a never-match rule', { neverMatchIfDifferent: ['city'] }, {}, ['a=x']],
    ['an earlier rule', { alwaysMatchIfEqual: [{ columns: 'city' }, ...rules.alwaysMatchIfEqual] }, {}, ['a=x']],
  ])('%s takes precedence', async (_, otherRules, options, expected) => {
    const left = { a: { ...player, city: 'Rome' } };
    const right = { x: { ...player, city: 'Rome' }, y: { ...player, city: 'Oslo' }, z: { team: 'Blues' } };
    expect((await applyRules(left, right, { ...rules, ...otherRules }, options)).forced).toEqual(expected);
  });
});

test('the rules agree with their definition on random tables', async () => {
  const cell = fc.constantFrom('red', 'green', 'blue');
  const table = (prefix: string) =>
    fc
      .array(fc.record({ name: cell, p: cell, q: cell, r: cell }, { requiredKeys: ['name'] }), { maxLength: 6 })
      .map((rows) => [{ name: 'all', p: 'red', q: 'red', r: 'red' }, ...rows])
      .map((rows): Rows => Object.fromEntries(rows.map((row, index) => [`${prefix}${index}`, row])));
  const property = fc.asyncProperty(table('a'), table('b'), async (left, right) => {
    const rules = { neverMatchIfDifferent: ['p'], alwaysMatchIfEqual: [{ columns: ['q', 'r'] }] };
    const { pairs } = await applyRules(left, right, rules, { cardinality: 'many-to-many' });
    for (const { name, decision, isAllowed } of pairs) {
      const [a, b] = name.split('=').map((id) => ({ ...left, ...right })[id]);
      const differs = 'p' in a && 'p' in b && a.p !== b.p;
      const agrees = ['q', 'r'].every((column) => column in a && a[column] === b[column]);
      expect([decision?.effect, isAllowed]).toEqual(
        differs ? ['excludes', false] : [agrees ? 'forces' : undefined, true],
      );
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

describe('warnings', () => {
  const left = generateRows('a', (index) => ({
    city: 'Rome',
    code: `x${index}`,
    desk: `d${index}`,
    even: index < 5 ? 'p' : 'q',
    odd: index > 6 ? 'p' : 'q',
  }));
  const right = generateRows('b', (index) => ({
    city: 'Rome',
    code: `y${index}`,
    desk: `d${(index + 1) % 12}`,
    even: 'q',
    odd: 'q',
  }));

  test.each<[Rules, RegExp]>([
    [{ neverMatchIfDifferent: ['city'] }, /^rules.neverMatchIfDifferent\[0\] \(city\) matches nothing/],
    [{ neverMatchIfDifferent: ['code'] }, /\(code\) excludes 12 of 12 .* \(code "x(\d+)"\) and .* \(code "y\1"\)/],
    [{ neverMatchIfDifferent: ['even', 'odd'] }, /^Together, .* exclude 10 of 12/],
    [{ alwaysMatchIfEqual: [{ columns: ['city', 'code'] }] }, /\[0\] \(city, code\) matches nothing/],
    [{ alwaysMatchIfEqual: [{ columns: 'desk' }] }, /\(desk\) replaces 12 of 12/],
    [{ columnTypes: [{ column: 'city', type: 'date' }] }, /declares the type date, but 24 of 24 values/],
    [{ correspondences: [{ left: 'city', right: 'name' }] }, /\(city, name\) matches nothing/],
  ])('%j is reported', async (rules, warning) => {
    expect((await applyRules(left, right, rules)).warnings).toEqual([expect.stringMatching(warning)]);
  });

  test('a confirmed pair overrules a never-match rule, which is reported', async () => {
    const rules = { neverMatchIfDifferent: ['even'] };
    const { excluded, warnings } = await applyRules(left, right, rules, { confirmed: [['a0', 'b0']] });
    expect([excluded.includes('a0=b0'), excluded.includes('a1=b1')]).toEqual([false, true]);
    expect(warnings).toEqual([expect.stringContaining('is overruled by 1 of the known links, such as "a0"')]);
  });
});

describe('errors', () => {
  const graphs = { left: buildTable({ a: { name: 'Ada', born: '1815' } }), right: buildTable({ x: { name: 'Ada' } }) };

  test.each<[unknown, string]>([
    [[], 'rules must be an object with the keys columnTypes, correspondences'],
    [{ never: [] }, 'rules.never is an unknown key'],
    [{ neverMatchIfDifferent: [3] }, 'rules.neverMatchIfDifferent[0] must be a column name'],
    [
      { alwaysMatchIfEqual: ['name'] },
      'rules.alwaysMatchIfEqual[0] must be an object with the keys columns, not "name"',
    ],
    [{ alwaysMatchIfEqual: [{ columns: [] }] }, 'rules.alwaysMatchIfEqual[0].columns must be a list of 1 to 10'],
    [{ columnTypes: [{ column: 'name' }] }, 'rules.columnTypes[0].type is missing: it must be text, person-name'],
    [{ neverMatchIfDifferent: ['bron'] }, 'the column "bron", which neither graph has. The nearest are: born, name'],
    [{ neverMatchIfDifferent: ['born'] }, 'which only the left graph has'],
    [{ correspondences: [{ left: 'born', right: 'born' }] }, '[0].right[0] names the column "born", which the right'],
    [{ columnTypes: ['text', 'url'].map((type) => ({ column: 'name', type })) }, 'but it is text already'],
  ])('%j is rejected', async (rules, message) => {
    const result = align({ ...graphs, rules: rules as Rules });
    await expect(result).rejects.toThrow(InputError);
    await expect(result).rejects.toThrow(message);
  });

  test.each([
    ['rules.yaml', 'neverMatchIfDifferent:\n  - name\n  - nmae\n', 'line 3: rules.neverMatchIfDifferent[1] names'],
    ['rules.yaml', '# Types\ncolumnTypes:\n  - column: name\n    type: person\n', 'line 4: rules.columnTypes[0].type'],
    ['rules.json', '{\n\t"correspondences": [\n\t\t{"left": "name",\n"rigth": "name"}]}', 'line 4: rules.corresp'],
    ['rules.yaml', 'columnTypes: []\ncolumnTypes: []\n', 'line 2: invalid YAML or JSON'],
    ['rules.yaml', 'columnTypes: *types\n', 'Unresolved alias'],
    ['rules.yaml', '#'.repeat(1_000_001), 'a rules file may have up to 1,000,000 characters'],
  ])('an error in %s has its location (%#)', async (name, text, message) => {
    const rules = createTempFile(name, text);
    await expect(align({ ...graphs, rules })).rejects.toThrow(`${rules}: ${message}`);
  });
});

describe('on graphs with edges', () => {
  const { links, ...graphs } = generateGraphPair({ size: 60, hasNames: true });
  const [[excludedLeft, excludedRight], [forcedLeft], [, forcedRight], ...otherLinks] = links;
  const addLiterals = (side: 'left' | 'right', literals: Triple[]) => {
    const graph = graphs[side];
    const names = graph.literals.flatMap((values, entity) =>
      values.map(({ attribute, value }): Triple => [graph.entities[entity], attribute, value]),
    );
    return buildGraph(listTriples(graph), [...names, ...literals]);
  };
  const input = {
    left: addLiterals('left', [
      [excludedLeft, 'colour', 'red'],
      [forcedLeft, 'key', 'abc'],
    ]),
    right: addLiterals('right', [
      [excludedRight, 'colour', 'blue'],
      [forcedRight, 'key', 'ABC'],
    ]),
    seeds: otherLinks.slice(0, 30),
    device: 'cpu',
    threads: 1,
    onWarning: () => undefined,
  } as const;
  const rules = { neverMatchIfDifferent: ['colour'], alwaysMatchIfEqual: [{ columns: 'key' }] };

  test.each([
    { method: 'soft-pcg' },
    { method: 'epea', epea: { epochs: 1, propagation: 'none' } },
    { method: 'iptranse', iptranse: { epochs: 5 } },
  ] as const)('$method obeys the rules', async (options) => {
    const pairs = [...(await align({ ...input, ...options, rules })).links(100)];
    expect(pairs).toContainEqual(
      expect.objectContaining({ left: forcedLeft, right: forcedRight, probability: 1, origin: 'same-identifier' }),
    );
    expect(pairs).not.toContainEqual(expect.objectContaining({ left: excludedLeft, right: excludedRight }));
  });

  test('other rules make a run start cold', async () => {
    const earlier = await align({ ...input, rules });
    expect((await align({ ...input, rules, earlier })).isWarm).toBe(true);
    const withoutRule = await align({ ...input, rules: { ...rules, neverMatchIfDifferent: [] }, earlier });
    expect(withoutRule.isWarm).toBe(false);
    expect([...withoutRule.links()]).toContainEqual(expect.objectContaining({ left: excludedLeft, match: true }));
  });

  test('declared correspondences replace the learned ones of their columns', async () => {
    const [left, right] = ['a', 'b'].map((prefix) => {
      const builder = new GraphBuilder();
      for (let index = 0; index < 12; index++) {
        const id = `${prefix}${index}`;
        builder.addTriple(id, 'next', `${prefix}${(index + 1) % 12}`).addLiteral(id, 'name', `name${index}x`);
        builder.addLiteral(id, 'home', 'pq'.repeat(index + 1)).addLiteral(id, 'work', String(index * 7919));
      }
      return builder.build();
    });
    const correspondences = [{ left: ['home', 'work'], right: 'work' }];
    const alignment = await align({ left, right, rules: { correspondences } });
    const attributes = alignment.correspondences().filter(({ kind }) => kind === 'attribute');
    expect(attributes.map(({ left, right }) => `${left}=${right}`).sort()).toEqual([
      'home=work',
      'name=name',
      'work=work',
    ]);
  });
});
