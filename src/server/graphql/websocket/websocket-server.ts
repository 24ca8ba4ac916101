import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import {
  type ExecutionArgs,
  type ExecutionResult,
  getOperationAST,
  type GraphQLError,
  OperationTypeNode,
} from 'graphql';
import { CloseCode } from 'graphql-ws';
import { useServer } from 'graphql-ws/use/ws';
import { type WebSocket, WebSocketServer } from 'ws';
import { METRICS } from '../../../common/metrics.js';
import { createTokenExpiredError } from '../../auth/jwt.js';
import type { Session } from '../../auth/session.js';
import { maskInternalError } from '../../errors/error-masking.js';
import { NODE_TIMEOUTS } from '../../http/limits/body-timeout.js';
import { estimateJsonBytes } from '../../http/limits/json-size.js';
import type { TransportContext } from '../../http/transport-context.js';
import { schema } from '../schema/schema.js';
import type { YogaServer } from '../yoga-server.js';
import type { InFlightOperations } from './in-flight-operations.js';

type ExecuteFunction = (args: ExecutionArgs) => Promise<ExecutionResult>;

export interface SocketServer {
  readonly upgrade: (request: IncomingMessage, socket: Duplex, head: Buffer) => void;
  readonly close: () => Promise<void>;
}

/** Enough for the handshake and a token. */
const MAX_UNAUTHENTICATED_BYTES = 64 * 1024;
const MAX_CLOSE_REASON_BYTES = 123;
/** For an operation's id and a ping's payload, which are sent back outside the response budget. */
const MAX_ECHOED_BYTES = 1024;
const PING_INTERVAL_MS = 12_000;
/** The keep-alive of graphql-ws closes a socket whose pong is late, as that of a slow reader is. */
const NO_KEEP_ALIVE = 0;

/**
 * Runs graphql-ws through Yoga's pipeline, so that WebSockets get the same context, limits and error masking as HTTP.
 */
export function createSocketServer(
  yoga: YogaServer,
  { authenticator, limits, requestBudget }: TransportContext,
  inFlightOperations: InFlightOperations,
): SocketServer {
  const webSocketServer = new WebSocketServer({ noServer: true, maxPayload: limits.messageBytes });
  const sessions = new WeakMap<WebSocket, Session>();
  const getPipeline = (args: ExecutionArgs): Record<'execute' | 'subscribe', ExecuteFunction> =>
    args.rootValue as never;
  webSocketServer.on('connection', (client, { socket }) => {
    METRICS.sockets.inc();
    client.once('close', () => METRICS.sockets.dec());
    socket.on(
      'data',
      () => !sessions.has(client) && socket.bytesRead > MAX_UNAUTHENTICATED_BYTES && client.terminate(),
    );
    for (const event of ['message', 'ping']) client.on(event, () => pauseUntilDrained(client, socket));
  });
  // Pings keep proxies from closing an idle socket, and make TCP detect a dead peer.
  const pingTimer = setInterval(() => {
    for (const client of webSocketServer.clients) if (client.bufferedAmount === 0) client.ping();
  }, PING_INTERVAL_MS).unref();
  const server = useServer(
    {
      // Otherwise the message of an internal error would be sent as the close reason.
      isProd: true,
      // With the default of 3 s, a busy server closes sockets whose connection_init it has not yet read.
      connectionInitWaitTimeout: NODE_TIMEOUTS.headersTimeout,
      execute: (args) => getPipeline(args).execute(args),
      subscribe: (args) => getPipeline(args).subscribe(args),
      onConnect: async ({ connectionParams, extra: { socket, request } }) => {
        try {
          const session = await authenticator.authenticate(
            getAuthorization(connectionParams, request),
            request,
            request.socket,
          );
          session
            .getSignals()
            .expired.addEventListener('abort', () => closeAsForbidden(socket, createTokenExpiredError()));
          sessions.set(socket, session);
          requestBudget.limitMessages(socket, session);
        } catch (error) {
          closeAsForbidden(socket, error);
        }
        return sessions.has(socket);
      },
      onPing: ({ extra: { socket } }, payload) => closeIfTooLarge(socket, payload, "A ping's payload"),
      onSubscribe: async ({ extra: { socket } }, id, params) => {
        closeIfTooLarge(socket, id, "An operation's id");
        try {
          // graphql-ws accepts no operation before `onConnect` has succeeded.
          const session = sessions.get(socket) as Session;
          await authenticator.reauthenticate(session);
          const { parse, validate, contextFactory, execute, subscribe } = yoga.getEnveloped({
            params,
            session,
          });
          const args: ExecutionArgs = {
            schema,
            document: parse(params.query) as ExecutionArgs['document'],
            operationName: params.operationName,
            variableValues: params.variables,
            contextValue: await contextFactory(),
            rootValue: { execute, subscribe },
          };
          const errors = validate(args.schema, args.document) as GraphQLError[];
          if (errors.length > 0) return errors;
          // A subscription never completes, so shutdown does not wait for it.
          const operationType = getOperationAST(args.document, args.operationName)?.operation;
          if (operationType === OperationTypeNode.QUERY || operationType === OperationTypeNode.MUTATION)
            inFlightOperations.begin(params, socket);
          return args;
        } catch (error) {
          // If it were rethrown, a syntax error would close the socket with all its other subscriptions.
          return [maskInternalError(error)];
        }
      },
      onClose: ({ extra: { socket } }) => inFlightOperations.abandon(socket),
      onComplete: (_context, _id, params) => inFlightOperations.end(params),
    },
    webSocketServer,
    NO_KEEP_ALIVE,
  );
  return {
    upgrade: (request, socket, head) =>
      webSocketServer.handleUpgrade(request, socket, head, (client) =>
        webSocketServer.emit('connection', client, request),
      ),
    close: async (): Promise<void> => {
      clearInterval(pingTimer);
      const closing = server.dispose();
      // A client that does not complete the closing handshake must not delay the shutdown.
      for (const client of webSocketServer.clients) client.terminate();
      await closing;
    },
  };
}

/** Backpressure: any message may cause a reply, so none is read while the client does not read. */
function pauseUntilDrained(client: WebSocket, socket: Duplex): void {
  if (client.isPaused || !socket.writableNeedDrain) return;
  client.pause();
  socket.once('drain', () => client.resume());
}

function closeIfTooLarge(socket: WebSocket, echoed: unknown, description: string): void {
  if (estimateJsonBytes(echoed, MAX_ECHOED_BYTES) > MAX_ECHOED_BYTES)
    socket.close(CloseCode.BadRequest, `${description} may have up to ${MAX_ECHOED_BYTES} bytes`);
}

/** A browser cannot set headers on a WebSocket, so it sends them as connectionParams. */
function getAuthorization(params: Readonly<Record<string, unknown>> = {}, { headers }: IncomingMessage): unknown {
  return params.authorization ?? params.Authorization ?? headers.authorization;
}

/** Clients of graphql-ws reconnect after this close code, and can then present a new token. */
function closeAsForbidden(socket: WebSocket, error: unknown): void {
  const { message, extensions } = maskInternalError(error);
  const reason = new Uint8Array(MAX_CLOSE_REASON_BYTES);
  const { written } = new TextEncoder().encodeInto(`${String(extensions.code)}: ${message}`, reason);
  socket.close(CloseCode.Forbidden, Buffer.from(reason.subarray(0, written)));
}
