import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test, vi } from 'vitest';
import WebSocket from 'ws';
import { collect, formatFirstError, readLastEvent } from '../../../../support/client.js';
import { spyOnErrorLog } from '../../../../support/log.js';
import { createSmallAlignment, openListener, useServer } from '../../../../support/server.js';

const server = useServer(['http://localhost:5173']);
const importTable = (text: string) => server.client.importGraph(new File([text], 'table.csv'));
const countNodes = () =>
  server.database.query(
    `MATCH (n) WHERE any(label IN labels(n) WHERE label STARTS WITH 'Kgfuse') RETURN count(n) AS nodes`,
  );

test('a malformed upload is reported with its file and line, and leaves no nodes', async () => {
  const before = await countNodes();
  const files = [
    new File(['<a:a> <a:p> <a:b> .'], 'good.nt'),
    new File(['<a:a> <a:p> <a:b> .\n<a:a> oops'], 'typo.nt'),
  ];
  await expect(server.client.importGraph(...files)).rejects.toThrow(/^BAD_INPUT: typo\.nt: .* line 2/);
  await expect(importTable('id,name\n')).rejects.toThrow('BAD_INPUT: table.csv: the graph is empty');
  await expect.poll(countNodes, { timeout: 30_000 }).toEqual(before);
});

test('seeds are checked against the stored graphs', async () => {
  const [left, right] = [await importTable('id,name\na,Ada\nb,Bo\n'), await importTable('id,name\nx,Ada\n')];
  await expect(server.client.createAlignment(left, right, new File(['x,a'], 's.csv'))).rejects.toThrow(
    's.csv: the columns are swapped',
  );
  await expect(server.client.createAlignment(left, left)).rejects.toThrow('two different graphs');
  const created = await server.client.get(`mutation { createAlignment(leftGraphId: "${left}", rightGraphId: "${right}",
    seeds: [{left: "a", right: "x"}, {left: "b", right: "y"}]) { ... on Alignment { seedCount warnings pairs { totalCount } } } }`);
  expect(created).toEqual({
    seedCount: 1,
    warnings: [expect.stringContaining('has no "y"')],
    pairs: { totalCount: 1 },
  });
});

test('text that looks like code, and very long text, are stored and found verbatim', async () => {
  const ids = ['`}) DETACH DELETE n //', '<script>', `http://x.test/${'é'.repeat(10_000)}`];
  const value = `a" OR * ${'x'.repeat(100_000)}`;
  const text = `id,name\n${ids.map((id) => `${id},"${value.replace('"', '""')}"`).join('\n')}`;
  const [left, right] = [await importTable(text), await importTable(text)];
  const alignment = await server.client.createAlignment(left, right);
  for (const id of ids) {
    await server.client.decide('confirmPair', alignment, id, id);
    const query = `query ($id: String!) { graph(id: "${left}") { entity(sourceId: $id) { label counterpart(alignmentId: "${alignment}") { sourceId } } } }`;
    expect((await server.client.get(query, { id })).entity).toEqual({ label: value, counterpart: { sourceId: id } });
  }
});

test('unknown ids, oversized pages and invalid cursors are reported', async () => {
  const graph = await importTable('id,name\na,Ada\n');
  const { client } = server;
  await expect(client.get('{ run(id: "nope") { id } }')).rejects.toThrow('NOT_FOUND: "nope" is not a valid Run id');
  await expect(client.get(`{ graph(id: "${graph}") { entities(first: 5000) { totalCount } } }`)).rejects.toThrow(
    'from 0 to 1000',
  );
  await expect(client.get(`{ graph(id: "${graph}") { entities(after: "x") { totalCount } } }`)).rejects.toThrow(
    'not a cursor',
  );
  await expect(client.get('mutation { importGraph(files: ["/etc/passwd"]) { __typename } }')).rejects.toThrow(
    'multipart',
  );
  expect(await client.get(`{ graph(id: "${graph}") { entity(sourceId: "z") { id } } }`)).toEqual({ entity: null });
});

