import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildAdjacency } from '../../../../src/graph/adjacency.js';
import { describeColumns } from '../../../../src/linkage/preprocessing/columns/describe-columns.js';
import { getFormalNames } from '../../../../src/linkage/preprocessing/columns/nicknames.js';
import { normalizeColumns } from '../../../../src/linkage/preprocessing/columns/normalize-columns.js';
import { COLUMN_TYPES, type ColumnType } from '../../../../src/linkage/task/column-types.js';
import type { LinkageSource } from '../../../../src/linkage/task/sources.js';
import { buildGraph } from '../../../support/graphs.js';

/** By header: the value in each row. */
type Table = Record<string, readonly string[]>;

/** Keeps the order of the rows and columns in `table`, which `GraphBuilder` would not. */
function createSource(table: Table, declaredTypes: Record<string, ColumnType> = {}): LinkageSource {
  const attributes = Object.keys(table);
  const literals = table[attributes[0]].map((_, row) =>
    attributes.map((attribute) => ({ attribute, value: table[attribute][row], language: '', datatype: '' })),
  );
  const graph = { ...buildGraph([]), entities: literals.map((_, row) => `row-${row}`), literals };
  return {
    graph,
    adjacency: buildAdjacency(graph),
    attributes: new Set(attributes),
    nameAttributes: new Set(attributes.filter((attribute) => attribute === 'name')),
    declaredTypes: new Map(Object.entries(declaredTypes)),
    sharedKeys: [],
    kinds: new Uint8Array(literals.length),
    isOutOfScope: new Uint8Array(literals.length),
  };
}

function normalizeTables(left: Table, right: Table = { other: [] }) {
  return normalizeColumns({ left: createSource(left), right: createSource(right) });
}

function normalizeAs(type: ColumnType, values: readonly string[], header = 'column'): string[] {
  const left = createSource({ [header]: values }, { [header]: type });
  return normalizeColumns({ left, right: createSource({ other: [] }) }).left.values.flat();
}

