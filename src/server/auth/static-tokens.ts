import { createHash, timingSafeEqual } from 'node:crypto';
import { InputError } from '../../common/errors.js';
import { isRole, type Principal, ROLES, type Scope, type TokenVerifier } from './principal.js';
import { readSecret, validateSecretStrength } from './secrets.js';

/** name:role:token, with RFC 6750's alphabet for the token. */
const ENTRY_PATTERN = /^([^:]+):([^:]+):([\w.~+/=-]+)$/;

interface Account {
  readonly principal: Principal;
  readonly digest: Buffer;
}

/** Returns undefined if `env` sets neither KGFUSE_TOKENS nor KGFUSE_TOKENS_FILE. */
export function createStaticTokenVerifier(env: NodeJS.ProcessEnv): TokenVerifier | undefined {
  const accounts = readSecret(env, 'KGFUSE_TOKENS')
    ?.split(/\s*[,\n]\s*/)
    .map(parseAccount);
  if (!accounts) return undefined;
  if (new Set(accounts.map(({ digest }) => digest.toString('hex'))).size < accounts.length) {
    throw new InputError('Two entries of KGFUSE_TOKENS have the same token');
  }
  return (token, scope) => {
    if (scope) {
      const parent = accounts.filter(({ digest }) => scope.verifySignature(token, [digest.toString('hex')])).at(0);
      return Promise.resolve(parent && { name: parent.principal.name, role: 'reader' });
    }
    const tokenDigest = hashToken(token);
    // Every account is compared, so that the timing reveals nothing.
    return Promise.resolve(accounts.filter(({ digest }) => timingSafeEqual(digest, tokenDigest)).at(0)?.principal);
  };
}

function parseAccount(entry: string, index: number): Account {
  // Errors identify an entry by its number, since any part of a malformed entry may be the token.
  const location = `entry ${index + 1} of KGFUSE_TOKENS`;
  const [, name, role, token] = ENTRY_PATTERN.exec(entry) ?? [];
  if (!token)
    throw new InputError(`The ${location} must be name:role:token, with a token of letters, digits and -._~+/=`);
  if (!isRole(role)) throw new InputError(`The role in ${location} must be one of ${ROLES.join(', ')}`);
  validateSecretStrength(token, `The token in ${location}`);
  const digest = hashToken(token);
  const deriveToken = (scope: Scope): Promise<string> =>
    Promise.resolve(scope.createSignature([digest.toString('hex')]));
  return { principal: { name, role, deriveToken }, digest };
}

/** Digests have equal lengths, which a constant-time comparison requires. */
function hashToken(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
