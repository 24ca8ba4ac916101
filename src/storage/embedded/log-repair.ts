import { existsSync } from 'node:fs';
import { readdir, readFile, stat, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import crc32c from 'crc-32/crc32c.js';
import { getTransactionLogDirectory } from '../client/disk-space.js';

// When a write to one of its logs fails midway, Neo4j leaves its buffer uncleared, and on shutdown appends the bytes
// that it had already written a second time (PhysicalFlushableChannel.prepareForFlush, called again by close). Recovery
// parses them as the rest of the incomplete record, and fails. That record was never acknowledged, so it is truncated.
//
// Neo4j's `fail_on_corrupted_log_files=false` is no substitute: it truncates the log after any exception during
// recovery, wherever that occurs, and so can discard acknowledged transactions.

/** The layout below is that of this log format, which the Neo4j version in neo4j/pom.xml writes. */
const LOG_FORMAT_VERSION = 9;
const KERNEL_VERSION = 20;
const HEADER_BYTES = 128;
/** A commit entry is a kernel version, an entry type, a transaction id, a time and a checksum, in little-endian. */
const COMMIT_ENTRY = { type: 5, idOffset: 2, timeOffset: 10, byteLength: 22 };
const START_ENTRY_TYPE = 1;
const CHECKPOINT_RECORD_BYTES = 232;
const CHECKSUM_BYTES = 4;
/** These distinguish a commit entry's time from other bytes that follow the same prefix. */
const MIN_COMMIT_TIME = BigInt(Date.UTC(2020, 0));
const MAX_COMMIT_TIME = BigInt(Date.UTC(2200, 0));
/** A log that grows during this time has a writer, such as a Neo4j in another container, which `ps` does not list. */
const WRITER_DETECTION_MILLISECONDS = 1000;

const LOG_TYPES = [
  { prefix: 'neostore.transaction.db.', findValidLength: findValidTransactionLogLength },
  { prefix: 'checkpoint.', findValidLength: findValidCheckpointLogLength },
];

/** Truncates an incomplete last record in each log of the stopped Neo4j in `homeDirectory`. */
export async function repairLogs(homeDirectory: string, log: (line: string) => void): Promise<void> {
  const directories = ['neo4j', 'system'].map((name) => getTransactionLogDirectory(homeDirectory, name));
  for (const directory of directories.filter(existsSync)) {
    const fileNames = await readdir(directory);
    for (const { prefix, findValidLength } of LOG_TYPES) {
      const versions = fileNames.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
      const path = join(directory, prefix + String(Math.max(...versions.map(Number).filter(Number.isInteger))));
      if (!existsSync(path)) continue;
      const content = await readFile(path);
      if (content.length <= HEADER_BYTES || content[0] !== LOG_FORMAT_VERSION) continue;
      if (content[HEADER_BYTES] !== KERNEL_VERSION) continue;
      const validLength = findValidLength(content);
      if (validLength === content.length) continue;
      await delay(WRITER_DETECTION_MILLISECONDS);
      if ((await stat(path)).size !== content.length) continue;
      await truncate(path, validLength);
      log(`Truncated ${content.length - validLength} bytes of an incomplete write at the end of ${path}`);
    }
  }
}

/**
 * Returns the offset after the last transaction that has a valid checksum. If a whole commit entry follows, the
 * damage is not an incomplete write: the whole length is returned, and Neo4j reports the error.
 */
export function findValidTransactionLogLength(content: Buffer): number {
  const { type, idOffset, byteLength } = COMMIT_ENTRY;
  const prefix = Buffer.of(KERNEL_VERSION, type);
  let [validLength, lastId, hasLaterCommit] = [HEADER_BYTES, -1n, false];
  // The CRC-32C of the bytes from `validLength` to `checksumEnd`.
  let [checksum, checksumEnd] = [0, HEADER_BYTES];
  let offset = HEADER_BYTES;
  while ((offset = content.indexOf(prefix, offset + 1)) >= 0 && offset + byteLength <= content.length) {
    const [id, end] = [content.readBigInt64LE(offset + idOffset), offset + byteLength];
    if (offset < validLength || id <= lastId) continue;
    checksum = crc32c.buf(content.subarray(checksumEnd, end - CHECKSUM_BYTES), checksum);
    checksumEnd = end - CHECKSUM_BYTES;
    if (checksum === content.readInt32LE(checksumEnd)) {
      [validLength, lastId, hasLaterCommit] = [end, id, false];
      [checksum, checksumEnd] = [0, end];
    } else if (isCommitEntry(content, offset)) {
      hasLaterCommit = true;
    }
  }
  return hasLaterCommit || hasUnknownKernelVersion(content, validLength) ? content.length : validLength;
}

/** Whether a transaction of another kernel version starts at `startOffset`, and is committed. */
function hasUnknownKernelVersion(content: Buffer, startOffset: number): boolean {
  const kernelVersion = content[startOffset];
  if (kernelVersion === KERNEL_VERSION || content[startOffset + 1] !== START_ENTRY_TYPE) return false;
  const prefix = Buffer.of(kernelVersion, COMMIT_ENTRY.type);
  for (let offset = startOffset; (offset = content.indexOf(prefix, offset + 1)) >= 0;)
    if (isCommitEntry(content, offset)) return true;
  return false;
}

/** Returns the offset after the last record that has a valid checksum. */
export function findValidCheckpointLogLength(content: Buffer): number {
  let validLength = HEADER_BYTES;
  for (let end = HEADER_BYTES + CHECKPOINT_RECORD_BYTES; end <= content.length; end += CHECKPOINT_RECORD_BYTES)
    if (hasValidChecksum(content.subarray(end - CHECKPOINT_RECORD_BYTES, end))) validLength = end;
  return validLength;
}

/** `record` ends with the CRC-32C of its other bytes. */
function hasValidChecksum(record: Buffer): boolean {
  const checksumOffset = record.length - CHECKSUM_BYTES;
  return crc32c.buf(record.subarray(0, checksumOffset)) === record.readInt32LE(checksumOffset);
}

/** Whether the entry at `offset` has a plausible commit time, and is followed by a start entry or the end of the log. */
function isCommitEntry(content: Buffer, offset: number): boolean {
  const end = offset + COMMIT_ENTRY.byteLength;
  if (end > content.length) return false;
  const time = content.readBigInt64LE(offset + COMMIT_ENTRY.timeOffset);
  const isBoundary =
    end === content.length || (content[end] === content[offset] && content[end + 1] === START_ENTRY_TYPE);
  return isBoundary && time > MIN_COMMIT_TIME && time < MAX_COMMIT_TIME;
}
