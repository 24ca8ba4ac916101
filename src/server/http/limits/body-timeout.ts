import type { IncomingMessage, ServerOptions } from 'node:http';

/**
 * Node's `requestTimeout` covers a whole request, which a large upload on a slow link would exceed. `startBodyTimeout`
 * replaces it.
 */
export const NODE_TIMEOUTS: ServerOptions = { requestTimeout: 0, headersTimeout: 60_000 };

const timers = new WeakMap<IncomingMessage, NodeJS.Timeout>();

/** Destroys the connection unless the complete body arrives within `timeoutSeconds`. */
export function startBodyTimeout(request: IncomingMessage, timeoutSeconds: number): void {
  const timer = setTimeout(() => request.complete || request.destroy(), 1000 * timeoutSeconds).unref();
  timers.set(request, timer);
  request.once('close', () => clearTimeout(timer));
}

/** Restarts the timeout of `startBodyTimeout`. */
export function resetBodyTimeout(request: IncomingMessage): void {
  timers.get(request)?.refresh();
}
