import { createJwtVerifier } from './jwt.js';
import type { TokenVerifier } from './principal.js';
import { createStaticTokenVerifier } from './static-tokens.js';

/**
 * Builds the verifier that `env` configures, or returns undefined if there are no credentials. Deletes the secrets from
 * `env`, so that no child process inherits them.
 */
export function consumeCredentials(env: NodeJS.ProcessEnv): TokenVerifier | undefined {
  const [verifyStaticToken, verifyJwt] = [createStaticTokenVerifier(env), createJwtVerifier(env)];
  delete env.KGFUSE_TOKENS;
  delete env.KGFUSE_JWT_SECRET;
  if (!verifyStaticToken && !verifyJwt) return undefined;
  return async (token, scope) => (await verifyStaticToken?.(token, scope)) ?? verifyJwt?.(token, scope);
}
