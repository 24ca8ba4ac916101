import type { CombinedError } from '@urql/core';

/** `code` is an error code of the API, or UNREACHABLE if no response arrived. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly code: string,
  ) {
    super(message);
  }
}

export function createUnreachableError(): ApiError {
  return new ApiError('The server cannot be reached. Check that it is running, and your connection.', 'UNREACHABLE');
}

export function toApiError({ graphQLErrors }: CombinedError): ApiError {
  const firstError = graphQLErrors.at(0);
  return firstError ? new ApiError(firstError.message, String(firstError.extensions.code)) : createUnreachableError();
}

export function hasErrorCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof ApiError && codes.includes(error.code);
}

/** Whether the same request may succeed later. */
export function isRetryable(error: unknown): boolean {
  return hasErrorCode(error, 'UNREACHABLE', 'UNAVAILABLE', 'RATE_LIMITED');
}

/**
 * Returns `value`, or throws NOT_FOUND if it is absent.
 * @param typeName Names the missing object in the error message.
 */
export function requireFound<Value>(value: Value | null | undefined, typeName: string): Value {
  if (value == null) throw new ApiError(`There is no such ${typeName}. It may have been deleted.`, 'NOT_FOUND');
  return value;
}
