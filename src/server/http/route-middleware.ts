import type { IncomingMessage, ServerResponse } from 'node:http';
import { GraphQLError } from 'graphql';
import { InputError, type InputErrorCode } from '../../common/errors.js';
import { log } from '../../common/log.js';

const STATUS_CODES: Record<InputErrorCode, number> = {
  BAD_INPUT: 400,
  NOT_FOUND: 404,
  CONFLICT: 409,
  UNAVAILABLE: 503,
};
/** Prevent other sites from embedding a response, and browsers from executing one. */
const SECURITY_HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'; sandbox",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  vary: 'origin',
};
const MAX_REASON_PHRASE_LENGTH = 200;

/**
 * Middleware for the routes other than GraphQL: security headers, CORS, and errors as plain text. The caller must have
 * validated the request's origin.
 */
export async function handleRouteRequest(
  { method = '', headers }: IncomingMessage,
  response: ServerResponse,
  allowedMethods: readonly string[],
  handle: () => Promise<void>,
): Promise<void> {
  const allow = allowedMethods.join(', ');
  for (const [name, value] of Object.entries(SECURITY_HEADERS)) response.setHeader(name, value);
  if (headers.origin !== undefined) {
    response.setHeader('access-control-allow-origin', headers.origin);
    response.setHeader('access-control-expose-headers', 'content-disposition, retry-after');
  }
  if (method === 'OPTIONS') {
    response
      .writeHead(204, { 'access-control-allow-methods': allow, 'access-control-allow-headers': 'authorization' })
      .end();
  } else if (!allowedMethods.includes(method)) sendError(response, 405, `Use ${allowedMethods[0]}`, { allow });
  else await handle().catch((error: unknown) => handleError(response, error));
}

function handleError(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  if (error instanceof InputError) return sendError(response, STATUS_CODES[error.code], error.message);
  const http =
    error instanceof GraphQLError && (error.extensions.http as { status: number; headers?: object } | undefined);
  if (http) return sendError(response, http.status, error.message, http.headers);
  log.error({ err: error }, 'A request failed');
  sendError(response, 500, 'Unexpected error.');
}

function sendError(response: ServerResponse, status: number, message: string, headers?: object): void {
  // OpenRefine shows its user only the status line.
  const reasonPhrase = message.slice(0, MAX_REASON_PHRASE_LENGTH).replace(/[^ -~]/g, '?');
  response
    .writeHead(status, reasonPhrase, { 'content-type': 'text/plain; charset=utf-8', ...headers })
    .end(`${message}\n`);
}
