import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveConflicts, selectKeptValues } from '../../../src/domain/fusion/conflict-resolution.js';
import { type FusedValue, mergeLiterals } from '../../../src/domain/fusion/fused-values.js';
import { PropertyMapping } from '../../../src/domain/fusion/property-mapping.js';
import {
  createReadBudget,
  type LiteralStatement,
  MAX_READS_PER_OPERATION,
} from '../../../src/domain/fusion/statements.js';
import { FUSION_STRATEGIES, type FusionRule } from '../../../src/domain/model/fusion-rule.js';
import type { Correspondence } from '../../../src/linkage/explanation/correspondences.js';

/** @param text A value with an optional language tag, such as "Wien@de". */
function createStatement(graph: number, text: string, entityId = 0): LiteralStatement {
  const [value, language = ''] = text.split(/@(?=[a-z]{2}$)/);
  const entity = { graph, entityId, index: entityId, sourceId: '', labels: [], languages: [], adjacencyGroups: [] };
  return { entity, name: 'p', isOutgoing: true, literal: { attribute: 'p', value, language, datatype: '' } };
}

const listTexts = (values: readonly FusedValue[]) => values.map(({ sources }) => sources[0].literal?.value);
const resolveStatements = (
  statements: LiteralStatement[],
  strategy: FusionRule['strategy'] = 'keep-all',
  graphs: number[] = [],
) => resolveConflicts(mergeLiterals(statements), { property: '', strategy, graphs });

test.each([
  ['Kurt Gödel', 'kurt godel'],
  ['1815-12-10', '10 Dec 1815'],
  ['03/04/1990', '1990-03-04'],
  ['1,200.50', '$1200.5'],
  ['555-1234', '555 1234'],
  ['Paris', 'Paris@fr'],
  ['1815@en', '1815@de'],
  ['N/A', 'N/A'],
  ['K-4471', 'k4471'],
  ['1,5 kg', '1.5kg'],
  ['2020-01-02T10:00:00Z', '2 Jan 2020'],
  ['2020-01-02T15:00:00+00:00', '2 Jan 2020 3:00 PM UTC'],
  ['2020-01-02 15:00:00+01', '2020-01-02T15:00+01:00'],
  ['5%', '5.0 %'],
  ['1.234,50 €', '€1,234.5'],
  ['-$5', '−5'],
  ['1.5e3', '1 500'],
  ['.5', '0.50'],
  ['(555) 123-4567', '555 123 4567'],
  ['212-204-3019', '2122043019'],
  ['+12122043019', '(212) 204-3019'],
  ['+44 (0)20 7946 0958', '020 7946 0958'],
  ['Ann.Ab@X.example', 'ann.ab@x.example'],
  ['HTTP://Example.org/a/', 'http://example.org/a'],
  ['J. R. R. Tolkien', 'JRR Tolkien'],
  ["O'Brien, Inc.", 'OBRIEN INC'],
  ['1990 – 1995 (est.)', '1990-1995 est'],
  ['张 伟', '张伟'],
])('%s and %s are one value', (a, b) => {
  expect(mergeLiterals([createStatement(1, a), createStatement(2, b)])).toHaveLength(1);
});

