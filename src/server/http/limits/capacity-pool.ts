import { getOrCreate } from '../../../common/memoize.js';
import { UsageCounter } from './usage-counter.js';

export interface Reservation {
  readonly size: number;
  /** Takes effect at once, even beyond the pool's capacity. A size of 0 releases the reservation. */
  resize(size: number): void;
}

export interface PoolOptions {
  readonly totalCapacity: number;
  readonly clientCapacity: number;
  /** Serves a client's newest waiter first. */
  readonly isLifo?: boolean;
}

interface Waiter {
  readonly size: number;
  readonly resolve: (reservation: Reservation) => void;
}

interface WaitQueue {
  readonly waiters: Set<Waiter>;
  /** No waiter is smaller, so the queue is not scanned until this much fits. */
  minSize: number;
}

const MAX_HEADROOM_FRACTION = 1 / 8;

/**
 * A weighted semaphore with a capacity for each client and one in total. A reservation must leave its own size free,
 * up to an eighth of the capacity, so that large ones never block smaller ones.
 */
export class CapacityPool {
  private totalUsage = 0;
  private readonly clientUsage = new UsageCounter<string>();
  private readonly queues = new Map<string, WaitQueue>();

  constructor(private readonly options: PoolOptions) {}

  tryReserve(clientKey: string, size: number): Reservation | undefined {
    return this.hasCapacity(clientKey, size) ? this.createReservation(clientKey, size) : undefined;
  }

  /** To be called after `tryReserve` has failed. */
  enqueue(clientKey: string, size: number): Promise<Reservation> {
    const queue = getOrCreate(this.queues, clientKey, () => ({ waiters: new Set<Waiter>(), minSize: size }));
    queue.minSize = Math.min(queue.minSize, size);
    return new Promise((resolve) => queue.waiters.add({ size, resolve }));
  }

  /** Whether a waiter needs capacity that `clientKey` holds. */
  isContended(clientKey: string): boolean {
    if (this.queues.has(clientKey)) return true;
    const waiters = [...this.queues.values()].flatMap(({ waiters }) => [...waiters]);
    return waiters.some(({ size }) => !isWithinCapacity(size, this.totalUsage, this.options.totalCapacity));
  }

  private hasCapacity(clientKey: string, size: number): boolean {
    return (
      isWithinCapacity(size, this.totalUsage, this.options.totalCapacity) &&
      isWithinCapacity(size, this.clientUsage.get(clientKey), this.options.clientCapacity)
    );
  }

  private createReservation(clientKey: string, initialSize: number): Reservation {
    const reservation = {
      size: 0,
      resize: (size: number): void => {
        const change = size - reservation.size;
        reservation.size = size;
        this.totalUsage += change;
        this.clientUsage.add(clientKey, change);
        if (change < 0) this.serveWaiters();
      },
    };
    reservation.resize(initialSize);
    return reservation;
  }

  private serveWaiters(): void {
    for (const [clientKey, { waiters, minSize }] of this.queues) {
      if (!this.hasCapacity(clientKey, minSize)) continue;
      for (const waiter of this.options.isLifo ? [...waiters].reverse() : waiters) {
        const reservation = this.tryReserve(clientKey, waiter.size);
        if (!reservation) continue;
        waiters.delete(waiter);
        waiter.resolve(reservation);
        if (!this.hasCapacity(clientKey, minSize)) break;
      }
      if (waiters.size === 0) this.queues.delete(clientKey);
    }
  }
}

function isWithinCapacity(size: number, usage: number, capacity: number): boolean {
  return usage === 0 || usage + size + Math.min(size, capacity * MAX_HEADROOM_FRACTION) <= capacity;
}
