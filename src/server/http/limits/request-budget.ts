import type { IncomingMessage } from 'node:http';
import { GraphQLError } from 'graphql';
import type { WebSocket } from 'ws';
import type { Session } from '../../auth/session.js';
import { createBodyTooLargeError, createRequestError } from '../../errors/request-error.js';
import { resetBodyTimeout } from './body-timeout.js';
import { CapacityPool, type Reservation } from './capacity-pool.js';
import type { Limits } from './limits.js';
import { UsageCounter } from './usage-counter.js';

/** A body or a message up to this size needs no reservation: Node buffers as much for each connection anyway. */
export const MAX_UNRESERVED_BYTES = 64 * 1024;
/** The header and the mask of a client's ping or pong. */
const CONTROL_FRAME_OVERHEAD_BYTES = 6;
/** WebSocket's close code, after which clients of graphql-ws reconnect. */
const TRY_AGAIN_LATER = 1013;

/** Bounds the memory of incoming HTTP bodies and WebSocket messages, for each client and in total. */
export class RequestBudget {
  private readonly pool: CapacityPool;
  private readonly waiterCounts = new UsageCounter<string>();

  constructor(private readonly limits: Limits) {
    this.pool = new CapacityPool({
      totalCapacity: limits.requestBytesTotal,
      clientCapacity: limits.requestBytesPerClient,
    });
  }

  /** Reading pauses until there is capacity for the whole body, which stays reserved until the response closes. */
  async readBody(request: IncomingMessage, session: Session): Promise<Buffer<ArrayBuffer>> {
    const { messageBytes } = this.limits;
    const maxBytes = Math.min(Number(request.headers['content-length'] ?? Infinity), messageBytes);
    const chunks: Buffer[] = [];
    let byteCount = 0;
    let reservation: Reservation | undefined;
    try {
      // The connection must outlive the loop, so that an error response can be sent.
      for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
        if ((byteCount += chunk.length) > messageBytes) break;
        chunks.push(chunk);
        if (reservation || byteCount <= MAX_UNRESERVED_BYTES) continue;
        reservation = await this.reserveUntilClosed(session, maxBytes);
        resetBodyTimeout(request);
      }
    } catch (error) {
      throw error instanceof GraphQLError ? error : createRequestError('BAD_INPUT', 'The request body is incomplete');
    }
    if (byteCount > messageBytes) throw createBodyTooLargeError(messageBytes);
    if (reservation && byteCount < reservation.size) reservation.resize(byteCount);
    return Buffer.concat(chunks);
  }

  /** Counts the bytes of each incomplete message. A message's length is not known, so it cannot wait for capacity. */
  limitMessages(webSocket: WebSocket, { clientKey, socket }: Session): void {
    const reservations: Reservation[] = [];
    let countedOffset = socket.bytesRead;
    let bodyTimer: NodeJS.Timeout | undefined;
    const releaseAll = (): void => {
      countedOffset = socket.bytesRead;
      clearTimeout(bodyTimer);
      bodyTimer = undefined;
      for (const reservation of reservations.splice(0)) reservation.resize(0);
    };
    webSocket.on('message', releaseAll).on('close', releaseAll);
    for (const event of ['ping', 'pong'])
      webSocket.on(event, (payload: Buffer) => (countedOffset += payload.length + CONTROL_FRAME_OVERHEAD_BYTES));
    socket.on('data', () => {
      const byteCount = socket.bytesRead - countedOffset;
      if (byteCount <= MAX_UNRESERVED_BYTES || socket.destroyed) return;
      countedOffset += byteCount;
      bodyTimer ??= setTimeout(() => webSocket.terminate(), 1000 * this.limits.bodySeconds).unref();
      const reservation = this.pool.tryReserve(clientKey, byteCount);
      if (reservation) return void reservations.push(reservation);
      webSocket.close(TRY_AGAIN_LATER, 'RATE_LIMITED: Too many large messages are arriving at once');
      // Otherwise the rest of the message would be buffered during the closing handshake.
      webSocket.terminate();
    });
  }

  private async reserveUntilClosed({ clientKey, getSignals }: Session, byteCount: number): Promise<Reservation> {
    const reservation =
      this.pool.tryReserve(clientKey, byteCount) ?? (await this.waitForCapacity(clientKey, byteCount));
    const { closed } = getSignals();
    if (closed.aborted) reservation.resize(0);
    else closed.addEventListener('abort', () => reservation.resize(0));
    return reservation;
  }

  private async waitForCapacity(clientKey: string, byteCount: number): Promise<Reservation> {
    const { waitingBodiesPerClient } = this.limits;
    if (this.waiterCounts.get(clientKey) >= waitingBodiesPerClient) {
      const message = `A client may have up to ${waitingBodiesPerClient} large requests waiting. Send fewer at once`;
      throw createRequestError('RATE_LIMITED', message, { 'retry-after': '5' });
    }
    this.waiterCounts.add(clientKey, 1);
    const reservation = await this.pool.enqueue(clientKey, byteCount);
    this.waiterCounts.add(clientKey, -1);
    return reservation;
  }
}
