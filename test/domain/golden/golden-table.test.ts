import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkSurvivorship } from '../../../src/domain/golden/golden-table.js';
import type { Survivorship, SurvivorshipRule } from '../../../src/domain/golden/survivorship.js';
import { buildGraph, buildTable } from '../../support/graphs.js';
import { buildGoldenRows, CUSTOMER_TABLES, fuseTables, type Rows } from './golden-fixture.js';

/** Returns the golden row of one cluster whose members have `rows`. */
function fuseRows(rows: readonly Rows[string][], survivorship?: Survivorship) {
  const table = Object.fromEntries(rows.map((row, index) => [`c.${index}`, row]));
  return fuseTables({ table }, { survivorship }).c;
}

const fuseCustomers = (survivorship: Survivorship, withSources = false) =>
  fuseTables(CUSTOMER_TABLES, { survivorship, withSources });

describe('columns', () => {
  const rows = fuseTables(CUSTOMER_TABLES);

  test('equivalent columns of three sources become one', () => {
    expect(Object.entries(rows.ann)).toEqual(
      Object.entries({
        name: 'Anna Lee',
        first_name: 'ANNA',
        last_name: 'LEE',
        address: '12 Oak Street, Springfield, IL 62701',
        street: '12 OAK ST',
        city: 'SPRINGFIELD',
        state: 'IL',
        zip: '62701',
        dob: '1968-11-26',
        email: 'anna.lee@mail.example',
        phone: '212-204-3019',
        updated_at: '2026-01-05',
      }),
    );
    expect(rows.fay).toEqual({ name: 'Fay Barrett', email: 'fbarrett@mail.example', phone: '415-841-0395' });
  });

  test('a whole is composed for a cluster that has only its parts', () => {
    expect(rows.eve).toMatchObject({ name: 'EVE SOLIS', address: '717 STONE RD, DENVER, CO 80202' });
  });

  test('headers that differ only in case and punctuation are unified without any link', () => {
    expect(fuseTables({ a: { x: { 'Job Title': 'Cook' } }, b: { y: { job_title: 'Pilot' } } })).toEqual({
      x: { 'Job Title': 'Cook' },
      y: { 'Job Title': 'Pilot' },
    });
  });

  test('dates are unified even if their order of day and month is unknown', () => {
    const tables = { a: { 'x.1': { dob: '1968-11-06' } }, b: { 'x.2': { birth_date: '11/06/1968' } } };
    expect(fuseTables(tables)).toEqual({ x: { dob: '1968-11-06' } });
  });

  test('two columns of one source are never unified', () => {
    const cells = { phone: '212-204-3019', tel: '415-841-0395' };
    const tables = { a: { 'x.1': cells }, b: { 'x.2': { tel: '212-204-3019' }, y: { tel: '617-742-0947' } } };
    expect(Object.keys(fuseTables(tables).x)).toEqual(['phone', 'tel']);
  });

  test('a name that the table needs is not given twice', () => {
    const tables = { a: { x: { Cluster: 'north', town: 'Hull', town_source: 'census' } } };
    expect(fuseTables(tables, { withSources: true }).x).toMatchObject({
      Cluster_2: 'north',
      town_source: 'census',
      town_source_2: 'a',
      town_source_id: 'x',
    });
  });

  test('an edge gives the cluster of its object, and a type its class', () => {
    const graph = buildGraph(
      [
        ['ada.1', 'http://example.org/bornIn', 'london.1'],
        ['ada.2', 'http://example.org/bornIn', 'london.2'],
        ['ada.3', 'http://example.org/bornIn', 'bath'],
        ['ada.3', 'type', 'Person.class'],
      ],
      [['london.1', 'http://example.org/name', 'London']],
    );
    expect(buildGoldenRows({ graph })).toMatchObject({
      ada: { bornIn: 'london', type: 'Person.class' },
      london: { name: 'London' },
    });
  });
});

describe('the default rule', () => {
  test.each([
    ['phone', ['415-841-0395', '212-204-3019', '2122043019'], '212-204-3019'],
    ['phone', ['000-000-0000', '000-000-0000', '415-841-0395'], '415-841-0395'],
    ['town', ['N/A', 'N/A', '-', 'Hull'], 'Hull'],
    ['town', ['HULL', 'hull', 'Hull', 'Leeds', 'Leeds'], 'Hull'],
    ['town', ['unknown'], 'unknown'],
    ['town', ['Koln', 'Köln'], 'Köln'],
    ['author', ['S. Jackson', 'S. Jackson', 'Jackson, Sam', 'Sam Jackson'], 'Sam Jackson'],
    ['author', ['S. Jackson', 'SAM JACKSON'], 'SAM JACKSON'],
    ['born', ['1900-01-01', '1900-01-01', '24 Aug 1971', '1971-08-24'], '1971-08-24'],
    ['price', ['1,200.50', '1200.5', '99999.99'], '1,200.50'],
  ])('selects for %s among %j: %s', (column, values, expected) => {
    expect(fuseRows(values.map((value) => ({ [column]: value })))).toEqual({ [column]: expected });
  });

  test('breaks a tie by a modification date', () => {
    const rows = [
      { town: 'Manchester', last_modified: '2024-03-01T10:00:00Z' },
      { town: 'Hull', last_modified: '2024-03-01T11:00:00Z' },
    ];
    expect(fuseRows(rows)).toEqual(rows[1]);
  });
});

