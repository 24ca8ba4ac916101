import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { graphql } from '../../api/graphql';
import { createQueryOptions } from '../../api/query-client';
import { QueryResult } from '../../components/alerts';
import { Card } from '../../components/page-layout';
import { useAlignment } from '../alignment/alignment-context';
import { AlternativeCandidates } from './alternative-candidates';
import { Explanation, type PairDetails } from './pair-details-query';
import { PairExplanation } from './pair-explanation';
import { SharedNeighbours } from './shared-neighbours';

// It is separate from the pair's details, because its first request for a run loads both graphs on the server.
const UnstoredExplanationQuery = graphql(
  `
  query UnstoredExplanation($id: ID!, $left: String!, $right: String!) {
    alignment(id: $id) { explanation(left: $left, right: $right) { ...Explanation } }
  }
`,
  [Explanation],
);

export function EvidencePanel(details: PairDetails & { auditId: string | null }): ReactNode {
  const { id } = useAlignment();
  // A resolving alignment may store the pair in the other order.
  const stored = details.pair?.left.id === details.left.id ? details.pair.explanation : undefined;
  const query = useQuery({
    ...createQueryOptions(UnstoredExplanationQuery, { id, left: details.left.sourceId, right: details.right.sourceId }),
    select: ({ alignment }) => alignment?.explanation ?? null,
    enabled: !stored,
  });
  const neighbours = (stored ?? query.data)?.neighbours ?? [];
  return (
    <aside className="evidence" aria-label="Evidence" tabIndex={0}>
      <Card title="Why this pair">
        {stored ? (
          <PairExplanation explanation={stored} />
        ) : (
          <QueryResult query={query}>
            {(explanation) =>
              explanation ? (
                <PairExplanation explanation={explanation} />
              ) : (
                <p className="inset muted">No run has finished yet.</p>
              )
            }
          </QueryResult>
        )}
      </Card>
      <Card title="Runners-up">
        <AlternativeCandidates {...details} />
      </Card>
      {neighbours.length > 0 && (
        <Card title="Shared neighbours">
          <SharedNeighbours neighbours={neighbours} />
        </Card>
      )}
    </aside>
  );
}
