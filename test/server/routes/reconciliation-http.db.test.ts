import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { beforeAll, expect, test } from 'vitest';
import { consumeCredentials } from '../../../src/server/auth/credentials.js';
import { credentials, generateSecret, signJwt, TOKENS } from '../../support/credentials.js';
import { createDuplicateNameFile } from '../../support/duplicate-name-fixture.js';
import { openListener, useServer } from '../../support/server.js';

const SCHEMA_DIRECTORY = '../shared/formats/reconciliation/schemas';
const OPENREFINE_ORIGIN = 'http://127.0.0.1:3333';
const ADA = 'http://example.org/ada';

const server = useServer();
let graph: string;
beforeAll(async () => void (graph = await server.client.importGraph(createDuplicateNameFile())));

const getServiceUrl = (client = server.client) => client.url.replace('/graphql', `/reconcile/${graph}`);
const fetchStatus = async (url: string, init?: RequestInit) => (await fetch(url, init)).status;
const fetchJson = async (url: string, headers = {}): Promise<any> => (await fetch(url, { headers })).json();
const createFormRequest = (name: string, value: object) => ({
  method: 'POST',
  body: new URLSearchParams({ [name]: JSON.stringify(value) }),
});

/** Sends each request that OpenRefine sends, with URLs built the same way. Returns the responses by schema name. */
async function actAsOpenRefine(url: string) {
  const fetchFromPage = async (requestUrl: string): Promise<any> => {
    const response = await fetch(requestUrl, { headers: { origin: OPENREFINE_ORIGIN } });
    expect([response.status, response.headers.get('access-control-allow-origin')]).toEqual([200, OPENREFINE_ORIGIN]);
    return response.json();
  };
  const postFromBackend = async (name: string, value: object): Promise<any> =>
    (await fetch(url, createFormRequest(name, value))).json();
  const manifest = await fetchFromPage(url);
  const fetchEndpoint = ({ service_url, service_path }: any, search: string) =>
    fetchFromPage(`${service_url}${service_path}?${search}`);
  const responses = {
    manifest,
    'reconciliation-result-batch': await postFromBackend('queries', {
      q0: { query: 'Ada Lovelace' },
      q1: { query: 'zzz' },
    }),
    'suggest-entities-response': await fetchEndpoint(manifest.suggest.entity, 'prefix=Ada&spell=always&exact=false'),
    'suggest-types-response': await fetchEndpoint(manifest.suggest.type, 'prefix=Per'),
    'suggest-properties-response': await fetchEndpoint(manifest.suggest.property, 'prefix=born'),
    'data-extension-property-proposal': await fetchEndpoint(manifest.extend.propose_properties, 'type=null'),
    'data-extension-response': await postFromBackend('extend', {
      ids: [ADA],
      properties: [{ id: 'bornIn' }, { id: 'birthDate' }],
    }),
  };
  expect(responses['reconciliation-result-batch'].q0.result[0]).toMatchObject({ id: ADA, match: true });
  expect(responses['suggest-entities-response'].result[0].id).toBe(ADA);
  for (const { url: template } of [manifest.preview, manifest.view])
    expect(await (await fetch(encodeURI(template.replace('{{id}}', ADA)))).text()).toContain('<h1>Ada Lovelace</h1>');
  return responses;
}

test.skipIf(!existsSync(SCHEMA_DIRECTORY))(
  `the responses conform to the published schemas (needs ${SCHEMA_DIRECTORY})`,
  async () => {
    const ajv = new Ajv({ strict: false, validateSchema: false, validateFormats: false });
    const readSchema = (file: string) => JSON.parse(readFileSync(join(SCHEMA_DIRECTORY, file), 'utf8'));
    // Swagger's schema is for "authentication", which we do not use, and needs a draft that Ajv has dropped.
    ajv.addSchema(
      { definitions: { securityDefinitions: { additionalProperties: false } } },
      'http://swagger.io/v2/schema.json',
    );
    for (const file of readdirSync(SCHEMA_DIRECTORY))
      if (file !== 'openapi.json') ajv.addSchema(readSchema(file), file);
    const client = (await openListener(server, { allowedOrigins: [OPENREFINE_ORIGIN] }))();
    for (const [name, response] of Object.entries(await actAsOpenRefine(getServiceUrl(client)))) {
      expect(ajv.validate(`${name}.json`, response), `${name}: ${ajv.errorsText()}`).toBe(true);
      expect(ajv.validate(`${name}.json`, [response])).toBe(false);
    }
  },
);

test("with credentials, OpenRefine needs only a reader's token in the URL", async () => {
  const token = `${generateSecret()}/+=/`;
  const options = {
    allowedOrigins: [OPENREFINE_ORIGIN],
    credentials: consumeCredentials({ KGFUSE_TOKENS: `refine:reader:${token}` }),
  };
  const url = getServiceUrl((await openListener(server, options))());
  const { manifest } = await actAsOpenRefine(`${url}/token/${token}`);
  expect(manifest).toMatchObject({
    versions: ['0.2'],
    name: 'people.ttl (kgfuse)',
    identifierSpace: `${url}/entities`,
  });
  expect(manifest.defaultTypes[0]).toEqual({ id: 'http://example.org/ns#Person', name: 'Person' });
});

test('with credentials, OpenRefine needs only the reconciliationUrl', async () => {
  const client = (await openListener(server, { allowedOrigins: [OPENREFINE_ORIGIN], credentials }))(TOKENS.admin);
  const { reconciliationUrl } = await client.get(`{ graph(id: "${graph}") { reconciliationUrl } }`);
  expect(JSON.stringify(await actAsOpenRefine(reconciliationUrl))).not.toContain(TOKENS.admin);
});

