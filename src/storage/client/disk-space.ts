import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, statfsSync, statSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

// Neo4j stops serving reads and writes as soon as one write fails, so writes are rejected before the disk is full.
// Every `homeDirectory` here is the home directory of a private Neo4j.

const MIB = 2 ** 20;
/** The size of the reserve file, and also the minimum of free space beside it. */
const MAX_RESERVE_BYTES = 64 * MIB;
const MAX_RESERVE_FRACTION = 0.1;
/** `server.memory.pagecache.size` in neo4j.conf, which bounds the data that the next checkpoint must flush. */
const PAGE_CACHE_BYTES = 1024 * MIB;

export function getTransactionLogDirectory(homeDirectory: string, databaseName: string): string {
  return join(homeDirectory, 'data', 'transactions', databaseName);
}

/** Returns how many bytes must be freed before writes are accepted, or 0 if there is enough space. */
export function getMissingBytes(homeDirectory: string): number {
  const { freeBytes, reserveBytes } = measureDisk(homeDirectory);
  if (freeBytes >= 2 * reserveBytes + PAGE_CACHE_BYTES) return 0;
  const requiredBytes = 2 * reserveBytes + estimateUnflushedBytes(homeDirectory);
  return Math.max(0, requiredBytes - freeBytes - getFileSize(getReservePath(homeDirectory)));
}

/** Returns a message for clients and operators if there is too little space for writes. It contains no path. */
export function describeDiskShortage(homeDirectory: string | undefined): string | undefined {
  const missingBytes = homeDirectory === undefined ? 0 : getMissingBytes(homeDirectory);
  if (missingBytes === 0) return undefined;
  return `The database is low on disk space, and accepts no writes until at least ${Math.ceil(missingBytes / MIB)} MiB are freed`;
}

/**
 * Deletes the reserve file if the disk is nearly full, so that Neo4j can finish its transactions, stop and recover.
 * Creates the file if there is enough space.
 */
export async function updateReserveFile(homeDirectory: string): Promise<void> {
  const path = getReservePath(homeDirectory);
  const { freeBytes, reserveBytes } = measureDisk(homeDirectory);
  if (freeBytes < reserveBytes) return rm(path, { force: true });
  if (getFileSize(path) >= reserveBytes || getMissingBytes(homeDirectory) > 0) return;
  // Random bytes occupy their full size on a file system that compresses. Another program may take the space first.
  await writeFile(path, randomBytes(reserveBytes)).catch(() => rm(path, { force: true }));
}

function measureDisk(homeDirectory: string): { freeBytes: number; reserveBytes: number } {
  const { bavail, blocks, bsize } = statfsSync(homeDirectory);
  const reserveBytes = Math.min(MAX_RESERVE_BYTES, Math.floor(MAX_RESERVE_FRACTION * blocks * bsize));
  // Some network and FUSE file systems report no size.
  return { freeBytes: blocks === 0 ? Infinity : bavail * bsize, reserveBytes };
}

/** Committed data stays in the page cache until a checkpoint, which also prunes the transaction logs that hold it. */
function estimateUnflushedBytes(homeDirectory: string): number {
  const directory = getTransactionLogDirectory(homeDirectory, 'neo4j');
  const fileNames = existsSync(directory) ? readdirSync(directory) : [];
  const logBytes = fileNames.reduce((sum, fileName) => sum + getFileSize(join(directory, fileName)), 0);
  return Math.min(logBytes, PAGE_CACHE_BYTES);
}

function getReservePath(homeDirectory: string): string {
  return join(homeDirectory, 'reserved-space');
}

function getFileSize(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}
