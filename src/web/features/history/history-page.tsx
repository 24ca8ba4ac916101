import './history.css';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { sendRequest } from '../../api/client';
import { requireFound } from '../../api/errors';
import { DecisionSummary } from '../../api/fragments';
import { graphql } from '../../api/graphql';
import { usePaginatedQuery } from '../../api/paginated-query';
import { useViewer } from '../../api/viewer';
import { EmptyState } from '../../components/alerts';
import { DecisionEntities, VerdictBadge } from '../../components/decisions';
import { formatDateTime, formatQuantity } from '../../components/format';
import { SegmentedControl } from '../../components/forms';
import { TruncatedText } from '../../components/names';
import { DocumentTitle } from '../../components/page-layout';
import {
  buildAlignmentUrl,
  buildEntityUrl,
  buildPairUrl,
  updateSearchParameters,
  useSearchParameters,
} from '../../components/urls';
import { PagedList } from '../../components/virtual-list';
import { useAlignment } from '../alignment/alignment-context';
import { UndoButton } from './undo-button';

// The log is read backwards, so the aliases make the previous page the next one.
const HistoryQuery = graphql(
  `
  query History($id: ID!, $author: String, $before: String) {
    alignment(id: $id) {
      decisions(author: $author, last: 200, before: $before) {
        totalCount
        pageInfo { hasNextPage: hasPreviousPage endCursor: startCursor }
        nodes { ...DecisionSummary }
      }
    }
  }
`,
  [DecisionSummary],
);

export function HistoryPage(): ReactNode {
  const { id } = useAlignment();
  const { name } = useViewer();
  const author = useSearchParameters().get('author');
  const pages = usePaginatedQuery(['History', id, author], async (before, signal) => {
    const { alignment } = await sendRequest(HistoryQuery, { id, author, before }, signal);
    const { decisions } = requireFound(alignment, 'alignment');
    return { ...decisions, nodes: decisions.nodes.toReversed() };
  });
  const empty = (
    <EmptyState title="No decisions yet">
      <Link href={buildAlignmentUrl(id, 'review')} className="button primary">
        Review pairs
      </Link>
    </EmptyState>
  );
  return (
    <div className="page flex-fill">
      <DocumentTitle>History</DocumentTitle>
      <header className="page-header">
        <h1>History</h1>
        <span className="muted grow">{pages.data && formatQuantity(pages.data.totalCount, 'decision')}</span>
        <SegmentedControl
          label="Author"
          options={[
            [null, 'Everyone’s'],
            [name, 'Mine'],
          ]}
          value={author}
          onChange={(selectedAuthor) => updateSearchParameters({ author: selectedAuthor })}
        />
      </header>
      <div className="card flex-fill">
        <div className="history-row list-header">
          <span>Decision</span>
          <span>On</span>
          <span>Author</span>
          <span>When</span>
        </div>
        <PagedList label="Decisions, newest first" pages={pages} empty={empty}>
          {(decision) => <HistoryRow key={decision.id} {...decision} />}
        </PagedList>
      </div>
    </div>
  );
}

function buildDecisionUrl(alignmentId: string, { left, right }: DecisionSummary): string {
  return left && right ? buildPairUrl(alignmentId, { left, right }) : buildEntityUrl(String((left ?? right)?.id));
}

function HistoryRow(decision: DecisionSummary): ReactNode {
  const { verdict, author, createdAt, note, stands } = decision;
  return (
    <div className="history-row">
      <span>
        <VerdictBadge verdict={verdict} />
      </span>
      <span className="row">
        <Link href={buildDecisionUrl(useAlignment().id, decision)} className="shrink">
          <DecisionEntities {...decision} />
        </Link>
        {note && (
          <span className="shrink muted">
            <TruncatedText>{`“${note}”`}</TruncatedText>
          </span>
        )}
      </span>
      <TruncatedText>{author}</TruncatedText>
      <span className="muted">{formatDateTime(createdAt)}</span>
      <span className="muted">{stands ? <UndoButton {...decision} /> : verdict !== 'UNDO' && 'No longer stands'}</span>
    </div>
  );
}
