import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, Info, LoaderCircle, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { hasErrorCode } from '../api/errors';

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

export function Alert({ tone, children }: { tone: keyof typeof ICONS; children: ReactNode }): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`alert ${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon />
      <div className="grow">{children}</div>
    </div>
  );
}

export function ErrorAlert({ error }: { error: Error | null }): ReactNode {
  return error && <Alert tone="error">{error.message}</Alert>;
}

export function Spinner(): ReactNode {
  return <LoaderCircle className="spinner" />;
}

export function Loading({ children = 'Loading…' }: { children?: ReactNode }): ReactNode {
  return (
    <p className="loading" role="status">
      <Spinner /> {children}
    </p>
  );
}

export function EmptyState({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty-state">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

interface QueryResultProps<Data> {
  readonly query: Pick<UseQueryResult<Data>, 'data' | 'error' | 'failureReason'>;
  readonly children: (data: Data) => ReactNode;
}

/** Renders `children` with the query's data, or else its loading or error state. */
export function QueryResult<Data>({
  query: { data, error, failureReason },
  children,
}: QueryResultProps<Data>): ReactNode {
  if (hasErrorCode(error, 'NOT_FOUND'))
    return (
      <EmptyState title="That is not here">
        <p>{error?.message}</p>
        <Link href="/" className="button">
          See all alignments
        </Link>
      </EmptyState>
    );
  if (error)
    return (
      <div className="padded">
        <ErrorAlert error={error} />
      </div>
    );
  if (data !== undefined) return children(data);
  return <Loading>{failureReason ? `${failureReason.message} Trying again…` : undefined}</Loading>;
}