describe('rules and choices', () => {
  test('most-recent takes an address whole, without the parts of an older one', () => {
    const { ann, eve } = fuseCustomers({
      columns: [{ column: 'city', strategy: 'most-recent', dateColumn: 'updated_at' }],
    });
    expect(ann).toMatchObject({ address: '7 Elm Road, Dayton, OH 45402', email: 'anna.lee@mail.example' });
    expect(ann).not.toHaveProperty('city');
    expect(eve.city).toBe('DENVER');
  });

  test('preferred-source falls back to the next source, and each value names its record', () => {
    const rows = fuseCustomers({ default: { strategy: 'preferred-source', sources: ['support', 'billing'] } }, true);
    expect(rows.ann).toMatchObject({ name: 'A. Lee', name_source: 'support', name_source_id: 'ann.4' });
    expect(rows.ann).toMatchObject({ dob: '11/26/1968', dob_source: 'billing', dob_source_id: 'ann.3' });
  });

  test('most-complete takes the longest value', () => {
    const rows = ['Lamp', 'Lamp', 'Lamp with a brass foot', 'not available'].map((notes) => ({ notes }));
    expect(fuseRows(rows, { default: { strategy: 'most-complete' } }).notes).toBe('Lamp with a brass foot');
  });

  test('the latest choice overrides the rules', () => {
    const record = { source: 'crm', id: 'ann.2' };
    const choices = [
      { ...record, column: 'email', value: 'typed@mail.example' },
      { ...record, column: 'billing_email' },
      { ...record, column: 'phone' },
      { ...record, column: 'phone', value: '911' },
      { ...record, column: 'updated_at', value: '' },
      { ...record, column: 'dob' },
    ];
    const { ann } = fuseCustomers({ choices }, true);
    expect(ann).toMatchObject({ email: 'alee@work.example', phone: '911', phone_source: 'curator', dob: '1968-11-26' });
    expect(ann).not.toHaveProperty('updated_at');
  });

  test.each<[unknown, string]>([
    [
      { columns: [{ column: 'emial', strategy: 'most-complete' }] },
      'survivorship.columns[0].column names the column "emial", which no source has. The nearest are: email',
    ],
    [
      { default: { strategy: 'preferred-source', sources: ['crm', 'erp'] } },
      'survivorship.default.sources[1] names the unknown source "erp". The sources are: crm, billing, support',
    ],
    [{ default: { strategy: 'most-recent' } }, 'survivorship.default.dateColumn is missing'],
    [{ default: { strategy: 'most-recent', dateColumn: 'email' } }, 'names the column "email", which holds no dates'],
    [{ default: { strategy: 'most-complete', sources: ['crm'] } }, 'applies only to the strategy preferred-source'],
    [{ default: { strategy: 'newest' } }, 'survivorship.default.strategy must be most-frequent, most-complete,'],
    [{ colums: [] }, 'survivorship.colums is an unknown key'],
    [{ choices: [{ column: 'name', source: 'crm', id: 'x' }] }, 'names the record "x", which crm does not have'],
  ])('%j is rejected before a run', (survivorship, message) => {
    const sources = Object.entries(CUSTOMER_TABLES).map(([name, rows]) => ({ name, graph: buildTable(rows) }));
    expect(() => checkSurvivorship(sources, survivorship as Survivorship)).toThrow(message);
  });
});

describe('any cluster under any rule', () => {
  const pick = (...values: string[]) => fc.constantFrom(...values);
  const rows = fc.array(
    fc.record(
      {
        first_name: pick('Anna', 'ANNA', 'A.', 'Bob'),
        last_name: pick('Lee', 'Stone', 'N/A'),
        city: pick('Hull', 'Leeds'),
        zip: pick('10001', '20002'),
        phone: pick('212-204-3019', '2122043019', '415-841-0395', 'n/a'),
        signed_date: pick('2024-01-05', '2025-11-30'),
      },
      { requiredKeys: ['signed_date'] },
    ),
    { minLength: 1, maxLength: 7 },
  );
  const rule = fc.constantFrom<SurvivorshipRule>(
    { strategy: 'most-frequent' },
    { strategy: 'most-complete' },
    { strategy: 'most-recent', dateColumn: 'signed_date' },
    { strategy: 'preferred-source', sources: ['table'] },
  );
  const check = (predicate: (members: Rows[string][], survivorship: Survivorship) => void) =>
    fc.assert(
      fc.property(rows, rule, (members, defaultRule) => {
        predicate(members, { default: defaultRule });
      }),
      { seed: 1, numRuns: 60 },
    );

  test('has the same values in any order of rows and under any ids', () => {
    check((members, survivorship) =>
      expect(fuseRows(members.toReversed(), survivorship)).toEqual(fuseRows(members, survivorship)),
    );
  });

  test('has all parts of a name or an address from one member', () => {
    check((members, survivorship) => {
      const golden = fuseRows(members, survivorship);
      for (const parts of [['first_name', 'last_name'], ['city', 'zip'], ['phone']])
        expect(members.map((member) => parts.map((part) => member[part]))).toContainEqual(
          parts.map((part) => golden[part]),
        );
    });
  });

  test('has a real value if any member has one', () => {
    const isReal = ({ phone = '' }: Partial<Rows[string]>) => /\d/.test(phone);
    check((members, survivorship) => expect(isReal(fuseRows(members, survivorship))).toBe(members.some(isReal)));
  });
});
