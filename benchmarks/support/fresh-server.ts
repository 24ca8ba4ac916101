import { setTimeout as delay } from 'node:timers/promises';
import { findPrivateNeo4j } from '../../src/storage/embedded/private-neo4j.js';
import { Client } from '../../test/support/client.js';
import { launchCli } from '../../test/support/command.js';
import { createTempDirectory } from './temp-store.js';

/** Starts `kgfuse serve` on an empty data directory, with its private Neo4j. */
export async function startFreshServer() {
  const directory = await createTempDirectory();
  const server = launchCli(['serve', '--port', '0', '--data-dir', directory.path]);
  process.on('SIGINT', server.pressCtrlC);
  const client = new Client(await server.waitForUrl());
  const connection = await findPrivateNeo4j(directory.path);
  if (!connection) throw new Error('The server has no private Neo4j');
  const stop = async () => {
    await client.socket.dispose();
    server.pressCtrlC();
    await server.ended;
    await directory[Symbol.asyncDispose]();
  };
  return { client, connection, directory: directory.path, pid: Number(server.child.pid), [Symbol.asyncDispose]: stop };
}

export async function logDuration<T>(step: string, work: () => Promise<T>) {
  const start = performance.now();
  const result = await work();
  console.log(`${step}: ${((performance.now() - start) / 1000).toFixed(1)} s`);
  return result;
}

/** Queries an entity with its neighbours ten times a second, until the returned function is called. */
export function startQuerying(client: Client, graph: string) {
  const query = `query ($graph: ID!) { graph(id: $graph) { alignments { totalCount } versions { totalCount }
    entities(first: 1) { nodes { label neighbours { nodes { relation entity { label } } } } } } }`;
  const times: number[] = [];
  let isRunning = true;
  const loop = (async () => {
    for (; isRunning; await delay(100)) {
      const start = performance.now();
      await client.get(query, { graph });
      times.push(performance.now() - start);
    }
  })();
  return async () => {
    isRunning = false;
    await loop;
    const formatQuantile = (fraction: number) =>
      times.toSorted((a, b) => a - b)[Math.floor(fraction * (times.length - 1))].toFixed(0);
    console.log(
      `Queries meanwhile: ${times.length}; median ${formatQuantile(0.5)} ms, p95 ${formatQuantile(0.95)} ms, slowest ${formatQuantile(1)} ms`,
    );
  };
}
