import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { BATCH_LIMITS, BatchBudget } from '../../../src/services/reconciliation/batch-budget.js';
import { createDuplicateNameFile } from '../../support/duplicate-name-fixture.js';
import { useServer } from '../../support/server.js';

const server = useServer();
const createService = async (file: File): Promise<string> =>
  (await server.client.get(`{ graph(id: "${await server.client.importGraph(file)}") { reconciliationUrl } }`))
    .reconciliationUrl;
let url: string;
beforeAll(async () => void (url = await createService(createDuplicateNameFile())));

const stripNamespace = (id: string) => id.replace('http://example.org/', '');
const createEntityRef = (name: string) => ({ id: `http://example.org/${name}` });
const createProperties = (values: object) => Object.entries(values).map(([pid, v]) => ({ pid, v }));
const post = (field: string, value: unknown, serviceUrl = url) =>
  fetch(serviceUrl, { method: 'POST', body: new URLSearchParams({ [field]: JSON.stringify(value) }) });
const fetchCandidates = async (query: object, serviceUrl?: string): Promise<any[]> =>
  ((await (await post('queries', { q0: query }, serviceUrl)).json()) as any).q0.result;
const fetchJson = async (path: string): Promise<any> => (await fetch(url + path)).json();
const fetchMatchId = async (query: object, serviceUrl?: string) =>
  (await fetchCandidates(query, serviceUrl)).flatMap(({ id, match }) => (match ? stripNamespace(id) : [])).join();

test('a candidate has its name, types and description, by POST and by GET', async () => {
  const [ada] = await fetchCandidates({ query: 'Ada Lovelace' });
  expect(ada).toEqual({
    ...createEntityRef('ada'),
    name: 'Ada Lovelace',
    description: 'altName: Augusta Byron · birthDate: 1815-12-10 · bornIn: London',
    type: [{ ...createEntityRef('ns#Person'), name: 'Person' }],
    score: 100,
    match: true,
  });
  const queries = JSON.stringify({
    a: { query: 'Ada Lovelace' },
    b: { query: 'Wei Zhang', limit: 2 },
    c: { query: '' },
  });
  const { a, b, c } = await fetchJson(`?${new URLSearchParams({ queries }).toString()}`);
  expect([a.result[0], b.result.length, c.result]).toEqual([ada, 2, []]);
});

test.each([
  ['Lovelace, Ada', 'ada', true],
  ['ada lovelase', 'ada', true],
  ['Ada Lovelcae', 'ada', true],
  ['Ada Love lace', 'ada', true],
  ['Augusta Byron', 'ada', true],
  ['KURT GODEL', 'goedel', true],
  ['毛泽东', 'mao', true],
  ['Isle of Wight', 'Isle_of_Wight', true],
  ['http://example.org/smith2', 'smith2', true],
  ['Krut Goedel', 'goedel', false],
  ['Lady Ada Lovelace (mathematician)', 'ada', false],
  ['Lovelace" OR * AND nameTerms:(', 'ada', false],
  [`Ada Lovelace ${Array.from({ length: 3000 }, (_, index) => `word${index}`).join(' ')}`, 'ada', false],
  [`Ada Lovelace${'\u0301'.repeat(200_000)}${'\u0316'.repeat(200_000)}`, 'ada', true],
  ['Iran', 'iraq', false],
  ['The Flight Plan of the Lunar Mission Apollo 11', 'apollo', false],
])('name %#', async (query, id, match) => {
  expect((await fetchCandidates({ query }))[0]).toMatchObject({ ...createEntityRef(id), match });
});

