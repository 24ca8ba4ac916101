import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { createRequestError } from '../errors/request-error.js';

/** A fixed-window limit on the operations of each client, over all transports. */
export class RateLimiter {
  private readonly counters: RateLimiterMemory;

  constructor(
    private readonly maxOperationCount: number,
    private readonly windowSeconds: number,
  ) {
    this.counters = new RateLimiterMemory({ points: maxOperationCount, duration: windowSeconds });
  }

  /** Counts one operation of `clientKey`, and rejects with RATE_LIMITED if that exceeds the limit. */
  async countOperation(clientKey: string): Promise<void> {
    try {
      await this.counters.consume(clientKey);
    } catch (rejection) {
      if (!(rejection instanceof RateLimiterRes)) throw rejection;
      const retrySeconds = Math.ceil(rejection.msBeforeNext / 1000);
      const message = `A client may send ${this.maxOperationCount} operations in ${this.windowSeconds} s. Try again in ${retrySeconds} s`;
      throw createRequestError('RATE_LIMITED', message, { 'retry-after': String(retrySeconds) });
    }
  }
}