/** By type: a canonical value, followed by its spellings. */
const SPELLINGS: Record<ColumnType, readonly (readonly [canonical: string, ...spellings: string[]])[]> = {
  text: [
    ['', 'N/A', '-', 'NULL', ' '],
    ['jorg bar', 'Jörg Bär', 'JÃ¶rg BÃ¤r', 'J&ouml;rg <b>B&#228;r</b>', 'Joerg Baer', 'JÃƒÂ¶rg Bär'],
    ['spass', '„Spaß“'],
    ['dont stop', "Don't Stop", 'Donâ€™t stop™', 'dont stop@en'],
    ['rock and roll', 'Rock & Roll', 'Rock &amp;amp; roll'],
    ['muesli 500g', 'Muesli 500 g', 'Muesli 0.5kg', 'Muesli, 0,5 Kilograms'],
    ['cola 6x 330ml', 'Cola 6x330ml', 'Cola 6x 33 cl'],
    ['tv 19 in', 'TV 19in', 'TV 19-inch'],
    ['2005 in film', '2005 in film'],
    ['kx 200m', 'KX-200M'],
    ['1000000 steps', '1,000,000 steps', '1.000.000 steps'],
    ['version 1p5', 'Version 1.5', 'version 1,5'],
    ['version 6', 'Version 6.0', 'Version VI', 'version six'],
    ['rocky 5', 'Rocky V'],
    ['i robot', 'I, Robot'],
    ['world war 1 in 21 maps', 'World War I in twenty-one maps'],
    ['2 edition', 'Second Edition', '2nd edition'],
    ['cplusplus', 'C++'],
    ['csharp', 'C#', 'C♯'],
    ['fstar', 'F*'],
    ['grade aplus', 'Grade A+'],
    ['grade aminus', 'Grade A-', 'Grade A−'],
    ['mao ze dong', '毛泽东'],
  ],
  'person-name': [
    ['john smith', 'Smith, John', 'Dr. John Smith', 'Mr John SMITH', 'John Smith, Ph.D.'],
    ['john smith jr', 'John Smith, Jr.', 'Smith Jr., John', 'Smith, John, Junior', 'John Smith Jnr'],
    ['john smith 3', 'John Smith III', 'John Smith 3rd'],
    ['ms j smith', 'Mrs. J. Smith', 'Miss J Smith'],
    ['ludwig van beethoven', 'van Beethoven, Ludwig'],
    ['ann lee bo chen', 'Ann Lee, Bo Chen'],
    ['sean obrien', 'Seán O’Brien', "O'Brien, Sean"],
    ['samuel muller', 'Samuel Müller', 'Samuel Mueller'],
    ['yuliya tsvetaeva', 'Юлия Цветаева', 'Julia Zwetajewa', 'Ioulia Tsvetaieva'],
    ['aleksandr shchedrin', 'Александр Щедрин', 'Alexandr Schtschedrin', 'Aleksandr Chtchedrine'],
  ],
  organization: [
    ['acme ltd', 'Acme Limited', 'The ACME Ltd.'],
    ['acme llc', 'Acme, L.L.C.', 'Acme Limited Liability Company'],
    ['acme gmbh', 'Acme G.m.b.H.', 'Acme Gesellschaft mit beschränkter Haftung'],
    ['acme sa', 'Acme S.A.', 'Acme Société Anonyme'],
    ['ash oak co', 'Ash & Oak Co.', 'Ash and Oak Company'],
    ['acme 5 lp', 'Acme V, L.P.', 'Acme 5 Limited Partnership'],
  ],
  address: [
    ['12 n 5 ave unit 4', '12 North Fifth Avenue, Apartment 4', '12 N. 5th Ave #4', '12 N 5th Av. Apt #4'],
    ['haupt st 7', 'Hauptstraße 7', 'Hauptstr. 7', 'Haupt-Strasse 7'],
    ['pobox 9', 'P.O. Box 9', 'PO Box 9'],
  ],
  phone: [
    ['4155550123', '(415) 555-0123', '+1 415 555 0123', '1-415-555-0123', '4155550123.0'],
    ['2079460958', '020 7946 0958', '+44 (0)20 7946 0958', '0044 20 7946 0958', '442079460958'],
    ['612345678', '06 1234 5678', '+39 06 12345678', '+353 61 234 5678'],
    ['4155550123 12', '415-555-0123 ext. 12'],
    ['', '000-000-0000', '999 999 9999'],
  ],
  email: [
    ['ann lee 7 exampleorg', 'Ann.Lee7@Example.org', 'mailto:ann.lee7+news@example.org', 'A <ann.lee7@example.org>'],
    ['annlee gmailcom', 'ann.lee@gmail.com', 'annlee@googlemail.com'],
  ],
  url: [['exampleorg a b', 'https://www.example.org/a%20b/', 'example.org/a_b/index.html?utm_source=x']],
  code: [
    ['ab123', 'AB-00123', 'ab 123'],
    ['501', '00501', '501.0'],
    ['250p1', '250.1'],
    ['abminus', 'AB-'],
    ['c12q c12n', 'C12Q; C12N'],
  ],
  date: [
    ['1968-07-16', '1968-07-16T10:00:00Z', '16/07/1968', '7/16/1968', '19680716', '25035', '25035.5', '16-Jul-68'],
    ['1968-07-16', 'July 16th, 1968', '16. Juli 1968', '16 juillet 1968', '16 июля 1968 г.', '1968年7月16日'],
    ['1968-07', 'July 1968', '07/1968', '1968-07-00'],
    ['1968', '1968.0', '(1968).', "'68"],
    ['2009-02-13', '1234567890', '1234567890000'],
    ['', '0000-00-00', '9999-12-31', '0001-01-01'],
    ['spring', 'Spring'],
  ],
  number: [
    ['1234.5', '1,234.50', '1.234,5', '1 234,50'],
    ['-0.5', '-.5', '(0.50)'],
  ],
  quantity: [
    ['500', '500 g', '0.5kg', '0,5 Kilogramm'],
    ['195', '3:15', '00:03:15', '3m 15sec', '3.25 min'],
    ['1.8034', '5 ft 11 in', '5\'11"', '180.34 cm'],
    ['1200000', '$1.2M', 'EUR 1.200.000', '1,200,000.00 €'],
    ['4.5', '4.50 %'],
  ],
  coordinates: [
    ['40.5,-79.25', '40.5, -79.25', '(40.50 -79.25)', 'POINT(-79.25 40.5)', '40,5; -79,25', '40°30′N 79°15′0″W'],
    ['', '0,0', '0.0, 0.0'],
  ],
};

