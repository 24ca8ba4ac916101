import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { InputError } from '../common/errors.js';
import { resolvePackageFile } from '../common/package-file.js';
import type { GraphWithReport } from './io/read-report.js';
import type { ReadOptions } from './read-graph.js';

export interface ReadRequest {
  readonly files: readonly string[];
  readonly options: ReadOptions;
}

/** Runs `readGraphWithReport` in a worker thread, so that two graphs can be read in parallel. */
export async function readGraphInThread(
  files: readonly string[],
  options: ReadOptions,
  signal: AbortSignal,
): Promise<GraphWithReport> {
  const request: ReadRequest = { files, options };
  const worker = new Worker(resolvePackageFile('dist/formats/read-graph-worker.js'), {
    workerData: request,
    execArgv: [],
  });
  try {
    const [result] = (await once(worker, 'message', { signal })) as [GraphWithReport];
    return result;
  } catch (error) {
    // Structured cloning does not preserve an error's class.
    throw error instanceof Error && error.name === 'InputError' ? new InputError(error.message) : error;
  } finally {
    void worker.terminate();
  }
}
