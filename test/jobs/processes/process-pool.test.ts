import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { InputError, TransientError } from '../../../src/common/errors.js';
import type { JobDefinition } from '../../../src/jobs/processes/job-definition.js';
import { ProcessPool, type ProcessPoolOptions } from '../../../src/jobs/processes/process-pool.js';
import { MemoryLimitError } from '../../../src/jobs/processes/watchdog.js';
import type { Database } from '../../../src/storage/client/database.js';
import { isAlive } from '../../support/command.js';
import { createTempFile } from '../../support/files.js';

const DIST_URL = new URL('../../../dist/', import.meta.url).href;
const ENTRY_POINT_SOURCE = `
  import { setTimeout as delay } from 'node:timers/promises';
  import { InputError } from '${DIST_URL}common/errors.js';
  import { processJobs } from '${DIST_URL}jobs/processes/child-processor.js';
  async function handleJob({ durationMs = 0, errorMessage }, { sendMessage }) {
    sendMessage(process.pid);
    await delay(durationMs);
    if (errorMessage) throw new InputError(errorMessage, 'CONFLICT');
    return process.pid;
  }
  await processJobs([{ kind: 'test', loadHandler: async () => handleJob }]);`;

interface TestJobData {
  readonly durationMs?: number;
  readonly errorMessage?: string;
}

/** The job sends its pid as a message, and returns it. The parent needs only the kind. */
const TEST_JOB = { kind: 'test' } as JobDefinition<TestJobData, number, number>;
/** The job runs no query, so it never connects. */
const DATABASE = { connection: { uri: 'bolt://127.0.0.1:0', username: 'neo4j', password: 'unused' } } as Database;
const REUSE = { idleTimeoutMs: 60_000, maxPeakBytes: Infinity };
const POLL = { timeout: 30_000 };

function createPool(options: Partial<ProcessPoolOptions>) {
  const shutdownController = new AbortController();
  const { signal } = shutdownController;
  onTestFinished(() => shutdownController.abort());
  const entryPoint = pathToFileURL(createTempFile('entry.mjs', ENTRY_POINT_SOURCE));
  const pool = new ProcessPool({ entryPoint, shutdownSignal: signal, ...options });
  const executeJob = (data: TestJobData = {}, onMessage?: (pid: number) => void) =>
    pool.execute(TEST_JOB, data, { database: DATABASE, signal }, onMessage);
  return { executeJob, shutdownController };
}

test('with reuse, a process runs jobs until one fails, and an idle process is killed at shutdown', async () => {
  const { executeJob, shutdownController } = createPool({ reuse: REUSE });
  const firstPid = await executeJob();
  expect(await executeJob()).toBe(firstPid);
  await expect(executeJob({ errorMessage: 'Invalid' })).rejects.toEqual(new InputError('Invalid', 'CONFLICT'));
  expect(isAlive(firstPid)).toBe(false);

  const secondPid = await executeJob();
  expect(isAlive(secondPid)).toBe(true);
  shutdownController.abort();
  await expect.poll(() => isAlive(secondPid), POLL).toBe(false);
});

test.each([
  ['its idle timeout has elapsed', { idleTimeoutMs: 1 }],
  ['it has exceeded maxPeakBytes', { maxPeakBytes: -1 }],
])('a reusable process is killed once %s', async (_, limit) => {
  const pid = await createPool({ reuse: { ...REUSE, ...limit } }).executeJob();
  await expect.poll(() => isAlive(pid), POLL).toBe(false);
});

test('with prestart, each job gets a new process', async () => {
  const { executeJob } = createPool({ prestart: true });
  const firstPid = await executeJob();
  expect(isAlive(firstPid)).toBe(false);
  expect(await executeJob()).not.toBe(firstPid);
});

test('a job whose process dies fails with a transient error', async () => {
  const job = createPool({}).executeJob({ durationMs: 60_000 }, (pid) => process.kill(pid, 'SIGKILL'));
  await expect(job).rejects.toThrow(TransientError);
  await expect(job).rejects.toThrow('SIGKILL');
});

test('a job that exceeds its memory limit fails', async () => {
  const { executeJob } = createPool({ limits: { memoryMegabytes: 40 } });
  await expect(executeJob({ durationMs: 60_000 })).rejects.toThrow(MemoryLimitError);
});
