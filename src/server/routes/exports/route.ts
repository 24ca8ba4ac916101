import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline as pipeStreams } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { log } from '../../../common/log.js';
import { awaitAll } from '../../../common/maybe-promise.js';
import { openExport } from '../../../services/exports/open-export.js';
import { RequestLoaders } from '../../../services/requests/request-loaders.js';
import type { Services } from '../../../services/services.js';
import { hasRole } from '../../auth/principal.js';
import type { Session } from '../../auth/session.js';
import { createRequestError } from '../../errors/request-error.js';
import { UsageCounter } from '../../http/limits/usage-counter.js';
import { handleRouteRequest } from '../../http/route-middleware.js';
import type { TransportContext } from '../../http/transport-context.js';
import { spoolBody } from './spool.js';
import { buildContentDisposition, parseExportUrl } from './url.js';

type Chunks = AsyncIterable<string | Uint8Array>;

/** Streams exports to any client with the role reader. The router has already validated the request's origin. */
export class ExportRoute {
  private readonly activeCounts = new UsageCounter<string>();

  constructor(
    private readonly services: Services,
    private readonly transport: TransportContext,
  ) {}

  handleRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    return handleRouteRequest(request, response, ['GET', 'HEAD'], async () => {
      const session = await this.transport.authenticator.authenticate(request.headers.authorization, request, response);
      if (!hasRole(session, 'reader')) throw createRequestError('FORBIDDEN', 'An export needs the role reader');
      await this.runWithinLimit(session, () => this.streamExport(request, response));
    });
  }

  private async runWithinLimit({ clientKey }: Session, task: () => Promise<void>): Promise<void> {
    const { exportsPerClient } = this.transport.limits;
    if (this.activeCounts.get(clientKey) >= exportsPerClient)
      throw createRequestError('RATE_LIMITED', `A client may have ${exportsPerClient} concurrent exports`, {
        'retry-after': '5',
      });
    this.activeCounts.add(clientKey, 1);
    await task().finally(() => this.activeCounts.add(clientKey, -1));
  }

  private async streamExport(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = '', method, httpVersion, socket } = request;
    if (socket.destroyed) return;
    const disconnect = new AbortController();
    response.once('close', () => disconnect.abort());
    const exportRequest = parseExportUrl(url);
    const { file, isGzipped, withRejections, withSources, includedAlignmentIds } = exportRequest;
    const { database, sharedLoaders, graphs, clusterRegistries } = this.services;
    const readContext = new RequestLoaders(sharedLoaders, graphs);
    const [alignment] = await awaitAll(
      [exportRequest.alignmentId, ...includedAlignmentIds].map((id) => readContext.getAlignment(id)),
    );
    const headers = {
      'content-type': isGzipped ? 'application/gzip' : file.mediaType,
      'content-disposition': buildContentDisposition(exportRequest, alignment.name),
    };
    if (method === 'HEAD') return void response.writeHead(200, headers).end();

    const options = { includedAlignmentIds, withRejections, withSources };
    const content = await openExport(file, { alignment, database, clusterRegistries, readContext, ...options });
    const body = isGzipped ? gzipChunks(content) : content;
    const idleTimeoutMs = 1000 * this.transport.limits.exportIdleSeconds;
    try {
      // HTTP/1.0 has no chunked encoding, so only a Content-Length lets a client or a proxy detect truncation.
      const spooled = httpVersion === '1.0' ? await spoolBody(body, disconnect.signal) : undefined;
      response.writeHead(200, { ...headers, ...(spooled && { 'content-length': spooled.byteLength }) });
      response.flushHeaders();
      response.setTimeout(idleTimeoutMs, () => socket.resetAndDestroy());
      await pipeline(spooled?.stream ?? logFailure(body, disconnect.signal), response);
    } catch (error) {
      if (!disconnect.signal.aborted) throw error;
    }
  }
}

function gzipChunks(chunks: Chunks): Chunks {
  // A failure of `chunks` destroys the gzip stream, so its reader gets the error.
  return pipeStreams(chunks, createGzip(), () => undefined);
}

/** Logs an error of `chunks` unless the client has disconnected: after the headers, the response cannot report it. */
async function* logFailure(chunks: Chunks, disconnect: AbortSignal): Chunks {
  try {
    yield* chunks;
  } catch (error) {
    if (!disconnect.aborted) log.error({ err: error }, 'An export failed');
    throw error;
  }
}
