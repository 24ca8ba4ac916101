import getPort from 'get-port';
import { expect, test } from 'vitest';
import { ServerClient } from '../../../src/cli/client/server-client.js';
import { startMockServer } from '../../support/http.js';

async function createMockedClient(status: number, body: unknown) {
  const { url, asked } = await startMockServer(() => [status, typeof body === 'string' ? body : JSON.stringify(body)]);
  return Object.assign(new ServerClient(`${url}/graphql`, 'secret'), { asked });
}

const createClientWithGraphs = (...names: string[]) => {
  const nodes = names.map((name, index) => ({ id: `Graph:${index + 1}`, name }));
  return createMockedClient(200, { data: { graphs: { nodes, pageInfo: { hasNextPage: false } } } });
};

test('a graph is found by its id, by its name, or as the only one', async () => {
  const client = await createClientWithGraphs('people', 'places', 'places');
  expect(await client.findResource('graph', 'Graph:2')).toEqual({ id: 'Graph:2', name: 'places' });
  expect(await client.findResource('graph', 'people')).toEqual({ id: 'Graph:1', name: 'people' });
  await expect(client.findResource('graph', 'places')).rejects.toThrow(/by its id:\s+Graph:2 +places\s+Graph:3/);
  await expect(client.findResource('graph', 'pets')).rejects.toThrow(/no graph "pets". It has:\s+Graph:1/);
  expect(client.asked[0]).toBe('/graphql');
  expect((await (await createClientWithGraphs('people')).findResource('graph')).id).toBe('Graph:1');
  await expect((await createClientWithGraphs()).findResource('graph')).rejects.toThrow('no graph yet');
});

test.each([
  [401, { errors: [{ message: 'The token is not valid' }] }, /not valid. .* KGFUSE_TOKEN/],
  [200, { errors: [{ message: 'It needs the role admin' }] }, /role admin/],
  [200, { data: { importGraph: { code: 'BAD_INPUT', message: 'a.csv: line 3' } } }, /a.csv: line 3/],
  [200, '<html>', /is not a kgfuse server/],
  [502, '<html>', /responded with 502 Bad Gateway/],
])('the response %i %j becomes a readable error', async (status, body, message) => {
  await expect((await createMockedClient(status, body)).query('{ viewer { name } }')).rejects.toThrow(message);
});

test('the error for an unreachable server or an invalid URL names the URL', async () => {
  const unreachableClient = new ServerClient(`http://127.0.0.1:${await getPort()}`);
  await expect(unreachableClient.listResources('graph')).rejects.toThrow(
    /No server is listening at http:\/\/127.0.0.1:\d+/,
  );
  expect(() => new ServerClient('localhost:4000')).toThrow('is not a server URL');
});
