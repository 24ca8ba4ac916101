import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Alert } from '../../components/alerts';
import { formatCount, formatPercent } from '../../components/format';
import { GraphName } from '../../components/names';
import { Statistic } from '../../components/statistics';
import { buildAlignmentUrl } from '../../components/urls';
import { useAlignment } from '../alignment/alignment-context';
import { Correspondences } from './correspondences';
import { Histogram } from './histogram';
import type { Run } from './run-query';

export function RunResults({ run, metrics }: { run: Run; metrics: NonNullable<Run['metrics']> }): ReactNode {
  const { id, left, right, resolving } = useAlignment();
  const { linkCount, matched, confirmed, expectedPrecision, leftCoverage, rightCoverage, histogram } = metrics;
  return (
    <>
      {matched === 0 && confirmed === 0 && run.warnings.length === 0 && (
        <Alert tone="warning">
          No pair was probable enough. Confirm a few under Review and run again, or start over with seeds.
        </Alert>
      )}
      <dl className="card statistics">
        <Statistic
          label="Links"
          value={formatCount(linkCount)}
          note={`${formatCount(matched)} matched, ${formatCount(confirmed)} confirmed`}
        />
        <Statistic
          label="Expected precision"
          value={formatPercent(expectedPrecision)}
          note={
            <>
              The model’s claim.{' '}
              <Link href={buildAlignmentUrl(id, 'audit')} className="link">
                Audit it
              </Link>
            </>
          }
        />
        <Statistic
          label={resolving ? 'Coverage' : 'Left coverage'}
          value={formatPercent(leftCoverage)}
          note={<GraphName graphIndex={0}>{left.name}</GraphName>}
        />
        {right.id !== left.id && (
          <Statistic
            label={resolving ? 'Coverage' : 'Right coverage'}
            value={formatPercent(rightCoverage)}
            note={<GraphName graphIndex={1}>{right.name}</GraphName>}
          />
        )}
      </dl>
      <div className="columns">
        <Histogram counts={histogram} threshold={run.threshold ?? 0} />
        {!resolving && <Correspondences runId={run.id} />}
      </div>
    </>
  );
}
