import { exportJWK, generateKeyPair } from 'jose';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { consumeCredentials } from '../../../src/server/auth/credentials.js';
import type { TokenVerifier } from '../../../src/server/auth/principal.js';
import {
  credentials,
  generateSecret,
  JWT_PARTIES,
  KGFUSE_JWT_SECRET,
  signJwt,
  TOKENS,
} from '../../support/credentials.js';
import { repeatForEachTransport, startMockServer } from '../../support/http.js';
import { openListener, restartServer, useServer } from '../../support/server.js';

const server = useServer();
let graph: string;
let otherGraph: string;
beforeAll(async () => {
  const table = new File(['id,name\na,Ada\n'], 'table.csv');
  [graph, otherGraph] = [await server.client.importGraph(table), await server.client.importGraph(table)];
});

async function getServicePath(serverCredentials: TokenVerifier | undefined, token: string) {
  const client = (await openListener(server, { credentials: serverCredentials }))(token);
  return new URL((await client.get(`{ graph(id: "${graph}") { reconciliationUrl } }`)).reconciliationUrl).pathname;
}

/** Each call uses a new HTTP server, as if it were another replica. */
async function fetchPath(serverCredentials: TokenVerifier | undefined, path: string) {
  return fetch(new URL(path, (await openListener(server, { credentials: serverCredentials }))().url));
}

const getStatus = async (...args: Parameters<typeof fetchPath>) => (await fetchPath(...args)).status;

test.each([
  ['an API token', async () => TOKENS.admin],
  ['a JWT', () => signJwt({ roles: ['admin'] })],
])('a token derived from %s reads one service and nothing else, also after a restart', async (_, createToken) => {
  const token = await createToken();
  const path = await getServicePath(credentials, token);
  const key = String(path.split('/').at(-1));
  expect(path).not.toContain(token.slice(-20));
  await restartServer(server);
  for (const suffix of ['', '/', '/preview?id=a', `/token/${TOKENS.reader}`])
    expect(await getStatus(credentials, path + suffix), suffix).toBe(200);

  const service = `/reconcile/${graph}`;
  const invalidPaths = [
    path.replace(graph, otherGraph),
    path.slice(0, -1),
    `${service}/token/${key}`,
    `${service}/key/${token}`,
    `${service}/key/!.e30.x`,
  ];
  for (const invalidPath of invalidPaths) expect(await getStatus(credentials, invalidPath), invalidPath).toBe(401);
  const client = (await openListener(server, { credentials }))(key);
  expect(await client.getErrorsByTransport('{ viewer { name } }')).toEqual(repeatForEachTransport(/^UNAUTHENTICATED/));
  for (const otherPath of ['/metrics', '/export/Alignment:1/links.tsv'])
    expect((await fetch(new URL(otherPath, client.url), { headers: client.headers })).status).toBe(401);
});

test('a scoped token is revoked when its API token is replaced', async () => {
  const path = await getServicePath(credentials, TOKENS.admin);
  const getStatusWith = (token: string) =>
    getStatus(consumeCredentials({ KGFUSE_TOKENS: `admin-1:admin:${token}` }), path);
  expect([await getStatusWith(TOKENS.admin), await getStatusWith(generateSecret())]).toEqual([200, 401]);
});

test('a scoped token is revoked when its JWT expires, or the secret or the audience changes', async () => {
  const path = await getServicePath(credentials, await signJwt());
  const getStatusWith = (changes: object) =>
    getStatus(consumeCredentials({ KGFUSE_JWT_SECRET, ...JWT_PARTIES, ...changes }), path);
  expect(await getStatusWith({})).toBe(200);
  expect(await getStatusWith({ KGFUSE_JWT_SECRET: generateSecret() })).toBe(401);
  expect(await getStatusWith({ KGFUSE_JWT_AUDIENCE: 'other' })).toBe(401);
  const now = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_601_000);
  onTestFinished(() => now.mockRestore());
  expect(await (await fetchPath(credentials, path)).text()).toBe('The token has expired\n');
});

test("a scoped token is revoked when the issuer withdraws its JWT's key", async () => {
  const { publicKey, privateKey } = await generateKeyPair('ES256');
  const keys = [{ ...(await exportJWK(publicKey)), kid: 'first' }];
  const { url } = await startMockServer(() => [200, JSON.stringify({ keys })]);
  const createCredentials = () => consumeCredentials({ KGFUSE_JWKS_URL: url, ...JWT_PARTIES });
  const path = await getServicePath(createCredentials(), await signJwt({}, privateKey, { alg: 'ES256', kid: 'first' }));
  expect(await getStatus(createCredentials(), path)).toBe(200);
  keys.pop();
  expect(await getStatus(createCredentials(), path)).toBe(401);
});

test("the manifest for a reader's own token does not repeat it", async () => {
  const manifest = await (await fetchPath(credentials, `/reconcile/${graph}/token/${TOKENS.reader}`)).text();
  expect(manifest).not.toContain(TOKENS.reader);
  expect(manifest).toContain(await getServicePath(credentials, TOKENS.reader));
});
