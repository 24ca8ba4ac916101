import { once } from 'node:events';
import { getIntrospectionQuery } from 'graphql';
import { beforeAll, expect, test, vi } from 'vitest';
import WebSocket from 'ws';
import { collect, formatFirstError, readLastEvent } from '../../support/client.js';
import { credentials, TOKENS } from '../../support/credentials.js';
import { postIncompleteBody, repeatForEachTransport } from '../../support/http.js';
import { createSmallAlignment, openListener, useServer } from '../../support/server.js';

const server = useServer();
let decisionsSubscription: string;
beforeAll(async () => {
  decisionsSubscription = `subscription { decisions(alignmentId: "${await createSmallAlignment(server.client)}") { cursor } }`;
});

const repeatText = (count: number, text: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => text(index)).join(' ');
const buildNestedQuery = (pairs: number) =>
  `{ run(id: 0) { ${'alignment { currentRun { '.repeat(pairs)} id ${'} }'.repeat(pairs)} } }`;
const buildAliasedQuery = (count: number) => `{ ${repeatText(count, (index) => `a${index}: __typename`)} }`;
const buildDoublingFragments = (root: string, type: string) =>
  `${root} ${repeatText(40, (index) => `fragment F${index} on ${type} { ...F${index + 1} ...F${index + 1} }`)} fragment F40 on ${type} { __typename }`;
const selectNeighbours = (page: string) => `neighbours(${page}) { edges { node { relation } } }`;
const buildNestedPagesQuery = (page: string) =>
  `{ graph(id: 0) { entities(${page}) { edges { node { ${selectNeighbours(page)} } } } } }`;

test.each([
  ['21 levels', buildNestedQuery(10), /^TOO_DEEP: .* 20 levels/],
  ['levels that overflow the stack', '{a'.repeat(40_000) + '}'.repeat(40_000), /^TOO_DEEP/],
  ['201 aliases', buildAliasedQuery(201), /^TOO_MANY_ALIASES: .* 200 aliases, not 201/],
  ['aliases in fragments', `{ ...F ...F } fragment F on Query ${buildAliasedQuery(101)}`, /^TOO_MANY_ALIASES/],
  ['the alias __proto__', '{ __proto__: __typename }', /^BAD_INPUT: An alias/],
  ['a long text', `{ __typename } #${'x'.repeat(140_000)}`, /^DOCUMENT_TOO_LARGE: .* bytes/],
  ['a field many times', `{ ${'__typename '.repeat(1001)} }`, /^DOCUMENT_TOO_LARGE: .* 1000 fields/],
  ['fragments that double', buildDoublingFragments('{ __schema { ...F0 } }', '__Schema'), /^DOCUMENT_TOO_LARGE/],
  ['unused fragments that double', buildDoublingFragments('{ __typename }', 'Query'), /^DOCUMENT_TOO_LARGE/],
  ['a cycle of fragments', '{ ...F } fragment F on Query { ...F }', /Cannot spread fragment "F" within itself/],
  ['pages in pages', buildNestedPagesQuery('first: 1000'), /^TOO_COSTLY: .* 500000, not \d+/],
  ['pages from the end', buildNestedPagesQuery('last: 1000'), /^TOO_COSTLY/],
  ['pages sized by a variable', `query ($n: Int = 1000) ${buildNestedPagesQuery('first: $n')}`, /^TOO_COSTLY/],
  [
    'a costly subscription',
    `subscription { pairsAligned(runId: 0) { aligned { left { ${selectNeighbours('first: 1000')} } } } }`,
    /^TOO_COSTLY/,
  ],
])('rejected without a database query: %s', async (_, query, expectedError) => {
  const querySpy = vi.spyOn(server.database, 'query');
  expect(await server.client.getErrorsByTransport(query)).toEqual(repeatForEachTransport(expectedError));
  expect(querySpy).not.toHaveBeenCalled();
  querySpy.mockRestore();
});

test.each([
  ['20 levels', buildNestedQuery(9), /^NOT_FOUND/],
  ['200 aliases', buildAliasedQuery(200), undefined],
  ['pages of 100 in pages of 100', buildNestedPagesQuery('first: 100'), /^NOT_FOUND/],
  ['introspection', getIntrospectionQuery({ inputValueDeprecation: true, specifiedByUrl: true }), undefined],
])('accepted: %s', async (_, query, expectedError) => {
  expect(await server.client.getErrorsByTransport(query)).toEqual(repeatForEachTransport(expectedError));
});

test('the cost is that of the operation that is executed, with its variables', async () => {
  const query = `query Cheap { __typename } query Costly($n: Int) ${buildNestedPagesQuery('first: $n')}`;
  const sendAndGetError = async (n: unknown) =>
    formatFirstError(await (await server.client.post({ query, operationName: 'Costly', variables: { n } })).json());
  expect(await sendAndGetError(1000)).toMatch(/^TOO_COSTLY/);
  expect(await sendAndGetError(10)).toMatch(/^NOT_FOUND/);
  expect(await sendAndGetError('many')).toMatch(/^BAD_INPUT: Variable "\$n"/);
});

test('variables are checked even when the cost is cached', async () => {
  const query = 'query ($status: [PairStatus!]) { run(id: 0) { pairs(status: $status) { totalCount } } }';
  expect(formatFirstError(await server.client.send(query, { status: 'MATCH' }))).toMatch(/^NOT_FOUND/);
  expect(formatFirstError(await server.client.send(query, { status: 'MAYBE' }))).toMatch(
    /^BAD_INPUT: Variable "\$status"/,
  );
});

