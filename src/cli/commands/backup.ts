import { existsSync } from 'node:fs';
import { InputError } from '../../common/errors.js';
import type { BackupLabel, BackupNode } from '../../storage/backup/backup-nodes.js';
import { assertCanBackUp, readStore } from '../../storage/backup/read-store.js';
import { restoreStore } from '../../storage/backup/restore-store.js';
import { readConnectionFromEnvironment } from '../../storage/client/connection-settings.js';
import { type Connection, Database, MaintenanceDatabase } from '../../storage/client/database.js';
import { DatabaseUnavailableError } from '../../storage/client/errors.js';
import { DataDirectory, DEFAULT_DATA_DIRECTORY } from '../../storage/embedded/data-directory.js';
import { findPrivateNeo4j, startPrivateNeo4j } from '../../storage/embedded/private-neo4j.js';
import { readBackup, writeBackup } from '../io/backup-file.js';
import { formatCount } from '../io/console.js';
import { openOutput } from '../io/output.js';
import type { BackupFlags } from '../options/server-commands.js';
import { onStopSignal } from '../process/stop-signals.js';

type DatabaseCallback = (database: Database, signal: AbortSignal) => Promise<void>;

const MAX_BACKUP_ATTEMPTS = 5;
const SUMMARIZED_TYPES = ['Graph', 'Alignment', 'Run', 'Decision'] as const;

export async function runBackupCommand(path: string, { dataDir }: BackupFlags): Promise<void> {
  // This throws, before Neo4j is started, if `path` is not writable.
  await openOutput(path, []);
  await withDatabase(dataDir, 'read', async (database, signal) =>
    console.error(`Backed up ${await createBackup(database, path, signal)} to ${path}`),
  );
}

export async function runRestoreCommand(path: string, { dataDir }: BackupFlags): Promise<void> {
  // The first pass validates the whole file before the database is modified.
  const counter = new NodeCounter();
  for await (const nodes of readBackup(path)) counter.add(nodes);
  await withDatabase(dataDir, 'write', (database, signal) => restoreStore(database, readBackup(path), signal));
  console.error(`Restored ${counter.formatSummary()} from ${path}`);
}

/** Writes a backup to `path`, and returns a summary of its content. It restarts if data is deleted while it reads. */
export async function createBackup(database: Database, path: string, signal?: AbortSignal): Promise<string> {
  const format = await assertCanBackUp(database);
  for (let attempt = 1; attempt <= MAX_BACKUP_ATTEMPTS; attempt++) {
    const counter = new NodeCounter();
    try {
      await writeBackup(path, format, counter.countPages(readStore(database), signal));
      return counter.formatSummary();
    } catch (error) {
      if (!(error instanceof InputError && error.code === 'NOT_FOUND')) throw error;
    }
  }
  throw new InputError(
    `Concurrent deletions or refreshes invalidated the backup ${MAX_BACKUP_ATTEMPTS} times. Try again later`,
  );
}

class NodeCounter {
  private readonly countsByLabel = new Map<BackupLabel, number>();

  add(nodes: readonly BackupNode[]): void {
    for (const { label } of nodes) this.countsByLabel.set(label, (this.countsByLabel.get(label) ?? 0) + 1);
  }

  /** Passes `pages` through and counts their nodes, until `signal` aborts. */
  async *countPages(pages: AsyncIterable<BackupNode[]>, signal?: AbortSignal): AsyncGenerator<BackupNode[]> {
    for await (const page of pages) {
      signal?.throwIfAborted();
      this.add(page);
      yield page;
    }
  }

  formatSummary(): string {
    const counts = SUMMARIZED_TYPES.map((type) =>
      formatCount(this.countsByLabel.get(`Kgfuse${type}`) ?? 0, type.toLowerCase()),
    );
    return new Intl.ListFormat('en-GB').format(counts);
  }
}

/** Runs `callback` on the database that `serve` would use. Starts the private Neo4j for it, unless that is running. */
async function withDatabase(
  dataDirectory: string | undefined,
  access: 'read' | 'write',
  callback: DatabaseCallback,
): Promise<void> {
  const abortController = new AbortController();
  const { signal } = abortController;
  onStopSignal(() => abortController.abort(new InputError('Interrupted before completion')), { once: true });

  const runCallback = async (connection: Connection): Promise<void> => {
    // A backup takes locks, which Neo4j counts as writes, and must be possible while disk space is low.
    const database = access === 'write' ? new Database(connection) : new MaintenanceDatabase(connection);
    try {
      await callback(database, signal);
    } catch (error) {
      throw error instanceof DatabaseUnavailableError ? new InputError(error.detail, error.code) : error;
    } finally {
      await database.close();
    }
  };

  const externalConnection = readConnectionFromEnvironment();
  if (externalConnection && dataDirectory !== undefined)
    throw new InputError('Give either --data-dir or NEO4J_URI, not both');
  const directory = dataDirectory ?? DEFAULT_DATA_DIRECTORY;
  const runningConnection = externalConnection ?? (await findPrivateNeo4j(directory));
  if (runningConnection) return runCallback(runningConnection);

  if (access === 'read' && !existsSync(new DataDirectory(directory).passwordFile))
    throw new InputError(`${directory} contains no kgfuse data`);
  const neo4j = await startPrivateNeo4j(directory, { log: console.error, signal }).catch((error: unknown) => {
    throw signal.aborted ? signal.reason : error;
  });
  await runCallback(neo4j.connection).finally(() => neo4j.stop());
}
