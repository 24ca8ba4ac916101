import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

const waitingCounts = new WeakMap<Socket, number>();

/**
 * Calls `handle` once the earlier responses on the connection have been sent. By default, Node handles all pipelined
 * requests concurrently and buffers their responses. Beyond `maxWaitingCount` waiting requests, the connection is
 * closed.
 */
export function handleInOrder(
  { socket }: IncomingMessage,
  response: ServerResponse,
  maxWaitingCount: number,
  handle: () => void,
): void {
  if (response.socket) return handle();
  const addToWaitingCount = (change: number): number => {
    const waitingCount = (waitingCounts.get(socket) ?? 0) + change;
    waitingCounts.set(socket, waitingCount);
    return waitingCount;
  };
  if (addToWaitingCount(1) > maxWaitingCount) return void socket.destroy();
  response.once('socket', () => {
    addToWaitingCount(-1);
    // Node flushes the response right after this event, and would finish an ended response twice.
    process.nextTick(handle);
  });
}