test('a body is rejected by its Content-Length, or once too many bytes have arrived', async () => {
  const client = (await openListener(server, { limits: { uploadBytes: 5000, messageBytes: 1000 } }))();
  const [json, upload] = ['application/json', 'multipart/form-data; boundary=b'].map((type) => ({
    'content-type': type,
  }));
  const part = '--b\r\nContent-Disposition: form-data; name="0"; filename="a.nt"\r\n\r\n';
  const responses = [
    await postIncompleteBody(client.url, { ...json, 'content-length': 1001 }),
    await postIncompleteBody(client.url, json, ' '.repeat(1001)),
    await postIncompleteBody(client.url, { ...upload, 'content-length': 5001 }),
    await postIncompleteBody(client.url, upload, part + ' '.repeat(5001)),
  ];
  expect(responses).toEqual(Array(4).fill(expect.stringMatching(/^413 REQUEST_ENTITY_TOO_LARGE/)));
  await expect(collect(client.subscribe(`{ __typename } ${' '.repeat(1000)}`))).rejects.toMatchObject({ code: 1009 });

  const chunkedRequest = {
    method: 'POST',
    headers: json,
    body: new Blob(['{"query":"{__typename}"}']).stream(),
    duplex: 'half',
  };
  const form = new FormData();
  form.set('operations', '{"query":"{__typename}"}');
  const { body, headers } = new Response(form);
  expect((await fetch(client.url, { ...chunkedRequest, headers, body })).status).toBe(200);
  expect(await (await fetch(client.url, chunkedRequest)).json()).toEqual({ data: { __typename: 'Query' } });
});

test('an unauthenticated socket is closed after 64 KiB', async () => {
  const { url } = (await openListener(server, { credentials }))();
  const socket = new WebSocket(url.replace('http', 'ws'), 'graphql-transport-ws').on('error', () => undefined);
  await once(socket, 'open');
  socket.send(' '.repeat(100_000), { fin: false });
  expect((await once(socket, 'close'))[0]).toBe(1006);
});

test('the rate is counted for each principal over all transports, and by IP address without a valid token', async () => {
  const createClient = await openListener(server, { credentials, limits: { operations: 4, operationSeconds: 3600 } });
  const query = '{ __typename }';
  const rateLimitErrors = repeatForEachTransport(/^RATE_LIMITED: A client may send 4 operations in 3600 s/);
  const reader = createClient(TOKENS.reader);
  expect(await reader.getErrorsByTransport(query)).toEqual(repeatForEachTransport(undefined));
  expect(await reader.getErrorsByTransport(query)).toEqual(rateLimitErrors);
  const { status, headers } = await reader.post({ query });
  expect([status, Number(headers.get('retry-after')) > 0]).toEqual([429, true]);

  for (let index = 0; index < 4; index++)
    expect((await createClient(`guess-${index}`).post({ query })).status).toBe(401);
  expect(await createClient().getErrorsByTransport(query)).toEqual(rateLimitErrors);
  expect((await fetch(reader.url, { headers: { accept: 'text/html, */*' } })).status).toBe(429);
  expect(await createClient(TOKENS.curator).getErrorsByTransport(query)).toEqual(repeatForEachTransport(undefined));
});

test('the rate limit also applies to operations on an open socket', async () => {
  const client = (await openListener(server, { limits: { operations: 2, operationSeconds: 3600 } }))();
  client.socket.subscribe({ query: decisionsSubscription }, { next: vi.fn(), error: vi.fn(), complete: vi.fn() });
  await expect(collect(client.subscribe('{ __typename }'))).rejects.toEqual([
    { message: expect.any(String), extensions: { code: 'RATE_LIMITED' } },
  ]);
});

test('subscriptions are counted for each socket and each client, until they end in any way', async () => {
  const createClient = await openListener(server, {
    credentials,
    limits: { subscriptionsPerSocket: 2, subscriptionsPerClient: 3 },
  });
  const [client, samePrincipalClient] = [createClient(TOKENS.reader), createClient(TOKENS.reader)];
  // It takes a subscription slot, and releases it immediately.
  const probe = 'subscription { runProgress(runId: 0) { cursor } }';
  const expectProbe = (expectedError: RegExp) =>
    expect
      .poll(async () => formatFirstError(await readLastEvent(await samePrincipalClient.stream(probe))), {
        timeout: 30_000,
      })
      .toMatch(expectedError);
  const subscribe = () =>
    client.socket.subscribe({ query: decisionsSubscription }, { next: vi.fn(), error: vi.fn(), complete: vi.fn() });

  const [unsubscribe] = [subscribe(), subscribe()];
  await expect(collect(client.subscribe(decisionsSubscription))).rejects.toThrow(
    'TOO_MANY_SUBSCRIPTIONS: A socket may have up to 2',
  );
  const abortController = new AbortController();
  expect((await client.stream(decisionsSubscription, abortController.signal)).status).toBe(200);
  expect(await samePrincipalClient.getErrorsByTransport(probe)).toEqual(
    repeatForEachTransport(/^TOO_MANY_SUBSCRIPTIONS: A client may have up to 3/),
  );
  expect(await createClient(TOKENS.curator).getErrorsByTransport(probe)).toEqual(repeatForEachTransport(/^NOT_FOUND/));

  abortController.abort();
  await expectProbe(/^NOT_FOUND/);
  // A stream that the client cannot accept is never read.
  expect((await client.post({ query: decisionsSubscription }, { accept: 'application/json' })).status).toBe(406);
  await expectProbe(/^NOT_FOUND/);
  for (const end of [unsubscribe, () => client.socket.terminate()]) {
    const openStream = await client.stream(decisionsSubscription);
    await expectProbe(/^TOO_MANY/);
    end();
    await expectProbe(/^NOT_FOUND/);
    expect(openStream.status).toBe(200);
  }
});
