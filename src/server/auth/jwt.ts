import type { GraphQLError } from 'graphql';
import { errors, type JWTPayload, jwtVerify } from 'jose';
import { InputError } from '../../common/errors.js';
import { createRequestError } from '../errors/request-error.js';
import { readJwtKeys } from './jwt-keys.js';
import { type Principal, ROLES, type TokenVerifier } from './principal.js';
import { ScopedJwts } from './scoped-jwt.js';
import { readEnvironmentVariable } from './secrets.js';

/** Returns undefined if `env` has no JWT settings. */
export function createJwtVerifier(env: NodeJS.ProcessEnv): TokenVerifier | undefined {
  const keys = readJwtKeys(env);
  const [issuer, audience, roleClaim] = ['ISSUER', 'AUDIENCE', 'ROLE_CLAIM'].map((name) =>
    readEnvironmentVariable(env, `KGFUSE_JWT_${name}`),
  );
  if (!(keys ?? issuer ?? audience ?? roleClaim)) return undefined;
  if (!keys) throw new InputError('JWTs need KGFUSE_JWT_SECRET or KGFUSE_JWKS_URL');
  if (!issuer || !audience) throw new InputError('JWTs need both KGFUSE_JWT_ISSUER and KGFUSE_JWT_AUDIENCE');

  const verifyOptions = { issuer, audience, algorithms: keys.algorithms, requiredClaims: ['exp', 'sub'] };
  const scopedJwts = new ScopedJwts(keys, [issuer, audience, roleClaim ?? '']);
  return async (token, scope) => {
    try {
      if (scope) {
        const principal = await scopedJwts.verifyToken(token, scope);
        if (principal && Number(principal.expiresAt) <= Date.now()) throw createTokenExpiredError();
        return principal;
      }
      const principal = createPrincipal(
        (await jwtVerify(token, keys.getKey, verifyOptions)).payload,
        roleClaim ?? 'roles',
      );
      return { ...principal, deriveToken: (derivedScope) => scopedJwts.deriveToken(token, derivedScope) };
    } catch (error) {
      // Claims are validated after the signature, so only the holder of an authentic token learns which one failed.
      if (error instanceof errors.JWTExpired) throw createTokenExpiredError();
      if (error instanceof errors.JWTClaimValidationFailed) throw createInvalidClaimError(error.claim);
      if (error instanceof errors.JOSEError) return undefined;
      throw error;
    }
  };
}

export function createTokenExpiredError(): GraphQLError {
  return createRequestError('UNAUTHENTICATED', 'The token has expired');
}

function createInvalidClaimError(claim: string): Error {
  return createRequestError('UNAUTHENTICATED', `The token's "${claim}" claim is missing or not accepted`);
}

function createPrincipal(claims: JWTPayload, roleClaim: string): Principal {
  if (typeof claims.sub !== 'string' || claims.sub === '') throw createInvalidClaimError('sub');
  const role = ROLES.findLast((candidate) => [claims[roleClaim]].flat().includes(candidate));
  if (!role) throw createRequestError('FORBIDDEN', `The token's "${roleClaim}" claim has none of ${ROLES.join(', ')}`);
  return { name: claims.sub, role, expiresAt: 1000 * Number(claims.exp) };
}
