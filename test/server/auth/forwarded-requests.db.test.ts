import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import viteConfig from '../../../src/web/vite.config.js';
import { Client } from '../../support/client.js';
import { credentials, TOKENS } from '../../support/credentials.js';
import { repeatForEachTransport } from '../../support/http.js';
import { openListener, useServer } from '../../support/server.js';

const server = useServer();
const PATHS = ['/graphql?query={viewer{role}}', '/export/Alignment:1/links.tsv', '/reconcile/Graph:1', '/metrics', '/'];

test.each([
  ['X-Forwarded-For', '203.0.113.7'],
  ['X-Forwarded-For', ''],
  ['Forwarded', 'for=203.0.113.7'],
  ['X-Forwarded-Host', 'kgfuse.example.org'],
  ['X-Forwarded-Proto', 'https'],
  ['X-Real-IP', '203.0.113.7'],
  ['CF-Connecting-IP', '203.0.113.7'],
  ['True-Client-IP', '203.0.113.7'],
  ['Via', '1.1 proxy'],
])('without credentials, a request with %s: "%s" is rejected on every route and on WebSocket', async (name, value) => {
  const headers = { [name]: value };
  const expected = [403, expect.stringMatching(new RegExp(`header ${name.toLowerCase()}\\).*Set KGFUSE_TOKENS`))];
  for (const path of PATHS) {
    const response = await fetch(new URL(path, server.client.url), { headers });
    expect([response.status, await response.text()], path).toEqual(expected);
  }
  const socket = new WebSocket(server.client.url.replace('http', 'ws'), 'graphql-transport-ws', { headers });
  const [, response] = await once(socket, 'unexpected-response');
  expect([response.statusCode, await text(response)]).toEqual(expected);
});

test('with credentials, a forwarded request has the role of its token', async () => {
  const client = (await openListener(server, { credentials }))(TOKENS.reader);
  const response = await client.post({ query: '{ viewer { role } }' }, { 'x-forwarded-for': '203.0.113.7' });
  expect(await response.json()).toEqual({ data: { viewer: { role: 'READER' } } });
});

test('the development proxy of `npm run web` needs no credentials', async () => {
  const proxy = {
    '/graphql': { ...(viteConfig.server?.proxy?.['/graphql'] as object), target: new URL(server.client.url).origin },
  };
  const vite = await createServer({
    configFile: false,
    logLevel: 'silent',
    optimizeDeps: { noDiscovery: true },
    server: { host: '127.0.0.1', port: 0, watch: null, proxy },
  });
  onTestFinished(() => vite.close());
  const client = new Client(`${(await vite.listen()).resolvedUrls?.local[0]}graphql`);
  expect(await client.getErrorsByTransport('{ viewer { role } }')).toEqual(repeatForEachTransport(undefined));
  await client.socket.dispose();
});
