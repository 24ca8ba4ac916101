import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { InputError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { type Connection, Database, MaintenanceDatabase, StandaloneDatabase } from '../../storage/client/database.js';
import { DatabaseUnavailableError, LeaseLostError } from '../../storage/client/errors.js';
import { findStoreId } from '../../storage/client/store-metadata.js';
import {
  type ClusterMemberRecord,
  findLeaseTokens,
  listMembers,
  recordHeartbeat,
  removeMembers,
} from '../../storage/coordination/cluster-members.js';
import { joinStore, migrateExclusively } from '../../storage/coordination/join-store.js';
import type { StoreLock } from '../../storage/coordination/store-lock.js';
import { LeaseManager } from './lease-manager.js';
import { MessageBus } from './message-bus.js';
import { PeriodicTask } from './periodic-task.js';
import { RedisClient } from './redis-client.js';

export interface ClusterMemberSettings {
  /** Without it, the process is a standalone server. */
  readonly redisUrl?: string;
  /** A member that sends no heartbeat for this long is evicted. */
  readonly heartbeatTimeoutSeconds: number;
}

const HEARTBEAT_INTERVAL_MS = 1000;
/** Neo4j counts as reachable for this long after a successful heartbeat. */
const REACHABILITY_TTL_MS = 5000;
const PERIODIC_TASK_INTERVAL_MS = 2000;

/** This process, a server or a worker, as one of those that share a store: its heartbeat, leases and message bus. */
export class ClusterMember {
  readonly record: ClusterMemberRecord;
  readonly bus = new MessageBus();
  readonly leases: LeaseManager;
  /** For client requests. */
  readonly database: Database;
  /** For heartbeats, leases and polling. It has its own connection pool, which client requests cannot exhaust. */
  readonly controlDatabase: Database;
  /** Undefined in a standalone server. */
  redis: RedisClient | undefined;
  private readonly heartbeatTask = new PeriodicTask(
    'heartbeat',
    HEARTBEAT_INTERVAL_MS,
    () => this.sendHeartbeat(),
    HEARTBEAT_INTERVAL_MS,
  );
  private readonly periodicTasks: PeriodicTask[] = [];
  private lock: StoreLock | undefined;
  /** The `performance.now()` at or after which a standalone server was last confirmed to be a member. */
  private membershipTime = -Infinity;
  /** The `performance.now()` since which no heartbeat has failed or been late. Undefined after a failure. */
  private connectedSinceTime: number | undefined;
  private lastHeartbeatTime = -Infinity;
  private readonly exclusiveLockController = new AbortController();
  /** Aborts when a standalone server finds that another process uses the store, and so must stop. */
  readonly exclusiveLockLost = this.exclusiveLockController.signal;

  private constructor(
    connection: Connection,
    readonly settings: ClusterMemberSettings,
    device?: string,
  ) {
    const role = device ? 'worker' : settings.redisUrl ? 'replica' : 'lone';
    this.record = { id: randomUUID(), role, host: hostname(), ...(device && { device }) };
    this.database = this.isStandalone
      ? new StandaloneDatabase(connection, this.record.id, this.isSoleWriter)
      : new Database(connection, { member: this.record.id, leases: [] });
    this.controlDatabase = new MaintenanceDatabase(connection);
    this.leases = new LeaseManager(this.controlDatabase, this.record.id);
  }

  /**
   * Migrates the store if necessary, and registers this process as a member.
   * @param device The compute device of a worker. Undefined for a server.
   */
  static async join(connection: Connection, settings: ClusterMemberSettings, device?: string): Promise<ClusterMember> {
    const member = new ClusterMember(connection, settings, device);
    try {
      await member.register();
    } catch (error) {
      await member.leave();
      throw error instanceof DatabaseUnavailableError ? new InputError(error.detail, error.code) : error;
    }
    return member;
  }

  get isStandalone(): boolean {
    return this.record.role === 'lone';
  }

  /**
   * Whether no other process can have written since this one joined, so that its caches are current. A successor
   * removes this member under the lock, so it suffices to have been a member since the lock was last acquired.
   */
  readonly isSoleWriter = (): boolean => this.lock?.isHeldSince(this.membershipTime) === true;

  get isNeo4jReachable(): boolean {
    return this.connectedSinceTime !== undefined && performance.now() - this.lastHeartbeatTime < REACHABILITY_TTL_MS;
  }

  /** Whether the other members may have evicted this one, which it cannot observe while Neo4j is unreachable. */
  get isHeartbeatExpired(): boolean {
    return performance.now() - this.lastHeartbeatTime > 1000 * this.settings.heartbeatTimeoutSeconds;
  }

  /** Calls `callback` now, and then every `PERIODIC_TASK_INTERVAL_MS` until the member leaves. */
  schedulePeriodicTask(name: string, callback: () => unknown): PeriodicTask {
    const task = new PeriodicTask(name, PERIODIC_TASK_INTERVAL_MS, callback).start();
    this.periodicTasks.push(task);
    return task;
  }

  /** Aborts all work and releases its leases, so that another member can resume it immediately. */
  async leave(): Promise<void> {
    await Promise.all([...this.periodicTasks.map((task) => task.stop()), this.leases.stop()]);
    await this.heartbeatTask.stop();
    if (this.connectedSinceTime !== undefined)
      await removeMembers(this.controlDatabase, [this.record.id]).catch(() => undefined);
    await this.lock?.release();
    this.redis?.close();
    await Promise.all([this.database.close(), this.controlDatabase.close()]);
  }

  private async register(): Promise<void> {
    const { controlDatabase, settings } = this;
    await migrateExclusively(controlDatabase, settings.heartbeatTimeoutSeconds);
    if (settings.redisUrl) {
      this.redis = new RedisClient(settings.redisUrl, `kgfuse:${(await findStoreId(controlDatabase)).slice(0, 12)}`);
      await this.redis.attachBus(this.bus);
    }
    this.lock = await joinStore(controlDatabase, this.record, settings.heartbeatTimeoutSeconds);
    this.connectedSinceTime = this.lastHeartbeatTime = this.membershipTime = performance.now();
    this.heartbeatTask.start();
    this.bus.on('leaseRevoked', this.heartbeatTask.trigger);

    const { redis } = this;
    if (!redis) {
      this.schedulePeriodicTask('exclusive access check', () => this.checkExclusiveAccess());
      return;
    }
    this.schedulePeriodicTask('member eviction', () => this.evictExpiredMembers());
    this.schedulePeriodicTask('Redis ping', () => redis.ping());
    this.schedulePeriodicTask('lease expiry', () => {
      if (this.isHeartbeatExpired) this.leases.abortAll(new LeaseLostError());
    });
  }

  private async sendHeartbeat(): Promise<void> {
    try {
      await this.leases.reconcile(() =>
        this.isStandalone ? this.confirmMembership() : recordHeartbeat(this.controlDatabase, this.record),
      );
    } catch (error) {
      if (this.connectedSinceTime !== undefined && error instanceof DatabaseUnavailableError) log.warn(error.detail);
      this.connectedSinceTime = undefined;
      throw error;
    }
    if (this.connectedSinceTime === undefined) log.info('Neo4j is reachable again');
    if (!this.isNeo4jReachable) this.connectedSinceTime = performance.now();
    this.lastHeartbeatTime = performance.now();
  }

  /** Returns a standalone server's lease tokens. The store lock carries its heartbeat, so this needs no write. */
  private async confirmMembership(): Promise<string[]> {
    const startTime = performance.now();
    const tokens = await findLeaseTokens(this.controlDatabase, this.record.id);
    if (!tokens) {
      this.exclusiveLockController.abort(
        new InputError('Another kgfuse took over this database while this server was unreachable'),
      );
      return [];
    }
    this.membershipTime = startTime;
    return tokens;
  }

  /** Another process can join while Neo4j restarts, and a standalone server would then respond from stale caches. */
  private async checkExclusiveAccess(): Promise<void> {
    const otherMember = (await listMembers(this.controlDatabase)).find(({ id }) => id !== this.record.id);
    if (!otherMember) return;
    this.exclusiveLockController.abort(
      new InputError(`Another kgfuse, on ${otherMember.host}, is using this database`),
    );
  }

  /** No heartbeat succeeds during a Neo4j outage, so a member evicts others only after a full timeout without one. */
  private async evictExpiredMembers(): Promise<void> {
    const { heartbeatTimeoutSeconds } = this.settings;
    const connectedMs = performance.now() - (this.connectedSinceTime ?? 0);
    if (!this.isNeo4jReachable || connectedMs < 1000 * heartbeatTimeoutSeconds) return;
    const members = await listMembers(this.controlDatabase);
    const expiredMembers = members.filter(({ heartbeatAgeSeconds }) => heartbeatAgeSeconds > heartbeatTimeoutSeconds);
    for (const member of expiredMembers)
      log.warn({ member }, 'Evicting a cluster member whose heartbeat has expired. Its work will be reassigned');
    const expiredIds = expiredMembers.map(({ id }) => id);
    await removeMembers(this.controlDatabase, expiredIds);
    if (expiredIds.length > 0) this.bus.publish('runsPending');
  }
}
