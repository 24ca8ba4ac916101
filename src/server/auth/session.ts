import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { getServerOrigin } from './origin-policy.js';
import type { Principal } from './principal.js';

/** `setTimeout` fires immediately if its delay is longer. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** An HTTP response, or the TCP socket of a WebSocket. */
export interface ClientConnection {
  readonly closed: boolean;
  once(event: 'close', listener: () => void): unknown;
}

export interface SessionSignals {
  readonly closed: AbortSignal;
  readonly expired: AbortSignal;
}

/** A principal on one connection. */
export interface Session extends Principal {
  /** The key under which the per-client limits count this session. */
  readonly clientKey: string;
  /** The server's origin, as the client addressed it. */
  readonly origin: string;
  readonly socket: Socket;
  /** Created lazily: the signals are expensive, and only long-lived operations need them. */
  readonly getSignals: () => SessionSignals;
}

export function createSession(
  principal: Principal,
  clientKey: string,
  request: IncomingMessage,
  connection: ClientConnection,
): Session {
  let signals: SessionSignals | undefined;
  return {
    ...principal,
    clientKey,
    origin: getServerOrigin(request),
    socket: request.socket,
    getSignals: () => (signals ??= createSessionSignals(connection, principal.expiresAt)),
  };
}

function createSessionSignals(connection: ClientConnection, expiresAt?: number): SessionSignals {
  const [closeController, expiryController] = [new AbortController(), new AbortController()];
  const signals = { closed: closeController.signal, expired: expiryController.signal };
  // Each subscription on a socket listens to both signals.
  setMaxListeners(0, signals.closed, signals.expired);
  if (connection.closed) closeController.abort();
  else connection.once('close', () => closeController.abort());
  if (expiresAt !== undefined && !connection.closed) {
    let timer: NodeJS.Timeout;
    const scheduleExpiry = (): void => {
      const remainingMs = expiresAt - Date.now();
      timer = setTimeout(
        remainingMs > 0 ? scheduleExpiry : (): void => expiryController.abort(),
        Math.max(0, Math.min(remainingMs, MAX_TIMEOUT_MS)),
      );
    };
    scheduleExpiry();
    signals.closed.addEventListener('abort', () => clearTimeout(timer));
  }
  return signals;
}
