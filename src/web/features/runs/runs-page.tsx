import './runs.css';
import { useQuery } from '@tanstack/react-query';
import { Columns3 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { requireFound } from '../../api/errors';
import { graphql } from '../../api/graphql';
import { createQueryOptions } from '../../api/query-client';
import { useViewer } from '../../api/viewer';
import { EmptyState, QueryResult } from '../../components/alerts';
import { formatDateTime } from '../../components/format';
import { DocumentTitle } from '../../components/page-layout';
import { buildRunUrl } from '../../components/urls';
import { useAlignment } from '../alignment/alignment-context';
import { NewRunButton } from './new-run-button';
import { RunComparison } from './run-comparison';
import { METHOD_LABELS } from './run-query';
import { RunBadge } from './run-status';
import { RunView } from './run-view';

/** No subscription reports a run that another client starts. */
const POLL_INTERVAL_MS = 3000;
const COMPARE_PATH_SEGMENT = 'compare';

const RunsQuery = graphql(`
  query Runs($id: ID!) {
    alignment(id: $id) {
      runs(last: 1000) { nodes { id method status createdAt } }
    }
  }
`);

export function RunsPage({ requestedId }: { requestedId?: string }): ReactNode {
  const { id, currentRun } = useAlignment();
  const { isAdmin } = useViewer();
  const query = useQuery({
    ...createQueryOptions(RunsQuery, { id }),
    refetchInterval: POLL_INTERVAL_MS,
    select: ({ alignment }) =>
      requireFound(alignment, 'alignment').runs.nodes.map((run) => ({ ...run, name: run.id.replace(':', ' ') })),
  });
  return (
    <QueryResult query={query}>
      {(runs) => {
        const selectedId = requestedId ?? runs.at(-1)?.id;
        if (selectedId === undefined)
          return (
            <EmptyState title="These graphs have not been aligned yet">
              <DocumentTitle>Runs</DocumentTitle>
              {isAdmin ? <NewRunButton /> : <p>Ask an admin to start a run.</p>}
            </EmptyState>
          );
        return (
          <div className="with-sidebar">
            <nav className="sidebar" aria-label="Runs">
              <div className="stack tight padded">
                {isAdmin && <NewRunButton />}
                <Link
                  href={buildRunUrl(id, COMPARE_PATH_SEGMENT)}
                  className="button"
                  aria-current={selectedId === COMPARE_PATH_SEGMENT ? 'page' : undefined}
                >
                  <Columns3 /> Compare runs
                </Link>
              </div>
              {runs.toReversed().map((run) => (
                <Link
                  key={run.id}
                  href={buildRunUrl(id, run.id)}
                  className="sidebar-item"
                  aria-current={run.id === selectedId ? 'page' : undefined}
                >
                  <span className="row">
                    <span className="strong grow">
                      {run.name} {run.id === currentRun?.id && <span className="muted small">current</span>}
                    </span>
                    <RunBadge status={run.status} />
                  </span>
                  <span className="muted small">
                    {METHOD_LABELS[run.method]} · {formatDateTime(run.createdAt)}
                  </span>
                </Link>
              ))}
            </nav>
            <div className="scrollable">
              {selectedId === COMPARE_PATH_SEGMENT ? (
                <RunComparison runs={runs} />
              ) : (
                <RunView
                  key={selectedId}
                  id={selectedId}
                  name={runs.find((run) => run.id === selectedId)?.name ?? 'Run'}
                />
              )}
            </div>
          </div>
        );
      }}
    </QueryResult>
  );
}
