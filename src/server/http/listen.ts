import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getErrorMessage, InputError } from '../../common/errors.js';

/** Resolves when `server` is listening, or rejects with an `InputError` that names the cause. */
export async function listenOnPort(server: Server, port: number, host: string): Promise<void> {
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    const isInUse = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const cause = isInUse ? 'it is in use. Choose another with --port' : getErrorMessage(error);
    throw new InputError(`Cannot listen on port ${port}: ${cause}`, 'UNAVAILABLE');
  });
}

/** Returns the origin at which a client on this host reaches `server`. */
export function getLocalOrigin(server: Server): string {
  const { address, family, port } = server.address() as AddressInfo;
  const host = family === 'IPv6' ? `[${address}]` : address;
  return `http://${['0.0.0.0', '::'].includes(address) ? '127.0.0.1' : host}:${port}`;
}
