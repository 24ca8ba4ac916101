import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { selectResult } from '../../../../support/client.js';
import { restartServer, useServer } from '../../../../support/server.js';

const server = useServer();
const HIDDEN_TERMS = /TestAccount|TestSuspect|HAS_ACCOUNT|OWNED_BY|hash/;

async function allowLabels(labels: string | undefined) {
  vi.stubEnv('KGFUSE_SOURCE_NEO4J_LABELS', labels);
  await restartServer(server);
}

function importLabels(labels: string[]) {
  return server.client.get(`mutation ($labels: [String!]) { importGraph(labels: $labels) ${selectResult('Graph')} }`, {
    labels,
  });
}

const getImportError = (labels: string[]) => importLabels(labels).catch((error) => error.message);

beforeAll(() =>
  server.database.query(`
    CREATE (ada:TestEmployee:TestSuspect {id: 1, name: 'Ada'})-[:HAS_ACCOUNT]->(account:TestAccount {id: 1, hash: 'hash-1'}),
      (account)-[:OWNED_BY]->(ada), (ada)-[:WORKS_IN]->(:TestOffice {id: 7, name: 'Ely'})`),
);
afterAll(async () => {
  await server.database.query('MATCH (n:TestEmployee|TestAccount|TestOffice) DETACH DELETE n');
  vi.unstubAllEnvs();
});

test('by default no label can be imported or listed, and an error does not reveal which labels exist', async () => {
  const message = await getImportError(['TestAccount']);
  expect(message).toMatch(
    /^BAD_INPUT: The label "TestAccount" may not be .* KGFUSE_SOURCE_NEO4J_LABELS, which has none$/,
  );
  expect(await getImportError(['TestMissing'])).toBe(message.replace('TestAccount', 'TestMissing'));
  expect(await getImportError([])).toMatch(/^BAD_INPUT: Give at least one label.* has none$/);
});

test('an allowed label reveals no other label, in the graph, the report, an error or a refresh', async () => {
  await allowLabels('TestEmployee, TestOffice,TestMissing');
  expect(await getImportError(['TestMissing'])).toMatch(/has "TestEmployee", "TestOffice"$/);
  expect(await getImportError(['TestEmployee', 'TestAccount'])).toContain('"TestAccount" may not be imported');

  const { id } = await importLabels(['TestEmployee']);
  const { entities } = await server.client.get(`{ graph(id: "${id}") { entities { nodes { sourceId } } } }`);
  expect(entities.nodes.map(({ sourceId }: any) => sourceId).sort()).toEqual(['1', 'neo4j:label/TestEmployee']);
  const [{ report }] = await server.database.query<{ report: string }>(
    "MATCH (n) WHERE n.report CONTAINS 'TestEmployee' RETURN n.report AS report",
  );
  expect(report).toContain('WORKS_IN');
  expect(report).not.toMatch(HIDDEN_TERMS);

  await allowLabels(undefined);
  await expect(
    server.client.get(`mutation { refreshGraph(graphId: "${id}") ${selectResult('Graph')} }`),
  ).rejects.toThrow('"TestEmployee" may not be imported');
});
