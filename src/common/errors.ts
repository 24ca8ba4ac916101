export type InputErrorCode = 'BAD_INPUT' | 'NOT_FOUND' | 'CONFLICT' | 'UNAVAILABLE';

/** An error that the user can correct. Its message is written for end users, and is safe to send to any client. */
export class InputError extends Error {
  override readonly name = 'InputError';

  constructor(
    message: string,
    readonly code: InputErrorCode = 'BAD_INPUT',
  ) {
    super(message);
  }
}

/** A retryable error: the operation was valid, and may succeed on another attempt. */
export class TransientError extends InputError {
  constructor(message: string) {
    super(message, 'UNAVAILABLE');
  }
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Starts the message of an `InputError` with `prefix`, such as a file name. Any other error is returned unchanged. */
export function addErrorPrefix(prefix: string, error: unknown): unknown {
  return error instanceof InputError ? new InputError(`${prefix}: ${error.message}`, error.code) : error;
}

/** Runs `action`, and applies `addErrorPrefix` to its error. */
export function withErrorPrefix<Result>(prefix: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw addErrorPrefix(prefix, error);
  }
}
