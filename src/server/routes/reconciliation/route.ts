import type { IncomingMessage, ServerResponse } from 'node:http';
import { InputError } from '../../../common/errors.js';
import { BatchBudget } from '../../../services/reconciliation/batch-budget.js';
import { SchemaLookup } from '../../../services/reconciliation/schema-lookup.js';
import type { Services } from '../../../services/services.js';
import { hasRole, type Scope } from '../../auth/principal.js';
import type { Session } from '../../auth/session.js';
import { createRequestError } from '../../errors/request-error.js';
import {
  getServiceScope,
  parseGraphId,
  parseReconciliationUrl,
  type ReconciliationUrl,
} from '../../http/reconciliation-url.js';
import { handleRouteRequest } from '../../http/route-middleware.js';
import type { TransportContext } from '../../http/transport-context.js';
import { buildContentSecurityPolicy } from './entity-page.js';
import { buildResponseBody } from './handlers.js';

const FORM_CONTENT_TYPE = /^application\/x-www-form-urlencoded\b/i;
/** The cost at which a request counts against the execution capacity. */
const REQUEST_COST = 50_000;

/** Serves each graph through the Reconciliation API 0.2. The router has already validated the request's origin. */
export class ReconciliationRoute {
  constructor(
    private readonly services: Services,
    private readonly transport: TransportContext,
  ) {}

  handleRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    return handleRouteRequest(request, response, ['GET', 'HEAD', 'POST'], async () => {
      response.setHeader('content-security-policy', buildContentSecurityPolicy(this.transport.allowedOrigins));
      response.setHeader('referrer-policy', 'no-referrer');
      const url = await this.trimTrailingSlash(parseReconciliationUrl(request.url ?? ''));
      const session = await this.authenticate(url, request, response);
      const fields = await this.readFields(url, request, session);
      // The manifest's URLs never repeat a reader's own token.
      const key = url.token === undefined ? url.key : await session.deriveToken?.(await this.getScope(url));
      const body = await this.transport.responseBudget.buildResponse({
        session,
        cost: REQUEST_COST,
        request: [...fields],
        hasSideEffects: false,
        build: async () =>
          buildResponseBody({ ...url, key }, fields, session.origin, await this.createSchemaLookup(url, session)),
      });
      const isPage = typeof body === 'string';
      response.writeHead(200, { 'content-type': `${isPage ? 'text/html' : 'application/json'}; charset=utf-8` });
      response.end(isPage ? body : JSON.stringify(body));
    });
  }

  private async createSchemaLookup(url: ReconciliationUrl, { socket }: Session): Promise<SchemaLookup> {
    const graphs = this.services.graphs.withPinnedGraphs();
    const graph = await graphs.getGraph(parseGraphId(url));
    const makeSearchable = (): Promise<void> => this.services.graphService.makeSearchable([graph.id]);
    return new SchemaLookup(
      this.services.database,
      graphs,
      graph,
      new BatchBudget(() => socket.destroyed),
      makeSearchable,
    );
  }

  /** Removes a trailing slash from `url.token`, unless it is part of a valid token, as in base64. */
  private async trimTrailingSlash(url: ReconciliationUrl): Promise<ReconciliationUrl> {
    const { token } = url;
    return token?.endsWith('/') && !(await this.transport.authenticator.isValidToken(token))
      ? { ...url, token: token.slice(0, -1) }
      : url;
  }

  /** OpenRefine cannot send headers and stores the URL in its projects, so a token in the URL must be read-only. */
  private async authenticate(
    url: ReconciliationUrl,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<Session> {
    const { authenticator } = this.transport;
    const { key, token } = url;
    if (key !== undefined && token === undefined && authenticator.hasCredentials)
      return authenticator.authenticate(`Bearer ${key}`, request, response, await this.getScope(url));
    const authorization = token === undefined ? request.headers.authorization : `Bearer ${token}`;
    const session = await authenticator.authenticate(authorization, request, response);
    if (!hasRole(session, 'reader')) throw createRequestError('FORBIDDEN', 'Reconciling needs the role reader');
    if (token !== undefined && authenticator.hasCredentials && session.role !== 'reader')
      throw createRequestError(
        'FORBIDDEN',
        "OpenRefine stores and shows its URL, so give it the graph's reconciliationUrl, and not this token",
      );
    return session;
  }

  private getScope(url: ReconciliationUrl): Promise<Scope> {
    return getServiceScope(parseGraphId(url), this.services.signingKey);
  }

  private async readFields(
    { search }: ReconciliationUrl,
    request: IncomingMessage,
    session: Session,
  ): Promise<URLSearchParams> {
    const isPost = request.method === 'POST';
    if (isPost && !FORM_CONTENT_TYPE.test(request.headers['content-type'] ?? ''))
      throw new InputError('Send a form, as application/x-www-form-urlencoded, with the field "queries" or "extend"');
    const body = isPost ? await this.transport.requestBudget.readBody(request, session) : '';
    const fields = new URLSearchParams(`${body.toString()}&${search}`);
    if (fields.has('callback'))
      throw new InputError('JSONP is not supported. A page needs a server started with --allow-origin');
    return fields;
  }
}