describe('canonical values', () => {
  test.each(COLUMN_TYPES)('spellings of one %s are equal', (type) => {
    for (const [canonical, ...spellings] of SPELLINGS[type])
      expect(normalizeAs(type, spellings), spellings.join(' | ')).toEqual(spellings.map(() => canonical));
  });

  test.each<[header: string, values: string[], expected: string[]]>([
    ['gender', ['Male', 'M', 'weiblich', 'F'], ['m', 'm', 'f', 'f']],
    ['zip', ['02134-1234', '2134'], ['2134 1234', '2134']],
    ['isbn', ['0-306-40615-2', '978-0-306-40615-7'], ['9780306406157', '9780306406157']],
    ['price', ['1.234', '12,50', '3,75'], ['1234', '12.5', '3.75']],
    ['location', ['-122.4194,37.7749', '-73.9857,40.7484'], ['37.7749,-122.4194', '40.7484,-73.9857']],
  ])('a column named %s has its own conventions', (header, values, expected) => {
    expect(normalizeTables({ [header]: values }).left.values.flat()).toEqual(expected);
  });

  test('a unit in a header applies only if the other source has the same dimension', () => {
    expect(normalizeTables({ weight_kg: ['0.5'] }, { size: ['500 g'] }).left.values).toEqual([['500']]);
    expect(normalizeTables({ runtimeMinutes: ['90'] }, { runtime: ['90'] }).left.values).toEqual([['90']]);
  });

  test("bare numbers take the unit that agrees with the other source's column", () => {
    const { left } = normalizeTables({ length: ['195000', '240000'] }, { length: ['3:15', '4:00'] });
    expect(left.values.flat()).toEqual(['195', '240']);
  });

  test('a nickname has formal names', () => {
    expect([getFormalNames('bill'), getFormalNames('william'), getFormalNames('constructor')]).toEqual([
      ['william'],
      [],
      [],
    ]);
  });
});

describe('dates', () => {
  const ISO_DATES = ['1925-03-04', '2003-11-02', '1968-07-09'];

  test.each([
    ['day first', ['04-03-25', '02-11-03', '09-07-68']],
    ['month first', ['03/04/1925', '11/02/2003', '07/09/1968']],
    ['year first', ['25.03.04', '03.11.02', '68.07.09']],
  ])('order and century follow the other source: %s', (_, values) => {
    expect(normalizeTables({ dob: values }, { born: ISO_DATES }).left.values.flat()).toEqual(ISO_DATES);
    expect(normalizeTables({ born: ISO_DATES }, { dob: values }).right.values.flat()).toEqual(ISO_DATES);
  });

  test('serials without a header are dates only if the other source has them', () => {
    const serials = { c: ['25035', '29245'] };
    expect(normalizeTables(serials, { d: ['1968-07-16', '1980-01-25'] }).left.types.get('c')).toBe('date');
    expect(normalizeTables(serials, { d: ISO_DATES }).left.types.get('c')).toBe('code');
  });

  test('an epoch is a placeholder only if it is over-represented or an outlier', () => {
    const dates = ['1969-05-06', '1971-08-09', '1972-02-03'];
    expect(normalizeAs('date', ['1970-01-01', '1900-01-01', ...dates])).toEqual(['1970-01-01', '', ...dates]);
    expect(normalizeAs('date', ['1970-01-01', '1/1/1970', '1970-01-01', ...dates])).toEqual(['', '', '', ...dates]);
  });

  test('a column in which every date is the first of January holds years', () => {
    const years = ['1961', '1970', '1984', '1999', '2000'];
    expect(
      normalizeAs(
        'date',
        years.map((year) => `${year}-01-01`),
      ),
    ).toEqual(years);
  });

  test('every notation of a date gives its ISO form', () => {
    const dates = fc.date({ min: new Date('1930-01-02'), max: new Date('2030-01-01'), noInvalidDate: true });
    const locales = fc.constantFrom('en-US', 'en-GB', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'pl', 'ru', 'ja');
    fc.assert(
      fc.property(dates, locales, (date, locale) => {
        const isoDate = date.toISOString().slice(0, 10);
        fc.pre(!/-01-01|-12-31/.test(isoDate));
        const text = date.toLocaleDateString(locale, { dateStyle: 'long', timeZone: 'UTC' });
        expect(normalizeAs('date', [text, date.toISOString()])).toEqual([isoDate, isoDate]);
      }),
    );
  });
});

describe('split columns', () => {
  test.each([
    ['birth_year', 'birth_month', 'birth_day'],
    ['by', 'bm', 'bd'],
    ['yob', 'mob', 'dob'],
  ])('%s, %s and %s are one date', (year, month, day) => {
    const { left } = normalizeTables({ [day]: ['16', ''], [month]: ['July', '3'], [year]: ['1968', '1971'] });
    expect(left.values).toEqual([
      ['', '', '1968-07-16'],
      ['', '', '1971-03'],
    ]);
  });

  test("a point is in its latitude's literal", () => {
    const { left } = normalizeTables({ home_lng: ['-115,1146', '0'], home_lat: ['46,2353', '0'] });
    expect(left.values).toEqual([
      ['', '46.2353,-115.1146'],
      ['', ''],
    ]);
  });

  test('a part with another declared type is not joined', () => {
    const left = createSource({ lat: ['46.25'], lon: ['7.5'] }, { lat: 'number' });
    expect(normalizeColumns({ left, right: left }).left.values).toEqual([['46.25', '7.5']]);
  });
});

