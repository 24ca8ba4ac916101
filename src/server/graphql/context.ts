import type { GraphQLParams } from 'graphql-yoga';
import type { RequestContext } from '../../services/requests/request-context.js';
import type { Services } from '../../services/services.js';
import type { Session } from '../auth/session.js';

/** The context of one GraphQL operation. Its `graphs` reads the graph versions that `loaders` has pinned. */
export interface Context extends Services, RequestContext {
  readonly session: Session;
  readonly params: GraphQLParams;
  /** The cost of the operation, or of each event of a subscription. */
  readonly cost: number;
}
