import { LRUCache } from 'lru-cache';
import type { MessageBus } from '../../jobs/coordination/message-bus.js';
import type { ClientIdentity } from '../requests/idempotency.js';
import type { ImportListener, ImportProgress } from './graph-requests.js';

const MAX_TRACKED_IMPORTS = 10_000;
/** Entries expire, because a replica that crashes never publishes the end of its imports. */
const PROGRESS_TTL_MS = 3_600_000;

type RequestId = string | null | undefined;

/** The progress of the imports that are running on any replica, by client and `requestId`. */
export class ImportProgressTracker {
  private readonly progressByKey = new LRUCache<string, ImportProgress>({
    max: MAX_TRACKED_IMPORTS,
    ttl: PROGRESS_TTL_MS,
  });

  constructor(private readonly bus: MessageBus) {
    // Setting a key to undefined deletes it.
    bus.on('importProgress', (key, progress) => this.progressByKey.set(key, (progress ?? undefined) as ImportProgress));
  }

  /** Returns undefined before the import has started and after it has ended. */
  getProgress(client: ClientIdentity, requestId: RequestId): ImportProgress | undefined {
    return this.progressByKey.get(encodeProgressKey(client, requestId));
  }

  /** Calls `runImport`, and publishes the progress that it reports to `listener` until it ends. */
  async trackImport<Result>(
    client: ClientIdentity,
    requestId: RequestId,
    runImport: (listener: ImportListener) => Promise<Result>,
  ): Promise<Result> {
    const key = encodeProgressKey(client, requestId);
    const onProgress = (progress: ImportProgress | null): void => this.bus.publish('importProgress', key, progress);
    onProgress({ step: 'waiting', share: 0 });
    try {
      return await runImport({ onProgress });
    } finally {
      onProgress(null);
    }
  }
}

function encodeProgressKey({ name }: ClientIdentity, requestId: RequestId): string {
  return JSON.stringify([name, requestId]);
}
