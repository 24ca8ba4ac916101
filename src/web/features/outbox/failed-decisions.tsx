import { type ReactNode, useRef } from 'react';
import { Link } from 'wouter';
import { useViewer } from '../../api/viewer';
import { Alert } from '../../components/alerts';
import { DecisionDescription, DecisionEntities, VerdictBadge } from '../../components/decisions';
import { formatCount } from '../../components/format';
import { buildPairUrl } from '../../components/urls';
import { useShortcut } from '../../components/use-shortcut';
import { discardEntry, overruleConflicts, retryEntry, useOutbox } from './outbox';
import { getDecisionEntities } from './outbox-entry';

/** A banner on every page that shows the user's rejected decisions, one at a time, until each is resolved. */
export function FailedDecisions(): ReactNode {
  const { name } = useViewer();
  const failedEntries = useOutbox().entries.filter(({ refusal, author }) => refusal && author === name);
  const resubmitButtonRef = useRef<HTMLButtonElement>(null);
  useShortcut('o', () => resubmitButtonRef.current?.focus(), failedEntries.length > 0);
  const entry = failedEntries.at(0);
  if (!entry?.refusal) return null;
  const failure = entry.refusal;
  const { kind, inTheWay: conflicts, message } = failure;
  const canOverrule = kind !== undefined && !entry.isUndone;
  return (
    // The key remounts the buttons, so that a second Enter does not act on the next failed decision.
    <div className="banner failed-decision" key={entry.requestId}>
      <Alert tone="error">
        <div className="row">
          <div className="stack tight grow">
            <p className="row">
              <span className="strong no-shrink">Your {entry.isUndone ? 'undo' : 'decision'} was not saved:</span>
              <VerdictBadge verdict={entry.verdict} />
              <Link href={buildPairUrl(entry.alignmentId, entry.pair)} className="shrink">
                <DecisionEntities {...getDecisionEntities(entry)} />
              </Link>
            </p>
            {conflicts.length === 0 && <p>{message}</p>}
            {conflicts.map((decision) => (
              <p key={decision.id} className="row">
                <span className="no-shrink">It clashes with what</span> <DecisionDescription {...decision} />
              </p>
            ))}
          </div>
          <div className="row" onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}>
            {failedEntries.length > 1 && (
              <button className="button plain" onClick={() => failedEntries.forEach(discardEntry)}>
                Discard all {formatCount(failedEntries.length)}
              </button>
            )}
            <button className="button" onClick={() => discardEntry(entry)}>
              Discard mine
            </button>
            <button
              ref={resubmitButtonRef}
              className="button primary"
              title="O brings the keyboard here"
              onClick={() => (canOverrule ? overruleConflicts(entry, failure) : retryEntry(entry))}
            >
              {!canOverrule || kind === 'STALE'
                ? 'Try again'
                : kind === 'TAKEN'
                  ? 'Reject that, save mine'
                  : 'Overrule'}
              <kbd aria-hidden>o</kbd>
            </button>
          </div>
        </div>
      </Alert>
    </div>
  );
}
