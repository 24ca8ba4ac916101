import { type ReactNode, Suspense, useEffect, useRef } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { Link, useLocation } from 'wouter';
import { hasToken } from '../../api/access-token';
import { Loading } from '../../components/alerts';
import { FailedDecisions } from '../outbox/failed-decisions';
import { SaveStatus } from '../outbox/save-status';
import { AccountMenu } from './account';
import { Brand } from './brand';
import { ErrorFallback } from './error-pages';
import { ThemeButton } from './theme-button';

/** The top bar and the page below it. `tabs` replaces the default navigation on an alignment's pages. */
export function AppLayout({ tabs, children }: { tabs?: ReactNode; children: ReactNode }): ReactNode {
  const [path] = useLocation();
  const mainRef = useRef<HTMLElement>(null);
  useEffect(() => {
    mainRef.current?.scrollTo(0, 0);
    // As after a page load, the focus moves to the new page, unless an element in it already has the focus.
    if (!mainRef.current?.contains(document.activeElement)) mainRef.current?.focus();
  }, [path]);
  return (
    <div className="app-layout">
      <header className="top-bar">
        <Link href="/" className="brand" aria-label="kgfuse: all alignments">
          <Brand />
        </Link>
        <nav aria-label="Views">
          {tabs ?? (
            <>
              <Tab href="/" isCurrent={path === '/' || path === '/new'}>
                Alignments
              </Tab>
              <Tab href="/explore">Explore</Tab>
            </>
          )}
        </nav>
        <SaveStatus />
        <a className="button plain" href="/graphql" target="_blank" rel="noreferrer">
          API
        </a>
        <ThemeButton />
        {hasToken() && <AccountMenu />}
      </header>
      <FailedDecisions />
      <main ref={mainRef} tabIndex={-1}>
        <ErrorBoundary FallbackComponent={ErrorFallback} resetKeys={[path]}>
          <Suspense fallback={<Loading />}>{children}</Suspense>
        </ErrorBoundary>
      </main>
    </div>
  );
}

export function Tab({ href, isCurrent, children }: { href: string; isCurrent?: boolean; children: string }): ReactNode {
  const [path] = useLocation();
  return (
    <Link href={href} className="tab" aria-current={(isCurrent ?? path.startsWith(href)) ? 'page' : undefined}>
      {children}
    </Link>
  );
}
