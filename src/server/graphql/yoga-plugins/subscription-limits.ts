import type { ExecutionArgs, ExecutionResult, GraphQLError } from 'graphql';
import { isAsyncIterable, type Plugin } from 'graphql-yoga';
import { createTokenExpiredError } from '../../auth/jwt.js';
import type { Session, SessionSignals } from '../../auth/session.js';
import { createRequestError, createTooLargeError } from '../../errors/request-error.js';
import { estimateJsonBytes } from '../../http/limits/json-size.js';
import type { Limits } from '../../http/limits/limits.js';
import { UsageCounter } from '../../http/limits/usage-counter.js';
import type { Context } from '../context.js';

type ResultStream = AsyncIterableIterator<ExecutionResult>;

/** Counts open subscriptions, and ends each when its connection closes or its token expires. */
export function useSubscriptionLimits(limits: Limits): Plugin<Context> {
  const openCounts = new UsageCounter<Session | string>();
  const addToCounts = (session: Session, change: number): void => {
    for (const key of [session, session.clientKey]) openCounts.add(key, change);
  };
  const checkLimit = (key: Session | string, maxCount: number, scopeName: string): GraphQLError | undefined =>
    openCounts.get(key) >= maxCount
      ? createRequestError('TOO_MANY_SUBSCRIPTIONS', `A ${scopeName} may have up to ${maxCount} subscriptions open`)
      : undefined;

  return {
    onSubscribe({ context: { session, params }, subscribeFn, setSubscribeFn }) {
      setSubscribeFn(async (args: ExecutionArgs) => {
        const limitError =
          checkLimit(session, limits.subscriptionsPerSocket, 'socket') ??
          checkLimit(session.clientKey, limits.subscriptionsPerClient, 'client');
        if (limitError) return { errors: [limitError] };
        const maxBytes = limits.subscriptionVariableBytes;
        if (estimateJsonBytes({ ...params, query: undefined }, maxBytes) > maxBytes)
          return { errors: [createTooLargeError("A subscription's variables", maxBytes)] };
        addToCounts(session, 1);
        let result: unknown;
        try {
          result = await subscribeFn(args);
        } finally {
          if (!isAsyncIterable(result)) addToCounts(session, -1);
        }
        return isAsyncIterable(result)
          ? bindToSession(result as ResultStream, session.getSignals(), () => addToCounts(session, -1))
          : result;
      });
    },
  };
}

/**
 * Ends `results` when the session closes or expires. It is not a generator, because `onEnd` must be called even for a
 * stream that is never read, or is waiting for an event.
 */
function bindToSession(results: ResultStream, { closed, expired }: SessionSignals, onEnd: () => void): ResultStream {
  const done = { done: true, value: undefined } as const;
  const endController = new AbortController();
  const end = (): void => endController.abort();
  endController.signal.addEventListener('abort', () => {
    onEnd();
    for (const signal of [closed, expired]) signal.removeEventListener('abort', end);
    results.return?.().catch(() => undefined);
  });
  for (const signal of [closed, expired]) signal.addEventListener('abort', end);
  if (closed.aborted || expired.aborted) end();

  let hasReportedExpiry = false;
  return {
    async next(): Promise<IteratorResult<ExecutionResult>> {
      let iteratorResult: IteratorResult<ExecutionResult> = done;
      try {
        if (!endController.signal.aborted) iteratorResult = await results.next();
      } finally {
        if (iteratorResult.done) end();
      }
      if (!expired.aborted || hasReportedExpiry) return iteratorResult;
      hasReportedExpiry = true;
      return { value: { errors: [createTokenExpiredError()] } };
    },
    return: () => (end(), Promise.resolve(done)),
    [Symbol.asyncIterator](): ResultStream {
      return this;
    },
  };
}
