import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { InputError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import type { Database, Query } from '../client/database.js';

export interface LockOptions {
  /** True for a holder that keeps the lock until it stops, false for one that releases it after joining. */
  readonly isHeldUntilStop: boolean;
  /** A holder whose heartbeat is older than this is terminated. */
  readonly heartbeatTimeoutSeconds: number;
}

interface LockTransaction {
  readonly transactionId: string;
  readonly ownerId: string | null;
  /** Null for a heartbeat. */
  readonly isHeldUntilStop: boolean | null;
  readonly ageMilliseconds: number;
}

/** The process that holds the lock, as SHOW TRANSACTIONS reports it. */
interface Holder {
  /** Null for kgfuse 0.1.0, which sends no heartbeat and so is never terminated. */
  readonly ownerId: string | null;
  readonly isHeldUntilStop: boolean;
  /** Its newest heartbeat transaction. There is none for a moment between two of them. */
  readonly heartbeat?: LockTransaction;
}

const HEARTBEAT_INTERVAL_MILLISECONDS = 1000;
/**
 * A successor observes a holder for this long before it either gives up or terminates the holder. So a pause of Neo4j
 * or a jump of its clock displaces nobody, and a holder keeps the lock for at least this long after each heartbeat.
 */
const OBSERVATION_MILLISECONDS = 5000;
/**
 * Added to `heartbeatTimeoutSeconds`. It applies while no live holder keeps the lock: Neo4j is slow after a restart.
 */
const ACQUIRE_TIMEOUT_MILLISECONDS = 60_000;

/**
 * The store's lock is an open transaction, which Neo4j ends as soon as its connection closes. The connection of a host
 * that disappears stays open, so the holder also opens a new, empty transaction each second as its heartbeat. None of
 * this writes to disk. (`tx.setMetaData` cannot carry a heartbeat: it fails if any other transaction ends meanwhile.)
 */
export class StoreLock {
  private readonly ownerId = randomUUID();
  private readonly releaseController = new AbortController();
  private holdLoop: Promise<void> | undefined;
  /** The `performance.now()` at which the current transaction got the lock. */
  private acquiredTime: number | undefined;
  /** When the last acknowledged heartbeat was sent. Only the wall clock advances while the host is suspended. */
  private lastHeartbeat = { monotonicTime: -Infinity, wallTime: -Infinity };

  private constructor(
    private readonly database: Database,
    private readonly options: LockOptions,
  ) {}

  /** Rejects with `UNAVAILABLE` if a live process keeps the lock. */
  static async acquire(database: Database, options: LockOptions): Promise<StoreLock> {
    const lock = new StoreLock(database, options);
    const acquired = new Promise<void>((resolve, reject) => {
      lock.holdLoop = lock.holdUntilReleased(resolve, reject);
    });
    try {
      await lock.waitForHolder(acquired);
      return lock;
    } catch (error) {
      await lock.release();
      throw error;
    }
  }

  /** Whether no other process can have had the lock from `time`, a `performance.now()`, until now. */
  isHeldSince(time: number): boolean {
    const { monotonicTime, wallTime } = this.lastHeartbeat;
    const heartbeatAge = Math.max(performance.now() - monotonicTime, Date.now() - wallTime);
    return this.isHeld() && Number(this.acquiredTime) <= time && heartbeatAge < OBSERVATION_MILLISECONDS;
  }

  async release(): Promise<void> {
    this.releaseController.abort();
    if (this.isHeld()) await this.holdLoop;
  }

  private isHeld(): boolean {
    return this.acquiredTime !== undefined;
  }

  /** A restart of Neo4j, its transaction timeout or a lost connection ends the transaction. It is then reopened. */
  private async holdUntilReleased(onAcquired: () => void, onError: (error: unknown) => void): Promise<void> {
    do {
      try {
        // Neo4j may not have noticed that the previous connection was lost.
        if (this.lastHeartbeat.wallTime > 0) await terminateTransactions(this.database, this.ownerId);
        await this.database.transaction((query) => this.holdInTransaction(query, onAcquired), {
          kgfuseLockOwner: this.ownerId,
          kgfuseKeepsLock: this.options.isHeldUntilStop,
        });
      } catch (error) {
        onError(error);
      }
      this.acquiredTime = undefined;
    } while (await this.waitForNextHeartbeat());
  }

  private async holdInTransaction(lockQuery: Query, onAcquired: () => void): Promise<never> {
    await lockQuery(`MERGE (lock:KgfuseLock {name: 'server'}) SET lock.takenAt = datetime()`);
    this.acquiredTime = performance.now();
    while (!this.releaseController.signal.aborted) {
      const heartbeat = { monotonicTime: performance.now(), wallTime: Date.now() };
      const sendHeartbeat = async (heartbeatQuery: Query): Promise<void> => {
        await heartbeatQuery('RETURN 1');
        // This fails if the lock's transaction has been terminated.
        await lockQuery('RETURN 1');
        this.lastHeartbeat = heartbeat;
        onAcquired();
        await this.waitForNextHeartbeat();
      };
      await this.database.transaction(sendHeartbeat, { kgfuseLockOwner: this.ownerId, kgfuseIsHeartbeat: true });
    }
    // This rolls the transaction back, which needs no disk space.
    throw this.releaseController.signal.reason;
  }

  /** Returns false once the lock is released. */
  private waitForNextHeartbeat(): Promise<boolean> {
    return delay(HEARTBEAT_INTERVAL_MILLISECONDS, true, { signal: this.releaseController.signal }).catch(() => false);
  }

  /** Returns when `acquired` resolves. Meanwhile it terminates a stale holder, and throws if a live one keeps the lock. */
  private async waitForHolder(acquired: Promise<void>): Promise<void> {
    const { database, options } = this;
    const startTime = performance.now();
    const timeoutMilliseconds = ACQUIRE_TIMEOUT_MILLISECONDS + 1000 * options.heartbeatTimeoutSeconds;
    const isAcquired = acquired.then(() => true);
    let observed: { holder: Holder; sinceTime: number } | undefined;
    while (!(await Promise.race([isAcquired, delay(HEARTBEAT_INTERVAL_MILLISECONDS, false, { ref: false })]))) {
      const pollTime = performance.now();
      if (pollTime - startTime > timeoutMilliseconds) throw createLockedError();
      const holder = await findHolder(database);
      if (!holder || holder.ownerId === this.ownerId) continue;
      const { ownerId, isHeldUntilStop, heartbeat } = holder;
      const previous = observed?.holder.ownerId === ownerId ? observed : undefined;
      if (!previous || ownerId === null || heartbeat?.transactionId !== previous.holder.heartbeat?.transactionId) {
        const isAlive = previous !== undefined && (ownerId === null || heartbeat !== undefined);
        if (isAlive && isHeldUntilStop && pollTime - startTime > OBSERVATION_MILLISECONDS) throw createLockedError();
        observed = { holder, sinceTime: performance.now() };
        continue;
      }
      const observedMilliseconds = pollTime - previous.sinceTime;
      const silentSeconds = (heartbeat?.ageMilliseconds ?? observedMilliseconds) / 1000;
      if (observedMilliseconds > OBSERVATION_MILLISECONDS && silentSeconds > options.heartbeatTimeoutSeconds) {
        log.warn({ silentSeconds }, "The holder of the store's lock is presumed dead");
        await terminateTransactions(database, ownerId);
      }
    }
  }
}

function createLockedError(): InputError {
  return new InputError(
    'Another kgfuse server is using this database. Stop it first, or give all of them a REDIS_URL',
    'UNAVAILABLE',
  );
}

async function findHolder(database: Database): Promise<Holder | undefined> {
  const [{ name }] = await database.query<{ name: string }>('CALL db.info() YIELD name RETURN name');
  const transactions = await database.query<LockTransaction>(
    `SHOW TRANSACTIONS YIELD transactionId, database, metaData, status, activeLockCount, elapsedTime
     WHERE database = $name AND status = 'Running'
       AND (metaData.kgfuseIsHeartbeat OR (metaData.kgfuseKeepsLock IS NOT NULL AND activeLockCount > 0))
     RETURN transactionId, metaData.kgfuseLockOwner AS ownerId, metaData.kgfuseKeepsLock AS isHeldUntilStop,
       elapsedTime.milliseconds AS ageMilliseconds
     ORDER BY ageMilliseconds`,
    { name },
  );
  // A transaction that is about to wait for the lock is also running, but is newer than the holder's.
  const lock = transactions.findLast(({ isHeldUntilStop }) => isHeldUntilStop !== null);
  const heartbeat = transactions.find(
    ({ ownerId, isHeldUntilStop }) => isHeldUntilStop === null && ownerId === lock?.ownerId,
  );
  return lock && { ownerId: lock.ownerId, isHeldUntilStop: lock.isHeldUntilStop === true, heartbeat };
}

/** Terminates the lock and heartbeat transactions of `ownerId`. */
async function terminateTransactions(database: Database, ownerId: string): Promise<void> {
  const rows = await database.query<{ id: string }>(
    'SHOW TRANSACTIONS YIELD transactionId, metaData WHERE metaData.kgfuseLockOwner = $ownerId RETURN transactionId AS id',
    { ownerId },
  );
  if (rows.length > 0) await database.query('TERMINATE TRANSACTIONS $ids', { ids: rows.map(({ id }) => id) });
}
