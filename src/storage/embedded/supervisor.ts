import { rename } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { clearLockedPorts } from 'get-port';
import { getErrorMessage, InputError } from '../../common/errors.js';
import { MaintenanceDatabase } from '../client/database.js';
import { describeDiskShortage, getMissingBytes, updateReserveFile } from '../client/disk-space.js';
import { DatabasePanicError, InsufficientDiskSpaceError } from '../client/errors.js';
import { DataDirectory } from './data-directory.js';
import { type LaunchOptions, type PrivateNeo4j, startPrivateNeo4j } from './private-neo4j.js';

export interface SupervisedNeo4j extends Omit<PrivateNeo4j, 'exited' | 'kill'> {
  /** Resolves after `stop`, and rejects if Neo4j has exited and cannot be restarted. */
  readonly supervision: Promise<void>;
}

const CHECK_INTERVAL_MILLISECONDS = 500;
/** A start can fail for lack of disk space that is available again by the time that it is measured. */
const MAX_RESTART_ATTEMPTS = 3;

/** Starts a private Neo4j, and restarts it at the same address whenever it exits or panics. */
export async function supervisePrivateNeo4j(
  dataDirectoryPath: string,
  options: LaunchOptions = {},
): Promise<SupervisedNeo4j> {
  let neo4j = await startPrivateNeo4j(dataDirectoryPath, options);
  const { connection, passwordFile } = neo4j;
  const dataDirectory = new DataDirectory(dataDirectoryPath);
  const stopController = new AbortController();
  const { signal } = stopController;
  const supervise = async (): Promise<void> => {
    for (;;) {
      await monitorUntilExit(neo4j, dataDirectory, { ...options, signal });
      // The restart would overwrite the log that shows the cause.
      await rename(dataDirectory.logFile, `${dataDirectory.logFile}.died`).catch(() => undefined);
      (options.warn ?? options.log)?.(
        `The private Neo4j has died. Its last output is in ${dataDirectory.logFile}.died`,
      );
      neo4j = await restartNeo4j(dataDirectoryPath, { ...options, signal, port: Number(new URL(connection.uri).port) });
      if (neo4j.connection.uri !== connection.uri)
        throw new InputError('The private Neo4j died, and another program has taken its port', 'UNAVAILABLE');
    }
  };
  const supervision = supervise().catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  const stop = async (): Promise<void> => {
    stopController.abort();
    await Promise.allSettled([supervision]);
    await neo4j.stop();
  };
  return { connection, passwordFile, supervision, stop };
}

/** Maintains the reserve file, logs changes of disk space, and kills `neo4j` if it panics. Rejects if `signal` aborts. */
async function monitorUntilExit(
  neo4j: PrivateNeo4j,
  dataDirectory: DataDirectory,
  { log, warn = log, signal }: LaunchOptions,
): Promise<void> {
  const database = new MaintenanceDatabase(neo4j.connection);
  const state = { hasExited: false, isProbing: false, isDiskLow: false };
  void neo4j.exited.then(() => (state.hasExited = true));
  const probeForPanic = async (): Promise<void> => {
    state.isProbing = true;
    const error = await database.query('RETURN 1').catch((cause: unknown) => cause);
    state.isProbing = false;
    if (!(error instanceof DatabasePanicError)) return;
    warn?.(error.detail);
    // A shutdown in this state would corrupt the end of the transaction log.
    neo4j.kill();
  };
  try {
    while (!state.hasExited) {
      await updateReserveFile(dataDirectory.path);
      const diskShortage = describeDiskShortage(dataDirectory.path);
      if (state.isDiskLow !== Boolean(diskShortage))
        warn?.(`${dataDirectory.path}: ${diskShortage ?? 'There is enough disk space again, and writes are accepted'}`);
      state.isDiskLow = Boolean(diskShortage);
      // Not awaited, since an unresponsive Neo4j must not delay the other checks or a stop.
      if (!state.isProbing) void probeForPanic();
      await delay(CHECK_INTERVAL_MILLISECONDS, undefined, { signal });
    }
  } finally {
    await database.close();
  }
}

/** If recovery needs more disk space than there is, this waits until space has been freed. */
async function restartNeo4j(dataDirectoryPath: string, options: LaunchOptions): Promise<PrivateNeo4j> {
  const { warn = options.log, signal } = options;
  const { path } = new DataDirectory(dataDirectoryPath);
  for (let failureCount = 0; ;) {
    // Otherwise get-port does not return the same port again so soon.
    clearLockedPorts();
    try {
      return await startPrivateNeo4j(dataDirectoryPath, options);
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof InsufficientDiskSpaceError) && ++failureCount === MAX_RESTART_ATTEMPTS) throw error;
      warn?.(getErrorMessage(error));
    }
    while (getMissingBytes(path) > 0) await delay(CHECK_INTERVAL_MILLISECONDS, undefined, { signal });
  }
}
