import type { Plugin } from 'graphql-yoga';
import type { Session } from '../../auth/session.js';
import { createBodyTooLargeError, createTooLargeError } from '../../errors/request-error.js';
import type { Limits } from '../../http/limits/limits.js';
import { MAX_UNRESERVED_BYTES, type RequestBudget } from '../../http/limits/request-budget.js';
import { isUploadRequest, type NodeContext } from './http-request.js';

/** Replaces Yoga's limit, which is the same for all bodies and pipes each of them through a costly stream. */
export function useBodyLimits(
  { uploadBytes, messageBytes }: Limits,
  requestBudget: RequestBudget,
): Plugin<object, NodeContext> {
  return {
    onRequestParse({ request, serverContext, requestParser, setRequestParser, fetchAPI }) {
      const contentLength = Number(request.headers.get('content-length'));
      if (isUploadRequest(request)) {
        if (contentLength > uploadBytes) throw createTooLargeError('An upload', uploadBytes);
        return;
      }
      if (contentLength > messageBytes) throw createBodyTooLargeError(messageBytes);
      const isSmall = contentLength <= MAX_UNRESERVED_BYTES && !request.headers.has('transfer-encoding');
      if (!requestParser || isSmall || request.method !== 'POST') return;

      setRequestParser(async ({ url, method, headers }) => {
        // `useAuthentication` has added `session`.
        const { req, session } = serverContext as NodeContext as NodeContext & { session: Session };
        const body = await requestBudget.readBody(req, session);
        return requestParser(new fetchAPI.Request(url, { method, headers, body }));
      });
    },
  };
}
