import { randomBytes } from 'node:crypto';
import { type JWTHeaderParameters, type JWTPayload, type KeyInput, SignJWT } from 'jose';
import { consumeCredentials } from '../../src/server/auth/credentials.js';

export const generateSecret = () => randomBytes(32).toString('hex');

export const TOKENS = { reader: generateSecret(), curator: generateSecret(), admin: generateSecret() };
export const KGFUSE_TOKENS = Object.entries(TOKENS)
  .map(([role, token]) => `${role}-1:${role}:${token}`)
  .join();
export const KGFUSE_JWT_SECRET = generateSecret();
export const JWT_PARTIES = { KGFUSE_JWT_ISSUER: 'test-issuer', KGFUSE_JWT_AUDIENCE: 'kgfuse' };

/** Accepts the three tokens, and JWTs signed with the shared secret. */
export const credentials = consumeCredentials({ KGFUSE_TOKENS, KGFUSE_JWT_SECRET, ...JWT_PARTIES });

/** Signs a valid JWT for curator-2, with `claimOverrides` applied. */
export function signJwt(
  claimOverrides: JWTPayload = {},
  key: KeyInput = Buffer.from(KGFUSE_JWT_SECRET),
  header: JWTHeaderParameters = { alg: 'HS256' },
) {
  const exp = Math.floor(Date.now() / 1000) + 3600;
  const claims = { iss: 'test-issuer', aud: 'kgfuse', sub: 'curator-2', roles: ['curator'], exp, ...claimOverrides };
  return new SignJWT(claims).setProtectedHeader(header).sign(key);
}
