import { once } from 'node:events';
import { connect, Socket } from 'node:net';
import { json, text } from 'node:stream/consumers';
import fc from 'fast-check';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import type { Session } from '../../../src/server/auth/session.js';
import { estimateJsonBytes } from '../../../src/server/http/limits/json-size.js';
import { DEFAULT_LIMITS } from '../../../src/server/http/limits/limits.js';
import { ResponseBudget } from '../../../src/server/http/limits/response-budget.js';
import { type Client, collect, formatFirstError, readLastEvent } from '../../support/client.js';
import { credentials, TOKENS } from '../../support/credentials.js';
import { repeatForEachTransport } from '../../support/http.js';
import { createSmallAlignment, openListener, useServer } from '../../support/server.js';
import { createLinkedAlignment, openUnreadResponse, openUnreadSocket } from '../../support/unread-clients.js';

const MB = 1_000_000;
const [JSON_TYPE, SSE_TYPE] = ['application/json', 'text/event-stream'];
/** 16 MB for 200 links, which is more than the kernel buffers. */
const WIDE_PAIR = `{ left { ${Array.from({ length: 160 }, (_, index) => `id${index}: sourceId`).join(' ')} } }`;

const server = useServer();
let largeQuery: string;
let largeSubscription: string;
beforeAll(async () => {
  const alignment = await createLinkedAlignment(server.client, 200, 500);
  largeQuery = `{ alignment(id: "${alignment}") { pairs(linked: true, first: 200) { nodes ${WIDE_PAIR} } } }`;
  largeSubscription = `subscription { pairsChanged(alignmentId: "${alignment}") { aligned ${WIDE_PAIR} } }`;
});

const countPairs = (response: any) => response.data.alignment.pairs.nodes.length;

/** Resolves once the server has begun to write a response of 16 MB that is not being read. */
const OPEN_STALLED_CONNECTION = {
  HTTP: (client: Client) => openUnreadResponse(client, largeQuery, JSON_TYPE),
  async SSE(client: Client) {
    const response = await openUnreadResponse(client, largeSubscription, SSE_TYPE);
    await expect.poll(() => response.readableLength, { timeout: 30_000 }).toBeGreaterThan(1000);
    return response;
  },
};

test('a response beyond the buffers of its client waits for the earlier one, while others are served', async () => {
  const createClient = await openListener(server, { credentials, limits: { bufferedBytesPerClient: 20 * MB } });
  const client = createClient(TOKENS.reader);
  const first = await openUnreadResponse(client, largeQuery, JSON_TYPE);
  const onSecondResponse = vi.fn();
  const second = openUnreadResponse(client, largeQuery, JSON_TYPE).finally(onSecondResponse);

  expect(await client.getErrorsByTransport('{ viewer { name } }')).toEqual(repeatForEachTransport(undefined));
  expect(countPairs(await createClient(TOKENS.curator).send(largeQuery))).toBe(200);
  expect(onSecondResponse).not.toHaveBeenCalled();
  expect([countPairs(await json(first)), countPairs(await json(await second))]).toEqual([200, 200]);
});

test.each(['HTTP', 'SSE'] as const)(
  'a stalled %s connection is reset when another client needs its buffers',
  async (transport) => {
    const limits = { bufferedBytesTotal: 20 * MB, writeStallSeconds: 1 };
    const createClient = await openListener(server, { credentials, limits });
    const stalled = await OPEN_STALLED_CONNECTION[transport](createClient(TOKENS.reader));
    expect(countPairs(await createClient(TOKENS.curator).send(largeQuery))).toBe(200);
    await expect(text(stalled)).rejects.toThrow('aborted');
  },
);

test("a client's burst of costly operations delays neither cheap ones nor those of other clients", async () => {
  const budget = new ResponseBudget(DEFAULT_LIMITS);
  const buildOrder: string[] = [];
  const buildResponse = (clientKey: string, cost: number) =>
    budget.buildResponse({
      session: { clientKey, socket: new Socket() } as Session,
      cost,
      request: {},
      hasSideEffects: false,
      build: () => ({ position: buildOrder.push(`${clientKey} ${cost}`) }),
    });
  const burst = Array.from({ length: 20 }, () => buildResponse('first', 10_000));
  await Promise.all([...burst, buildResponse('second', 10_000), buildResponse('first', 10)]);
  expect(buildOrder.slice(0, 3)).toEqual(['first 10', 'first 10000', 'second 10000']);
});

