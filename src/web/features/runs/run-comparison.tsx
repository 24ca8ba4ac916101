import { useQueries } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { createQueryOptions } from '../../api/query-client';
import { Alert, ErrorAlert } from '../../components/alerts';
import { formatCount, formatDateTime, formatDuration, formatPercent } from '../../components/format';
import { Checkbox } from '../../components/forms';
import { GraphName } from '../../components/names';
import { DocumentTitle } from '../../components/page-layout';
import { updateSearchParameters, useSearchParameters } from '../../components/urls';
import { DEVICE_LABELS, getSecondsUntilPairs, METHOD_LABELS, type Run, RunQuery } from './run-query';
import { RunBadge } from './run-status';
import { TrainingCurves } from './training-curves';

const DEFAULT_RUN_COUNT = 3;

const ROW_RENDERERS: Record<string, (run: Run) => ReactNode> = {
  Status: ({ status }) => <RunBadge status={status} />,
  Started: ({ createdAt }) => formatDateTime(createdAt),
  Method: ({ method }) => METHOD_LABELS[method],
  Device: ({ device }) => (device ? DEVICE_LABELS[device] : '–'),
  Time: (run) => formatDuration(getSecondsUntilPairs(run)),
  'Accepted above': ({ threshold }) => formatPercent(threshold),
  'Pairs scored': ({ pairCount }) => formatCount(pairCount),
  Links: ({ metrics }) => formatCount(metrics?.linkCount),
  'Expected precision': ({ metrics }) => formatPercent(metrics?.expectedPrecision),
  'Left coverage': ({ metrics }) => formatPercent(metrics?.leftCoverage),
  'Right coverage': ({ metrics }) => formatPercent(metrics?.rightCoverage),
  'Since the run before': ({ gained, lost, changed }) =>
    gained
      ? `${formatCount(gained.totalCount)} new, ${formatCount(lost?.totalCount)} gone, ${formatCount(changed?.totalCount)} changed`
      : '–',
};

export function RunComparison({ runs }: { runs: readonly { id: string; name: string }[] }): ReactNode {
  const requestedIds = useSearchParameters().getAll('run');
  const selectedRuns =
    requestedIds.length > 0 ? runs.filter(({ id }) => requestedIds.includes(id)) : runs.slice(-DEFAULT_RUN_COUNT);
  const ids = selectedRuns.map(({ id }) => id);
  const queries = useQueries({ queries: ids.map((id) => createQueryOptions(RunQuery, { id })) });
  const columns = selectedRuns.map((column, index) => ({ ...column, run: queries[index].data?.run }));
  return (
    <div className="page">
      <DocumentTitle>Compare runs</DocumentTitle>
      <header className="page-header">
        <h1 className="grow">Compare runs</h1>
        {runs.map(({ id, name }) => (
          <Checkbox
            key={id}
            isChecked={ids.includes(id)}
            isDisabled={ids.length === 1 && ids[0] === id}
            onChange={(isChecked) =>
              updateSearchParameters({ run: isChecked ? [...ids, id] : ids.filter((otherId) => otherId !== id) })
            }
          >
            {name}
          </Checkbox>
        ))}
      </header>
      {runs.length < 2 && (
        <Alert tone="info">Start another run, after some decisions or with another method, to compare it.</Alert>
      )}
      <ErrorAlert error={queries.find(({ error }) => error)?.error ?? null} />
      <div className="card">
        <table className="table run-table" aria-label="The runs side by side">
          <thead>
            <tr>
              <td />
              {columns.map(({ id, name }, index) => (
                <th key={id} scope="col">
                  <GraphName graphIndex={index}>{name}</GraphName>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {Object.entries(ROW_RENDERERS).map(([label, renderCell]) => (
              <tr key={label}>
                <th scope="row">{label}</th>
                {columns.map(({ id, run }) => (
                  <td key={id}>{run && renderCell(run)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <TrainingCurves runs={columns.map(({ name, run }) => ({ name, history: run?.history ?? [] }))} />
    </div>
  );
}
