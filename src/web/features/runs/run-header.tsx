import { useMutation } from '@tanstack/react-query';
import { ArrowRight, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { sendMutation } from '../../api/client';
import { graphql } from '../../api/graphql';
import { refetchActiveQueries } from '../../api/query-client';
import { useViewer } from '../../api/viewer';
import { ErrorAlert, Spinner } from '../../components/alerts';
import { CARDINALITY_NAMES } from '../../components/cardinality';
import { DeleteButton } from '../../components/dialogs';
import { formatDateTime, formatDuration, formatQuantity } from '../../components/format';
import { buildAlignmentUrl } from '../../components/urls';
import { useAlignment } from '../alignment/alignment-context';
import { DEVICE_LABELS, getSecondsUntilPairs, METHOD_LABELS, type Run } from './run-query';
import { hasEnded, isComputingPairs, RunBadge } from './run-status';

const CancelRun = graphql(`
  mutation CancelRun($id: ID!) {
    result: cancelRun(id: $id) {
      ... on Run { id }
      ... on Error { code message }
    }
  }
`);

const DeleteRun = graphql(`
  mutation DeleteRun($id: ID!) {
    result: deleteRun(id: $id) {
      ... on Deletion { id }
      ... on Error { code message }
    }
  }
`);

export function RunHeader({ run, name }: { run: Run; name: string }): ReactNode {
  const { id, status, method, device, cardinality, createdAt } = run;
  const alignment = useAlignment();
  const { isAdmin } = useViewer();
  const cancelRun = useMutation({ mutationFn: () => sendMutation(CancelRun, { id }) });
  const deleteRun = async (): Promise<void> => {
    const { pathname } = location;
    await sendMutation(DeleteRun, { id });
    await refetchActiveQueries();
    // The user may have navigated away in the meantime.
    if (location.pathname === pathname) navigate(buildAlignmentUrl(alignment.id), { replace: true });
  };
  const seconds = getSecondsUntilPairs(run);
  const summaryParts = [
    METHOD_LABELS[method] + (device ? ` on ${DEVICE_LABELS[device]}` : ''),
    formatDateTime(createdAt),
  ];
  if (cardinality && !alignment.resolving) summaryParts.push(CARDINALITY_NAMES[cardinality]);
  if (seconds !== null) summaryParts.push(`took ${formatDuration(seconds)}`);
  if (alignment.seedCount > 0) summaryParts.push(formatQuantity(alignment.seedCount, 'seed'));
  return (
    <>
      <header className="page-header">
        <div className="grow">
          <div className="row">
            <h1>{name}</h1>
            <span role="status" aria-label="Status">
              <RunBadge status={status} />
            </span>
          </div>
          <p className="muted">{summaryParts.join(' · ')}</p>
        </div>
        {isAdmin && isComputingPairs(status) && (
          <button className="button" aria-disabled={cancelRun.isPending} onClick={() => cancelRun.mutate()}>
            {cancelRun.isPending ? <Spinner /> : <Square />} Cancel run
          </button>
        )}
        {isAdmin && hasEnded(status) && (
          <DeleteButton name={name} onDelete={deleteRun}>
            Its pairs and audits are deleted. Decisions stay.
          </DeleteButton>
        )}
        {alignment.currentRun?.id === id && (
          <Link href={buildAlignmentUrl(alignment.id, 'review')} className="button primary">
            Review pairs <ArrowRight />
          </Link>
        )}
      </header>
      <ErrorAlert error={cancelRun.error} />
    </>
  );
}
