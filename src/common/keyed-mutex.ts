import pLimit, { type LimitFunction } from 'p-limit';
import { getOrCreate } from './memoize.js';

/** A mutex for each key: tasks with the same key run one at a time, in FIFO order. */
export class KeyedMutex<Key> {
  private readonly queues = new Map<Key, LimitFunction>();

  runExclusive<T>(key: Key, task: () => Promise<T>): Promise<T> {
    const queue = getOrCreate(this.queues, key, () => pLimit(1));
    return queue(task).finally(() => queue.activeCount + queue.pendingCount === 0 && this.queues.delete(key));
  }
}
