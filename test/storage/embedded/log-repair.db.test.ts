import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import crc32c from 'crc-32/crc32c.js';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { getTransactionLogDirectory } from '../../../src/storage/client/disk-space.js';
import { DataDirectory } from '../../../src/storage/embedded/data-directory.js';
import {
  findValidCheckpointLogLength,
  findValidTransactionLogLength,
  repairLogs,
} from '../../../src/storage/embedded/log-repair.js';
import { useTempStore } from '../../support/temp-store.js';

const HEADER_BYTES = 128;
const store = useTempStore();

/** Real logs, so that these tests fail if a new Neo4j changes the format. Nothing writes to those of `system`. */
function readSystemLog(fileName: string) {
  return readFileSync(join(getTransactionLogDirectory(new DataDirectory(store.dataDir).path, 'system'), fileName));
}

/** Returns the offsets at which a commit entry ends and the next transaction starts, and both ends of the log. */
function findTransactionBoundaries(content: Buffer) {
  const boundaryPattern = new RegExp(`${String.fromCharCode(20, 5)}.{20}(?=${String.fromCharCode(20, 1)}|$)`, 'gs');
  return [HEADER_BYTES, ...[...content.toString('latin1').matchAll(boundaryPattern)].map(({ index }) => index + 22)];
}

test('wherever a write fails and whatever part is repeated, exactly the complete transactions remain', () => {
  const content = readSystemLog('neostore.transaction.db.0');
  const boundaries = findTransactionBoundaries(content);
  expect(boundaries.length).toBeGreaterThan(10);
  expect(content[0]).toBe(9);
  expect(findValidTransactionLogLength(content)).toBe(content.length);
  const nearBoundary = fc.tuple(fc.constantFrom(...boundaries.slice(1, -1)), fc.integer({ min: -24, max: 24 }));
  const failureOffsets = fc.oneof(
    fc.integer({ min: HEADER_BYTES + 1, max: content.length }),
    nearBoundary.map(([boundary, distance]) => boundary + distance),
  );
  const property = fc.property(failureOffsets, fc.nat(), (failureOffset, randomNumber) => {
    const bufferStart = HEADER_BYTES + (randomNumber % (failureOffset - HEADER_BYTES));
    const damaged = Buffer.concat([content.subarray(0, failureOffset), content.subarray(bufferStart, failureOffset)]);
    // The repeated bytes can complete a transaction by chance.
    const isIntact = (end: number) => damaged.subarray(0, end).equals(content.subarray(0, end));
    expect(findValidTransactionLogLength(damaged)).toBe(boundaries.findLast(isIntact));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('damage to a committed transaction truncates nothing', () => {
  const content = readSystemLog('neostore.transaction.db.0');
  for (const boundary of findTransactionBoundaries(content).slice(0, -1)) {
    const damaged = Buffer.from(content).fill(0xab, boundary + 10, boundary + 20);
    expect(findValidTransactionLogLength(damaged)).toBe(content.length);
  }
});

test('transactions of an unknown kernel version are not truncated', () => {
  const content = readSystemLog('neostore.transaction.db.0');
  const [start, end] = findTransactionBoundaries(content).slice(-2);
  content[start] = content[end - 22] = 21;
  content.writeInt32LE(crc32c.buf(content.subarray(start, end - 4)), end - 4);
  expect(findValidTransactionLogLength(content)).toBe(content.length);
});

test('a log is truncated only if its kernel version is known and nothing writes to it', async () => {
  const homeDirectory = join(store.dataDir, 'copy');
  const directory = getTransactionLogDirectory(homeDirectory, 'neo4j');
  mkdirSync(directory, { recursive: true });
  const [transactionPath, checkpointPath] = ['neostore.transaction.db.0', 'checkpoint.0'].map((name) =>
    join(directory, name),
  );
  const content = readSystemLog('neostore.transaction.db.0');
  writeFileSync(transactionPath, Buffer.concat([content, Buffer.of(20, 1)]));
  writeFileSync(checkpointPath, Buffer.concat([content.subarray(0, HEADER_BYTES), Buffer.alloc(300, 21)]));
  const log = vi.fn();

  const writer = setInterval(() => appendFileSync(transactionPath, 'x'), 10);
  onTestFinished(() => clearInterval(writer));
  await repairLogs(homeDirectory, log);
  expect(log).not.toHaveBeenCalled();

  clearInterval(writer);
  await repairLogs(homeDirectory, log);
  expect(log).toHaveBeenCalledExactlyOnceWith(expect.stringContaining(transactionPath));
  expect(readFileSync(transactionPath).equals(content)).toBe(true);
});

test.each([1, 116, 231])('a checkpoint record that failed after %i bytes is truncated', (byteCount) => {
  const content = readSystemLog('checkpoint.0');
  const incompleteRecord = content.subarray(HEADER_BYTES, HEADER_BYTES + byteCount);
  expect(findValidCheckpointLogLength(Buffer.concat([content, incompleteRecord, incompleteRecord]))).toBe(
    content.length,
  );
});
