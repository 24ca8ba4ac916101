import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { DecisionSummary, type PairRow } from '../../api/fragments';
import { graphql } from '../../api/graphql';
import { createQueryOptions } from '../../api/query-client';
import { DecisionEntities, VerdictBadge } from '../../components/decisions';
import { formatPercent } from '../../components/format';
import { ShortLabel, TruncatedText } from '../../components/names';
import { StackedBar } from '../../components/statistics';
import { buildPairUrl } from '../../components/urls';
import { useAlignment } from '../alignment/alignment-context';
import { AuditResult, AuditStatistics } from '../audit/audit-result';
import { getPairKey } from './pair-details-query';

const ReviewProgressQuery = graphql(
  `
  query ReviewProgress($id: ID!, $audit: ID!, $isAudit: Boolean!) {
    alignment(id: $id) {
      reviewQueue { totalCount }
      metrics {
        confirmed: count(status: CONFIRMED)
        rejected: count(status: REJECTED)
        unsure: count(status: UNSURE)
      }
      decisions(last: 3) { nodes { ...DecisionSummary } }
    }
    node(id: $audit) @include(if: $isAudit) {
      __typename
      ... on Audit { result { ...AuditResult } }
    }
  }
`,
  [DecisionSummary, AuditResult],
);

interface Props {
  readonly auditId: string | null;
  readonly pairs: readonly PairRow[];
  readonly isSelected: (pair: PairRow) => boolean;
}

export function ReviewSidebar({ auditId, pairs, isSelected }: Props): ReactNode {
  const { id, seedCount } = useAlignment();
  const { data } = useQuery(
    createQueryOptions(ReviewProgressQuery, { id, audit: auditId ?? '', isAudit: auditId !== null }),
  );
  const { metrics, reviewQueue, decisions } = data?.alignment ?? {};
  return (
    <aside className="sidebar review-sidebar" aria-label="Queue">
      <section className="stack tight padded" aria-label="Progress">
        <h2>{auditId ? 'Audit sample' : 'Progress'}</h2>
        {data?.node?.__typename === 'Audit' ? (
          <AuditStatistics {...data.node.result} />
        ) : (
          auditId === null &&
          metrics && (
            <StackedBar
              segments={[
                [seedCount > 0 ? 'Confirmed, with seeds' : 'Confirmed', metrics.confirmed, 'success'],
                ['Rejected', metrics.rejected, 'error'],
                ['Unsure', metrics.unsure, 'warning'],
                ['Open', reviewQueue?.totalCount ?? 0, 'neutral'],
              ]}
            />
          )
        )}
      </section>
      <h2 className="list-header">{auditId ? 'Next, in random order' : 'Next, most instructive first'}</h2>
      <nav className="scrollable" aria-label="Next pairs">
        {pairs.map((pair) => (
          <Link
            key={getPairKey(pair)}
            href={buildPairUrl(id, pair, auditId)}
            replace
            className="sidebar-item"
            aria-current={isSelected(pair) ? 'page' : undefined}
          >
            <span className="row">
              <ShortLabel>{pair.left.label}</ShortLabel>
              <span className="muted small number grow">{formatPercent(pair.probability)}</span>
            </span>
            <span className="muted">
              <ShortLabel>{pair.right.label}</ShortLabel>
            </span>
          </Link>
        ))}
      </nav>
      {decisions && decisions.nodes.length > 0 && (
        <section className="latest-decisions" aria-label="Latest decisions">
          <h2 className="list-header">Latest decisions</h2>
          {decisions.nodes.toReversed().map((decision) => (
            <div key={decision.id} className="small">
              <span className="row muted">
                <VerdictBadge verdict={decision.verdict} /> <TruncatedText>{decision.author}</TruncatedText>
              </span>
              <DecisionEntities {...decision} />
            </div>
          ))}
        </section>
      )}
    </aside>
  );
}
