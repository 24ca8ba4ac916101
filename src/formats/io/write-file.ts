import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { InputError } from '../../common/errors.js';
import { describeFileError, isGzipped, toSource } from './source.js';

export type FileContent = Iterable<string> | AsyncIterable<string | Uint8Array>;

export function createWriteError(file: string, cause: unknown): InputError {
  return new InputError(`${file}: cannot be written: ${describeFileError(cause)}`);
}

/**
 * Replaces `file` atomically, through a temporary file. The content is gzipped if the name ends in `.gz`.
 * @param options `isCompressed` if `content` is already gzipped, and the permission `mode` of the file.
 */
export async function writeFileAtomically(
  file: string,
  content: FileContent,
  { isCompressed = false, mode = 0o666 } = {},
): Promise<void> {
  const temporaryFile = `${file}.${randomUUID().slice(0, 8)}.part`;
  try {
    // Without `flush`, a power failure after the rename could lose both the old and the new content.
    const output = createWriteStream(temporaryFile, { highWaterMark: 1 << 22, mode, flush: true });
    await (isGzipped(toSource(file)) && !isCompressed
      ? pipeline(content, createGzip(), output)
      : pipeline(content, output));
    await rename(temporaryFile, file);
  } catch (error) {
    await rm(temporaryFile, { force: true });
    throw error instanceof Error && 'syscall' in error ? createWriteError(file, error) : error;
  }
}
