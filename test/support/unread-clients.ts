import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import WebSocket from 'ws';
import type { Client } from './client.js';

/** An alignment whose `linkCount` seeds are its links. Each source id has `idLength` characters. */
export async function createLinkedAlignment(client: Client, linkCount: number, idLength: number) {
  const ids = Array.from({ length: linkCount }, (_, index) => `e${index}`.padEnd(idLength, 'x'));
  const table = new File([`id,name\n${ids.map((id, index) => `${id},Name ${index}\n`).join('')}`], 'table.csv');
  const [left, right] = [await client.importGraph(table), await client.importGraph(table)];
  return client.createAlignment(left, right, new File([ids.map((id) => `${id}\t${id}\n`).join('')], 'seeds.tsv'));
}

/** Starts `query` `operationCount` times on a socket that reads nothing until it is resumed. */
export async function openUnreadSocket({ url, headers }: Client, query: string, operationCount: number) {
  const socket = new WebSocket(url.replace('http', 'ws'), 'graphql-transport-ws', { headers }).on(
    'error',
    () => undefined,
  );
  await once(socket, 'open');
  socket.send('{"type":"connection_init"}');
  await once(socket, 'message');
  socket.pause();
  for (let index = 0; index < operationCount; index++)
    socket.send(JSON.stringify({ type: 'subscribe', id: String(index), payload: { query } }));
  return socket;
}

/** Resolves once the headers have arrived, with a body that is not being read. */
export async function openUnreadResponse({ url, headers }: Client, query: string, accept: string) {
  const options = { method: 'POST', agent: false, headers: { ...headers, accept, 'content-type': 'application/json' } };
  const sent = request(url, options).on('error', () => undefined);
  const [response] = (await once(sent.end(JSON.stringify({ query })), 'response')) as [IncomingMessage];
  return response.on('error', () => undefined);
}
