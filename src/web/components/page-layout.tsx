import { type ReactNode, useId } from 'react';

export function DocumentTitle({ children }: { children: string }): ReactNode {
  return <title>{`${children} · kgfuse`}</title>;
}

interface PageHeaderProps {
  readonly title: string;
  readonly summary: ReactNode;
  /** The page's controls. */
  readonly children: ReactNode;
}

export function PageHeader({ title, summary, children }: PageHeaderProps): ReactNode {
  return (
    <header className="page-header">
      <DocumentTitle>{title}</DocumentTitle>
      <div className="grow">
        <h1>{title}</h1>
        <p className="muted">{summary}</p>
      </div>
      {children}
    </header>
  );
}

interface CardProps {
  readonly title: ReactNode;
  readonly aside?: ReactNode;
  readonly className?: string;
  readonly children: ReactNode;
}

export function Card({ title, aside, className = '', children }: CardProps): ReactNode {
  const headingId = useId();
  return (
    <section className={`card ${className}`} aria-labelledby={headingId}>
      <header>
        <h2 id={headingId}>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}
