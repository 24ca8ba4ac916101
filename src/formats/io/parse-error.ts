import { getErrorMessage, InputError } from '../../common/errors.js';
import type { Source } from './source.js';

const MAX_MESSAGE_LENGTH = 400;

/** Runs `parse`, and rethrows any error as an `InputError` that starts with the name of `source`. */
export async function withFileContext<T>(source: Source, parse: () => Promise<T>): Promise<T> {
  try {
    return await parse();
  } catch (error) {
    if (error instanceof InputError) throw error;
    // Truncate in the middle: a parser may quote a token of any length, and give the line number after it.
    const message = getErrorMessage(error);
    const halfLength = MAX_MESSAGE_LENGTH / 2;
    const truncatedMessage =
      message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, halfLength)}…${message.slice(-halfLength)}` : message;
    throw new InputError(`${source.name}: ${truncatedMessage}`);
  }
}

/** Runs `action`, and prefixes any error with `line`. */
export function withLineContext<T>(line: number, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw addLineToError(line, error);
  }
}

/** Prefixes the message of `cause` with `line`. An `InputError` already has its location, and is returned unchanged. */
export function addLineToError(line: number, cause: unknown): Error {
  return cause instanceof InputError ? cause : new Error(`line ${line}: ${getErrorMessage(cause)}`, { cause });
}
