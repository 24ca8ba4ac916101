import pLimit from 'p-limit';
import type { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import type { LeaseContext } from '../../jobs/coordination/lease-manager.js';
import type { JobDefinition } from '../../jobs/processes/job-definition.js';
import type { ProcessPool } from '../../jobs/processes/process-pool.js';
import { allocateId } from '../../storage/client/store-metadata.js';
import type { IdempotencyKey } from '../../storage/repositories/idempotency-records.js';
import { beginStagedWrite, getStagedWriteLeaseName } from '../../storage/repositories/staged-writes.js';
import { createProcessPool } from './create-process-pool.js';
import { GarbageCollector } from './garbage-collector.js';

interface StagedWriteOptions {
  /** Recorded with the result when the write is committed. */
  readonly idempotencyKey?: IdempotencyKey;
  readonly parentLease?: LeaseContext;
}

const MAX_CONCURRENT_IMPORTS = 2;
/** Starting a process takes longer than most imports. The timeout covers a user's next step, such as a second file. */
const PROCESS_REUSE = { idleTimeoutMs: 60_000, maxPeakBytes: 400 * 2 ** 20 };

/** Runs a server's import jobs in child processes, and limits their concurrency. */
export class ImportExecutor {
  /** Has no concurrency limit of its own. Imports use it within `withStagedWrite`. */
  readonly pool: ProcessPool;
  readonly garbageCollector: GarbageCollector;
  private readonly limitConcurrency = pLimit(MAX_CONCURRENT_IMPORTS);

  constructor(readonly member: ClusterMember) {
    this.pool = createProcessPool(member, { reuse: PROCESS_REUSE });
    this.garbageCollector = new GarbageCollector(member);
  }

  /** The context for a job that needs no lease, and is aborted only by a shutdown. */
  get unleasedContext(): LeaseContext {
    return { database: this.member.database, signal: this.member.leases.shutdownSignal };
  }

  /** Runs a job that writes nothing, such as a preview. */
  executeReadOnly<Data extends object, Result, Message>(
    definition: JobDefinition<Data, Result, Message>,
    data: NoInfer<Data>,
    onMessage?: (message: Message) => void,
  ): Promise<Result> {
    return this.limitConcurrency(() => this.pool.execute(definition, data, this.unleasedContext, onMessage));
  }

  /**
   * Begins a staged write under a new id. Unless `write` commits it, the garbage collector deletes its data.
   * @param write Writes the data that `id` owns, and commits it.
   */
  withStagedWrite<Result>(
    write: (id: number, lease: LeaseContext) => Promise<Result>,
    { idempotencyKey, parentLease }: StagedWriteOptions = {},
  ): Promise<Result> {
    const { database, leases } = this.member;
    return this.limitConcurrency(async () => {
      const id = await allocateId(database.query);
      return leases.withLease({ name: getStagedWriteLeaseName(id), parent: parentLease }, async (lease) => {
        await beginStagedWrite(lease.database, id, idempotencyKey);
        return write(id, lease);
      });
    }).finally(() => this.garbageCollector.triggerCollection());
  }
}
