import { expect, onTestFinished, test } from 'vitest';
import { collect } from '../../support/client.js';
import { generateGraphPair } from '../../support/graphs.js';
import { startServer, uploadAlignment } from '../../support/server.js';
import { startTcpProxy } from '../../support/tcp-proxy.js';
import { testDatabase } from '../../support/test-database.js';

const neo4j = testDatabase.connection;

// A TLS certificate would not match the proxy's address.
test.skipIf(neo4j.uri.includes('+s'))(
  'the API reports a Neo4j outage, and afterwards the run resumes and new runs succeed',
  async () => {
    const { hostname, port } = new URL(neo4j.uri);
    const proxy = await startTcpProxy(hostname, Number(port || 7687));
    const { client, stop } = await startServer({ ...neo4j, uri: `bolt://${proxy.address}` });
    onTestFinished(() => stop().then(proxy.disconnect));
    const graphPair = generateGraphPair({ size: 2000 });
    const { alignment } = await uploadAlignment(client, graphPair, graphPair.links.slice(0, 400));
    const run = await client.startRun(alignment);
    for await (const { progress } of client.subscribeToProgress(run)) if (progress) break;

    proxy.disconnect();
    await expect(client.get('{ graphs { totalCount } }')).rejects.toThrow(
      /^UNAVAILABLE: The database cannot be reached. Try again later$/,
    );
    const getStatus = async (path: string) => (await fetch(new URL(path, client.url))).status;
    await expect.poll(() => getStatus('/ready'), { timeout: 30_000 }).toBe(503);
    expect(await getStatus('/health')).toBe(200);
    expect(await (await fetch(new URL('/metrics', client.url))).text()).toContain('kgfuse_up{service="neo4j"} 0');
    await proxy.reconnect();
    await expect.poll(() => getStatus('/ready'), { timeout: 30_000 }).toBe(200);
    expect((await collect(client.subscribeToProgress(run))).at(-1).status).toBe('SUCCEEDED');
    expect(await client.listPairs(await client.runToCompletion(alignment))).not.toEqual([]);
  },
);
