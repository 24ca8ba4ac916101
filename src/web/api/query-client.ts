import { MutationCache, type Query, QueryCache, QueryClient } from '@tanstack/react-query';
import type { AnyVariables } from '@urql/core';
import { getRetryDelayMs, sleep } from './backoff';
import { sendRequest } from './client';
import { hasErrorCode, isRetryable } from './errors';
import type { TadaDocumentNode } from './graphql';

const MIN_REFETCH_INTERVAL_MS = 250;
const VIEWER_QUERY_KEY = ['Viewer', {}];
/** Options for a query that no decision or run affects. `refetchActiveQueries` skips it. */
export const STATIC_QUERY = { meta: { isStatic: true }, refetchOnWindowFocus: false } as const;

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: handleExpiredToken }),
  mutationCache: new MutationCache({ onError: handleExpiredToken, onSuccess: () => void refetchActiveQueries() }),
  defaultOptions: {
    // A server on localhost is reachable even when the browser reports that it is offline.
    queries: { networkMode: 'always', retry: (_, error) => isRetryable(error), retryDelay: getRetryDelayMs },
    mutations: { networkMode: 'always' },
  },
});

/** After an UNAUTHENTICATED error, refetches the viewer. That fails too, which shows the sign-in page. */
export function handleExpiredToken(error: unknown): void {
  if (hasErrorCode(error, 'UNAUTHENTICATED') && queryClient.getQueryState(VIEWER_QUERY_KEY)?.status === 'success')
    void queryClient.invalidateQueries({ queryKey: VIEWER_QUERY_KEY }, { cancelRefetch: false });
}

/** The `useQuery` options that execute `document`. */
export function createQueryOptions<Data, Variables extends AnyVariables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
): { queryKey: readonly unknown[]; queryFn: (context: { signal: AbortSignal }) => Promise<Data> } {
  const [operation] = document.definitions;
  const name = 'name' in operation ? operation.name?.value : undefined;
  return { queryKey: [name, variables], queryFn: ({ signal }) => sendRequest(document, variables, signal) };
}

const refetchState = { isRequested: false, isRunning: false };
const predicate = ({ meta }: Query): boolean => !meta?.isStatic;

/** Refetches the queries on the screen. Concurrent calls are coalesced into one more iteration. */
export async function refetchActiveQueries(): Promise<void> {
  refetchState.isRequested = true;
  if (refetchState.isRunning) return;
  refetchState.isRunning = true;
  while (refetchState.isRequested) {
    refetchState.isRequested = false;
    // A response in flight may predate the change, so it is awaited and then refetched.
    await queryClient.refetchQueries({ predicate, type: 'active', fetchStatus: 'fetching' }, { cancelRefetch: false });
    await queryClient.invalidateQueries({ predicate });
    await sleep(MIN_REFETCH_INTERVAL_MS);
  }
  refetchState.isRunning = false;
}
