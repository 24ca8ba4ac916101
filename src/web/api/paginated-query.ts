import { useInfiniteQuery, type UseInfiniteQueryResult } from '@tanstack/react-query';
import { graphql, type ResultOf } from './graphql';
import type { STATIC_QUERY } from './query-client';

export const PageFields = graphql(`
  fragment PageFields on PageInfo {
    hasNextPage endCursor
  }
`);

export interface Page<Item> {
  readonly totalCount: number;
  readonly nodes: readonly Item[];
  readonly pageInfo: ResultOf<typeof PageFields>;
}

export type PaginatedQuery<Item> = UseInfiniteQueryResult<{ items: Item[]; totalCount: number }>;

/** Reads a connection as one list, which grows by a page at a time. */
export function usePaginatedQuery<Item>(
  queryKey: readonly unknown[],
  fetchPage: (after: string | null, signal: AbortSignal) => Promise<Page<Item>>,
  options?: typeof STATIC_QUERY,
): PaginatedQuery<Item> {
  return useInfiniteQuery({
    ...options,
    queryKey,
    // Otherwise a list that was scrolled far would refetch all its pages when it is next opened.
    gcTime: 0,
    initialPageParam: null as string | null,
    queryFn: ({ pageParam, signal }) => fetchPage(pageParam, signal),
    getNextPageParam: ({ pageInfo }) => (pageInfo.hasNextPage ? pageInfo.endCursor : null),
    select: ({ pages }) => ({ items: pages.flatMap(({ nodes }) => nodes), totalCount: pages[0].totalCount }),
  });
}
