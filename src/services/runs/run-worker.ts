import { TransientError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import type { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import type { JobQueue, QueueWorker } from '../../jobs/queue/job-queue.js';
import { listMembers } from '../../storage/coordination/cluster-members.js';
import type { RunRef } from '../../storage/repositories/run-record.js';
import { selectWorkerDevice } from './run-requirements.js';
import { findPendingRuns } from './run-scheduling.js';
import type { RunSupervisor } from './run-supervisor.js';

/**
 * Executes the runs in the queue of this worker's device. Every worker also fills all queues from the store, so a job
 * that the queue loses is added again within seconds. A job that is delivered twice runs once, because of its lease.
 */
export class RunWorker {
  private readonly queueWorker: QueueWorker;

  /** @param member Must have joined with a device. */
  constructor(
    private readonly member: ClusterMember,
    private readonly queue: JobQueue<RunRef>,
    supervisor: RunSupervisor,
  ) {
    const dispatchTask = member.schedulePeriodicTask('run dispatch', () => this.enqueuePendingRuns());
    member.bus.on('runsPending', dispatchTask.trigger);
    this.queueWorker = queue.startWorker(getQueueName(String(member.record.device)), {
      // The job of a dead worker must be available again by the time that its lease is.
      redeliveryTimeoutSeconds: member.settings.heartbeatTimeoutSeconds,
      processJob: (run) => supervisor.attemptRun(run),
      // An interrupted run cannot be added again until its job id is free.
      onCompleted: dispatchTask.trigger,
      onFailed: (error, run) => {
        if (!(error instanceof TransientError)) log.error({ run: run?.id, err: error }, 'Run attempt failed');
      },
    });
    // A worker that reaches the queue but not Neo4j must neither keep its job nor take another.
    member.schedulePeriodicTask('queue pausing', () =>
      member.isHeartbeatExpired ? this.queueWorker.pause() : this.queueWorker.resume(),
    );
  }

  /** Stops taking jobs and aborts the active one, which another worker then resumes immediately. */
  async close(): Promise<void> {
    await Promise.allSettled([this.queueWorker.close(), this.member.leases.stop(), this.queue.close()]);
  }

  private async enqueuePendingRuns(): Promise<void> {
    const { controlDatabase } = this.member;
    const pendingRuns = this.queue.isConnected ? await findPendingRuns(controlDatabase) : [];
    if (pendingRuns.length === 0) return;
    const members = await listMembers(controlDatabase);
    // Only an alignment's oldest run for each device is queued. So its runs start in order, but none is blocked by one
    // that waits for another device.
    const queuedKeys = new Set<string>();
    for (const run of pendingRuns) {
      const { id, alignment } = run;
      const device = selectWorkerDevice(run, members);
      const key = `${alignment} ${device}`;
      if (device === undefined || queuedKeys.has(key)) continue;
      queuedKeys.add(key);
      await this.queue.add(getQueueName(device), { id: `run-${id}`, name: 'run', data: { id, alignment } });
    }
  }
}

function getQueueName(device: string): string {
  return `runs-${device}`;
}
