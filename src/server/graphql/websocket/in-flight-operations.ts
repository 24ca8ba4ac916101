import { EventEmitter, once } from 'node:events';
import { setImmediate as waitForImmediate } from 'node:timers/promises';
import type { SubscribePayload } from 'graphql-ws';
import type { WebSocket } from 'ws';
import { createRequestError } from '../../errors/request-error.js';

/**
 * Tracks the running queries and mutations of all WebSockets for graceful shutdown, keyed by their subscribe messages.
 */
export class InFlightOperations {
  private readonly socketsByOperation = new Map<SubscribePayload, WebSocket>();
  private readonly events = new EventEmitter<{ completed: [] }>();
  private isDraining = false;

  begin(operation: SubscribePayload, socket: WebSocket): void {
    if (this.isDraining) throw createRequestError('UNAVAILABLE', 'kgfuse is stopping');
    this.socketsByOperation.set(operation, socket);
  }

  end(operation: SubscribePayload): void {
    if (this.socketsByOperation.delete(operation)) this.events.emit('completed');
  }

  /** Ends the operations of `closedSocket`: a result that cannot be written never completes. */
  abandon(closedSocket: WebSocket): void {
    for (const [operation, socket] of this.socketsByOperation) if (socket === closedSocket) this.end(operation);
  }

  /** Rejects new operations, and waits until the running ones have completed or `signal` aborts. */
  async drain(signal: AbortSignal): Promise<void> {
    this.isDraining = true;
    while (this.socketsByOperation.size > 0 && !signal.aborted)
      await once(this.events, 'completed', { signal }).catch(() => undefined);
    // graphql-ws has yet to send the last "complete" message, without which the client would resend the operation.
    await waitForImmediate();
  }
}
