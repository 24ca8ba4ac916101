import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Services } from '../services/services.js';
import type { OriginPolicy } from './auth/origin-policy.js';
import type { YogaServer } from './graphql/yoga-server.js';
import { handleMetricsRequest, METRICS_PATH } from './http/probes.js';
import { parseReconciliationUrl, RECONCILE_PREFIX } from './http/reconciliation-url.js';
import { handleRouteRequest } from './http/route-middleware.js';
import type { TransportContext } from './http/transport-context.js';
import { ExportRoute } from './routes/exports/route.js';
import { EXPORT_PREFIX } from './routes/exports/url.js';
import { ReconciliationRoute } from './routes/reconciliation/route.js';
import { serveWebApp } from './routes/web-app.js';

export const GRAPHQL_PATH = '/graphql';

/** Also the `route` label of the request metrics and logs. */
type RouteName = 'graphql' | 'export' | 'reconcile' | 'metrics' | 'web';

export type RouteHandlers = Record<RouteName, (request: IncomingMessage, response: ServerResponse) => unknown>;

export function createRouteHandlers(services: Services, transport: TransportContext, yoga: YogaServer): RouteHandlers {
  const exportRoute = new ExportRoute(services, transport);
  const reconciliationRoute = new ReconciliationRoute(services, transport);
  return {
    graphql: (request, response) => yoga(request, response),
    export: (request, response) => exportRoute.handleRequest(request, response),
    reconcile: (request, response) => reconciliationRoute.handleRequest(request, response),
    metrics: (request, response) =>
      handleRouteRequest(request, response, ['GET'], async () => {
        await transport.authenticator.authenticate(request.headers.authorization, request, response);
        await handleMetricsRequest(response, services.member);
      }),
    web: (request, response) => serveWebApp(request, response, getPath(request)),
  };
}

export function matchRoute(path: string): RouteName {
  if (path === GRAPHQL_PATH || path === `${GRAPHQL_PATH}/`) return 'graphql';
  if (path.startsWith(EXPORT_PREFIX)) return 'export';
  if (path.startsWith(RECONCILE_PREFIX)) return 'reconcile';
  return path === METRICS_PATH ? 'metrics' : 'web';
}

export function getPath({ url = '' }: IncomingMessage): string {
  return url.split('?')[0];
}

/** Whether the request is for a page that other sites may link to: the web app, GraphiQL, or an entity page. */
export function isPageRequest({ url = '', headers }: IncomingMessage, { allowedOrigins }: OriginPolicy): boolean {
  const isTopLevelNavigation = headers['sec-fetch-dest'] === 'document';
  if (!url.startsWith(RECONCILE_PREFIX)) return isTopLevelNavigation && !url.startsWith(EXPORT_PREFIX);
  const { endpoint } = parseReconciliationUrl(url);
  // OpenRefine also embeds entity pages in frames.
  return (endpoint === 'view' || endpoint === 'preview') && (isTopLevelNavigation || allowedOrigins.length > 0);
}
