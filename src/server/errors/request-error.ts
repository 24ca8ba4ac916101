import { GraphQLError } from 'graphql';

/** With `spec`, a client that accepts only application/json gets 200, as GraphQL over HTTP specifies. */
const BAD_OPERATION = { status: 400, spec: true };

/** A message may quote a variable of any size, and is sent outside the response budget. */
const MAX_MESSAGE_LENGTH = 4096;

const HTTP_RESPONSES = {
  UNAUTHENTICATED: { status: 401, headers: { 'www-authenticate': 'Bearer' } },
  FORBIDDEN: { status: 403 },
  REQUEST_ENTITY_TOO_LARGE: { status: 413 },
  RATE_LIMITED: { status: 429 },
  TOO_MANY_SUBSCRIPTIONS: { status: 429 },
  UNAVAILABLE: { status: 503 },
  BAD_INPUT: BAD_OPERATION,
  DOCUMENT_TOO_LARGE: BAD_OPERATION,
  TOO_DEEP: BAD_OPERATION,
  TOO_MANY_ALIASES: BAD_OPERATION,
  TOO_COSTLY: BAD_OPERATION,
  RESPONSE_TOO_LARGE: BAD_OPERATION,
};

/**
 * An error that rejects a whole request, with the same code and message on every transport.
 * @param headers Replace the default HTTP response headers of `code`.
 */
export function createRequestError(code: keyof typeof HTTP_RESPONSES, message: string, headers?: object): GraphQLError {
  // Yoga reads `http`. It is not enumerable, so that it stays out of WebSocket messages.
  const http = { value: { ...HTTP_RESPONSES[code], ...(headers && { headers }) }, writable: true };
  const halfLength = MAX_MESSAGE_LENGTH / 2;
  const truncated =
    message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, halfLength)}…${message.slice(-halfLength)}` : message;
  return new GraphQLError(truncated, { extensions: Object.defineProperty({ code }, 'http', http) });
}

/** @param subject Names what exceeds `limit`, at the start of the message. */
export function createTooLargeError(subject: string, limit: number, unit = 'bytes'): Error {
  return createRequestError('REQUEST_ENTITY_TOO_LARGE', `${subject} may have up to ${limit} ${unit}`);
}

export function createBodyTooLargeError(maxBytes: number): Error {
  return createTooLargeError('A request without files', maxBytes);
}
