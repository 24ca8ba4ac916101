import { constants } from 'node:fs';
import { access } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createWriteError, type FileContent, writeFileAtomically } from '../../formats/io/write-file.js';

type OutputWriter = (content: FileContent, options?: { isCompressed?: boolean }) => Promise<void>;

/**
 * Checks that a destination is writable before the work is done, and returns a function that replaces it atomically.
 * @param path Undefined for standard output.
 * @param reservedPaths The command's inputs and other outputs, which must not be overwritten.
 */
export async function openOutput(
  path: string | undefined,
  reservedPaths: readonly (string | undefined)[],
): Promise<OutputWriter> {
  if (path === undefined) return writeToStandardOutput;
  if (reservedPaths.some((reserved) => reserved && resolve(reserved) === resolve(path)))
    throw createWriteError(path, 'it is also an input or another output');
  await access(dirname(path), constants.W_OK).catch((error: unknown) => {
    throw createWriteError(path, error);
  });
  return (content, options) => writeFileAtomically(path, content, options);
}

export function formatJsonLine(value: object): string {
  return `${JSON.stringify(value)}\n`;
}

async function writeToStandardOutput(content: FileContent): Promise<void> {
  try {
    await pipeline(content, process.stdout);
  } catch (error) {
    // A reader such as `head` may close the pipe early.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}
