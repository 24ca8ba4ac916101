import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CapacityPool } from '../../../src/server/http/limits/capacity-pool.js';
import { type Client, formatFirstError } from '../../support/client.js';
import { credentials, TOKENS } from '../../support/credentials.js';
import { openListener, useServer } from '../../support/server.js';
import { openUnreadSocket } from '../../support/unread-clients.js';

const MB = 1_000_000;
const QUERY = '{ __typename }';
const EXPECTED_RESPONSE = { data: { __typename: 'Query' } };
const LARGE_PARAMS = { query: QUERY, variables: { padding: 'x'.repeat(MB) } };
const LARGE_BODY = JSON.stringify(LARGE_PARAMS);
const POLL_OPTIONS = { timeout: 30_000 };

const server = useServer();

function startLargeRequest({ url, headers }: Client) {
  const allHeaders = { ...headers, 'content-type': 'application/json', 'content-length': LARGE_BODY.length };
  return request(url, { method: 'POST', agent: false, headers: allHeaders }).on('error', () => undefined);
}

async function sendLargeRequest(client: Client) {
  const [response] = (await once(startLargeRequest(client).end(LARGE_BODY), 'response')) as [IncomingMessage];
  return json(response);
}

function spyOnPool(method: 'tryReserve' | 'enqueue') {
  const spy = vi.spyOn(CapacityPool.prototype, method);
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.filter(([, size]) => size === LARGE_BODY.length).length;
}

test.each([
  ['requestBytesPerClient', TOKENS.reader],
  ['requestBytesTotal', TOKENS.curator],
])('a body beyond %s waits, a small one does not, and an aborted one frees its capacity', async (limit, token) => {
  const createClient = await openListener(server, {
    credentials,
    limits: { [limit]: 1.5 * MB, waitingBodiesPerClient: 2 },
  });
  const client = createClient(token);
  const [getReservationCount, getWaiterCount] = [spyOnPool('tryReserve'), spyOnPool('enqueue')];
  const incomplete = startLargeRequest(createClient(TOKENS.reader));
  incomplete.write(LARGE_BODY.slice(0, -1));
  await expect.poll(getReservationCount, POLL_OPTIONS).toBe(1);

  const aborted = startLargeRequest(client).end(LARGE_BODY);
  await expect.poll(getWaiterCount, POLL_OPTIONS).toBe(1);
  const waiting = sendLargeRequest(client);
  await expect.poll(getWaiterCount, POLL_OPTIONS).toBe(2);
  expect(formatFirstError(await sendLargeRequest(client))).toMatch(/^RATE_LIMITED: .* 2 large requests waiting/);
  expect(await client.send(QUERY)).toEqual(EXPECTED_RESPONSE);

  aborted.destroy();
  incomplete.destroy();
  expect([await waiting, await sendLargeRequest(client)]).toEqual([EXPECTED_RESPONSE, EXPECTED_RESPONSE]);
});

test('a socket is closed if its incomplete message exceeds the capacity, which is then free again', async () => {
  const client = (await openListener(server, { limits: { requestBytesPerClient: 1.5 * MB } }))();
  const socket = await openUnreadSocket(client, QUERY, 0);
  socket.resume();
  for (const id of ['1', '2', '3']) {
    socket.send(JSON.stringify({ type: 'subscribe', id, payload: LARGE_PARAMS }));
    await expect(once(socket, 'message')).resolves.toBeDefined();
  }
  socket.send('x'.repeat(2 * MB), { fin: false });
  await once(socket, 'close');
  expect(await sendLargeRequest(client)).toEqual(EXPECTED_RESPONSE);
});
