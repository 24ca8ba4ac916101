import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { sendRequest } from '../../api/client';
import { requireFound } from '../../api/errors';
import { PairRow } from '../../api/fragments';
import { graphql } from '../../api/graphql';
import { PageFields, usePaginatedQuery } from '../../api/paginated-query';
import { STATIC_QUERY } from '../../api/query-client';
import { EmptyState } from '../../components/alerts';
import { getStatusLabel, StatusBadge } from '../../components/decisions';
import { formatQuantity } from '../../components/format';
import { SegmentedControl } from '../../components/forms';
import { GraphName, ShortLabel } from '../../components/names';
import { DocumentTitle } from '../../components/page-layout';
import { Probability } from '../../components/statistics';
import { buildPairUrl, updateSearchParameters, useSearchParameters } from '../../components/urls';
import { PagedList } from '../../components/virtual-list';
import { hasFixedSides, useAlignment } from '../alignment/alignment-context';
import { NoRun } from '../alignment/no-run';
import { useRescoredPairs } from '../alignment/subscriptions';

const STATUSES = ['MATCH', 'CANDIDATE', 'CONFIRMED', 'REJECTED', 'UNSURE', 'EXCLUDED'] as const;

const PairsQuery = graphql(
  `
  query Pairs($run: ID!, $status: PairStatus!, $min: Float, $max: Float, $after: String) {
    run(id: $run) {
      pairs(status: [$status], minProbability: $min, maxProbability: $max, first: 200, after: $after) {
        totalCount
        pageInfo { ...PageFields }
        nodes { ...PairRow }
      }
    }
  }
`,
  [PageFields, PairRow],
);

export function PairsPage(): ReactNode {
  const { currentRun } = useAlignment();
  return (
    <div className="page flex-fill">
      <DocumentTitle>Pairs</DocumentTitle>
      {currentRun ? <PairList run={currentRun.id} /> : <NoRun />}
    </div>
  );
}

function PairList({ run }: { run: string }): ReactNode {
  const alignment = useAlignment();
  const { id, left, right } = alignment;
  const headers = hasFixedSides(alignment) ? [left.name, right.name] : ['Entity', 'Other entity'];
  const parameters = useSearchParameters();
  const status = STATUSES.find((option) => option === parameters.get('status')) ?? 'MATCH';
  const [min, max] = ['min', 'max'].map((name) => parseFloat(parameters.get(name) ?? '') / 100);
  const filter = { run, status, min: isNaN(min) ? null : min, max: isNaN(max) ? null : max };
  const { resetCount, scores } = useRescoredPairs();
  const pages = usePaginatedQuery(
    ['Pairs', filter, resetCount],
    async (after, signal) =>
      requireFound((await sendRequest(PairsQuery, { ...filter, after }, signal)).run, 'run').pairs,
    STATIC_QUERY,
  );
  const renderBoundInput = (name: string, label: string, placeholder: string): ReactNode => (
    <input
      type="number"
      min={0}
      max={100}
      aria-label={label}
      placeholder={placeholder}
      value={parameters.get(name) ?? ''}
      onChange={({ target }) => updateSearchParameters({ [name]: target.value || null })}
    />
  );
  return (
    <>
      <header className="page-header">
        <h1>Pairs</h1>
        <span className="muted grow">{pages.data && formatQuantity(pages.data.totalCount, 'pair')}</span>
        <span className="row muted">
          From {renderBoundInput('min', 'Lowest probability in percent', '0')} to{' '}
          {renderBoundInput('max', 'Highest probability in percent', '100')} %
        </span>
        <SegmentedControl
          label="Status"
          options={STATUSES.map((option) => [option, getStatusLabel(option)] as const)}
          value={status}
          onChange={(selectedStatus) => updateSearchParameters({ status: selectedStatus })}
        />
      </header>
      <div className="card flex-fill">
        <div className="pair-row list-header">
          <GraphName graphIndex={0}>{headers[0]}</GraphName>
          <GraphName graphIndex={1}>{headers[1]}</GraphName>
          <span>Probability</span>
          <span>Status</span>
        </div>
        <PagedList
          label="Pairs"
          pages={pages}
          empty={<EmptyState title="No such pairs">Choose another status, or a wider range.</EmptyState>}
        >
          {(pair) => (
            <Link href={buildPairUrl(id, pair)} className="pair-row">
              <ShortLabel>{pair.left.label}</ShortLabel>
              <ShortLabel>{pair.right.label}</ShortLabel>
              <Probability value={(scores.get(pair.id) ?? pair).probability} />
              <span>
                <StatusBadge status={(scores.get(pair.id) ?? pair).status} decision={pair.decision} />
              </span>
            </Link>
          )}
        </PagedList>
      </div>
    </>
  );
}
