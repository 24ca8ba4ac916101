// The child's side of a `JobProcess`.
import { on } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { constants, getPriority, setPriority } from 'node:os';
import { Worker } from 'node:worker_threads';
import { InputError, TransientError } from '../../common/errors.js';
import { resolvePackageFile } from '../../common/package-file.js';
import { Database, openStoreDriver, type Query } from '../../storage/client/database.js';
import type { JobDefinition } from './job-definition.js';
import { formatProcessTitle, type JobReport, type JobRequest, type SerializedError } from './protocol.js';

/** Reports each transaction, so that the watchdog does not kill a job that uses little CPU because it waits on Neo4j. */
class ActivityReportingDatabase extends Database {
  override transaction<Result>(callback: (query: Query) => Promise<Result>): Promise<Result> {
    return super.transaction(callback).finally(() => sendReport({ type: 'activity' }));
  }
}

/**
 * Runs the jobs that the parent sends, one at a time. It never resolves: the process ends when the parent kills it, or
 * when the heartbeat thread finds that the parent has died.
 */
export async function processJobs(definitions: readonly JobDefinition<never, unknown, unknown>[]): Promise<void> {
  lowerProcessPriority();
  new Worker(resolvePackageFile('dist/jobs/processes/heartbeat-thread.js'), { execArgv: [] });

  // All jobs come from one parent, so they use the same store.
  let driver: ReturnType<typeof openStoreDriver> | undefined;
  const requests = on(process, 'message') as AsyncIterable<[JobRequest]>;
  for await (const [{ kind, data, connection, fencingToken }] of requests) {
    process.title = formatProcessTitle(kind);
    try {
      const definition = definitions.find((candidate) => candidate.kind === kind);
      if (!definition) throw new Error(`The job kind "${kind}" is not registered with processJobs`);
      driver ??= openStoreDriver(connection);
      const handleJob = await definition.loadHandler();
      const result = await handleJob(data as never, {
        database: new ActivityReportingDatabase(connection, fencingToken, driver),
        sendMessage: (message) => sendReport({ type: 'message', message }),
      });
      process.title = formatProcessTitle();
      sendReport({ type: 'completed', result });
    } catch (error) {
      sendReport({ type: 'failed', error: serializeError(error) });
    }
  }
}

/** Makes this process yield the CPU to the API, and be the first that Linux kills when it runs out of memory. */
function lowerProcessPriority(): void {
  // Only root may raise a priority, so one that is already lower is kept.
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  writeFile('/proc/self/oom_score_adj', '1000').catch(() => undefined);
}

function sendReport(report: JobReport): void {
  process.send?.(report);
}

function serializeError(error: unknown): SerializedError {
  if (!(error instanceof InputError)) return { message: (error as Error).stack ?? String(error) };
  return { message: error.message, code: error.code, isTransient: error instanceof TransientError };
}
