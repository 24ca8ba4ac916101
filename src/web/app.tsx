import './features/shell/shell.css';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { AlignmentRoutes } from './alignment-routes';
import { hasErrorCode } from './api/errors';
import { createQueryOptions, STATIC_QUERY } from './api/query-client';
import { useViewer, ViewerContext, ViewerQuery } from './api/viewer';
import { QueryResult } from './components/alerts';
import { NewAlignmentPage } from './features/create-alignment/new-alignment-page';
import { LazyExplorePage } from './features/explore/lazy-explore-page';
import { HomePage } from './features/home/home-page';
import { useOutboxDelivery } from './features/outbox/delivery';
import { SignInPage } from './features/shell/account';
import { AppLayout } from './features/shell/app-layout';
import { NotFoundPage } from './features/shell/error-pages';

export function App(): ReactNode {
  const query = useQuery({ ...createQueryOptions(ViewerQuery, {}), ...STATIC_QUERY });
  if (hasErrorCode(query.error, 'UNAUTHENTICATED')) return <SignInPage reason={query.error?.message} />;
  return (
    <QueryResult query={query}>
      {({ viewer }) => (
        <ViewerContext value={viewer}>
          <AppRoutes />
        </ViewerContext>
      )}
    </QueryResult>
  );
}

function AppRoutes(): ReactNode {
  useOutboxDelivery(useViewer().name);
  return (
    <Switch>
      <Route path="/alignments/:id/*?">{({ id }) => <AlignmentRoutes key={id} id={id} />}</Route>
      <Route>
        <AppLayout>
          <Switch>
            <Route path="/" component={HomePage} />
            <Route path="/new" component={NewAlignmentPage} />
            <Route path="/explore" component={LazyExplorePage} />
            <Route component={NotFoundPage} />
          </Switch>
        </AppLayout>
      </Route>
    </Switch>
  );
}
