import { createClient } from 'graphql-ws';
import { create } from 'zustand';
import { getAuthHeaders } from './access-token';
import { getRetryDelayMs, sleep } from './backoff';

const PING_INTERVAL_MS = 5000;
const PONG_TIMEOUT_MS = 10_000;
const NORMAL_CLOSURE = 1000;

export const useSocketState = create(() => ({ isDown: false }));

let pongTimer: number | undefined;

/** Reconnects as long as any subscription is active, and then resubscribes. */
export const socket = createClient({
  url: `${location.origin.replace('http', 'ws')}/graphql`,
  connectionParams: getAuthHeaders,
  keepAlive: PING_INTERVAL_MS,
  retryAttempts: Infinity,
  shouldRetry: () => true,
  retryWait: (retryCount) => sleep(getRetryDelayMs(retryCount)),
  on: {
    connected: () => useSocketState.setState({ isDown: false }),
    closed: (event) => {
      clearTimeout(pongTimer);
      useSocketState.setState({ isDown: (event as CloseEvent).code !== NORMAL_CLOSURE });
    },
    // A silently dropped connection is detectable only by a missing pong.
    ping: (isReceived) => {
      if (!isReceived) pongTimer = window.setTimeout(() => socket.terminate(), PONG_TIMEOUT_MS);
    },
    pong: (isReceived) => {
      if (isReceived) clearTimeout(pongTimer);
    },
  },
});
