import { on } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { Client } from '../support/client.js';
import { launchCli, toNeo4jEnvironment } from '../support/command.js';
import { testDatabase } from '../support/test-database.js';
import { createLinkedAlignment, openUnreadSocket } from '../support/unread-clients.js';

test('400 unread subscriptions of 1 MB each fit a 256 MB heap, block no other client, and lose nothing', async () => {
  const env = { ...toNeo4jEnvironment(testDatabase.connection), NODE_OPTIONS: '--max-old-space-size=256' };
  const server = launchCli(['serve', '--port', '0'], env);
  onTestFinished(async () => void (server.child.kill(), await server.ended));
  const client = new Client(await server.waitForUrl());
  const alignment = await createLinkedAlignment(client, 1000, 500);
  const query = `subscription { pairsChanged(alignmentId: "${alignment}") { aligned { left { sourceId } right { sourceId } } } }`;

  const sockets = [await openUnreadSocket(client, query, 200), await openUnreadSocket(client, query, 200)];
  onTestFinished(() => [client.socket, ...sockets].forEach((socket) => socket.terminate()));
  const { value: snapshot } = await client.subscribe(query).next();
  expect(snapshot.aligned).toHaveLength(1000);

  const receivedIds = new Set<string>();
  sockets[0].resume();
  for await (const [message] of on(sockets[0], 'message', { close: ['close'] })) {
    const { id, payload } = JSON.parse(message);
    expect(payload.data.pairsChanged.aligned).toHaveLength(1000);
    if (receivedIds.add(id).size === 200) break;
  }
  expect(receivedIds.size, server.output.stderr).toBe(200);
});
