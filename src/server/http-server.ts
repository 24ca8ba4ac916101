import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { InputError } from '../common/errors.js';
import type { ClusterMember } from '../jobs/coordination/cluster-member.js';
import type { Services } from '../services/services.js';
import { findOriginViolation, isLoopback, type OriginPolicy, parseOrigin } from './auth/origin-policy.js';
import type { TokenVerifier } from './auth/principal.js';
import { InFlightOperations } from './graphql/websocket/in-flight-operations.js';
import { createSocketServer, type SocketServer } from './graphql/websocket/websocket-server.js';
import { createYogaServer } from './graphql/yoga-server.js';
import { InFlightRequests } from './http/in-flight-requests.js';
import { NODE_TIMEOUTS, startBodyTimeout } from './http/limits/body-timeout.js';
import { DEFAULT_LIMITS, type Limits } from './http/limits/limits.js';
import { getLocalOrigin, listenOnPort } from './http/listen.js';
import { handleInOrder } from './http/pipelining.js';
import { handleProbeRequest, PROBE_PATHS } from './http/probes.js';
import { createTransportContext, type TransportContext } from './http/transport-context.js';
import { createRouteHandlers, getPath, GRAPHQL_PATH, isPageRequest, matchRoute, type RouteHandlers } from './router.js';

export interface HttpServerOptions {
  readonly port: number;
  readonly host?: string;
  readonly allowedOrigins?: readonly string[];
  /** If absent, only direct requests from localhost are served. */
  readonly credentials?: TokenVerifier;
  readonly limits?: Partial<Limits>;
}

const PLAIN_TEXT_HEADERS = { 'content-type': 'text/plain; charset=utf-8' };

/** Binds its port before the slow part of the start-up, and responds with 503 until `serve` is called. */
export class HttpServer {
  /** Undefined during start-up and shutdown. */
  private serving: { readonly member: ClusterMember; readonly handlers: RouteHandlers } | undefined;
  private socketServer: SocketServer | undefined;
  private readonly inFlightRequests = new InFlightRequests();
  private readonly inFlightOperations = new InFlightOperations();

  private constructor(
    private readonly http: Server,
    private readonly originPolicy: OriginPolicy,
    private readonly transport: TransportContext,
  ) {
    http.on('request', (request, response) =>
      handleInOrder(request, response, transport.limits.pipelinedRequests, () => this.handleRequest(request, response)),
    );
    http.on('upgrade', (request, socket, head) => {
      const violation = findOriginViolation(request, originPolicy);
      if (getPath(request) === GRAPHQL_PATH && this.serving && !violation)
        this.socketServer?.upgrade(request, socket, head);
      else rejectUpgrade(socket, violation);
    });
  }

  static async open(options: HttpServerOptions): Promise<HttpServer> {
    const { port, host = '127.0.0.1', allowedOrigins = [], credentials, limits } = options;
    if (!credentials && !isLoopback(host)) {
      throw new InputError(
        `Without credentials kgfuse listens only on 127.0.0.1 or ::1, not on "${host}". Set KGFUSE_TOKENS, or set up JWTs`,
      );
    }
    const originPolicy = { allowedOrigins: allowedOrigins.map(parseOrigin), hasCredentials: credentials !== undefined };
    const transport = createTransportContext(
      credentials,
      { ...DEFAULT_LIMITS, ...limits },
      originPolicy.allowedOrigins,
    );
    const http = createServer(NODE_TIMEOUTS);
    await listenOnPort(http, port, host);
    return new HttpServer(http, originPolicy, transport);
  }

  get url(): string {
    return `${getLocalOrigin(this.http)}${GRAPHQL_PATH}`;
  }

  serve(services: Services): void {
    const yoga = createYogaServer(services, this.transport);
    this.socketServer = createSocketServer(yoga, this.transport, this.inFlightOperations);
    this.serving = { member: services.member, handlers: createRouteHandlers(services, this.transport, yoga) };
  }

  /** Stops accepting requests, and waits for those in flight until `shutdownSignal` aborts. */
  async close(shutdownSignal = AbortSignal.abort()): Promise<void> {
    this.serving = undefined;
    await Promise.all([this.inFlightRequests.drain(shutdownSignal), this.inFlightOperations.drain(shutdownSignal)]);
    this.http.close();
    this.http.closeAllConnections();
    await this.socketServer?.close();
  }

  private handleRequest(request: IncomingMessage, response: ServerResponse): void {
    const { originPolicy, serving } = this;
    const path = getPath(request);
    startBodyTimeout(request, this.transport.limits.bodySeconds);
    const violation = findOriginViolation(request, originPolicy, isPageRequest(request, originPolicy));
    if (!violation && PROBE_PATHS.includes(path)) return handleProbeRequest(path, response, serving?.member);
    const route = matchRoute(path);
    this.inFlightRequests.track(request, response, route);
    if (violation) response.writeHead(403, PLAIN_TEXT_HEADERS).end(violation);
    else if (serving) serving.handlers[route](request, response);
    else response.writeHead(503, { ...PLAIN_TEXT_HEADERS, 'retry-after': '2' }).end('kgfuse is starting or stopping.');
  }
}

function rejectUpgrade(socket: Duplex, reason = ''): void {
  const headers = `Connection: close\r\nContent-Type: ${PLAIN_TEXT_HEADERS['content-type']}\r\nContent-Length: ${Buffer.byteLength(reason)}`;
  socket.on('error', () => undefined).end(`HTTP/1.1 403 Forbidden\r\n${headers}\r\n\r\n${reason}`);
}
