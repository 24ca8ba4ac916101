import './review.css';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';
import { hasErrorCode } from '../../api/errors';
import type { EntityPair } from '../../api/fragments';
import { Alert, EmptyState, Loading, QueryResult } from '../../components/alerts';
import { DocumentTitle } from '../../components/page-layout';
import { buildAlignmentUrl, updateSearchParameters, useSearchParameters } from '../../components/urls';
import { hasFixedSides, useAlignment } from '../alignment/alignment-context';
import { NoRun } from '../alignment/no-run';
import { ActionBar } from './action-bar';
import { EffectiveDecisions } from './effective-decisions';
import { EvidencePanel } from './evidence-panel';
import { createPairDetailsQuery } from './pair-details-query';
import { PairHeader } from './pair-header';
import { ReviewSidebar } from './review-sidebar';
import { type AssignedPairs, useAssignedPairs } from './use-assigned-pairs';
import { ValueTable } from './value-table';

export function ReviewPage(): ReactNode {
  const auditId = useSearchParameters().get('audit');
  const alignment = useAlignment();
  return (
    <>
      <DocumentTitle>{auditId ? 'Review a sample' : 'Review'}</DocumentTitle>
      {!hasFixedSides(alignment) ? (
        <EmptyState title="Review this alignment through the API">
          This page cannot show the pairs of an alignment that resolves several graphs. Use reviewQueue and decide.
        </EmptyState>
      ) : alignment.currentRun ? (
        <ReviewPanel key={auditId} auditId={auditId} />
      ) : (
        <NoRun />
      )}
    </>
  );
}

/** Displays `pair`, or the first assigned pair if it is null. */
function showPair(pair: EntityPair | null): void {
  updateSearchParameters({ left: pair?.left.sourceId ?? null, right: pair?.right.sourceId ?? null });
}

function ReviewPanel({ auditId }: { auditId: string | null }): ReactNode {
  const { id } = useAlignment();
  const assigned = useAssignedPairs(auditId);
  const parameters = useSearchParameters();
  const nextPair = parameters.has('left') && parameters.has('right') ? undefined : assigned.pairs.at(0);
  const [left, right] = nextPair
    ? [nextPair.left.sourceId, nextPair.right.sourceId]
    : [parameters.get('left'), parameters.get('right')];
  // Once the pair is in the URL, no live update can replace it while the curator is deciding.
  useEffect(() => nextPair && showPair(nextPair), [nextPair]);

  const hasPair = left !== null && right !== null;
  const query = useQuery({ ...createPairDetailsQuery(id, left ?? '', right ?? ''), enabled: hasPair });
  return (
    <div className="with-sidebar">
      <ReviewSidebar
        auditId={auditId}
        pairs={assigned.pairs}
        isSelected={(pair) => pair.left.sourceId === left && pair.right.sourceId === right}
      />
      <div className="review-panel">
        {assigned.hasWrappedAround && (
          <div className="banner">
            <Alert tone="info">
              You have skipped all the pairs in hand, so they come round again. Pairs lists all others.
            </Alert>
          </div>
        )}
        {hasErrorCode(query.error, 'NOT_FOUND') ? (
          <EmptyState title="This pair is not here">
            <p>{query.error?.message}</p>
            <button className="button primary" autoFocus onClick={() => showPair(null)}>
              Next pair
            </button>
          </EmptyState>
        ) : hasPair ? (
          <QueryResult query={query}>
            {(details) => (
              <div className="pair-details" key={JSON.stringify([left, right])}>
                <section className="card entity-comparison" aria-label="The two entities" tabIndex={0}>
                  <PairHeader {...details} />
                  <EffectiveDecisions {...details} />
                  <ValueTable diff={details.diff} />
                </section>
                <EvidencePanel {...details} auditId={auditId} />
              </div>
            )}
          </QueryResult>
        ) : (
          <EmptyQueue assigned={assigned} auditId={auditId} />
        )}
        <ActionBar
          details={hasPair && !query.error ? query.data : undefined}
          showPair={showPair}
          onSkip={auditId ? undefined : assigned.skipPair}
        />
      </div>
    </div>
  );
}

function EmptyQueue({ assigned, auditId }: { assigned: AssignedPairs; auditId: string | null }): ReactNode {
  const { id } = useAlignment();
  if (assigned.isStale) return <Loading>More pairs come when your decisions are saved…</Loading>;
  return (
    <QueryResult query={assigned.query}>
      {() => (
        <EmptyState title={auditId ? 'The sample is decided' : 'Nothing is left for you to review'}>
          {!auditId && <p>Each open pair is decided, or with another curator. A new run learns from the decisions.</p>}
          <div className="row">
            <Link href={buildAlignmentUrl(id, auditId ? 'audit' : 'runs')} className="button">
              {auditId ? 'See the audits' : 'Go to the runs'}
            </Link>
            <Link href={buildAlignmentUrl(id, 'export')} className="button primary">
              Export the links
            </Link>
          </div>
        </EmptyState>
      )}
    </QueryResult>
  );
}
