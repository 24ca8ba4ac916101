import { TransientError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { METRICS } from '../../common/metrics.js';
import type { LeaseContext } from '../coordination/lease-manager.js';
import type { JobDefinition } from './job-definition.js';
import { getJobLogFields, JobProcess, type JobProcessOptions } from './job-process.js';
import type { Job } from './protocol.js';

export interface ProcessPoolOptions extends JobProcessOptions {
  /** When it aborts, the pool kills its idle processes and keeps no new ones. */
  readonly shutdownSignal: AbortSignal;
  /** Whether to start the next job's process in advance. Default: false. */
  readonly prestart?: boolean;
  /** When to keep the process of a successful job for another job. Default: never. */
  readonly reuse?: {
    readonly idleTimeoutMs: number;
    /** A process whose resident memory exceeded this is not kept, because it would not free that memory while idle. */
    readonly maxPeakBytes: number;
  };
}

interface IdleEntry {
  /** Resolves to undefined if the process failed to start. */
  readonly process: Promise<JobProcess | undefined>;
  readonly idleTimer?: NodeJS.Timeout;
}

/** Runs jobs in child processes. It does not limit concurrency: a job that finds no idle process starts one. */
export class ProcessPool {
  /** In the order in which they became idle. */
  private readonly idleEntries = new Set<IdleEntry>();

  constructor(private readonly options: ProcessPoolOptions) {
    options.shutdownSignal.addEventListener('abort', () => {
      for (const entry of this.idleEntries) this.evict(entry);
    });
    this.prestartProcess();
  }

  /**
   * Runs a job and returns its result. When this settles, the job's process is idle or has exited.
   * @param lease The job's transactions are fenced like those of `lease.database`, and `lease.signal` aborts the job.
   * @param onMessage Receives what the job's handler passes to `sendMessage`.
   */
  async execute<Data extends object, Result, Message>(
    { kind }: JobDefinition<Data, Result, Message>,
    data: NoInfer<Data>,
    lease: LeaseContext,
    onMessage?: (message: Message) => void,
  ): Promise<Result> {
    const job: Job = { kind, data };
    const stopTimer = METRICS.jobs.startTimer({ kind });
    let outcome = 'done';
    try {
      lease.signal.throwIfAborted();
      const jobProcess = await this.acquire(kind);
      return (await jobProcess.execute(job, lease, {
        onMessage: (message) => onMessage?.(message as Message),
        tryRetain: (peakBytes) => this.tryRetain(jobProcess, peakBytes),
      })) as Result;
    } catch (error) {
      outcome = error instanceof TransientError ? 'interrupted' : 'failed';
      throw error;
    } finally {
      log.info({ ...getJobLogFields(job), outcome, seconds: Number(stopTimer({ outcome }).toFixed(3)) }, 'Job ended');
      this.prestartProcess();
    }
  }

  /** Returns the live process that became idle last, or else a new one. */
  private async acquire(jobKind: string): Promise<JobProcess> {
    for (;;) {
      const entry = [...this.idleEntries].at(-1);
      if (!entry) return JobProcess.start(this.options, jobKind);
      const jobProcess = await this.remove(entry);
      if (jobProcess?.isConnected) return jobProcess;
    }
  }

  private tryRetain(jobProcess: JobProcess, peakBytes: number): boolean {
    const { reuse, shutdownSignal } = this.options;
    if (!reuse || shutdownSignal.aborted || peakBytes > reuse.maxPeakBytes) return false;
    const entry: IdleEntry = {
      process: Promise.resolve(jobProcess),
      idleTimer: setTimeout(() => this.evict(entry), reuse.idleTimeoutMs),
    };
    this.idleEntries.add(entry);
    return true;
  }

  private prestartProcess(): void {
    const { prestart, shutdownSignal } = this.options;
    if (!prestart || shutdownSignal.aborted || this.idleEntries.size > 0) return;
    // If this fails, the next job starts its own process and reports any error.
    this.idleEntries.add({ process: JobProcess.start(this.options).catch(() => undefined) });
  }

  private evict(entry: IdleEntry): void {
    void this.remove(entry).then((jobProcess) => jobProcess?.kill());
  }

  private remove(entry: IdleEntry): IdleEntry['process'] {
    clearTimeout(entry.idleTimer);
    this.idleEntries.delete(entry);
    return entry.process;
  }
}
