import fc from 'fast-check';
import { afterAll, afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { fetchRows, withReadTransaction } from '../../../src/formats/neo4j/database/session.js';
import { getSourceConnectionFromEnvironment, type Neo4jSource } from '../../../src/formats/neo4j/database/source.js';
import { readNeo4jGraph } from '../../../src/formats/read-graph.js';
import type { KnowledgeGraph } from '../../../src/graph/model/knowledge-graph.js';
import { getLocalName } from '../../../src/graph/text/names.js';
import { listTypeAssertions } from '../../../src/graph/type-assertions.js';
import { Database } from '../../../src/storage/client/database.js';
import { runCli } from '../../support/command.js';
import { createTempFile } from '../../support/files.js';
import { testDatabase } from '../../support/test-database.js';

const connection = testDatabase.connection;
const database = new Database(connection);
const { query } = database;
const readLabels = (labels: string[], options: Partial<Neo4jSource> = {}) =>
  readNeo4jGraph({ connection, labels, ...options });
const readIds = async (...args: Parameters<typeof readLabels>) =>
  (await readLabels(...args)).graph.entities.filter((id) => !id.startsWith('neo4j:')).sort();
const listLiterals = ({ entities, literals }: KnowledgeGraph, id: string) =>
  literals[entities.indexOf(id)].map(({ attribute, value, datatype }) =>
    `${attribute} ${value} ${getLocalName(datatype)}`.trim(),
  );

async function createUniqueConstraint(label: string, property: string) {
  await query(`CREATE CONSTRAINT test_${label}_${property} FOR (n:${label}) REQUIRE n.${property} IS UNIQUE`);
  onTestFinished(async () => void (await query(`DROP CONSTRAINT test_${label}_${property}`)));
}

afterEach(() => query('MATCH (n:Person|Company|Actor|City|Odd) DETACH DELETE n'));
afterAll(() => database.close());

test('the requested nodes are read with their labels and the relationships among them', async () => {
  await query(`CREATE (a:Person:Actor {id: 1, name: 'Ada'})-[:WORKS_AT {since: 1840}]->(c:Company {id: 2, name: 'Mill'}),
    (a)-[:KNOWS]->(a), (a)-[:BORN_IN]->(:City {name: 'London'})-[:HAS]->(c), (:Person:Company {id: 3})-[:OWNS]->(c)`);
  const onProgress = vi.fn();
  const { graph, report } = await readLabels(['Person', 'Company'], { onProgress });
  const { entities, relations, triples } = graph;
  const statements = [...triples.subject].map((subject, index) =>
    [entities[subject], relations[triples.relation[index]], entities[triples.object[index]]]
      .map(getLocalName)
      .join(' '),
  );
  expect(statements.filter((statement) => !statement.includes('type')).sort()).toEqual([
    '1 KNOWS 1',
    '1 WORKS_AT 2',
    '3 OWNS 2',
  ]);
  const types = listTypeAssertions(graph).map(
    ([entity, type]) => `${entities[entity]} ${getLocalName(entities[type])}`,
  );
  expect(types.sort()).toEqual(['1 Actor', '1 Person', '2 Company', '3 Company', '3 Person']);
  expect(listLiterals(graph, '1')).toEqual(['name Ada']);
  expect(report).toMatchObject({ nameProperties: ['name'], files: [{ format: 'neo4j', idColumn: 'id' }] });
  expect(report.files[0].skipped).toEqual([
    { reason: 'relationships with nodes of other labels', count: 2, example: 'HAS' },
    { reason: 'properties of relationships', count: 1, example: 'WORKS_AT.since' },
  ]);
  expect(report.files[0].warnings).toContainEqual(expect.stringMatching(/relationships \(1\): WORKS_AT\.since$/));
  expect(onProgress).toHaveBeenLastCalledWith(6, 6);
});

test('each property type is converted to a literal', async () => {
  const expected = {
    '9007199254740993': '9007199254740993 integer',
    "'007'": '007',
    '1.5': '1.5 double',
    '-1.0/0.0': '-INF double',
    false: 'false boolean',
    $bytes: 'Af8= base64Binary',
    "date('0987-01-02')": '0987-01-02 date',
    "date('-0044-03-15')": '-0044-03-15 date',
    "datetime('2020-01-02T03:04:05.120[Europe/Vienna]')": '2020-01-02T03:04:05.12+01:00 dateTime',
    "localtime('03:04:05.100000001')": '03:04:05.100000001 time',
    "localdatetime('2020-01-02T03:04:05.000000001')": '2020-01-02T03:04:05.000000001 dateTime',
    "time('10:00+01:00')": '10:00:00+01:00 time',
    "duration('P1Y2DT5.5S')": 'P1Y2DT5.5S duration',
    "duration('-P1DT2S')": '-P1DT2S duration',
    "duration('P1M-1D')": 'P1M-1D',
    'point({latitude: 48.21, longitude: 16.37})': 'POINT(16.37 48.21) wktLiteral',
    'point({x: 1, y: 2, z: 3})': 'POINT Z(1 2 3)',
  };
  const properties = Object.keys(expected).map((value, index) => `p${10 + index}: ${value}`);
  await query(
    `CREATE (:Odd {id: 9007199254740995, ${properties.join()}, tags: ['a', 'b;c'], vector: [i IN range(1, 64) | i / 7.0]})`,
    { bytes: new Int8Array([1, -1]) },
  );
  const { graph, report } = await readLabels(['Odd']);
  const values = Object.values(expected).map((value, index) => `p${10 + index} ${value}`);
  expect(listLiterals(graph, '9007199254740995')).toEqual([...values, 'tags a', 'tags b;c']);
  expect(report.files[0].skipped).toMatchObject([{ count: 1, example: 'vector' }]);
});

test('ids come from the property that is named, else a unique one, else one called id', async () => {
  await query(
    `CREATE (:Person:Actor {ID: 1, email: 'ada@example.org', badge: 'B7'}), (:Company {uri: 'x:mill', vat: 'V1'})`,
  );
  expect(await readIds(['Person', 'Company'])).toEqual(['1', 'x:mill']);
  await createUniqueConstraint('Person', 'email');
  expect(await readIds(['Actor', 'Company'])).toEqual(['ada@example.org', 'x:mill']);
  expect(listLiterals((await readLabels(['Person'])).graph, 'ada@example.org')).toEqual([
    'ID 1 integer',
    'badge B7',
    'email ada@example.org',
  ]);
  expect(await readIds(['Person', 'Company'], { idProperty: ['badge', 'vat'] })).toEqual(['B7', 'V1']);
  await createUniqueConstraint('Person', 'badge');
  await expect(readLabels(['Person'])).rejects.toThrow(/several unique properties.*"badge", "email"$/);
  await expect(readLabels(['Company'], { idProperty: 'tax' })).rejects.toThrow(
    'no property "tax". They have "uri", "vat"',
  );
});

test('a missing id property, a missing id and a duplicate id are errors', async () => {
  await query(
    `CREATE (:Person {id: 1, name: 'Ada'}), (:Company {id: 1}), (:City {name: 'Graz'}), (:City {name: 'Graz'})`,
  );
  await expect(readLabels(['City'])).rejects.toThrow(
    /"City" have no property that is unique.*Name the id property.*"name"/,
  );
  await expect(readLabels(['City'], { idProperty: 'name' })).rejects.toThrow(
    'Two nodes with the label "City" have the name "Graz"',
  );
  await expect(readLabels(['Person', 'Company'])).rejects.toThrow('"Company" and "Person" both have the id "1"');
  expect(await readIds(['Person', 'Company'], { idsByLabel: true })).toEqual(['Company/1', 'Person/1']);
  await query(`CREATE (:Person {name: 'Bo'})`);
  await expect(readLabels(['Person'])).rejects.toThrow('has no id in its property "id": {name: Bo}');
});

test('a label must exist, and must not belong to the kgfuse store', async () => {
  await query('CREATE (:Person {id: 1})');
  await expect(readLabels(['person'])).rejects.toThrow(
    /No node has the label "person". The database has (?!.*Kgfuse).*"Person"/,
  );
  await expect(readLabels([])).rejects.toThrow('Give at least one label');
  await expect(readLabels(['KgfuseEntity'])).rejects.toThrow("kgfuse's own store");
});

test('any label is quoted safely in Cypher', async () => {
  const fragment = fc.constantFrom(
    '`',
    '\\',
    'u0060',
    '\\u0060',
    'u005C',
    ') DETACH DELETE n //',
    "'",
    ' ',
    'é',
    '\n',
    '$',
  );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: fragment, minLength: 1, maxLength: 5 }), async (label) => {
      await query('MATCH (n:Odd) DELETE n');
      await query('CREATE (n:Odd {id: 1}) SET n:$($label)', { label });
      expect((await readLabels([label])).graph.entities).toContain(`neo4j:label/${label}`);
    }),
    { numRuns: 6, examples: [['`) DETACH DELETE n //'], ['a\\u0060b'], ['\\u005Cu0060']] },
  );
});

