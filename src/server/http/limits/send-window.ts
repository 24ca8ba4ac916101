import type { Socket } from 'node:net';
import { CapacityPool, type Reservation } from './capacity-pool.js';
import type { Limits } from './limits.js';

/** The bytes that libuv has yet to write. Nothing public in Node shows the progress within one large write. */
interface SocketWithHandle {
  readonly _handle?: { readonly writeQueueSize: number } | null;
}

/** The responses in flight on one connection. It holds their reservations until they are flushed to the kernel. */
export class SendWindow {
  readonly pool: CapacityPool;
  private unflushed: Reservation[] = [];
  private stallTimer: NodeJS.Timeout | undefined;
  private isContended = (): boolean => false;

  constructor(
    private readonly socket: Socket,
    private readonly limits: Limits,
  ) {
    const capacity = limits.bufferedBytesPerConnection;
    this.pool = new CapacityPool({ totalCapacity: capacity, clientCapacity: capacity });
    for (const event of ['drain', 'close']) socket.on(event, () => this.scheduleRelease());
  }

  /**
   * For a response that is about to be written. A connection that makes no progress for `writeStallSeconds` is reset
   * if `isContended`, that is, if other responses wait for the capacity that it holds.
   */
  releaseAfterFlush(reservations: readonly Reservation[], isContended: () => boolean): void {
    this.isContended = isContended;
    if (this.unflushed.length === 0) this.scheduleRelease();
    this.unflushed.push(...reservations);
  }

  /** The transport writes a response in microtasks, which have run by the time of an immediate. */
  private scheduleRelease(): void {
    setImmediate(() => {
      clearInterval(this.stallTimer);
      if (this.unflushed.length > 0 && this.socket.writableNeedDrain) return this.startStallTimer();
      const flushed = this.unflushed;
      this.unflushed = [];
      for (const reservation of flushed) reservation.resize(0);
    });
  }

  private startStallTimer(): void {
    const getQueuedBytes = (): number | undefined => (this.socket as SocketWithHandle)._handle?.writeQueueSize;
    let [queuedBytes, stalledSeconds] = [getQueuedBytes(), 0];
    this.stallTimer = setInterval(() => {
      stalledSeconds = getQueuedBytes() === queuedBytes ? stalledSeconds + 1 : 0;
      queuedBytes = getQueuedBytes();
      // Unlike a close, a reset cannot be mistaken for the end of an HTTP/1.0 response.
      if (stalledSeconds >= this.limits.writeStallSeconds && this.isContended()) this.socket.resetAndDestroy();
    }, 1000).unref();
  }
}
