import type { Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import type { Session } from '../../auth/session.js';
import { createRequestError } from '../../errors/request-error.js';
import { CapacityPool, type Reservation } from './capacity-pool.js';
import { estimateJsonBytes } from './json-size.js';
import type { Limits } from './limits.js';
import { SendWindow } from './send-window.js';
import { UsageCounter } from './usage-counter.js';

export interface ResponseTask<Body> {
  readonly session: Session;
  /** An operation's cost, which bounds the memory that `build` takes. */
  readonly cost: number;
  /** What is retained while the task waits. */
  readonly request: unknown;
  /** If so, `build` is called exactly once, even if the connection closes first. */
  readonly hasSideEffects: boolean;
  readonly build: () => Body | Promise<Body>;
}

/** The body is absent if it was discarded, and the reservation if the buffers have no capacity for it. */
interface BuildResult<Body> {
  readonly byteCount: number;
  readonly body?: Body;
  readonly reservation?: Reservation;
}

/** Estimates a response's size before it is built. */
const BYTES_PER_COST_UNIT = 64;
/** An estimate takes no more of a connection's capacity, so that one slow operation does not block the others. */
const MAX_ESTIMATE_FRACTION = 1 / 8;
/** For the context and the promises of a waiting task. */
const TASK_OVERHEAD_BYTES = 8192;
/** A cheaper task is executed at once. */
const MIN_YIELDING_COST = 2000;

/**
 * Bounds the memory of responses, from the start of their execution until they are flushed to the kernel. A response
 * needs capacity on its connection, then capacity to execute, and then, once its size is known, capacity in the
 * buffers. No execution capacity is held while waiting for the buffers, so a client that does not read cannot exhaust
 * it.
 */
export class ResponseBudget {
  private readonly windows = new WeakMap<Socket, SendWindow>();
  private readonly execution: CapacityPool;
  private readonly buffers: CapacityPool;
  private readonly waitingBytes = new UsageCounter<string>();
  private lastResumptions = new Map<string, Promise<void>>();

  constructor(private readonly limits: Limits) {
    this.execution = new CapacityPool({
      totalCapacity: limits.executingCostTotal,
      clientCapacity: limits.executingCostPerClient,
    });
    // In FIFO order, a new response would wait for each stalled connection before it to time out in turn.
    this.buffers = new CapacityPool({
      totalCapacity: limits.bufferedBytesTotal,
      clientCapacity: limits.bufferedBytesPerClient,
      isLifo: true,
    });
  }

  /** Resolves with a body that the caller must write to the connection at once. */
  async buildResponse<Body extends object | string>(task: ResponseTask<Body>): Promise<Body> {
    const { clientKey, socket } = task.session;
    const window = this.getWindow(socket);
    const maxEstimate = this.limits.bufferedBytesPerConnection * MAX_ESTIMATE_FRACTION;
    const estimate = Math.ceil(Math.min(task.cost * BYTES_PER_COST_UNIT, maxEstimate));
    const windowReservation = await this.reserve(window.pool, estimate, task);
    let bufferReservation: Reservation | undefined;
    try {
      for (;;) {
        const { byteCount, body, reservation } = await this.buildAndMeasure(task, bufferReservation);
        // A mutation has been executed by now, so it must not be rejected for the length of the queue.
        bufferReservation = reservation ?? (await this.reserve(this.buffers, byteCount, task, body));
        if (body === undefined) continue;
        windowReservation.resize(byteCount);
        window.releaseAfterFlush([windowReservation, bufferReservation], () => this.buffers.isContended(clientKey));
        return body;
      }
    } catch (error) {
      for (const reservation of [windowReservation, bufferReservation]) reservation?.resize(0);
      throw error;
    }
  }

  /** A body that does not fit into the buffers is discarded, to be built again with `previous` reserved for it. */
  private async buildAndMeasure<Body>(task: ResponseTask<Body>, previous?: Reservation): Promise<BuildResult<Body>> {
    const { session, cost, hasSideEffects, build } = task;
    const { responseBytes } = this.limits;
    const executionReservation = await this.reserve(this.execution, cost, task);
    try {
      if (cost >= MIN_YIELDING_COST) await this.yieldToEventLoop(session.clientKey);
      if (session.socket.destroyed && !hasSideEffects)
        throw createRequestError('UNAVAILABLE', 'The connection has closed');
      const body = await build();
      const byteCount = estimateJsonBytes(body, responseBytes);
      if (byteCount > responseBytes) {
        const advice = hasSideEffects ? 'The mutation was executed' : 'Ask for smaller pages or fewer fields';
        throw createRequestError(
          'RESPONSE_TOO_LARGE',
          `A response or an event may have up to ${responseBytes} bytes. ${advice}`,
        );
      }
      if (previous && byteCount <= previous.size) return { byteCount, body, reservation: previous };
      previous?.resize(0);
      const reservation = this.buffers.tryReserve(session.clientKey, byteCount);
      return reservation || hasSideEffects ? { byteCount, body, reservation } : { byteCount };
    } finally {
      executionReservation.resize(0);
    }
  }

  private async reserve(
    pool: CapacityPool,
    size: number,
    { session: { clientKey }, request }: ResponseTask<unknown>,
    retainedBody?: unknown,
  ): Promise<Reservation> {
    const reservation = pool.tryReserve(clientKey, size);
    if (reservation) return reservation;
    const maxBytes = this.limits.waitingBytesPerClient;
    const retainedBytes = TASK_OVERHEAD_BYTES + estimateJsonBytes([request, retainedBody], maxBytes);
    if (retainedBody === undefined && this.waitingBytes.get(clientKey) + retainedBytes > maxBytes) {
      const message = `A client may have up to ${maxBytes} bytes of operations waiting. Read the pending responses first`;
      throw createRequestError('RATE_LIMITED', message, { 'retry-after': '5' });
    }
    this.waitingBytes.add(clientKey, retainedBytes);
    const granted = await pool.enqueue(clientKey, size);
    this.waitingBytes.add(clientKey, -retainedBytes);
    // Otherwise a whole queue would be executed in microtasks, with no I/O in between.
    await setImmediate();
    return granted;
  }

  /** Resumes one task of `clientKey` in each iteration of the event loop, so that other requests run in between. */
  private async yieldToEventLoop(clientKey: string): Promise<void> {
    const resumption = (this.lastResumptions.get(clientKey) ?? Promise.resolve()).then(() => setImmediate());
    this.lastResumptions.set(clientKey, resumption);
    await resumption;
    if (this.lastResumptions.get(clientKey) === resumption) this.lastResumptions.delete(clientKey);
  }

  private getWindow(socket: Socket): SendWindow {
    const window = this.windows.get(socket) ?? new SendWindow(socket, this.limits);
    this.windows.set(socket, window);
    return window;
  }
}
