import type { ReactNode } from 'react';
import type { FallbackProps } from 'react-error-boundary';
import { Link } from 'wouter';
import { EmptyState } from '../../components/alerts';
import { DocumentTitle } from '../../components/page-layout';

/** Also shown if a lazy chunk cannot be fetched: during an outage, or after a server upgrade. */
export function ErrorFallback({ error }: FallbackProps): ReactNode {
  return (
    <EmptyState title="This view could not be shown">
      <p>Reload the page once the server can be reached. Decisions that wait to be saved are kept.</p>
      <p className="small">{String(error)}</p>
      <button className="button primary" onClick={() => location.reload()}>
        Reload
      </button>
    </EmptyState>
  );
}

export function NotFoundPage(): ReactNode {
  return (
    <EmptyState title="There is nothing at this address">
      <DocumentTitle>Not found</DocumentTitle>
      <Link href="/" className="button">
        See all alignments
      </Link>
    </EmptyState>
  );
}
