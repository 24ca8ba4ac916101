import { type Job, Queue, Worker } from 'bullmq';
import { log } from '../../common/log.js';
import { getOrCreate } from '../../common/memoize.js';
import type { RedisClient } from '../coordination/redis-client.js';
import type { JobQueue, QueuedJob, QueueWorker, WorkerOptions } from './job-queue.js';

/** The delay before a worker polls again after an error. */
const WORKER_RETRY_DELAY_MS = 1000;

/** A `JobQueue` on BullMQ and Redis. */
export class BullMqQueue<Data> implements JobQueue<Data> {
  private readonly queuesByName = new Map<string, Queue>();

  constructor(private readonly redis: RedisClient) {}

  get isConnected(): boolean {
    return this.redis.isConnected;
  }

  async add(queueName: string, { id, name, data }: QueuedJob<Data>): Promise<void> {
    try {
      await this.getQueue(queueName).add(name, data, { jobId: id, removeOnComplete: true, removeOnFail: true });
    } catch (error) {
      if (this.isConnected) throw error;
    }
  }

  startWorker(queueName: string, options: WorkerOptions<Data>): QueueWorker {
    const { processJob, onCompleted, onFailed } = options;
    const redeliveryTimeoutMs = 1000 * options.redeliveryTimeoutSeconds;
    let abandonActiveJob = (): void => undefined;
    const processUntilAbandoned = ({ data }: Job<Data>): Promise<void> =>
      Promise.race([processJob(data), new Promise<void>((resolve) => (abandonActiveJob = resolve))]);
    const worker = new Worker<Data>(queueName, processUntilAbandoned, {
      connection: this.redis.openConnection({ maxRetriesPerRequest: null }),
      prefix: this.redis.prefix,
      // BullMQ redelivers a job after its lock has expired and up to two checks for stalled jobs have run.
      lockDuration: redeliveryTimeoutMs / 2,
      stalledInterval: redeliveryTimeoutMs / 4,
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      runRetryDelay: WORKER_RETRY_DELAY_MS,
    })
      .on('completed', () => onCompleted())
      .on('failed', (job, error) => onFailed(error, job?.data))
      .on('error', (error) => log.debug({ err: error }, 'Queue worker error'));
    return {
      pause: () => worker.pause(true).then(abandonActiveJob),
      resume: async (): Promise<void> => {
        if (worker.isPaused()) await worker.resume();
      },
      close: () => worker.close(),
    };
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.queuesByName.values()].map((queue) => queue.close()));
  }

  private getQueue(name: string): Queue {
    const { commandConnection: connection, prefix } = this.redis;
    return getOrCreate(this.queuesByName, name, () =>
      new Queue(name, { connection, prefix, skipVersionCheck: true }).on('error', () => undefined),
    );
  }
}
