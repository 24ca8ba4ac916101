import { once } from 'node:events';
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { formatFirstError } from './client.js';

/** Starts a loopback server for the duration of a test, which records the URLs of its requests. */
export async function startMockServer(
  createResponse: () => [status: number, body: string, headers?: OutgoingHttpHeaders],
) {
  const requestedUrls: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    requestedUrls.push(url);
    const [status, body, headers] = createResponse();
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.close(), server.closeAllConnections()));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, asked: requestedUrls };
}

/** Sends a POST whose body never ends, and returns the status and error of the response. */
export async function postIncompleteBody(url: string, headers: Record<string, string | number>, start = '') {
  const clientRequest = request(url, { method: 'POST', headers }).on('error', () => undefined);
  clientRequest.flushHeaders();
  clientRequest.write(start);
  const [response] = (await once(clientRequest, 'response')) as [IncomingMessage];
  const summary = `${response.statusCode} ${formatFirstError(await json(response))}`;
  clientRequest.destroy();
  return summary;
}

/** The expected result of `Client.getErrorsByTransport` if all three transports give the same error. */
export function repeatForEachTransport(errorPattern: RegExp | undefined) {
  return Array(3).fill(errorPattern && expect.stringMatching(errorPattern));
}