test.each([
  ['nothing', { query: 'John Smith' }, ''],
  ['a year', { query: 'John Smith', properties: createProperties({ year: 1951 }) }, 'smith2'],
  [
    'a code, however it is written',
    { query: 'John Smith', properties: createProperties({ badge: 'k 4472' }) },
    'smith1',
  ],
  [
    'one of several values',
    { query: 'John Smith', properties: createProperties({ year: ['1900', '1950'] }) },
    'smith1',
  ],
  [
    'an entity',
    {
      query: 'John Smith',
      properties: createProperties({ bornIn: { ...createEntityRef('paris-tx'), name: 'Paris' } }),
    },
    'smith2',
  ],
  [
    "an entity's name",
    { query: 'John Smith', properties: createProperties({ 'http://example.org/ns#bornIn': 'london' }) },
    'smith3',
  ],
  [
    "another service's entity",
    { query: 'John Smith', properties: createProperties({ bornIn: { id: 'Q84', name: 'London' } }) },
    'smith3',
  ],
  ['a value that two have', { query: 'John Smith', properties: createProperties({ bornIn: 'Paris' }) }, ''],
  [
    'a value that none has, though one has no value',
    { query: 'John Smith', properties: createProperties({ year: 1999 }) },
    '',
  ],
  ['a placeholder', { query: 'Ada Lovelace', properties: createProperties({ birthDate: 'N/A' }) }, 'ada'],
  ['a contradiction', { query: 'Ada Lovelace', properties: createProperties({ birthDate: '1815-12-11' }) }, ''],
  ['the year of a date', { query: 'Ada Lovelace', properties: createProperties({ birthDate: 1815 }) }, 'ada'],
  [
    'a date, among many namesakes',
    { query: 'Wei Zhang', properties: createProperties({ birthDate: 'June 7, 1980' }) },
    'wei77',
  ],
  [
    'an entity, among many namesakes',
    { query: 'Wei Zhang', properties: createProperties({ bornIn: createEntityRef('paris') }) },
    'wei77',
  ],
  [
    'a value that many namesakes share',
    { query: 'Wei Zhang', properties: createProperties({ bornIn: createEntityRef('xian') }) },
    '',
  ],
  ['a code alone', { properties: createProperties({ badge: 'K4471' }) }, 'goedel'],
  ['a code alone that none has', { properties: createProperties({ badge: 'K-4473' }) }, ''],
  ['an entity alone', { properties: createProperties({ bornIn: createEntityRef('paris-tx') }) }, 'smith2'],
  [
    'entities of which many have one',
    { properties: createProperties({ bornIn: [createEntityRef('paris-tx'), createEntityRef('xian')] }) },
    '',
  ],
  [
    'an entity and a type',
    { type: 'Person', properties: createProperties({ bornIn: createEntityRef('paris') }) },
    'smith1',
  ],
  ['an empty name', { query: 'N/A' }, ''],
  ['no type', { query: 'London' }, ''],
  ['a type', { query: 'London', type: 'http://example.org/ns#City', type_strict: 'should' }, 'london'],
  ['a superclass', { query: 'London', type: 'http://example.org/ns#Agent' }, 'london-band'],
  ['any of two types', { query: 'London', type: ['City', 'Band'] }, ''],
  ['both of two types', { query: 'London', type: ['Trio', 'Band'], type_strict: 'all' }, 'london-band'],
])('the match by %s', async (_, query, match) => {
  expect(await fetchMatchId(query)).toBe(match);
});

test('in a table, a name may be in two columns or under any header, and a row id is not a name', async () => {
  const tables = ['id,first_name,last_name\n1,Ada,Byron\n2,Alan,Turing\n', 'id,company\n1,Acme Ltd\n2,Bolt AG\n'];
  const [people, firms] = await Promise.all(tables.map((text) => createService(new File([text], 'table.csv'))));
  expect(await fetchMatchId({ query: 'Alan Turing' }, people)).toBe('2');
  expect(await fetchMatchId({ query: 'Alan' }, people)).toBe('');
  expect(await fetchMatchId({ query: 'ACME Ltd.' }, firms)).toBe('1');
  expect(await fetchCandidates({ query: '1' }, firms)).toEqual([]);
});

test('values that are equal only after lossy normalization do not match, and a placeholder-like name is searched', async () => {
  const rows = ['id,name,in,code', 'a,陕西,,', 'b,Nan,,TH', 'c,Bangkok,,BK', 'd,Xian,陕西,110101199003074518'];
  const service = await createService(new File([rows.join('\n')], 'table.csv'));
  const queries: [object, string][] = [
    [{ query: '山西' }, ''],
    [{ query: 'Shanxi' }, 'a'],
    [{ query: 'Xian', properties: createProperties({ in: '山西' }) }, ''],
    [{ query: 'Xian', properties: createProperties({ in: '陕西' }) }, 'd'],
    [{ properties: createProperties({ code: '110101199003074519' }) }, ''],
    [{ query: 'Nan', properties: createProperties({ code: 'TH' }) }, 'b'],
    [{ query: 'Nan', properties: createProperties({ code: 'BK' }) }, ''],
  ];
  for (const [query, match] of queries) expect(await fetchMatchId(query, service), JSON.stringify(query)).toBe(match);
  expect(await fetchCandidates({ query: 'NaN' }, service)).toMatchObject([{ id: 'b', score: 100, match: false }]);
});

test('a competing candidate is found among over a thousand entities that have the value', async () => {
  const lines = Array.from({ length: 1200 }, (_, index) => `<x:${index}> <x:in> <x:city> .\n`);
  const typed = Array.from({ length: 12 }, (_, index) => `<x:${index}> a <x:Poet> .\n`);
  const service = await createService(new File([...lines, ...typed], 'city.ttl'));
  expect(
    await fetchCandidates({ type: 'x:Poet', properties: createProperties({ 'x:in': 'x:city' }), limit: 20 }, service),
  ).toHaveLength(12);
});

