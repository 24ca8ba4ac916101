import type { Plugin } from 'graphql-yoga';
import type { Authenticator } from '../../auth/authenticator.js';
import { hasRole } from '../../auth/principal.js';
import { createRequestError } from '../../errors/request-error.js';
import { isUploadRequest, type NodeContext } from './http-request.js';

/** Adds `session` to the context, or rejects the request. The hook runs before any of the body is read. */
export function useAuthentication(authenticator: Authenticator): Plugin<object, NodeContext> {
  return {
    async onRequestParse({ request, serverContext }) {
      const { req, res } = serverContext;
      const session = await authenticator.authenticate(req.headers.authorization, req, res);
      if (isUploadRequest(request) && !hasRole(session, 'admin'))
        throw createRequestError('FORBIDDEN', 'An upload needs the role admin');
      Object.assign(serverContext, { session });
    },
  };
}