test.each([
  ['C++', 'C#'],
  ['+1 212 204 3019', '+44 212 204 3019'],
  ['212-204-3019 x1', '212-204-3019 x2'],
  ['+15000000', '5000000'],
  ['A+', 'A-'],
  ['A', 'A-'],
  ['-5', '5'],
  ['-5 °C', '5 °C'],
  ['1.5 kg', '15 kg'],
  ['$5', '€5'],
  ['张伟', '章伟'],
  ['★★', '★★★'],
  ['1990-04-03', '1990-03-04'],
  ['Vienna', 'Wien@en'],
  ['POINT(-3.703 40.416)', 'POINT(3.703 40.416)'],
  ['1.250 mg', '1250 mg'],
  ['12.345 km', '1.2345 km'],
  ['1/2', '12'],
  ['1-11', '11-1'],
  ['1:30', '13:0'],
  ['10.1.11.1', '10.11.1.1'],
  ['(-5)', '(5)'],
  ['007', '7'],
  ['03/04/2020', '04/03/2020'],
  ['2020-01-02T10:00', '2020-01-02T15:00'],
  ['9007199254740993.0', '9007199254740992.0'],
  ['NA', 'ZA'],
  ['07/08/2022 open', '07/08/2022 closed'],
  ['07/08/2022 open', '07/08/2022'],
  ['2018-02-01 to 2018-03-01', '2018-02-01 to 2019-03-01'],
  ['2018-02-01-001', '2018-02-01-002'],
  ['2018-02-01 10:00 in', '2018-02-01 10:00 out'],
  ['2018-02-01T10:00+01:00', '2018-02-01T10:00-05:00'],
  ['2018-02-01 9:00 am', '2018-02-01 9:00 pm'],
  ['03.04.1990', '1990-03-04'],
  ['2018-02', '2018-02-01'],
  ['jo.el@x.example', 'joe.l@x.example'],
  ['jo.el@x.example', 'jo_el@x.example'],
  ['my-site.example', 'my.site.example'],
  ['https://x.example/aB', 'https://x.example/Ab'],
  ['Jo Elle', 'Joel Le'],
  ['8', '8%'],
  ['$8', '8%'],
  ['8', '(8)'],
  ['8', '8-'],
  ['-$8 net', '$8 net'],
  ['.5 mg', '5 mg'],
  ['5e-3 m', '5e3 m'],
  ["6'", '6"'],
  ['10²', '102'],
  ['5 mW', '5 MW'],
  ['UTC+1', 'UTC-1'],
  ['A*', 'A'],
  ['1950?', '1950'],
  ['pages 1-5', 'pages 1, 5'],
  ['バス', 'パス'],
  ['мой', 'мои'],
])('%s and %s conflict', (a, b) => {
  expect(resolveStatements([createStatement(1, a), createStatement(2, b)]).hasConflict).toBe(true);
});

test.each([
  ['languages differ', [createStatement(1, 'Vienna@en'), createStatement(2, 'Wien@de')]],
  ['one is a placeholder', [createStatement(1, 'N/A'), createStatement(2, 'Wien')]],
  ['one member has both', [createStatement(1, 'red'), createStatement(1, 'blue')]],
  ['one member has a subset', [createStatement(1, 'red'), createStatement(2, 'red'), createStatement(2, 'blue')]],
])('no value is overruled if %s', (_, statements) => {
  expect(resolveStatements(statements, 'prefer', [1])).toMatchObject({
    hasConflict: false,
    kept: { length: 2 },
    overruled: [],
  });
});

test.each([
  [['5', '$5', '€5']],
  [['2020-01-02', '2020-01-02T10:00', '2020-01-02T15:00']],
  [['03/04/2020', '2020-03-04', '2020-04-03']],
])('a less specific spelling does not join different values: %j', (texts) => {
  for (const ordered of [texts, texts.toReversed()])
    expect(listTexts(mergeLiterals(ordered.map((text, graph) => createStatement(graph, text))))).toEqual(ordered);
});

test('no set of spellings puts two currencies, or two times of day, into one value', () => {
  const distinct = ['$5', '5 €', '£5.00', '2020-04-03T10:00', '03/04/2020 15:00', '3 Apr 2020 10:00 pm'];
  const unqualified = ['5', '5.0', '+5', '2020-04-03', '03/04/2020', '3.4.2020', '3 Apr 2020'];
  fc.assert(
    fc.property(fc.shuffledSubarray([...distinct, ...unqualified]), (texts) => {
      for (const { sources } of mergeLiterals(texts.map((text, graph) => createStatement(graph, text))))
        expect(sources.filter(({ literal }) => distinct.includes(literal.value)).length).toBeLessThan(2);
    }),
    { seed: 8, numRuns: 500 },
  );
});

test('equal digits in different unit datatypes are different values', () => {
  const statements = ['unit:kilogram', 'unit:pound'].map((datatype, graph) => {
    const statement = createStatement(graph, '5');
    return { ...statement, literal: { ...statement.literal, datatype } };
  });
  expect(resolveStatements(statements).hasConflict).toBe(true);
});

