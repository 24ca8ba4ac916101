import { decodeJwt, exportJWK, generateKeyPair, UnsecuredJWT } from 'jose';
import { expect, onTestFinished, test, vi } from 'vitest';
import { consumeCredentials } from '../../../src/server/auth/credentials.js';
import { collect, formatFirstError, readLastEvent } from '../../support/client.js';
import { credentials, generateSecret, JWT_PARTIES, signJwt } from '../../support/credentials.js';
import { repeatForEachTransport, startMockServer } from '../../support/http.js';
import { spyOnErrorLog } from '../../support/log.js';
import { createSmallAlignment, openListener, useServer } from '../../support/server.js';

const server = useServer();
const VIEWER_QUERY = '{ viewer { name role } }';
const INVALID_TOKEN_ERROR = /^UNAUTHENTICATED: The token is not valid/;

test.each([
  ['a valid one', () => signJwt(), undefined],
  ['one that lasts for years', () => signJwt({ exp: Date.now() / 1000 + 1e8 }), undefined],
  ['an expired one', () => signJwt({ exp: 1 }), /^UNAUTHENTICATED: The token has expired/],
  ['one that never expires', () => signJwt({ exp: undefined }), /^UNAUTHENTICATED: .*"exp"/],
  ['one that is not yet valid', () => signJwt({ nbf: Date.now() }), /^UNAUTHENTICATED: .*"nbf"/],
  ["another issuer's", () => signJwt({ iss: 'other' }), /^UNAUTHENTICATED: .*"iss"/],
  ["another audience's", () => signJwt({ aud: 'other' }), /^UNAUTHENTICATED: .*"aud"/],
  ['one with an empty subject', () => signJwt({ sub: '' }), /^UNAUTHENTICATED: .*"sub"/],
  ['one with no known role', () => signJwt({ roles: ['owner'] }), /^FORBIDDEN: .*"roles" claim has none of/],
  ["another secret's", () => signJwt({}, Buffer.from(generateSecret())), INVALID_TOKEN_ERROR],
  ['an unsigned one', async () => new UnsecuredJWT(decodeJwt(await signJwt())).encode(), INVALID_TOKEN_ERROR],
])('JWTs: %s', async (_, createToken, expectedError) => {
  const createClient = await openListener(server, { credentials });
  expect(await createClient(await createToken()).getErrorsByTransport(VIEWER_QUERY)).toEqual(
    repeatForEachTransport(expectedError),
  );
});

test("keys come from the operator's JWKS URL, and never from a token's header", async () => {
  const [trustedKeys, untrustedKeys] = await Promise.all([generateKeyPair('ES256'), generateKeyPair('ES256')]);
  const [trustedJwk, untrustedJwk] = await Promise.all(
    [trustedKeys, untrustedKeys].map(({ publicKey }) => exportJWK(publicKey)),
  );
  let status = 500;
  const issuer = await startMockServer(() => [status, JSON.stringify({ keys: [{ ...trustedJwk, kid: '1' }] })]);
  const otherServer = await startMockServer(() => [200, JSON.stringify({ keys: [{ ...untrustedJwk, kid: '1' }] })]);
  const env = { ...JWT_PARTIES, KGFUSE_JWKS_URL: `${issuer.url}/keys`, KGFUSE_JWT_ROLE_CLAIM: 'groups' };
  const createClient = await openListener(server, { credentials: consumeCredentials(env) });
  const header = { alg: 'ES256', kid: '1' };
  const client = createClient(await signJwt({ groups: ['staff', 'admin', 'reader'] }, trustedKeys.privateKey, header));

  const log = spyOnErrorLog();
  expect(await client.getErrorsByTransport(VIEWER_QUERY)).toEqual(repeatForEachTransport(/^UNAVAILABLE: The keys/));
  expect(log).toHaveBeenCalledWith(expect.stringContaining('KGFUSE_JWKS_URL'));

  status = 200;
  expect(await client.get(VIEWER_QUERY)).toEqual({ name: 'curator-2', role: 'ADMIN' });
  const fetchCount = issuer.asked.length;
  for (const token of [
    await signJwt({}, untrustedKeys.privateKey, { ...header, jku: otherServer.url, jwk: untrustedJwk }),
    await signJwt({}, untrustedKeys.privateKey, { ...header, kid: '2' }),
    await signJwt({}, Buffer.from(JSON.stringify(trustedJwk)), { ...header, alg: 'HS256' }),
  ]) {
    expect(await createClient(token).getErrorsByTransport(VIEWER_QUERY)).toEqual(
      repeatForEachTransport(INVALID_TOKEN_ERROR),
    );
  }
  expect(issuer.asked.length).toBeLessThanOrEqual(fetchCount + 1);
  expect(otherServer.asked).toEqual([]);
});

test('a token that expires ends the socket and the event stream that it opened', async () => {
  const subscription = `subscription { decisions(alignmentId: "${await createSmallAlignment(server.client)}") { cursor } }`;
  const createClient = await openListener(server, { credentials });
  // The clock is frozen until both are open, however slow the machine is.
  const now = Date.now();
  vi.useFakeTimers({ toFake: ['Date'], now });
  onTestFinished(() => void vi.useRealTimers());
  const client = createClient(await signJwt({ exp: Math.floor(now / 1000) + 1 }));
  const closeEvent = collect(client.subscribe(subscription)).catch((event) => [event.code, event.reason]);
  const stream = await client.stream(subscription);
  expect([stream.status, await collect(client.subscribe('{ __typename }'))]).toEqual([200, ['Query']]);

  vi.setSystemTime(now + 1000);
  expect(await closeEvent).toEqual([4403, 'UNAUTHENTICATED: The token has expired']);
  expect(formatFirstError(await readLastEvent(stream))).toBe('UNAUTHENTICATED: The token has expired');
});
