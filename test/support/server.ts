import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import type { IdPair, KnowledgeGraph } from '../../src/graph/model/knowledge-graph.js';
import { HttpServer, type HttpServerOptions } from '../../src/server/http-server.js';
import type { ProcessSettings } from '../../src/services/process-settings.js';
import { openServices, type Services } from '../../src/services/services.js';
import { Database } from '../../src/storage/client/database.js';
import { Client, parseNumericId } from './client.js';
import { findJobPids } from './command.js';
import { toNTriples } from './graphs.js';
import { testDatabase } from './test-database.js';

export async function startServer(
  connection = testDatabase.connection,
  allowedOrigins: string[] = [],
  settings: Partial<ProcessSettings> = {},
) {
  const services = await openServices(connection, settings);
  const listener = await HttpServer.open({ port: 0, allowedOrigins });
  listener.serve(services);
  const client = new Client(listener.url);
  const stop = async () => {
    await client.socket.dispose();
    await listener.close();
    await services.close();
  };
  return { ...services, client, stop };
}

/** Starts a server for all tests of a file. The file fails if Neo4j reports any of its statements as deprecated. */
export function useServer(allowedOrigins?: string[]) {
  const server = {} as Awaited<ReturnType<typeof startServer>>;
  const deprecations: string[] = [];
  process.on('warning', ({ name, message }) => name === 'CypherDeprecationWarning' && deprecations.push(message));
  beforeAll(async () => void Object.assign(server, await startServer(undefined, allowedOrigins)));
  afterAll(async () => {
    await server.stop();
    expect(deprecations).toEqual([]);
  });
  return server;
}

/** Opens another port on `services` for the duration of a test. Returns a factory of clients. */
export async function openListener(services: Services, options: Omit<HttpServerOptions, 'port'>) {
  const listener = await HttpServer.open({ port: 0, ...options });
  listener.serve(services);
  onTestFinished(() => listener.close());
  return (token?: string) => new Client(listener.url, token);
}

/** An alignment of two small tables: the left has a and b, the right x and y. */
export async function createSmallAlignment(client: Client) {
  const tables = ['id,name\na,Ada\nb,Bo\n', 'id,name\nx,Ada\ny,Bo\n'];
  const [left, right] = await client.importGraphs(tables.map((text) => new File([text], 'table.csv')));
  return client.createAlignment(left, right);
}

export async function restartServer(
  server: Awaited<ReturnType<typeof startServer>>,
  settings?: Partial<ProcessSettings>,
) {
  await server.stop();
  Object.assign(server, await startServer(undefined, undefined, settings));
}

/**
 * Stops the server, applies `changes` to the stored `run` as if the server had been killed, and starts a new server.
 */
export async function simulateInterruptedRun(
  server: Awaited<ReturnType<typeof startServer>>,
  run: string,
  changes: object,
) {
  await server.stop();
  const database = new Database(testDatabase.connection);
  await database.query('MATCH (r:KgfuseRun {id: toInteger($id)}) SET r += $changes', {
    id: parseNumericId(run),
    changes,
  });
  await database.close();
  Object.assign(server, await startServer());
}

/** Sends `signal` to the running job of this `kind` among this process's children. */
export function killJob(kind: string, signal = 'SIGKILL') {
  process.kill(findJobPids(process.pid, kind)[0], signal);
}

export async function uploadAlignment(
  client: Client,
  graphs: Record<'left' | 'right', KnowledgeGraph>,
  seeds: readonly IdPair[] = [],
) {
  const [left, right] = await client.importGraphs(
    [graphs.left, graphs.right].map((graph) => new File([toNTriples(graph)], 'graph.nt')),
  );
  const seedFile =
    seeds.length > 0 ? new File([seeds.map((seed) => seed.join('\t')).join('\n')], 'seeds.tsv') : undefined;
  return { left, right, alignment: await client.createAlignment(left, right, seedFile) };
}
