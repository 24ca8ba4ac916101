import type { Client } from '../../test/support/client.js';
import { waitForGraphProjections } from '../../test/support/projections.js';
import { startFreshServer } from '../support/fresh-server.js';
import { BaselineNeo4j } from './baseline-neo4j.js';
import { uploadAndReview } from './first-pair.js';
import { getGraphPair } from './inputs.js';
import { Fixture, memoizeByScope, type Scope } from './setup.js';

const WARM_UP_ENTITIES = 500;
/** The labels that the server may import. Each fixture uses a new one. */
export const SOURCE_LABELS = Array.from({ length: 100 }, (_, index) => `Source${index}`);

const getSharedServer = memoizeByScope(async (rootScope: Scope) => {
  process.env.KGFUSE_SOURCE_NEO4J_LABELS = SOURCE_LABELS.join();
  const { client, directory, connection } = rootScope.register(await startFreshServer());
  const { files } = await getGraphPair(rootScope.register(new Fixture(rootScope, WARM_UP_ENTITIES)));
  await deleteAll(client, await uploadAndReview(client, files));
  return { client, directory, baselineNeo4j: rootScope.register(await BaselineNeo4j.open(connection)) };
});

/** All fixtures share one server, which has already run an alignment, so that no size is measured on a cold JVM. */
export function getServer({ rootScope }: Fixture) {
  return getSharedServer(rootScope);
}

export async function deleteAll(
  client: Client,
  { alignment, left, right }: Record<'alignment' | 'left' | 'right', string>,
) {
  for (const id of [alignment, left, right]) await client.delete(id);
}

/** The server with the fixture's graphs aligned, until they are deleted or the fixture is disposed of. */
export const getAlignedServer = memoizeByScope(async (fixture: Fixture) => {
  const [server, graphPair] = [await getServer(fixture), await getGraphPair(fixture)];
  const uploaded = await uploadAndReview(server.client, graphPair.files);
  const start = performance.now();
  await waitForGraphProjections(server.baselineNeo4j.connection);
  const projectionMs = performance.now() - start;
  let deletion: Promise<void> | undefined;
  const remove = () => (deletion ??= deleteAll(server.client, uploaded));
  fixture.register({ [Symbol.asyncDispose]: remove });
  return { ...server, ...uploaded, projectionMs, graphPair: graphPair, remove };
});

export type AlignedServer = Awaited<ReturnType<typeof getAlignedServer>>;

export function sendEmptyRequest({ client }: { client: Client }) {
  return client.get('{ __typename }');
}

/** Runs are never cached, so this query makes exactly one round trip to Neo4j. */
export function buildRoundTripQuery({ run }: AlignedServer) {
  return `{ run(id: "${run}") { status } }`;
}
