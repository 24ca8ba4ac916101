import { setTimeout as delay } from 'node:timers/promises';
import { InputError, TransientError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { listGraphIds } from '../../domain/model/alignment.js';
import type { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import type { LeaseContext } from '../../jobs/coordination/lease-manager.js';
import type { ProcessPool } from '../../jobs/processes/process-pool.js';
import { type JobLimits, MemoryLimitError } from '../../jobs/processes/watchdog.js';
import { LeaseLostError } from '../../storage/client/errors.js';
import { findAlignments } from '../../storage/repositories/alignments.js';
import { findGraphs } from '../../storage/repositories/graphs.js';
import { getAlignmentLeaseName, getRunTaskName } from '../../storage/repositories/run-cleanup.js';
import { hasPairs, type RunRecord, type RunRef } from '../../storage/repositories/run-record.js';
import { beginAttempt, decrementAttemptCount, updateRun } from '../../storage/repositories/runs.js';
import { createProcessPool } from '../execution/create-process-pool.js';
import { RUN_JOBS } from './run-jobs.js';
import { assertModelAllowed, assertWithinMemoryBudget, createMemoryBudgetError } from './run-requirements.js';
import { scheduleRunCleanup } from './run-retention.js';
import { findPendingRuns } from './run-scheduling.js';

export interface TrainingSettings extends Required<JobLimits> {
  /** The translation models that the operator allows. */
  readonly translationModels: readonly string[];
  /** The minimum time between two checkpoints of a run. */
  readonly checkpointSeconds: number;
}

/** A run that is interrupted this many times without progress is probably the cause, and fails. */
const MAX_ATTEMPTS = 5;
/** Linear backoff, for a resource shortage to end: the delay is `RETRY_DELAY_MS * (attemptCount - 1)`. */
const RETRY_DELAY_MS = 500;

/** Leases, executes and retries runs, in a standalone server or a worker. It also resumes those of other members. */
export class RunSupervisor {
  private readonly pool: ProcessPool;

  constructor(
    private readonly member: ClusterMember,
    private readonly settings: TrainingSettings,
  ) {
    // Each run gets a new process, so that the memory budget applies to it alone. Starting one takes longer than a
    // small run, so that is done in advance.
    this.pool = createProcessPool(member, { limits: settings, prestart: true });
    scheduleRunCleanup(member, settings);
  }

  /** Executes pending runs, one at a time. A standalone server uses this instead of a `RunWorker` and its queue. */
  pollPendingRuns(): void {
    const task = this.member.schedulePeriodicTask('run polling', async () => {
      const run = (await findPendingRuns(this.member.controlDatabase)).at(0);
      if (run) await this.attemptRun(run);
    });
    this.member.bus.on('runsPending', task.trigger);
  }

  /** Makes one attempt at a run. Idempotent: it does nothing if the run has ended, or its alignment is leased. */
  async attemptRun({ id, alignment }: RunRef): Promise<void> {
    const { leases, bus } = this.member;
    const leaseRequest = { name: getAlignmentLeaseName(alignment), task: getRunTaskName(id) };
    const completed = await leases.tryWithLease(leaseRequest, async (lease) => {
      const run = await beginAttempt(lease.database, { id, alignment });
      if (run) await this.executeAttempt(run, lease).catch((error: unknown) => this.handleFailure(error, run, lease));
    });
    bus.publish('alignmentChanged', alignment);
    if (completed) bus.publish('runsPending');
  }

  private async executeAttempt(run: RunRecord, lease: LeaseContext): Promise<void> {
    const { checkpointSeconds, memoryMegabytes, translationModels } = this.settings;
    const { id, method, status, attemptCount = 1 } = run;
    if (attemptCount > MAX_ATTEMPTS) {
      throw new InputError(
        `This run was interrupted ${MAX_ATTEMPTS} times without progress. It may be running out of memory; the server log has the causes`,
      );
    }
    if (!hasPairs(status)) {
      // The server that queued the run may allow other models than this process does.
      assertModelAllowed(run, translationModels);
      const [alignment] = await findAlignments(lease.database, [run.alignment]);
      assertWithinMemoryBudget(await findGraphs(lease.database, listGraphIds(alignment)), memoryMegabytes);
    }
    log.info({ run: id, method, status, attempt: attemptCount }, 'Run attempt started');
    const publishAlignmentChanged = (): void => this.member.bus.publish('alignmentChanged', run.alignment);
    try {
      await this.pool.execute(RUN_JOBS.executeRun, { id, checkpointSeconds }, lease, publishAlignmentChanged);
    } catch (error) {
      throw error instanceof MemoryLimitError ? createMemoryBudgetError(memoryMegabytes) : error;
    }
  }

  /** An interrupted run keeps its status, and so is pending again. Any other error fails the run. */
  private async handleFailure(error: unknown, run: RunRecord, lease: LeaseContext): Promise<void> {
    const { leases, controlDatabase, exclusiveLockLost } = this.member;
    const isGracefulShutdown = leases.shutdownSignal.aborted && !exclusiveLockLost.aborted;
    if (isGracefulShutdown) return decrementAttemptCount(controlDatabase, run.id);
    if (error instanceof LeaseLostError)
      return log.info({ run: run.id }, 'Run cancelled, or reassigned to another member');
    if (error instanceof TransientError) {
      log.warn({ run: run.id, cause: error.message }, 'Run interrupted');
      return delay(RETRY_DELAY_MS * ((run.attemptCount ?? 1) - 1));
    }
    const isInputError = error instanceof InputError;
    const message = isInputError ? error.message : 'Internal error. The server log has the cause';
    log.error({ run: run.id, ...(isInputError ? { cause: message } : { err: error }) }, 'Run failed');
    await updateRun(lease.database, run, { status: 'FAILED', error: message });
  }
}
