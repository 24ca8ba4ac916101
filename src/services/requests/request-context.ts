import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { Database } from '../../storage/client/database.js';
import type { ClientIdentity, IdempotencyService } from './idempotency.js';
import type { RequestLoaders } from './request-loaders.js';
import type { SharedLoaders } from './shared-loaders.js';

/** What every use case receives for one client request, whichever transport carried it. */
export interface RequestContext {
  readonly session: ClientIdentity;
  readonly database: Database;
  /** Reads each graph at the version that this request saw first. */
  readonly graphs: GraphReader;
  readonly loaders: RequestLoaders;
  readonly sharedLoaders: SharedLoaders;
  readonly idempotency: IdempotencyService;
}