test('every endpoint needs a token, and a token in the URL may have only the role reader', async () => {
  const url = getServiceUrl((await openListener(server, { credentials }))());
  for (const suffix of [
    '',
    '/suggest/entity?prefix=a',
    '/suggest/type',
    '/propose',
    `/preview?id=${ADA}`,
    '/token/wrong',
  ])
    expect(await fetchStatus(url + suffix), suffix).toBe(401);
  expect(await fetchStatus(url.replace(graph, 'Graph:0'))).toBe(401);
  expect(await fetchStatus(`${url}/token/${TOKENS.curator}`)).toBe(403);
  expect(await fetchStatus(`${url}/token/${await signJwt({ roles: ['reader'] })}`)).toBe(200);
  expect((await fetchJson(`${url}/token/${TOKENS.reader}/`)).view.url).toMatch(/\/key\/[\w-]+\/view/);
  const manifest = await fetchJson(url, { authorization: `Bearer ${TOKENS.admin}`, 'x-forwarded-proto': 'https' });
  expect(manifest.view.url).toBe(`${url.replace('http', 'https')}/view?id={{id}}`);
});

test('no page may read a graph unless its origin is allowed, and none by JSONP', async () => {
  const rejected = await fetch(getServiceUrl(), { headers: { origin: OPENREFINE_ORIGIN } });
  expect([rejected.status, rejected.headers.get('access-control-allow-origin')]).toEqual([403, null]);
  expect(await fetchStatus(`${getServiceUrl()}?callback=f`)).toBe(400);
  expect((await fetch(getServiceUrl())).headers.get('x-content-type-options')).toBe('nosniff');
});

test('another site may link only to pages', async () => {
  const url = getServiceUrl((await openListener(server, { allowedOrigins: [OPENREFINE_ORIGIN] }))());
  // `fetch` would overwrite Sec-Fetch-Mode.
  const getCrossSiteStatus = (destination: string, requestUrl: string, extraHeaders = {}) => {
    const mode = ['document', 'iframe'].includes(destination) ? 'navigate' : 'no-cors';
    const headers = {
      'sec-fetch-site': 'cross-site',
      'sec-fetch-mode': mode,
      'sec-fetch-dest': destination,
      ...extraHeaders,
    };
    return new Promise((resolve) =>
      request(new URL(requestUrl, url), { headers }, (response) => resolve(response.resume().statusCode)).end(),
    );
  };
  const rejected = [
    getCrossSiteStatus('image', `${url}/view?id=${ADA}`),
    getCrossSiteStatus('image', '/graphql?query={__typename}', { 'sec-fetch-site': 'same-site' }),
    getCrossSiteStatus('document', `${url}?queries={}`),
    getCrossSiteStatus('document', '/export/Alignment:1/fused.nq'),
    getCrossSiteStatus('iframe', '/graphql'),
    getCrossSiteStatus('iframe', `${getServiceUrl()}/preview?id=${ADA}`),
  ];
  const served = [
    getCrossSiteStatus('document', '/graphql', { accept: 'text/html' }),
    getCrossSiteStatus('document', `${url}/view?id=${ADA}`),
    getCrossSiteStatus('iframe', `${url}/preview?id=${ADA}`),
    getCrossSiteStatus('empty', url, { origin: OPENREFINE_ORIGIN }),
    getCrossSiteStatus('document', url, { 'sec-fetch-site': 'none' }),
  ];
  expect(await Promise.all(rejected)).toEqual(rejected.map(() => 403));
  expect(await Promise.all(served)).toEqual(served.map(() => 200));
  expect((await fetch(`${url}/preview?id=none`)).headers.get('content-security-policy')).toContain(OPENREFINE_ORIGIN);
});

test('a page escapes its text, executes nothing, and is framed only by allowed origins', async () => {
  const url = getServiceUrl((await openListener(server, { allowedOrigins: [OPENREFINE_ORIGIN] }))());
  const id = 'http://example.org/a&b+c%C3%A9?d=1#e';
  for (const encodedId of [encodeURIComponent(id), encodeURI(id).replace('#', '%23')]) {
    const response = await fetch(`${url}/preview?id=${encodedId}`);
    const page = await response.text();
    expect(page).toContain('<h1>&lt;script&gt;alert(1)&lt;/script&gt;</h1>');
    expect(page).not.toMatch(/<script|<img/);
    expect(response.headers.get('content-security-policy')).toMatch(
      new RegExp(`^default-src 'none';.*frame-ancestors 'self' ${OPENREFINE_ORIGIN};`),
    );
  }
  expect(await (await fetch(`${url}/view?id=${encodeURI(id)}`)).text()).toContain('write it as %23');
});

test('URLs, bodies and the rate limit are checked', async () => {
  const url = getServiceUrl(
    (await openListener(server, { limits: { operations: 7, operationSeconds: 600, messageBytes: 100 } }))(),
  );
  const statuses = [
    await fetchStatus(`${url.replace('Graph:', 'Graph%3A')}/`),
    await fetchStatus(url.replace(graph, 'Graph:0')),
    await fetchStatus(`${url}/other`),
    await fetchStatus(`${url}?queries={`),
    await fetchStatus(`${url}/suggest/type?cursor=x`),
    await fetchStatus(url, { method: 'POST', body: '{}' }),
    await fetchStatus(url, createFormRequest('queries', { q: { query: 'a'.repeat(100) } })),
    await fetchStatus(url),
  ];
  expect(statuses).toEqual([200, 404, 404, 400, 400, 400, 413, 429]);
});
