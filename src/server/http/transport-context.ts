import { Authenticator } from '../auth/authenticator.js';
import type { TokenVerifier } from '../auth/principal.js';
import { RateLimiter } from '../auth/rate-limiter.js';
import type { Limits } from './limits/limits.js';
import { RequestBudget } from './limits/request-budget.js';
import { ResponseBudget } from './limits/response-budget.js';

/** What all transports and routes of one server share, so that each limit holds across them. */
export interface TransportContext {
  readonly authenticator: Authenticator;
  readonly limits: Limits;
  readonly requestBudget: RequestBudget;
  readonly responseBudget: ResponseBudget;
  /** The origins of `--allow-origin`, normalized. */
  readonly allowedOrigins: readonly string[];
}

/** @param verifyToken Undefined if the server has no credentials. */
export function createTransportContext(
  verifyToken: TokenVerifier | undefined,
  limits: Limits,
  allowedOrigins: readonly string[],
): TransportContext {
  return {
    authenticator: new Authenticator(verifyToken, new RateLimiter(limits.operations, limits.operationSeconds)),
    limits,
    requestBudget: new RequestBudget(limits),
    responseBudget: new ResponseBudget(limits),
    allowedOrigins,
  };
}
