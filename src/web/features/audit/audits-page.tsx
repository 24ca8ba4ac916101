import './audit.css';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { sendMutation } from '../../api/client';
import { requireFound } from '../../api/errors';
import { graphql } from '../../api/graphql';
import { createQueryOptions } from '../../api/query-client';
import { useViewer } from '../../api/viewer';
import { EmptyState, ErrorAlert, QueryResult } from '../../components/alerts';
import { Badge } from '../../components/badge';
import { formatCount, formatDateTime, formatPercent, formatQuantity } from '../../components/format';
import { createSubmitHandler } from '../../components/forms';
import { Card, PageHeader } from '../../components/page-layout';
import { buildAlignmentUrl } from '../../components/urls';
import { useAlignment } from '../alignment/alignment-context';
import { NoRun } from '../alignment/no-run';
import { AuditResult, AuditStatistics } from './audit-result';

const AuditsQuery = graphql(
  `
  query Audits($id: ID!) {
    alignment(id: $id) {
      metrics { expectedPrecision }
      audits(last: 50) {
        nodes {
          id author createdAt population
          run { id }
          pairs { totalCount }
          result { ...AuditResult }
        }
      }
    }
  }
`,
  [AuditResult],
);

const DrawAudit = graphql(`
  mutation DrawAudit($id: ID!, $size: Int!) {
    result: drawAudit(alignmentId: $id, size: $size) {
      ... on Audit { id }
      ... on Error { code message }
    }
  }
`);

export function AuditsPage(): ReactNode {
  const { id, currentRun } = useAlignment();
  const { isCurator } = useViewer();
  const query = useQuery({
    ...createQueryOptions(AuditsQuery, { id }),
    select: ({ alignment }) => requireFound(alignment, 'alignment'),
  });
  const drawAudit = useMutation({
    mutationFn: async (size: number) => (await sendMutation(DrawAudit, { id, size })).id,
  });
  const buildReviewUrl = (auditId: string): string => buildAlignmentUrl(id, 'review', { audit: auditId });
  if (!currentRun) return <NoRun />;
  return (
    <div className="page narrow">
      <PageHeader
        title="Audit"
        summary="Decide a random sample of the unreviewed matches, and learn how many of them all are right."
      >
        {isCurator && (
          <form
            className="row"
            onSubmit={createSubmitHandler((form) => {
              const size = Number(form.get('size'));
              if (!drawAudit.isPending)
                drawAudit.mutate(size, { onSuccess: (audit) => navigate(buildReviewUrl(audit)) });
            })}
          >
            <label className="row muted">
              Pairs <input name="size" type="number" min={1} max={1000} defaultValue={100} required />
            </label>
            <button className="button primary">Draw a sample</button>
          </form>
        )}
      </PageHeader>
      <ErrorAlert error={drawAudit.error} />
      <QueryResult query={query}>
        {({ audits, metrics }) =>
          audits.nodes.length === 0 ? (
            <div className="card">
              <EmptyState title="No sample has been drawn">
                <p>
                  The model expects {formatPercent(metrics.expectedPrecision)} of its matches to be right.{' '}
                  {isCurator ? 'Draw a sample' : 'A curator can draw a sample'} to check that.
                </p>
              </EmptyState>
            </div>
          ) : (
            audits.nodes.toReversed().map((audit) => (
              <Card
                key={audit.id}
                title={`${formatCount(audit.pairs.totalCount)} of ${formatQuantity(audit.population, 'match', 'matches')}`}
                aside={
                  <span className="row muted">
                    {audit.run.id !== currentRun.id && <Badge tone="neutral">Of an earlier run</Badge>}
                    Drawn by {audit.author}, {formatDateTime(audit.createdAt)}
                  </span>
                }
              >
                <div className="audit padded">
                  <AuditStatistics {...audit.result} />
                  {audit.result.open > 0 ? (
                    <Link href={buildReviewUrl(audit.id)} className="button">
                      Review the sample
                    </Link>
                  ) : (
                    <Badge tone="success">Complete</Badge>
                  )}
                </div>
              </Card>
            ))
          )
        }
      </QueryResult>
    </div>
  );
}
