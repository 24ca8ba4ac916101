import { GraphQLError } from 'graphql';
import { maskError } from 'graphql-yoga';
import { InputError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { METRICS } from '../../common/metrics.js';

/** Returns the error that a client may see. An internal error is logged, and replaced by a generic one. */
export function maskInternalError(error: unknown): GraphQLError {
  const graphqlError = error instanceof GraphQLError ? error : undefined;
  const cause = graphqlError?.originalError ?? error;
  if (cause instanceof InputError) {
    METRICS.errors.inc({ code: cause.code });
    return new GraphQLError(cause.message, {
      nodes: graphqlError?.nodes,
      path: graphqlError?.path,
      extensions: { code: cause.code },
    });
  }
  const masked = maskError(error, 'Unexpected error.', false);
  if (masked !== error) {
    METRICS.errors.inc({ code: 'INTERNAL_SERVER_ERROR' });
    log.error({ err: cause }, 'An operation failed');
  }
  return masked as GraphQLError;
}
