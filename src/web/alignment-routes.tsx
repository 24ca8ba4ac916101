import { useQuery } from '@tanstack/react-query';
import { lazy, type ReactNode } from 'react';
import { Redirect, Route, Switch } from 'wouter';
import { requireFound } from './api/errors';
import { createQueryOptions } from './api/query-client';
import { useSocketState } from './api/websocket';
import { Alert, QueryResult } from './components/alerts';
import { TruncatedText } from './components/names';
import { buildAlignmentUrl } from './components/urls';
import { AlignmentContext, AlignmentQuery } from './features/alignment/alignment-context';
import { useLiveUpdates } from './features/alignment/subscriptions';
import { AuditsPage } from './features/audit/audits-page';
import { LazyExplorePage } from './features/explore/lazy-explore-page';
import { ExportsPage } from './features/export/exports-page';
import { HistoryPage } from './features/history/history-page';
import { PairsPage } from './features/pairs/pairs-page';
import { ReviewPage } from './features/review/review-page';
import { AppLayout, Tab } from './features/shell/app-layout';
import { NotFoundPage } from './features/shell/error-pages';

const RunsPage = lazy(async () => ({ default: (await import('./features/runs/runs-page')).RunsPage }));
const TABS = ['Runs', 'Review', 'Pairs', 'Audit', 'History', 'Explore', 'Export'];

export function AlignmentRoutes({ id }: { id: string }): ReactNode {
  const query = useQuery({
    ...createQueryOptions(AlignmentQuery, { id }),
    select: ({ alignment }) => requireFound(alignment, 'alignment'),
  });
  const { isDown } = useSocketState();
  useLiveUpdates(id);
  const tabs = query.data && (
    <>
      <span className="breadcrumb">
        <TruncatedText>{query.data.name}</TruncatedText>
      </span>
      {TABS.map((name) => (
        <Tab key={name} href={buildAlignmentUrl(id, name.toLowerCase())}>
          {name}
        </Tab>
      ))}
    </>
  );
  return (
    <AppLayout tabs={tabs}>
      {isDown && (
        <div className="banner">
          <Alert tone="warning">
            The connection is lost. Reconnecting… Your decisions are kept, and saved when it is back.
          </Alert>
        </div>
      )}
      <QueryResult query={query}>
        {(alignment) => (
          <AlignmentContext value={alignment}>
            <Switch>
              <Route path="/alignments/:id/runs/:run?">{({ run }) => <RunsPage requestedId={run} />}</Route>
              <Route path="/alignments/:id/review" component={ReviewPage} />
              <Route path="/alignments/:id/pairs" component={PairsPage} />
              <Route path="/alignments/:id/audit" component={AuditsPage} />
              <Route path="/alignments/:id/history" component={HistoryPage} />
              <Route path="/alignments/:id/explore" component={LazyExplorePage} />
              <Route path="/alignments/:id/export" component={ExportsPage} />
              <Route path="/alignments/:id">
                <Redirect to={buildAlignmentUrl(id)} replace />
              </Route>
              <Route component={NotFoundPage} />
            </Switch>
          </AlignmentContext>
        )}
      </QueryResult>
    </AppLayout>
  );
}
