export interface QueuedJob<Data> {
  /** Adding a job has no effect while its queue has a waiting or active job with the same id. */
  readonly id: string;
  readonly name: string;
  /** Must be serializable as JSON. */
  readonly data: Data;
}

export interface WorkerOptions<Data> {
  /** The time within which the job of a worker that has died is delivered to another worker. */
  readonly redeliveryTimeoutSeconds: number;
  readonly processJob: (data: Data) => Promise<void>;
  /** Called once the job's id is free again. */
  readonly onCompleted: () => void;
  readonly onFailed: (error: Error, data: Data | undefined) => void;
}

/** Processes the jobs of one queue, one at a time. */
export interface QueueWorker {
  /** Stops taking jobs, and completes the active one without waiting for `processJob`. */
  pause(): Promise<void>;
  /** Has no effect unless the worker is paused. */
  resume(): Promise<void>;
  /** Stops taking jobs, and waits for the active one. */
  close(): Promise<void>;
}

/**
 * Named FIFO queues that several processes share. A job may be lost or delivered twice, so producers must add pending
 * jobs again periodically, and processing must be idempotent. Failed jobs are not retried.
 */
export interface JobQueue<Data> {
  readonly isConnected: boolean;
  /** Drops the job if the queue is disconnected. */
  add(queueName: string, job: QueuedJob<Data>): Promise<void>;
  startWorker(queueName: string, options: WorkerOptions<Data>): QueueWorker;
  /** Releases the resources of `add`. Workers are closed separately. */
  close(): Promise<void>;
}
