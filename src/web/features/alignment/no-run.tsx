import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { EmptyState } from '../../components/alerts';
import { buildAlignmentUrl } from '../../components/urls';
import { useAlignment } from './alignment-context';

export function NoRun(): ReactNode {
  return (
    <EmptyState title="There are no pairs yet">
      <p>They appear here as soon as a run has found them.</p>
      <Link href={buildAlignmentUrl(useAlignment().id)} className="button primary">
        Go to the runs
      </Link>
    </EmptyState>
  );
}