describe('type inference', () => {
  test.each<[ColumnType, header: string, ...values: string[]]>([
    ['text', 'title', 'Apollo 11', 'Apollo 13'],
    ['text', 'city', 'Leeds', 'St Albans'],
    ['person-name', 'Nachname', 'Okafor', 'Quist'],
    ['person-name', 'c', 'Mary Okafor', 'Quist, Peter'],
    ['organization', 'c', 'Acme Ltd', 'Borealis GmbH'],
    ['address', 'c', '12 High Street', 'Bahnhofstr. 7'],
    ['phone', 'c', '(415) 555-0123', '+44 20 7946 0958'],
    ['phone', 'mobile', '4155550123', '4155550188'],
    ['email', 'email_address', 'a@example.org', 'b@example.org'],
    ['url', 'c', 'www.example.org', 'https://example.com/a'],
    ['code', 'postcode', '2010', '2042'],
    ['code', 'c', '97131931', '47304794'],
    ['code', 'c', 'SW1A 1AA', 'M5T 1G7'],
    ['date', 'c', '1997', '2004'],
    ['date', 'c', '19680716', '20010203'],
    ['date', 'dob', '25035', '29245'],
    ['number', 'population', '25035', '29245'],
    ['number', 'c', '1.5', '120'],
    ['quantity', 'c', '$1.29', '$0.99'],
    ['coordinates', 'c', '38.7899,-95.4344', '46.1826,-84.6469'],
  ])('%s: %s with %s', (type, header, ...values) => {
    expect(normalizeTables({ [header]: values }).left.types.get(header)).toBe(type);
  });

  test('a column takes the more specific type of its counterpart', () => {
    expect(normalizeTables({ name: ['Acme'] }, { name: ['Acme Ltd'] }).left.types.get('name')).toBe('organization');
  });

  test('the description tells declared from inferred types', () => {
    const [left, right] = [createSource({ year: ['1999'] }, { year: 'code' }), createSource({ born: ['1999'] })];
    expect(describeColumns({ left, right })).toEqual([
      { side: 'left', name: 'year', type: 'code', isInferred: false },
      { side: 'right', name: 'born', type: 'date', isInferred: true },
    ]);
  });
});

describe('properties', () => {
  const WORDS = /^([a-z\d]+( [a-z\d]+)*)?$/;
  const NUMBER = /^-?\d+(\.\d+)?(e[-+]\d+)?$/;
  const PARSED_FORMS: Partial<Record<ColumnType, RegExp>> = {
    date: /^\d{4}(-\d\d){0,2}$/,
    number: NUMBER,
    quantity: NUMBER,
    coordinates: /^-?\d+(\.\d+)?,-?\d+(\.\d+)?$/,
  };
  const examples = Object.values(SPELLINGS).flatMap((rows) => rows.flatMap((row) => row.slice(1)));
  const fragments = examples.flatMap((example) => example.split(/\b/));
  const values = fc.array(
    fc.oneof(
      fc.constantFrom(...examples),
      fc.string({ unit: fc.constantFrom(...fragments), maxLength: 6 }),
      fc.string({ unit: 'binary' }),
    ),
    { minLength: 1, maxLength: 30, size: 'max' },
  );

  test.each(COLUMN_TYPES)('any value of a %s column has a documented form', (type) => {
    fc.assert(
      fc.property(values, (column) => {
        expect(
          normalizeAs(type, column).filter((value) => !WORDS.test(value) && !PARSED_FORMS[type]?.test(value)),
        ).toEqual([]);
      }),
    );
  });

  test('row order changes no type and no value', () => {
    fc.assert(
      fc.property(values, values, fc.constantFrom('name', 'dob', 'phone', 'price'), (left, right, header) => {
        const forward = normalizeTables({ [header]: left }, { [header]: right }).left;
        const backward = normalizeTables({ [header]: left.toReversed() }, { [header]: right.toReversed() }).left;
        expect({ ...backward, values: backward.values.toReversed() }).toEqual(forward);
      }),
    );
  });

  test('two masses within text are equal only if their amounts are', () => {
    const grams = fc.integer({ min: 1, max: 3000 });
    fc.assert(
      fc.property(grams, grams, (a, b) => {
        const [inGrams, inKilograms, other] = normalizeAs('text', [`Rice ${a} g`, `Rice ${a / 1000}kg`, `Rice ${b} g`]);
        expect(inKilograms).toBe(inGrams);
        expect(other === inGrams).toBe(a === b);
      }),
    );
  });

  test.each(COLUMN_TYPES)('very long values of a %s column are normalized', (type) => {
    const longValues = ['1', '1,', 'a', 'a ', 'van ', '(', 'a.', '1 ', 'ae'].map((unit) => `${unit.repeat(30_000)},x@`);
    expect(normalizeAs(type, longValues).filter((value) => !/^[a-z\d ]+$/.test(value))).toEqual([]);
  });
});