test("a batch's work is limited, is deduplicated, and stops when the client disconnects", async () => {
  const { searches } = BATCH_LIMITS;
  onTestFinished(() => void Object.assign(BATCH_LIMITS, { searches }));
  BATCH_LIMITS.searches = 4;
  const createBatch = (...cities: string[]) =>
    Object.fromEntries(
      cities.map((bornIn, index) => [index, { query: 'Ada Lovelace', properties: createProperties({ bornIn }) }]),
    );
  expect((await post('queries', createBatch(...Array<string>(5).fill('London')))).status).toBe(200);
  expect((await post('queries', createBatch(...'abcde'))).statusText).toContain('up to 4 searches');
  expect(() => new BatchBudget(() => true).spend('searches')).toThrow('has disconnected');
});

test('a refresh is visible immediately', async () => {
  const service = await createService(new File(['id,name\na,Ada Byron\nb,Alan Turing\n'], 'table.csv'));
  expect(await fetchMatchId({ query: 'Ada Byron' }, service)).toBe('a');
  const next = new File(['id,name\nb,Alan Turing\nc,Ada Byron\n'], 'table.csv');
  await server.client.refreshGraph(service.replace(/.*\//, ''), next, true);
  expect(await fetchCandidates({ query: 'Ada Byron' }, service)).toMatchObject([{ id: 'c', match: true }]);
});

test('entities, types and properties are suggested, a page at a time', async () => {
  const fetchSuggestedNames = async (path: string) =>
    (await fetchJson(`/suggest/${path}`)).result.map(({ name }: any) => name);
  expect((await fetchJson('/suggest/entity?prefix=ada+lov')).result).toMatchObject([
    { ...createEntityRef('ada'), notable: [{ name: 'Person' }] },
  ]);
  const pages = await Promise.all(
    [0, 20, 40, 60, 80, 100, 120].map((index) => fetchJson(`/suggest/entity?prefix=Wei+Z&cursor=${index}`)),
  );
  expect(new Set(pages.flatMap(({ result }) => result.map(({ id }: any) => id))).size).toBe(120);
  expect(await fetchSuggestedNames('entity?prefix=http://example.org/iraq')).toEqual(['Iraq']);
  expect(await fetchSuggestedNames('type?prefix=per')).toEqual(['Person']);
  expect(await fetchSuggestedNames('type?prefix=per&cursor=1')).toEqual([]);
  expect(await fetchSuggestedNames('property?prefix=date')).toEqual(['birthDate']);
  expect(await fetchSuggestedNames('property?prefix=bornin')).toEqual(['bornIn']);
});

test('columns are proposed and filled', async () => {
  const fetchProposedNames = async (type: string) =>
    (await fetchJson(`/propose?type=${type}`)).properties.map(({ name }: any) => name);
  expect((await fetchProposedNames(encodeURIComponent(createEntityRef('ns#City').id))).sort()).toEqual([
    'label',
    'type',
  ]);
  expect(await fetchProposedNames('City')).toHaveLength(2);
  expect(await fetchProposedNames(encodeURIComponent(createEntityRef('ns#Agent').id))).not.toContain('subClassOf');
  expect(await fetchProposedNames('null')).toContain('birthDate');
  const ids = [createEntityRef('goedel').id, createEntityRef('ada').id, 'gone'];
  const { meta, rows }: any = await (
    await post('extend', { ids, properties: [{ id: 'serial' }, { id: 'bornIn' }] })
  ).json();
  expect(meta.map(({ id }: any) => id)).toEqual(['serial', 'bornIn']);
  expect(ids.map((id) => rows[id])).toEqual([
    { serial: [{ str: '007' }], bornIn: [] },
    { serial: [], bornIn: [{ ...createEntityRef('london'), name: 'London' }] },
    { serial: [], bornIn: [] },
  ]);
});

test.each([
  [400, 'must be an object', []],
  [400, '"q" needs a query or properties', { q: { limit: 1 } }],
  [400, '"q" has "props"', { q: { query: 'a', props: [] } }],
  [400, 'limit must be a non-negative integer', { q: { query: 'a', limit: -1 } }],
  [400, 'limit must be a non-negative integer', { q: { query: 'a', limit: { toString: 1 } } }],
  [400, '"v" must be a string', { q: { properties: createProperties({ year: null }) } }],
  [400, 'no property "colour?"', { q: { properties: createProperties({ 'colour\n': 'red' }) } }],
  [404, 'No entity has the type "Planet"', { q: { query: 'a', type: 'Planet' } }],
  [400, 'up to 100 queries, not 101', Object.fromEntries(Array(101).fill({ query: 'a' }).entries())],
])('an invalid batch is reported in the status line, which OpenRefine shows: %i %s', async (status, cause, queries) => {
  expect(await post('queries', queries)).toMatchObject({ status, statusText: expect.stringContaining(cause) });
});

test('a number is read by the decimal separator of its column', async () => {
  const prices = await createService(
    new File(['id;name;price\nlarge;Desk;1.250\nsmall;Desk;1,25\nother;Lamp;7,50\n'], 'prices.csv'),
  );
  expect(await fetchMatchId({ query: 'Desk', properties: createProperties({ price: 1250 }) }, prices)).toBe('large');
});
