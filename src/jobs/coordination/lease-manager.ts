import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { TransientError } from '../../common/errors.js';
import { KeyedMutex } from '../../common/keyed-mutex.js';
import { assertDiskSpace, type Database } from '../../storage/client/database.js';
import { LeaseLostError } from '../../storage/client/errors.js';
import { releaseLeases, tryAcquireLease } from '../../storage/coordination/leases.js';

/** What work under a lease uses. Once the lease is lost, `database` rejects transactions and `signal` aborts. */
export interface LeaseContext {
  readonly database: Database;
  readonly signal: AbortSignal;
}

export interface LeaseRequest {
  /** The resource to get exclusive access to, such as `Graph:1`. */
  readonly name: string;
  /** The purpose of the lease. Only a lease that has one can be revoked. */
  readonly task?: string;
  /** An enclosing lease. Losing it also ends the work under this one. */
  readonly parent?: LeaseContext;
}

type LeaseCallback<Result> = (lease: LeaseContext) => Promise<Result>;

interface LeaseState {
  readonly abortController: AbortController;
  /** False while the lease is being acquired. */
  isAcquired: boolean;
}

const ACQUIRE_POLL_INTERVAL_MS = 200;

/** Acquires, tracks and releases the leases of one cluster member. */
export class LeaseManager {
  private readonly leasesByToken = new Map<string, LeaseState>();
  private readonly mutex = new KeyedMutex<string>();
  private readonly activeCalls = new Set<Promise<unknown>>();
  private readonly shutdownController = new AbortController();
  /** Aborts when `stop` is called. */
  readonly shutdownSignal = this.shutdownController.signal;

  constructor(
    private readonly database: Database,
    private readonly memberId: string,
  ) {}

  /** Runs `callback` under the lease. Resolves to undefined, without calling it, if the lease is already held. */
  tryWithLease<Result>(
    request: LeaseRequest,
    callback: LeaseCallback<Result>,
  ): Promise<{ result: Result } | undefined> {
    const call = this.acquireAndRun(request, callback);
    this.activeCalls.add(call);
    return call.finally(() => this.activeCalls.delete(call));
  }

  /** Waits until the lease is free, and runs `callback` under it. */
  withLease<Result>(request: LeaseRequest, callback: LeaseCallback<Result>): Promise<Result> {
    return this.mutex.runExclusive(request.name, async () => {
      for (;;) {
        const completed = await this.tryWithLease(request, callback);
        if (completed) return completed.result;
        await delay(ACQUIRE_POLL_INTERVAL_MS);
      }
    });
  }

  /**
   * Aborts the work whose lease is no longer stored, and releases the stored leases that no work uses.
   * @param readTokens Returns the tokens of this member's leases in the store.
   */
  async reconcile(readTokens: () => Promise<string[]>): Promise<void> {
    // Listed before the read, so that a lease that is acquired during it does not appear lost.
    const acquiredLeases = [...this.leasesByToken].filter(([, { isAcquired }]) => isAcquired);
    const storedTokens = await readTokens();
    for (const [token, { abortController }] of acquiredLeases)
      if (!storedTokens.includes(token)) abortController.abort(new LeaseLostError());
    const unusedTokens = storedTokens.filter((token) => !this.leasesByToken.has(token));
    if (unusedTokens.length > 0) await releaseLeases(this.database, unusedTokens);
  }

  abortAll(reason: Error): void {
    for (const { abortController } of this.leasesByToken.values()) abortController.abort(reason);
  }

  /** Rejects new leases, aborts all work under the current ones, and resolves when it has ended. */
  async stop(): Promise<void> {
    this.shutdownController.abort(new TransientError('The server is stopping'));
    this.abortAll(this.shutdownSignal.reason as Error);
    // In-process work ignores the signal. Without its lease, it fails at its next transaction.
    await releaseLeases(this.database, [...this.leasesByToken.keys()]).catch(() => undefined);
    await Promise.allSettled(this.activeCalls);
  }

  private async acquireAndRun<Result>(
    { name, task, parent }: LeaseRequest,
    callback: LeaseCallback<Result>,
  ): Promise<{ result: Result } | undefined> {
    const { database, memberId: member } = this;
    this.shutdownSignal.throwIfAborted();
    assertDiskSpace(database.connection);
    const token = randomUUID();
    const state: LeaseState = { abortController: new AbortController(), isAcquired: false };
    this.leasesByToken.set(token, state);
    try {
      state.isAcquired = await tryAcquireLease(database, { name, token, member, ...(task && { task }) });
      if (!state.isAcquired) return undefined;
      this.shutdownSignal.throwIfAborted();
      const leases = [...(parent?.database.fencingToken?.leases ?? []), token];
      const ownSignal = state.abortController.signal;
      const signal = parent ? AbortSignal.any([ownSignal, parent.signal]) : ownSignal;
      return { result: await callback({ database: database.withFencingToken({ member, leases }), signal }) };
    } finally {
      this.leasesByToken.delete(token);
      // If Neo4j is unreachable, `reconcile` releases the lease later.
      if (state.isAcquired) await releaseLeases(database, [token]).catch(() => undefined);
    }
  }
}
