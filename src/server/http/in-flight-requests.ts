import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { log } from '../../common/log.js';
import { METRICS } from '../../common/metrics.js';

/** Records metrics and logs for HTTP requests, and tracks the open ones for graceful shutdown. */
export class InFlightRequests {
  private readonly openResponses = new Set<ServerResponse>();

  /** Only `route` is recorded, because a URL may contain a token or user data. */
  track({ method, headers }: IncomingMessage, response: ServerResponse, route: string): void {
    // A subscription never completes, so shutdown does not wait for it.
    if (headers.accept === 'text/event-stream') return;
    const stopTimer = METRICS.requests.startTimer();
    this.openResponses.add(response);
    response.once('close', () => {
      this.openResponses.delete(response);
      const status = response.headersSent ? response.statusCode : 'none';
      log.debug({ method, route, status, seconds: stopTimer({ route, status }) }, 'A request has ended');
    });
  }

  /** Waits until all responses that are open now have closed, or `signal` aborts. */
  async drain(signal: AbortSignal): Promise<void> {
    for (const response of [...this.openResponses])
      if (!response.closed) await once(response, 'close', { signal }).catch(() => undefined);
  }
}