test('a mutation whose response must wait is executed once', async () => {
  const alignment = await createSmallAlignment(server.client);
  const client = (await openListener(server, { limits: { bufferedBytesPerClient: MB } }))();
  const blocking = await openUnreadResponse(client, largeQuery, JSON_TYPE);
  const getDecisionCount = async () =>
    (await server.client.get(`{ alignment(id: "${alignment}") { decisions { totalCount } } }`)).decisions.totalCount;
  const decision = client.decide('markUnsure', alignment, 'a', 'x');
  await expect.poll(getDecisionCount, { timeout: 30_000 }).toBe(1);
  blocking.destroy();
  expect([(await decision).verdict, await getDecisionCount()]).toEqual(['UNSURE', 1]);
});

test('operations beyond the queue of a client are rejected', async () => {
  const client = (
    await openListener(server, { limits: { bufferedBytesPerClient: 20 * MB, waitingBytesPerClient: 1000 } })
  )();
  await openUnreadResponse(client, largeQuery, JSON_TYPE);
  expect(await client.getErrorsByTransport(largeQuery)).toEqual(
    repeatForEachTransport(/^RATE_LIMITED: .* 1000 bytes of operations waiting/),
  );
});

test('a response or an event that is too large is an error, which ends a subscription', async () => {
  const client = (await openListener(server, { limits: { responseBytes: MB } }))();
  expect(await client.getErrorsByTransport(largeQuery)).toEqual(
    repeatForEachTransport(/^RESPONSE_TOO_LARGE: .* 1000000 bytes/),
  );
  expect(formatFirstError(await readLastEvent(await client.stream(largeSubscription)))).toMatch(/^RESPONSE_TOO_LARGE/);
  await expect(collect(client.subscribe(largeSubscription))).rejects.toMatchObject([
    { extensions: { code: 'RESPONSE_TOO_LARGE' } },
  ]);
});

test('pipelined requests are executed one at a time, and their responses are in order', async () => {
  const { port } = new URL(server.client.url);
  const socket = connect(Number(port), '127.0.0.1');
  const formatRequest = (query: string, connection: string) => {
    const body = JSON.stringify({ query });
    return `POST /graphql HTTP/1.1\r\nHost: localhost\r\nConnection: ${connection}\r\nContent-Type: ${JSON_TYPE}\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  };
  const loadRun = vi.spyOn(server.sharedLoaders, 'getRun');
  onTestFinished(() => loadRun.mockRestore());
  socket.write(formatRequest(largeQuery, 'keep-alive') + formatRequest('{ run(id: 0) { id } }', 'close'));
  await once(socket, 'readable');
  expect(loadRun).not.toHaveBeenCalled();
  const [, first, second] = (await text(socket)).split('HTTP/1.1 200');
  expect([first.length > 16 * MB, second]).toEqual([true, expect.stringContaining('NOT_FOUND')]);
});

test('large input is not echoed or retained', async () => {
  const padding = 'x'.repeat(100_000);
  for (const message of [
    { type: 'ping', payload: { padding } },
    { type: 'subscribe', id: padding, payload: { query: '{ __typename }' } },
  ]) {
    const socket = await openUnreadSocket(server.client, '', 0);
    socket.send(JSON.stringify(message));
    socket.resume();
    expect((await once(socket, 'close')).join()).toMatch(/^4400,.* may have up to 1024 bytes/);
  }
  const invalid = await server.client.send('query ($n: Int) { graphs(first: $n) { totalCount } }', { n: padding });
  expect(formatFirstError(invalid).length).toBeLessThan(5000);
  await expect(server.client.subscribe(largeSubscription, { padding }).next()).rejects.toThrow(
    /^REQUEST_ENTITY_TOO_LARGE/,
  );
});

test('the size of long strings is counted as serialized', () => {
  fc.assert(
    fc.property(
      fc.dictionary(fc.stringMatching(/^\w+$/), fc.array(fc.string({ unit: 'binary', minLength: 33 }))),
      (value) => {
        const actual = Buffer.byteLength(JSON.stringify(value));
        expect(estimateJsonBytes(value, Infinity)).toBeGreaterThanOrEqual(actual);
        expect(estimateJsonBytes(value, Infinity)).toBeLessThan(1.1 * actual + 2);
      },
    ),
  );
});
