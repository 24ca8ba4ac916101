import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { consumeCredentials } from '../../../src/server/auth/credentials.js';
import { generateSecret, JWT_PARTIES } from '../../support/credentials.js';
import { createTempDirectory } from '../../support/files.js';

const secret = generateSecret();
const createJwksSettings = (KGFUSE_JWKS_URL: string) => ({ ...JWT_PARTIES, KGFUSE_JWKS_URL });

test.each([
  [{ KGFUSE_TOKENS: '' }, 'KGFUSE_TOKENS is set, but empty'],
  [{ KGFUSE_TOKENS: secret }, 'entry 1 of KGFUSE_TOKENS must be name:role:token'],
  [{ KGFUSE_TOKENS: `a:${secret}:admin` }, 'must be one of reader, curator, admin'],
  [{ KGFUSE_TOKENS: `a:admin:${secret},b:reader:short` }, 'entry 2 of KGFUSE_TOKENS is too weak'],
  [{ KGFUSE_TOKENS: `a:admin:${'ab'.repeat(32)}` }, 'too weak'],
  [{ KGFUSE_TOKENS: `a:admin:${secret},b:reader:${secret}` }, 'have the same token'],
  [{ KGFUSE_TOKENS: `a:admin:${secret}`, KGFUSE_TOKENS_FILE: 'tokens' }, 'not both'],
  [{ KGFUSE_TOKENS_FILE: secret }, 'cannot be read: no such file'],
  [{ KGFUSE_JWT_SECRET: secret }, 'need both KGFUSE_JWT_ISSUER and KGFUSE_JWT_AUDIENCE'],
  [{ ...JWT_PARTIES, KGFUSE_JWT_SECRET: 'secret' }, 'KGFUSE_JWT_SECRET is too weak'],
  [JWT_PARTIES, 'need KGFUSE_JWT_SECRET or KGFUSE_JWKS_URL'],
  [{ ...createJwksSettings('https://issuer.test/keys'), KGFUSE_JWT_SECRET: secret }, 'not both'],
  [createJwksSettings('http://issuer.test/keys'), 'must be an https URL'],
  [createJwksSettings(`https://a:${secret}@issuer.test/keys`), 'with no password'],
  [createJwksSettings('keys.json'), 'must be an https URL'],
])('an invalid setting is rejected with its cause, and without the secret (%#)', (env, cause) => {
  expect(() => consumeCredentials({ ...env })).toThrow(cause);
  expect(() => consumeCredentials({ ...env })).not.toThrow(secret);
});

test('tokens are read from a file, one per line', async () => {
  const KGFUSE_TOKENS_FILE = join(createTempDirectory(), 'tokens');
  writeFileSync(KGFUSE_TOKENS_FILE, '\n');
  expect(() => consumeCredentials({ KGFUSE_TOKENS_FILE })).toThrow('is empty');
  writeFileSync(KGFUSE_TOKENS_FILE, `admin-1:admin:${generateSecret()}\r\n\r\nreader-1:reader:${secret}\r\n`);
  const verifyToken = consumeCredentials({ KGFUSE_TOKENS_FILE });
  expect(await verifyToken?.(secret)).toMatchObject({ name: 'reader-1', role: 'reader' });
  expect(await verifyToken?.(generateSecret())).toBeUndefined();
});

test('secrets do not stay in the environment for child processes', () => {
  const env = { ...JWT_PARTIES, KGFUSE_TOKENS: `a:admin:${secret}`, KGFUSE_JWT_SECRET: generateSecret() };
  consumeCredentials(env);
  expect(env).toEqual(JWT_PARTIES);
});
