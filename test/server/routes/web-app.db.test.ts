import { get } from 'node:http';
import { expect, test } from 'vitest';
import { credentials } from '../../support/credentials.js';
import { openListener, useServer } from '../../support/server.js';

const server = useServer();
const fetchPath = (path: string, init?: RequestInit, baseUrl = server.client.url) =>
  fetch(new URL(path, baseUrl), init);

test('every route serves index.html, which needs no token and may load nothing from other origins', async () => {
  const { url } = (await openListener(server, { credentials }))();
  for (const path of ['/', '/alignments/Alignment:1/review?left=a']) {
    const response = await fetchPath(path, undefined, url);
    expect(await response.text()).toContain('<title>kgfuse</title>');
    expect(response.headers.get('content-security-policy')).toMatch(/default-src 'self'.*frame-ancestors 'none'/);
    expect(response.headers.get('cache-control')).toContain('max-age=0');
  }
  const postResponse = await fetchPath('/', { method: 'POST', body: '{}' });
  expect([postResponse.status, await postResponse.text()]).toEqual([405, 'The API is at /graphql.\n']);
});

test('the script is compressed and cached, and no other file is served', async () => {
  const [script] = /\/assets\/[\w-]+\.js/.exec(await (await fetchPath('/')).text()) ?? [''];
  const { headers } = await fetchPath(script, { headers: { 'accept-encoding': 'gzip' } });
  expect([headers.get('content-encoding'), headers.get('cache-control')]).toEqual([
    'gzip',
    expect.stringContaining('immutable'),
  ]);
  // `fetch` would normalize these paths before sending them.
  const getRawPathStatus = (path: string) =>
    new Promise((resolve) => get(server.client.url, { path }, (response) => resolve(response.resume().statusCode)));
  const paths = [
    '/assets/gone.js',
    '/assets/',
    '/assets/../../index.js',
    '/assets/%2e%2e/%2e%2e/index.js',
    '/assets/%',
  ];
  for (const path of paths) expect(await getRawPathStatus(path), path).toBeOneOf([400, 403, 404]);
});
