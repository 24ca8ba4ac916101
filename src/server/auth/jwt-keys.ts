import { createRemoteJWKSet, errors, type JWTVerifyGetKey } from 'jose';
import { getErrorMessage, InputError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { createRequestError } from '../errors/request-error.js';
import { isLoopback } from './origin-policy.js';
import { readSecret, readEnvironmentVariable, validateSecretStrength } from './secrets.js';

export interface JwtKeys {
  readonly getKey: JWTVerifyGetKey;
  readonly algorithms: string[];
}

const listAlgorithms = (prefix: string): string[] => [256, 384, 512].map((bits) => `${prefix}${bits}`);

/** Keys come only from the operator's settings. URLs and keys in a token's own header are ignored. */
export function readJwtKeys(env: NodeJS.ProcessEnv): JwtKeys | undefined {
  const [secret, jwksUrl] = [readSecret(env, 'KGFUSE_JWT_SECRET'), readEnvironmentVariable(env, 'KGFUSE_JWKS_URL')];
  if (secret && jwksUrl) throw new InputError('Set either KGFUSE_JWT_SECRET or KGFUSE_JWKS_URL, not both');
  if (jwksUrl) {
    return {
      getKey: createRemoteKeyGetter(jwksUrl),
      algorithms: [...['RS', 'PS', 'ES'].flatMap(listAlgorithms), 'EdDSA', 'Ed25519'],
    };
  }
  if (!secret) return undefined;
  validateSecretStrength(secret, 'KGFUSE_JWT_SECRET');
  const key = new TextEncoder().encode(secret);
  return { getKey: () => key, algorithms: listAlgorithms('HS') };
}

function createRemoteKeyGetter(jwksUrl: string): JWTVerifyGetKey {
  const url = URL.canParse(jwksUrl) ? new URL(jwksUrl) : undefined;
  const isSecure = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
  if (!isSecure || url.username || url.password) {
    throw new InputError('KGFUSE_JWKS_URL must be an https URL, or an http URL on loopback, with no password');
  }
  const getKey = createRemoteJWKSet(url);
  return (header, token) =>
    getKey(header, token).catch((error: unknown) => {
      if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys) throw error;
      log.error(`The keys at KGFUSE_JWKS_URL cannot be fetched: ${getErrorMessage(error)}`);
      throw createRequestError('UNAVAILABLE', 'The keys that verify tokens cannot be fetched. Try again later');
    });
}