test('texts that differ in a word, or in a word boundary, are never fused after any common prefix', () => {
  const prefix = fc.constantFrom('', '2021-02-01 ', '01/02/2021 ', '2021-02-01T10:00 ', '2021-02-01-', '5 ', '$5 ');
  const words = fc.array(fc.stringMatching(/^[a-c]{1,3}$/), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(prefix, words, words, (start, a, b) => {
      const [first, second] = [a, b].map((wordList) => start + wordList.join(' '));
      expect(mergeLiterals([createStatement(1, first), createStatement(2, second.toUpperCase())])).toHaveLength(
        first === second ? 1 : 2,
      );
    }),
    { seed: 8, numRuns: 2000 },
  );
});

test('a graph has one vote, however many members it has, and a tie keeps all tied values', () => {
  const duplicates = [0, 1, 2].map((entityId) => createStatement(1, 'red', entityId));
  const others = [
    createStatement(2, 'blue'),
    createStatement(3, 'blue'),
    createStatement(4, 'green'),
    createStatement(5, 'green'),
  ];
  expect(listTexts(resolveStatements([...duplicates, ...others], 'majority').kept)).toEqual(['blue', 'green']);
});

test('every statement is the source of one value, and a rule keeps at least one', () => {
  const text = fc.constantFrom(
    'a',
    'A',
    'b',
    'a@en',
    'c@en',
    'c@de',
    '1',
    '1.0',
    '-',
    'n/a',
    '03/04/1990',
    '1990-04-03',
  );
  const statements = fc.array(fc.tuple(fc.integer({ min: 1, max: 3 }), text, fc.nat(1)), { minLength: 1 });
  fc.assert(
    fc.property(statements, fc.constantFrom(...FUSION_STRATEGIES), (rows, strategy) => {
      const inputs = rows.map((row) => createStatement(...row));
      const { kept, overruled, hasConflict } = resolveStatements(inputs, strategy, strategy === 'prefer' ? [3, 2] : []);
      const sources = [...kept, ...overruled].flatMap((value) => value.sources);
      expect([sources.length, new Set(sources).size]).toEqual([inputs.length, inputs.length]);
      expect(kept).not.toEqual([]);
      if (!hasConflict || strategy === 'keep-all') expect(overruled).toEqual([]);
    }),
  );
});

test('only mutually best correspondences form a property, which is named by the oldest graph', () => {
  const createCorrespondence = (left: string, right: string, strength: number): Correspondence => ({
    kind: 'attribute',
    left,
    right,
    inverse: false,
    strength,
    support: 10,
  });
  const mappings = [
    {
      alignment: { id: 0, left: 2, right: 1 },
      correspondences: [
        createCorrespondence('label', 'name', 0.9),
        createCorrespondence('alias', 'name', 0.5),
        createCorrespondence('died', 'born', 0.1),
      ],
    },
    { alignment: { id: 1, left: 2, right: 3 }, correspondences: [createCorrespondence('label', 'title', 0.8)] },
    { alignment: { id: 2, left: 1, right: 3 }, correspondences: [createCorrespondence('name', 'motto', 0.3)] },
  ];
  for (const propertyMapping of [new PropertyMapping(mappings), new PropertyMapping(mappings.toReversed())]) {
    const getNames = (name: string) => propertyMapping.getProperty({ name, isOutgoing: true }, 1).names;
    expect(['title', 'alias', 'died', 'motto'].map(getNames)).toEqual([
      ['name', 'label', 'title'],
      ['alias'],
      ['died'],
      ['motto'],
    ]);
  }
});

test('the read budget throws once its limit is exceeded', () => {
  const budget = createReadBudget();
  budget.spend(MAX_READS_PER_OPERATION);
  expect(() => budget.spend(1)).toThrow(/up to 500000 members and values/);
});

test('selectKeptValues equals the kept values of resolveConflicts under any rule', () => {
  const graph = fc.integer({ min: 1, max: 3 });
  const rowsArbitrary = fc.array(fc.tuple(graph, fc.constantFrom('a', 'b', 'c@en')));
  fc.assert(
    fc.property(
      rowsArbitrary,
      fc.constantFrom(...FUSION_STRATEGIES),
      fc.uniqueArray(graph),
      (rows, strategy, graphs) => {
        const values = mergeLiterals(rows.map(([graphId, text]) => createStatement(graphId, text)));
        const rule = { property: '', strategy, graphs };
        expect(selectKeptValues(values, rule)).toEqual(resolveConflicts(values, rule).kept);
      },
    ),
  );
});
