import { type AnyVariables, Client, createRequest, fetchExchange, subscriptionExchange } from '@urql/core';
import { getAuthHeaders } from './access-token';
import { getRetryDelayMs } from './backoff';
import { ApiError, createUnreachableError, hasErrorCode, toApiError } from './errors';
import type { TadaDocumentNode } from './graphql';
import { socket } from './websocket';

/** The transport only: HTTP, uploads and the WebSocket. Results are cached in `queryClient`. */
const client = new Client({
  url: '/graphql',
  preferGetMethod: false,
  fetchOptions: () => ({ headers: getAuthHeaders() }),
  exchanges: [
    subscriptionExchange({
      forwardSubscription: ({ query = '', ...rest }) => ({
        subscribe: (sink) => ({ unsubscribe: socket.subscribe({ query, ...rest }, sink) }),
      }),
    }),
    fetchExchange,
  ],
});

/** Sends a query or a mutation. If `signal` aborts, it rejects with the code UNREACHABLE. */
export function sendRequest<Data, Variables extends AnyVariables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  signal?: AbortSignal,
): Promise<Data> {
  const operation = createRequest<Data, Variables>(document, variables);
  const isQuery = document.definitions.some(
    (definition) => 'operation' in definition && definition.operation.valueOf() === 'query',
  );
  return new Promise((resolve, reject) => {
    const results = isQuery ? client.executeQuery(operation) : client.executeMutation(operation);
    const subscription = results.subscribe(({ data, error }) => {
      if (error) reject(toApiError(error));
      else resolve(data as Data);
      queueMicrotask(() => subscription.unsubscribe());
    });
    signal?.addEventListener('abort', () => {
      subscription.unsubscribe();
      reject(createUnreachableError());
    });
  });
}

interface MutationError {
  readonly code: string;
  readonly message: string;
}

/** Sends a mutation whose only field is aliased `result`, and returns that field. An `Error` result is thrown. */
export async function sendMutation<Result extends object, Variables extends AnyVariables>(
  document: TadaDocumentNode<{ result: Result }, Variables>,
  variables: NoInfer<Variables>,
  signal?: AbortSignal,
): Promise<Exclude<Result, MutationError>> {
  const { result } = await sendRequest(document, variables, signal);
  if ('code' in result && 'message' in result) throw new ApiError(String(result.message), String(result.code));
  return result as Exclude<Result, MutationError>;
}

/** Sends a small mutation that outlives the page (`keepalive`). Its response is ignored. */
export function sendKeepaliveMutation<Variables extends AnyVariables>(
  document: TadaDocumentNode<unknown, Variables>,
  variables: NoInfer<Variables>,
): void {
  void client
    .mutation(document, variables, { fetchOptions: { headers: getAuthHeaders(), keepalive: true } })
    .toPromise();
}

/**
 * Starts a subscription, and restarts it with backoff after any error except NOT_FOUND.
 * @returns A function that unsubscribes.
 */
export function subscribeWithRetry<Data, Variables extends AnyVariables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  onEvent: (data: Data) => void,
  onError?: () => void,
): () => void {
  let retryTimer: number | undefined;
  let failureCount = 0;
  const startSubscription = (): { unsubscribe: () => void } =>
    client.subscription(document, variables).subscribe(({ data, error }) => {
      if (!error) return data && onEvent(data);
      onError?.();
      clearTimeout(retryTimer);
      if (!hasErrorCode(toApiError(error), 'NOT_FOUND'))
        retryTimer = window.setTimeout(restartSubscription, getRetryDelayMs(failureCount++));
    });
  let subscription = startSubscription();
  function restartSubscription(): void {
    subscription.unsubscribe();
    subscription = startSubscription();
  }
  return () => {
    clearTimeout(retryTimer);
    subscription.unsubscribe();
  };
}
