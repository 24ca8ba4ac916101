import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { subscribeWithRetry } from '../../api/client';
import { requireFound } from '../../api/errors';
import { graphql } from '../../api/graphql';
import { createQueryOptions, refetchActiveQueries } from '../../api/query-client';
import { Alert, QueryResult } from '../../components/alerts';
import { formatCount, formatDuration } from '../../components/format';
import { DocumentTitle } from '../../components/page-layout';
import { Statistic } from '../../components/statistics';
import { ProvisionalPairs } from './provisional-pairs';
import { RunHeader } from './run-header';
import { DEVICE_LABELS, type Run, RunQuery } from './run-query';
import { RunResults } from './run-results';
import { hasEnded, isComputingPairs } from './run-status';
import { TrainingCurves } from './training-curves';

const RunProgress = graphql(`
  subscription RunProgress($id: ID!) {
    runProgress(runId: $id) { cursor }
  }
`);

export function RunView({ id, name }: { id: string; name: string }): ReactNode {
  const query = useQuery({ ...createQueryOptions(RunQuery, { id }), select: ({ run }) => requireFound(run, 'run') });
  const isRunning = query.data !== undefined && !hasEnded(query.data.status);
  const isTraining = query.data?.status === 'TRAINING';
  useEffect(
    () => (isRunning ? subscribeWithRetry(RunProgress, { id }, () => void refetchActiveQueries()) : undefined),
    [id, isRunning],
  );
  return (
    <QueryResult query={query}>
      {(run) => (
        <div className="page">
          <DocumentTitle>{name}</DocumentTitle>
          <RunHeader run={run} name={name} />
          {run.status === 'FAILED' && <Alert tone="error">This run failed: {run.error}</Alert>}
          {run.warnings.map((warning) => (
            <Alert key={warning} tone="warning">
              {warning}
            </Alert>
          ))}
          {run.status === 'CANCELLED' && (
            <Alert tone="info">This run was cancelled, and keeps no pairs. Start a new one.</Alert>
          )}
          {isComputingPairs(run.status) && <TrainingProgress {...run} />}
          {run.metrics && <RunResults run={run} metrics={run.metrics} />}
          {(isRunning || run.history.length > 0) && (
            <TrainingCurves runs={[{ name, history: run.history }]} isLive={isTraining} />
          )}
          {isComputingPairs(run.status) && <ProvisionalPairs runId={id} />}
        </div>
      )}
    </QueryResult>
  );
}

function TrainingProgress({ status, history, device }: Run): ReactNode {
  const lastRound = history.at(-1);
  const isTrained = status === 'STORING_PAIRS';
  const waitingNote = status === 'QUEUED' ? 'Waiting for its turn' : 'The first is under way';
  return (
    <div className="card">
      <dl className="statistics">
        <Statistic
          label="Round"
          value={lastRound ? `${lastRound.round} of ${lastRound.rounds}` : '–'}
          note={lastRound ? 'It may stop early' : waitingNote}
        />
        <Statistic label="Pairs aligned" value={formatCount(lastRound?.matches)} note="Seeds aside" />
        <Statistic
          label="Time left"
          value={isTrained ? '–' : formatDuration(lastRound?.secondsLeft)}
          note={isTrained ? 'Trained. Storing its pairs' : 'Of training, estimated'}
        />
        <Statistic label="Device" value={device ? DEVICE_LABELS[device] : '–'} />
      </dl>
      <progress aria-label="Training" value={isTrained ? 1 : lastRound ? lastRound.round / lastRound.rounds : 0} />
    </div>
  );
}