test('the transaction cannot write', async () => {
  await expect(withReadTransaction(connection, (run) => fetchRows(run, 'CREATE (:Odd)'))).rejects.toThrow(
    /read access mode/i,
  );
});

test("a server's source defaults to its own database, and client errors omit the URI", async () => {
  const getSourceConnection = (settings: object) =>
    getSourceConnectionFromEnvironment(
      connection,
      Object.fromEntries(Object.entries(settings).map(([name, value]) => [`KGFUSE_SOURCE_NEO4J_${name}`, value])),
    );
  const { uri, username, password, database } = connection;
  expect(getSourceConnection({})).toMatchObject({ uri, username, password, database });
  expect(() => getSourceConnection({ URI: connection.uri })).toThrow('KGFUSE_SOURCE_NEO4J_PASSWORD is not');
  expect(getSourceConnection({ URI: 'bolt://crm', PASSWORD: 'p' })).toMatchObject({ uri: 'bolt://crm', password: 'p' });

  const log = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  onTestFinished(() => log.mockRestore());
  await expect(
    readLabels(['Person'], { connection: getSourceConnection({ DATABASE: 'crm', LABELS: 'Person' }) }),
  ).rejects.toThrow(/^The source database/);
  expect(log).toHaveBeenCalledWith(`Neo4j at ${connection.uri} has no database "crm"`);
  await expect(readLabels(['Person'], { connection: { ...connection, database: 'crm' } })).rejects.toThrow(
    'no database "crm"',
  );
});

test('the command line aligns labels with a file, and does not use serial ids as evidence', async () => {
  await query(`CREATE (:Person {id: 1, name: 'Ada Byron'}), (:Person {id: 2, name: 'Alan Turing'})`);
  const right = ['--right', createTempFile('b.csv', 'id,name\n1,Alan Turing\n2,Ada Byron\n')];
  const left = ['--left-labels', 'Person', '--left-neo4j', connection.uri];
  const { stdout, stderr } = await runCli(['align', ...left, ...right], { LEFT_NEO4J_PASSWORD: connection.password });
  expect(stdout.match(/^\d\t\d/gm)?.sort(), stderr).toEqual(['1\t2', '2\t1']);
  const failedRun = await runCli(['align', ...left, ...right], {
    NEO4J_URI: `${connection.uri}/other`,
    NEO4J_PASSWORD: connection.password,
  });
  expect(failedRun.stderr).toContain('needs a password, in LEFT_NEO4J_PASSWORD. NEO4J_PASSWORD is only for');
  expect((await runCli(['align', ...right])).stderr).toContain('give --left-labels');
});