test('the size of an argument of a non-root field is limited', async () => {
  const graph = await importTable('id,name\na,Ada\n');
  const fetchLabel = (languages: string[]) =>
    server.client.get(
      `query ($languages: [String!]!) { graph(id: "${graph}") { entity(sourceId: "a") { label(languages: $languages) } } }`,
      { languages },
    );
  await expect(fetchLabel(Array(101).fill('en'))).rejects.toThrow('BAD_INPUT: "languages" may list up to 100 items');
  await expect(fetchLabel(['x-'.repeat(40_000)])).rejects.toThrow(
    'BAD_INPUT: "languages" may have up to 65536 characters',
  );
  expect(await fetchLabel(['x-'.repeat(20_000)])).toEqual({ entity: { label: 'Ada' } });
});

test('on a WebSocket, an invalid operation does not affect the others', async () => {
  const { client } = server;
  await expect(collect(client.subscribe('subscription {'))).rejects.toMatchObject([
    { message: expect.stringContaining('Syntax Error') },
  ]);
  await expect(collect(client.subscribeToProgress('Run:0'))).rejects.toThrow(
    'NOT_FOUND: There is no Run with the id "Run:0"',
  );
  expect(await collect(client.subscribe('{ __typename }'))).toEqual(['Query']);
});

test("an internal error reaches the server's log, and no client", async () => {
  const query = vi.spyOn(server.database, 'query').mockRejectedValue(new Error('a secret'));
  const log = spyOnErrorLog();
  const masked = 'INTERNAL_SERVER_ERROR: Unexpected error.';
  for (const operation of ['{ graphs { totalCount } }', 'subscription { runProgress(runId: "Run:1") { cursor } }']) {
    expect(await server.client.getErrorsByTransport(operation)).toEqual([masked, masked, masked]);
  }
  expect(log).toHaveBeenCalledWith({ err: new Error('a secret') }, 'An operation failed');
  query.mockRestore();
});

test('an internal error during a subscription or token verification is masked', async () => {
  const subscription = `subscription { decisions(alignmentId: "${await createSmallAlignment(server.client)}") { cursor } }`;
  const fail = () => Promise.reject(new Error('a secret'));
  const follow = vi
    .spyOn(server.eventLog, 'follow')
    .mockReturnValue({ [Symbol.asyncIterator]: () => ({ next: fail }) } as never);
  spyOnErrorLog();
  const masked = 'INTERNAL_SERVER_ERROR: Unexpected error.';
  expect(formatFirstError(await readLastEvent(await server.client.stream(subscription)))).toBe(masked);
  expect(
    formatFirstError({ errors: await collect(server.client.subscribe(subscription)).catch((errors) => errors) }),
  ).toBe(masked);
  const client = (await openListener(server, { credentials: fail }))('token');
  expect(await client.getErrorsByTransport('{ __typename }')).toEqual([masked, masked, masked]);
  follow.mockRestore();
});

test.each([
  [{ origin: 'https://elsewhere.test' }, false],
  [{ origin: 'null' }, false],
  [{ host: 'rebound.test' }, false],
  [{ origin: 'http://localhost:5173' }, true],
])('a request with %j is allowed: %s', async (headers, isAllowed) => {
  const [response] = await once(request(`${server.client.url}?query={__typename}`, { headers }).end(), 'response');
  expect(response.resume().statusCode).toBe(isAllowed ? 200 : 403);
  expect(response.headers['access-control-allow-origin']).toBe(isAllowed ? 'http://localhost:5173' : undefined);

  const socket = new WebSocket(server.client.url.replace('http', 'ws'), 'graphql-transport-ws', { headers });
  expect(
    await once(socket, 'open').then(
      () => true,
      () => false,
    ),
  ).toBe(isAllowed);
  socket.terminate();
});

test('the size of a global id is limited before it is decoded', async () => {
  const request = server.client.get('query ($id: ID!) { node(id: $id) { id } }', { id: 'x'.repeat(70_000) });
  await expect(request).rejects.toThrow('BAD_INPUT: "id" may have up to 65536 characters');
});
