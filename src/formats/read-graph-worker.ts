// The entry point of the worker thread that `readGraphInThread` starts.
import { parentPort, workerData } from 'node:worker_threads';
import type { ReadRequest } from './read-graph-in-thread.js';
import { readGraphWithReport } from './read-graph.js';

const { files, options } = workerData as ReadRequest;
parentPort?.postMessage(await readGraphWithReport(files, options));
