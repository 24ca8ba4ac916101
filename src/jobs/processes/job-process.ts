import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface, type Interface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { InputError, TransientError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { METRICS } from '../../common/metrics.js';
import type { LeaseContext } from '../coordination/lease-manager.js';
import {
  formatProcessTitle,
  HEARTBEAT_FD,
  type Job,
  type JobReport,
  type JobRequest,
  type SerializedError,
} from './protocol.js';
import { type JobLimits, startWatchdog } from './watchdog.js';

export interface JobProcessOptions {
  /** The module that the process runs. It must call `processJobs`. */
  readonly entryPoint: URL;
  readonly limits?: JobLimits;
}

interface ExecutionCallbacks {
  readonly onMessage: (message: unknown) => void;
  /** Called after a successful job. Returns whether the caller keeps the process for another job. */
  readonly tryRetain: (peakBytes: number) => boolean;
}

/** The parent's handle on a child process that runs jobs, one at a time. */
export class JobProcess {
  private readonly heartbeatLines: Interface;
  /** Resolves to the signal or the exit code that ended the process. */
  private readonly exited: Promise<string>;
  /** Identifies the latest job in the log entries for the process's output. */
  private logFields: object = {};

  private constructor(
    private readonly child: ChildProcess,
    private readonly limits: JobLimits,
  ) {
    this.heartbeatLines = createInterface({ input: child.stdio[HEARTBEAT_FD] as Readable });
    this.heartbeatLines.on('error', () => undefined);
    this.exited = new Promise((resolve) => child.on('exit', (code, signal) => resolve(String(signal ?? code))));
    for (const input of [child.stdout, child.stderr] as Readable[])
      createInterface({ input }).on('line', (line) => log.warn(this.logFields, line));
  }

  /** @param jobKind The kind of the first job, if it is known, for the process title. */
  static async start({ entryPoint, limits = {} }: JobProcessOptions, jobKind?: string): Promise<JobProcess> {
    // The watchdog, which reports the cause, must end the process before V8's heap limit does.
    const nodeFlags = limits.memoryMegabytes ? [`--max-old-space-size=${2 * limits.memoryMegabytes}`] : [];
    const child = spawn(process.execPath, [...nodeFlags, fileURLToPath(entryPoint)], {
      argv0: formatProcessTitle(jobKind),
      // Ctrl-C must reach only the parent, which would otherwise take the child's exit for a crash.
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', 'ipc', 'pipe'],
    });
    await once(child, 'spawn').catch((error: unknown) => {
      log.error({ err: error }, 'Failed to start a job process');
      throw new TransientError('The server lacks the resources to start a job process. Try again later');
    });
    return new JobProcess(child, limits);
  }

  get isConnected(): boolean {
    return this.child.connected;
  }

  /** Runs `job` and returns its result. When this settles, the process has either been retained or exited. */
  async execute(job: Job, { database, signal }: LeaseContext, callbacks: ExecutionCallbacks): Promise<unknown> {
    const { child } = this;
    this.logFields = getJobLogFields(job);
    let completion: { result: unknown } | undefined;
    let failure: Error | undefined;
    let onEnded = (): void => undefined;
    const ended = new Promise<void>((resolve) => (onEnded = resolve));
    const fail = (error: Error): void => {
      failure ??= error;
      onEnded();
    };
    const watchdog = startWatchdog(this.heartbeatLines, this.limits, fail);
    const onReport = (report: JobReport): void => {
      switch (report.type) {
        case 'message':
          return callbacks.onMessage(report.message);
        case 'activity':
          return watchdog.recordActivity();
        case 'failed':
          return fail(deserializeError(report.error));
        case 'completed':
          completion = report;
          return onEnded();
      }
    };
    const onAbort = (): void => fail(signal.reason as Error);
    child.on('message', onReport);
    signal.addEventListener('abort', onAbort);
    if (signal.aborted) onAbort();
    const request: JobRequest = { ...job, connection: database.connection, fencingToken: database.fencingToken };
    // Sending fails only if the process has died, which `exited` reports.
    child.send(request, () => undefined);

    const exitCause = await Promise.race([ended, this.exited]);
    const peakBytes = watchdog.stop();
    signal.removeEventListener('abort', onAbort);
    if (peakBytes > 0) METRICS.jobMemory.set({ kind: job.kind }, peakBytes);
    if (!(completion && callbacks.tryRetain(peakBytes))) await this.kill();
    // Removed only after the exit, because an aborted job may have completed just before it was killed.
    child.off('message', onReport);
    if (completion) return completion.result;
    throw failure ?? new TransientError(`The job process died (${String(exitCause)}). It may have run out of memory`);
  }

  /** Resolves when the process has exited. */
  async kill(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.exited;
  }
}

/** Returns the job's kind and, if its data has one, its `id`. */
export function getJobLogFields({ kind, data }: Job): { job: string; id: unknown } {
  return { job: kind, id: 'id' in data ? data.id : undefined };
}

function deserializeError({ message, code, isTransient }: SerializedError): Error {
  if (isTransient) return new TransientError(message);
  return code ? new InputError(message, code) : new Error(message);
}
