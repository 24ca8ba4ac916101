import neo4j from 'neo4j-driver';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { Database } from '../../../../src/storage/client/database.js';
import { selectResult } from '../../../support/client.js';
import { generateGraphPair } from '../../../support/graphs.js';
import { restartServer, uploadAlignment, useServer } from '../../../support/server.js';
import { testDatabase } from '../../../support/test-database.js';

const server = useServer();
const graphPair = generateGraphPair({ size: 1200, hasNames: true });
let ids: Awaited<ReturnType<typeof uploadAlignment>>;

/** Each Cypher statement that the API has sent since the data was loaded, with its most recent parameters. */
const statements = new Map<string, Record<string, unknown> | undefined>();

const buildEntityFields = (
  alignment: string,
) => `id label types(first: 2) { nodes { id } } literals { value } decisions(alignmentId: "${alignment}", first: 2) { nodes { id } }
  neighbours(first: 3) { totalCount nodes { entity { label counterpart(alignmentId: "${alignment}") { label } } } }
  counterparts(first: 2) { nodes { entity { label } } } candidates(alignmentId: "${alignment}", first: 2) { nodes { status right { label } } }`;
const PAIR_FIELDS = `id status decision { id } run { status } left { label literals { value } } right { label }
  explanation { neighbours { left { entity { label } } } values { right { value } } }
  neighbours(first: 2) { totalCount nodes { pair { left { label } } } }`;

const buildQueries = (size: number) => ({
  entities: `{ graph(id: "${ids.left}") { entities(first: ${size}) { nodes { ${buildEntityFields(ids.alignment)} } } } }`,
  search: `{ search(text: "b", first: ${size}) { totalCount nodes { label graph { name } } } }`,
  pairs: `{ alignment(id: "${ids.alignment}") { pairs(first: ${size}, status: MATCH, minProbability: 0.6) { totalCount nodes { ${PAIR_FIELDS} } } } }`,
  queue: `{ alignment(id: "${ids.alignment}") { reviewQueue(first: ${size}) { totalCount nodes { ${PAIR_FIELDS} } } } }`,
  lists: `{ graphs(last: 5) { nodes { alignments(last: 2) { nodes { id } } } } alignments(last: 5) { nodes { metrics { linkCount }
    audits { nodes { id } } runs(last: 2) { nodes { history { round } correspondences { totalCount } } } } } }`,
});

beforeAll(async () => {
  ids = await uploadAlignment(server.client, graphPair, graphPair.links.slice(0, 200));
  await server.client.runToCompletion(ids.alignment);
});

async function countColdRoundTrips(query: string) {
  await restartServer(server);
  const querySpy = vi.spyOn(server.database, 'query');
  await server.client.get(query);
  for (const [cypher, parameters] of querySpy.mock.calls) statements.set(cypher, parameters);
  return querySpy.mock.calls.length;
}

test.each(['entities', 'search', 'pairs', 'queue'] as const)(
  '%s: 100 times the rows take no more round trips, with cold caches',
  async (name) => {
    const [smallPageRoundTrips, largePageRoundTrips] = [
      await countColdRoundTrips(buildQueries(8)[name]),
      await countColdRoundTrips(buildQueries(800)[name]),
    ];
    expect(smallPageRoundTrips).toBeGreaterThan(1);
    // Branches that finish at different times may each start a batch of their own.
    expect(largePageRoundTrips).toBeLessThanOrEqual(smallPageRoundTrips + 6);
  },
);

const { uri, username, password, database } = testDatabase.connection;
const driver = neo4j.driver(uri, neo4j.auth.basic(username, password));
afterAll(() => driver.close());

const listOperators = (plan: any): string[] => [
  plan.operatorType.split('@')[0],
  ...plan.children.flatMap(listOperators),
];

test('no plan scans a label, and none sorts more than the edges of one pair', async () => {
  await countColdRoundTrips(buildQueries(8).lists);
  const { client } = server;
  const { transaction } = Database.prototype;
  const spy = vi
    .spyOn(server.database, 'transaction')
    .mockImplementation((work) =>
      transaction.call(server.database, (query) =>
        work((cypher, parameters) => (statements.set(cypher, parameters), query(cypher, parameters))),
      ),
    );
  const querySpy = vi.spyOn(server.database, 'query');
  onTestFinished(() => spy.mockRestore());
  const events = client.subscribe(
    `subscription { pairsChanged(alignmentId: "${ids.alignment}", snapshot: false) { cursor } }`,
  );
  await events.next();
  const [left, right] = graphPair.links[500];
  await client.undo((await client.decide('rejectPair', ids.alignment, left, right, { requestId: ids.alignment })).id);
  await events.next();
  await client.get(
    `mutation { claimPairs(alignmentId: "${ids.alignment}") ${selectResult('Claim', 'claimId')} drawAudit(alignmentId: "${ids.alignment}") ${selectResult('Audit')} }`,
  );
  for (const [cypher, parameters] of querySpy.mock.calls) statements.set(cypher, parameters);

  expect(statements.size).toBeGreaterThan(25);
  for (const [cypher, parameters] of statements) {
    const { summary } = await driver.executeQuery(`EXPLAIN ${cypher}`, parameters, { database });
    const operators = listOperators(summary.plan);
    expect(
      operators.filter((name) => /Scan/.test(name)),
      cypher,
    ).toEqual([]);
    if (cypher.includes('KgfusePair') && !cypher.includes('KGFUSE_PCG'))
      expect(
        operators.filter((name) => /Sort|Top/.test(name)),
        cypher,
      ).toEqual([]);
  }
});
