import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { parentPort, Worker } from 'node:worker_threads';
import { allocateSharedInts } from '../../graph/collections/typed-arrays.js';

/**
 * A parallel loop over independent rows: given its input, a task returns the function that processes the rows
 * [from, to). Each row writes to its own range of the shared arrays in the input, so the result does not depend on
 * scheduling.
 */
export type BatchTask<Input> = (input: Input) => (from: number, to: number) => void;
type BatchTasks = Record<string, BatchTask<never>>;

interface Job {
  readonly task: string;
  readonly input: unknown;
  readonly rowCount: number;
  /** The first row that no thread has taken yet. */
  readonly cursor: Int32Array;
}

/** The maximum size of a batch. It balances the load, and keeps the features of a batch in the processor's cache. */
export const ROWS_PER_BATCH = 32;

/**
 * A parallel-for over shared memory. The calling thread takes part, and does not wait for workers that are still
 * loading.
 */
export class ThreadPool<Tasks extends BatchTasks> {
  private readonly workers: Worker[];
  private pendingRowCount = 0;
  private workerError: Error | undefined;
  private notify: (() => void) | undefined;

  /**
   * @param workerScript A module that passes the same `tasks` to `serveTasks`.
   * @param threadCount Includes the calling thread.
   * @param signal Once it is aborted, `runTask` throws its reason.
   */
  constructor(
    private readonly tasks: Tasks,
    workerScript: URL,
    threadCount: number,
    private readonly signal?: AbortSignal,
  ) {
    this.workers = Array.from({ length: threadCount - 1 }, () =>
      new Worker(workerScript, { execArgv: [] })
        .on('message', (processedRowCount: number) => {
          this.pendingRowCount -= processedRowCount;
          this.notify?.();
        })
        .on('error', (error: Error) => {
          this.workerError = error;
          this.notify?.();
        }),
    );
  }

  async runTask<Name extends keyof Tasks & string>(
    task: Name,
    input: Parameters<Tasks[Name]>[0],
    rowCount: number,
  ): Promise<void> {
    this.signal?.throwIfAborted();
    const job: Job = { task, input, rowCount, cursor: allocateSharedInts(1) };
    this.pendingRowCount = rowCount;
    for (const worker of this.workers) worker.postMessage(job);
    const processedRowCount = processBatches(this.tasks, job);
    this.pendingRowCount -= processedRowCount;
    await yieldToEventLoop();
    while (this.pendingRowCount > 0 && !this.workerError) await new Promise<void>((resolve) => (this.notify = resolve));
    if (this.workerError) throw this.workerError;
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }
}

/** Runs the jobs that a `ThreadPool` sends to this worker thread. */
export function serveTasks(tasks: BatchTasks): void {
  parentPort?.on('message', (job: Job) => parentPort?.postMessage(processBatches(tasks, job)));
}

function processBatches(tasks: BatchTasks, { task, input, rowCount, cursor }: Job): number {
  let processBatch: ((from: number, to: number) => void) | undefined;
  let processedRowCount = 0;
  for (let batchStart; (batchStart = Atomics.add(cursor, 0, ROWS_PER_BATCH)) < rowCount;) {
    processBatch ??= tasks[task](input as never);
    const batchEnd = Math.min(batchStart + ROWS_PER_BATCH, rowCount);
    processBatch(batchStart, batchEnd);
    processedRowCount += batchEnd - batchStart;
  }
  return processedRowCount;
}
