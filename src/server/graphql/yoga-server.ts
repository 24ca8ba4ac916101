import { createYoga, type GraphiQLOptions, type YogaServerInstance } from 'graphql-yoga';
import { RequestLoaders } from '../../services/requests/request-loaders.js';
import type { Services } from '../../services/services.js';
import { maskInternalError } from '../errors/error-masking.js';
import type { TransportContext } from '../http/transport-context.js';
import type { Context } from './context.js';
import { schema } from './schema/schema.js';
import { useAuthentication } from './yoga-plugins/authentication.js';
import { useBodyLimits } from './yoga-plugins/body-limits.js';
import { useCostLimit } from './yoga-plugins/cost-limit.js';
import { useDocumentLimits } from './yoga-plugins/document-limits.js';
import type { NodeContext } from './yoga-plugins/http-request.js';
import { useJitExecution } from './yoga-plugins/jit.js';
import { useMultipartUploads } from './yoga-plugins/multipart/plugin.js';
import { useSubscriptionLimits } from './yoga-plugins/subscription-limits.js';

/** The transport adds `session` and `params`, and `useCostLimit` adds `cost`. */
type BaseContext = Omit<Context, 'session' | 'params' | 'cost'>;

export type YogaServer = YogaServerInstance<NodeContext, BaseContext>;

const WELCOME_QUERY = `# Each alignment's best new pairs. Press the play button.
{
  alignments {
    nodes {
      id
      name
      currentRun { status matchCount }
      pairs(status: MATCH, first: 10) {
        totalCount
        nodes {
          probability
          left { sourceId label }
          right { sourceId label }
        }
      }
    }
  }
}
`;

// With SSE, the headers that a user enters also apply to subscriptions.
const GRAPHIQL_OPTIONS: GraphiQLOptions = {
  title: 'kgfuse',
  defaultQuery: WELCOME_QUERY,
  subscriptionsProtocol: 'SSE',
};

export function createYogaServer(
  services: Services,
  { authenticator, limits, requestBudget, responseBudget, allowedOrigins }: TransportContext,
): YogaServer {
  let graphiqlPage: Promise<Buffer<ArrayBuffer>> | undefined;
  return createYoga<NodeContext, BaseContext>({
    schema,
    context: () => {
      const loaders = new RequestLoaders(services.sharedLoaders, services.graphs);
      return { ...services, loaders, graphs: loaders.graphs };
    },
    plugins: [
      useJitExecution(responseBudget),
      useAuthentication(authenticator),
      useBodyLimits(limits, requestBudget),
      useMultipartUploads(limits),
      useDocumentLimits(limits),
      useCostLimit(limits),
      useSubscriptionLimits(limits),
    ],
    cors: allowedOrigins.length > 0 && { origin: [...allowedOrigins], credentials: false },
    maskedErrors: { isDev: false, maskError: maskInternalError },
    maxRequestBodySize: false,
    landingPage: false,
    // Yoga would log every masked error, and most of those are client errors.
    logging: false,
    // The page needs no token. Beyond the rate limit of its IP address, the request is rejected like any other.
    graphiql: async (_request, { req }) => (await authenticator.allowAnonymous(req)) && GRAPHIQL_OPTIONS,
    renderGraphiQL: (options) => (graphiqlPage ??= renderGraphiqlPage(options)),
  });
}

/** The stock page loads from a CDN. This one is self-contained and large, so all responses share one buffer. */
async function renderGraphiqlPage(options?: GraphiQLOptions): Promise<Buffer<ArrayBuffer>> {
  return Buffer.from((await import('@graphql-yoga/render-graphiql')).renderGraphiQL(options));
}
