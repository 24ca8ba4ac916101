import { TransientError } from '../../common/errors.js';
import type { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import type { PeriodicTask } from '../../jobs/coordination/periodic-task.js';
import { terminateFencedTransactions } from '../../storage/coordination/leases.js';
import {
  expireIdempotencyRecords,
  hasIdempotencyRecordsToExpire,
} from '../../storage/repositories/idempotency-records.js';
import { discardStagedWrite, findOrphanedStagedWrites } from '../../storage/repositories/staged-writes.js';

const GARBAGE_COLLECTION_LEASE = { name: 'sweeping' };
/** Far longer than the interval of other periodic tasks, because the search for expired records has no index. */
const IDEMPOTENCY_EXPIRY_INTERVAL_MS = 3_600_000;

/** Deletes the data of failed imports and of deleted records, whichever member left it, and old idempotency records. */
export class GarbageCollector {
  private readonly collectionTask: PeriodicTask;
  private nextExpiryTime = 0;

  constructor(private readonly member: ClusterMember) {
    this.collectionTask = member.schedulePeriodicTask('garbage collection', async () => {
      if ((await findOrphanedStagedWrites(member.controlDatabase)).length > 0) await this.discardOrphanedWrites();
    });
    member.schedulePeriodicTask('idempotency record expiry', () => this.expireIdempotencyRecordsIfDue());
  }

  /** Starts a collection in the background. */
  triggerCollection(): void {
    this.collectionTask.trigger();
  }

  /** Collects now. It ignores a `TransientError`: the data is already unreachable, and a later collection deletes it. */
  async collectGarbage(): Promise<void> {
    await this.discardOrphanedWrites().catch((error: unknown) => {
      if (!(error instanceof TransientError)) throw error;
    });
  }

  /** Sequential and under one lease, because pair nodes must be deleted before the entity nodes that they refer to. */
  private discardOrphanedWrites(): Promise<void> {
    return this.member.leases.withLease(GARBAGE_COLLECTION_LEASE, async ({ database }) => {
      const orphanIds = await findOrphanedStagedWrites(database);
      await terminateFencedTransactions(this.member.controlDatabase);
      for (const id of orphanIds) await discardStagedWrite(database, id);
    });
  }

  private async expireIdempotencyRecordsIfDue(): Promise<void> {
    if (performance.now() < this.nextExpiryTime) return;
    const { controlDatabase, leases } = this.member;
    if (await hasIdempotencyRecordsToExpire(controlDatabase))
      await leases.withLease(GARBAGE_COLLECTION_LEASE, ({ database }) => expireIdempotencyRecords(database));
    this.nextExpiryTime = performance.now() + IDEMPOTENCY_EXPIRY_INTERVAL_MS;
  }
}
