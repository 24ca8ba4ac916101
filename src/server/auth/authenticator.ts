import type { IncomingMessage } from 'node:http';
import { createRequestError } from '../errors/request-error.js';
import { createTokenExpiredError } from './jwt.js';
import type { Principal, Scope, TokenVerifier } from './principal.js';
import type { RateLimiter } from './rate-limiter.js';
import { type ClientConnection, createSession, type Session } from './session.js';

/** A server without credentials accepts only requests from localhost, and they have every permission. */
const LOCAL_PRINCIPAL: Principal = { name: 'local', role: 'admin' };

/** Authenticates requests and applies the rate limit, for every transport. */
export class Authenticator {
  /** @param verifyToken Undefined if the server has no credentials. */
  constructor(
    private readonly verifyToken: TokenVerifier | undefined,
    private readonly rateLimiter: RateLimiter,
  ) {}

  get hasCredentials(): boolean {
    return this.verifyToken !== undefined;
  }

  /**
   * Opens a session, and counts one operation against the principal or, if there is none, against the IP address.
   * @param authorization The value of the Authorization header.
   * @param connection The session ends when it closes.
   * @param scope If given, the token must have been derived for this scope.
   */
  async authenticate(
    authorization: unknown,
    request: IncomingMessage,
    connection: ClientConnection,
    scope?: Scope,
  ): Promise<Session> {
    const addressKey = getAddressKey(request);
    const principal = await this.resolvePrincipal(authorization, scope).catch(async (error: unknown) => {
      await this.rateLimiter.countOperation(addressKey);
      throw error;
    });
    // A scoped token has its own key, so that its holder cannot exhaust the limits of the parent credential.
    const clientKey =
      principal === LOCAL_PRINCIPAL ? addressKey : `${scope ? 'scoped' : 'principal'} ${principal.name}`;
    await this.rateLimiter.countOperation(clientKey);
    return createSession(principal, clientKey, request, connection);
  }

  /** Checks `token` without opening a session or counting an operation. */
  async isValidToken(token: string): Promise<boolean> {
    return (await this.verifyToken?.(token).catch(() => undefined)) !== undefined;
  }

  /** Checks the expiry and the rate limit for each further operation of a session. */
  async reauthenticate({ clientKey, expiresAt = Infinity }: Session): Promise<void> {
    if (expiresAt <= Date.now()) throw createTokenExpiredError();
    await this.rateLimiter.countOperation(clientKey);
  }

  /** Counts a request that needs no token. Resolves to false if its IP address has exceeded the rate limit. */
  allowAnonymous(request: IncomingMessage): Promise<boolean> {
    return this.rateLimiter.countOperation(getAddressKey(request)).then(
      () => true,
      () => false,
    );
  }

  private async resolvePrincipal(authorization: unknown, scope?: Scope): Promise<Principal> {
    if (!this.verifyToken) return LOCAL_PRINCIPAL;
    const token = typeof authorization === 'string' ? /^Bearer +(\S+)$/i.exec(authorization)?.[1] : undefined;
    if (!token)
      throw createRequestError('UNAUTHENTICATED', 'This server needs a token, as "Authorization: Bearer <token>"');
    const principal = await this.verifyToken(token, scope);
    if (!principal) throw createRequestError('UNAUTHENTICATED', 'The token is not valid');
    return principal;
  }
}

/** The client key of the request's IP address. X-Forwarded-For is ignored, since any client can set it. */
function getAddressKey({ socket }: IncomingMessage): string {
  return `address ${socket.remoteAddress ?? 'unknown'}`;
}
