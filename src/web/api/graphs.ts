import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { sendMutation } from './client';
import { graphql, type ResultOf } from './graphql';
import { createQueryOptions } from './query-client';

const GraphsQuery = graphql(`
  query Graphs {
    graphs(last: 1000) {
      nodes {
        id name entityCount tripleCount literalCount
        alignments { totalCount }
      }
    }
  }
`);
export type GraphSummary = ResultOf<typeof GraphsQuery>['graphs']['nodes'][number];

const DeleteGraph = graphql(`
  mutation DeleteGraph($id: ID!) {
    result: deleteGraph(id: $id) {
      ... on Deletion { id }
      ... on Error { code message }
    }
  }
`);

/** All graphs, newest first. */
export function useGraphs(): UseQueryResult<GraphSummary[]> {
  return useQuery({ ...createQueryOptions(GraphsQuery, {}), select: ({ graphs }) => graphs.nodes.toReversed() });
}

export async function deleteGraph(id: string): Promise<void> {
  await sendMutation(DeleteGraph, { id });
}
