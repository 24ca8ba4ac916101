import './home.css';
import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { sendMutation } from '../../api/client';
import { graphql, type ResultOf } from '../../api/graphql';
import { createQueryOptions } from '../../api/query-client';
import { useViewer } from '../../api/viewer';
import { EmptyState, QueryResult } from '../../components/alerts';
import { Badge } from '../../components/badge';
import { DeleteButton } from '../../components/dialogs';
import { formatDateTime, formatQuantity } from '../../components/format';
import { GraphName, TruncatedText } from '../../components/names';
import { Card, PageHeader } from '../../components/page-layout';
import { buildAlignmentUrl } from '../../components/urls';
import { hasEnded, RunBadge } from '../runs/run-status';
import { GraphList } from './graph-list';

const POLL_INTERVAL_MS = 2000;

const AlignmentsQuery = graphql(`
  query Alignments {
    alignments(last: 1000) {
      nodes {
        id name createdAt
        graphs { name }
        currentRun { id }
        runs(last: 1) { nodes { status } }
        decisions { totalCount }
      }
    }
  }
`);
type Alignment = ResultOf<typeof AlignmentsQuery>['alignments']['nodes'][number];

const DeleteAlignment = graphql(`
  mutation DeleteAlignment($id: ID!) {
    result: deleteAlignment(id: $id) {
      ... on Deletion { id }
      ... on Error { code message }
    }
  }
`);

export function HomePage(): ReactNode {
  const { isAdmin } = useViewer();
  const query = useQuery({
    ...createQueryOptions(AlignmentsQuery, {}),
    refetchInterval: ({ state }) =>
      state.data?.alignments.nodes.some(({ runs }) => runs.nodes.some(({ status }) => !hasEnded(status))) &&
      POLL_INTERVAL_MS,
  });
  const newAlignmentLink = isAdmin && (
    <Link href="/new" className="button primary">
      <Plus /> New alignment
    </Link>
  );
  return (
    <div className="page narrow">
      <PageHeader
        title="Alignments"
        summary="Each finds which entities of two graphs, or rows of two tables, are the same thing."
      >
        {newAlignmentLink}
      </PageHeader>
      <QueryResult query={query}>
        {({ alignments: { nodes } }) =>
          nodes.length === 0 ? (
            <div className="card">
              <EmptyState title="Nothing is aligned yet">
                <p>{isAdmin ? 'Press New alignment, and drop two files.' : 'Ask an admin to align two files.'}</p>
              </EmptyState>
            </div>
          ) : (
            <Card title="Newest first">
              <ul className="rows">
                {nodes.toReversed().map((alignment) => (
                  <AlignmentRow key={alignment.id} {...alignment} />
                ))}
              </ul>
            </Card>
          )
        }
      </QueryResult>
      <GraphList />
    </div>
  );
}

function AlignmentRow({ id, name, createdAt, graphs, currentRun, runs, decisions }: Alignment): ReactNode {
  const { isAdmin } = useViewer();
  const latestRun = runs.nodes.at(0);
  return (
    <li className="alignment-row">
      <div className="stack tight">
        <Link href={buildAlignmentUrl(id)} className="row strong">
          <TruncatedText>{name}</TruncatedText>
        </Link>
        <span className="row muted small">
          {graphs.map((graph, index) => (
            <GraphName key={index} graphIndex={index}>
              {graph.name}
            </GraphName>
          ))}
        </span>
      </div>
      <span>{latestRun ? <RunBadge status={latestRun.status} /> : <Badge tone="neutral">Not run</Badge>}</span>
      <span className="muted">{formatQuantity(decisions.totalCount, 'decision')}</span>
      <span className="muted">{formatDateTime(createdAt)}</span>
      <span className="row end">
        {currentRun && (
          <Link href={buildAlignmentUrl(id, 'review')} className="button" aria-label={`Review ${name}`}>
            Review
          </Link>
        )}
        {isAdmin && (
          <DeleteButton name={name} onDelete={() => sendMutation(DeleteAlignment, { id })}>
            Its runs and all its decisions are deleted. Its two graphs stay.
          </DeleteButton>
        )}
      </span>
    </li>
  );
}
