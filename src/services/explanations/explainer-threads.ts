import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { InputError, TransientError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { resolvePackageFile } from '../../common/package-file.js';
import type { EncodedExplanation } from '../../linkage/explanation/evidence.js';
import type { EntityPair } from '../../linkage/pairs/pair-table.js';
import type { Connection } from '../../storage/client/database.js';
import type { ExplainedRun } from './restore-explainer.js';

/** The limit on the entities, triples and literals of a run's graphs together. */
export const MAX_EXPLAINED_ITEMS = 5_000_000;
const MAX_THREADS = 2;
const MAX_HEAP_MEGABYTES = 2048;
const IDLE_TIMEOUT_MS = 10 * 60_000;

/**
 * Computes the evidence for pairs that a run did not store. That needs the run's graphs in memory, so each recently
 * queried run has a worker thread, which keeps the loading and the computation off the server's event loop.
 */
export class ExplainerThreads {
  /** With one request at a time, a thread's next message is the response, and no busy thread is evicted. */
  private readonly limitConcurrency = pLimit(1);
  private readonly workersByRun = new LRUCache<number, Worker>({
    max: MAX_THREADS,
    maxSize: MAX_EXPLAINED_ITEMS,
    ttl: IDLE_TIMEOUT_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: (worker) => void worker.terminate(),
  });

  constructor(private readonly connection: Connection) {}

  /**
   * Rejects with an `InputError` if the run's graphs exceed `MAX_EXPLAINED_ITEMS`.
   * @param pair Side ids of entities in the graph versions of `explainedRun`.
   */
  explainPair(explainedRun: ExplainedRun, pair: EntityPair): Promise<EncodedExplanation> {
    const runId = explainedRun.run.id;
    return this.limitConcurrency(async () => {
      const worker = this.workersByRun.get(runId) ?? this.startWorker(explainedRun);
      worker.postMessage(pair);
      return receiveExplanation(worker).catch((error: unknown) => {
        this.workersByRun.delete(runId);
        log.warn({ err: error, run: runId }, 'An explainer thread failed');
        throw new TransientError(`The graphs of Run:${runId} could not be loaded. The server log has the cause`);
      });
    });
  }

  close(): void {
    this.workersByRun.clear();
  }

  private startWorker(explainedRun: ExplainedRun): Worker {
    const { run, graphs } = explainedRun;
    const size = graphs.reduce((sum, graph) => sum + graph.entityCount + graph.tripleCount + graph.literalCount, 0);
    if (size > MAX_EXPLAINED_ITEMS) {
      throw new InputError(
        `Run:${run.id} did not store this pair, and its graphs have ${size} entities, triples and literals, which is over the limit of ${MAX_EXPLAINED_ITEMS} for explaining such pairs. Use diff, or kgfuse align --why`,
      );
    }
    const worker = new Worker(resolvePackageFile('dist/services/explanations/explainer-worker-entry.js'), {
      workerData: { connection: this.connection, explainedRun },
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MEGABYTES },
      execArgv: [],
    });
    // A request receives the errors that occur during it. Any other would be an uncaught exception.
    worker.on('error', () => undefined);
    worker.once('exit', () => this.workersByRun.peek(run.id) === worker && this.workersByRun.delete(run.id));
    this.workersByRun.set(run.id, worker, { size });
    return worker;
  }
}

/** Rejects if `worker` fails or exits before its next message. */
async function receiveExplanation(worker: Worker): Promise<EncodedExplanation> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  worker.once('exit', abort);
  try {
    return ((await once(worker, 'message', { signal: controller.signal })) as [EncodedExplanation])[0];
  } finally {
    worker.off('exit', abort);
  }
}
