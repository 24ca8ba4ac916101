import { type ReactNode, useState } from 'react';
import type { EntityPair } from '../../api/fragments';
import { useViewer } from '../../api/viewer';
import { Alert } from '../../components/alerts';
import { Badge } from '../../components/badge';
import { DecisionEntities, VerdictBadge } from '../../components/decisions';
import { useShortcut } from '../../components/use-shortcut';
import { useAlignment } from '../alignment/alignment-context';
import { getDecisionEntities } from '../outbox/outbox-entry';
import { CandidateSearch } from './candidate-search';
import { type PairDetails, toEntityPair } from './pair-details-query';
import { useSubmitDecision } from './use-submit-decision';
import type { ActionHandler } from './use-submit-decision.js';

const NON_EXACT_ACTIONS = [
  { verdict: 'BROAD', keys: 'b', label: 'Broad', hint: 'The right entity is broader than the left (skos:broadMatch)' },
  {
    verdict: 'NARROW',
    keys: 'a',
    label: 'Narrow',
    hint: 'The right entity is narrower than the left (skos:narrowMatch)',
  },
  { verdict: 'CLOSE', keys: 'l', label: 'Close', hint: 'The two are similar but not the same (skos:closeMatch)' },
] as const;

interface ActionBarProps {
  /** Undefined until the pair is rendered, so that no pair is decided unseen. */
  readonly details: PairDetails | undefined;
  /** Displays `pair`, or the next assigned pair if it is null. */
  readonly showPair: (pair: EntityPair | null) => void;
  readonly onSkip?: (pair: EntityPair) => void;
}

export function ActionBar({ details, showPair, onSkip }: ActionBarProps): ReactNode {
  const { isCurator } = useViewer();
  const { createDecisionHandler, lastEntry, undoLast, isStorageFull } = useSubmitDecision(details, showPair);
  const { resolving } = useAlignment();
  const pair = details && toEntityPair(details);
  const [isSearching, setIsSearching] = useState(false);
  const skipPair = (): void => {
    if (pair) onSkip?.(pair);
    showPair(null);
  };
  useShortcut('shift+n', (event) => createDecisionHandler('NO_COUNTERPART', 'right')?.(event), isCurator && !resolving);

  return (
    <footer className="action-bar">
      {isStorageFull && (
        <Alert tone="error">
          That was not recorded, as this browser’s storage is full. Free some, and press again.
        </Alert>
      )}
      <div className="row" role="group" aria-label="Decide">
        {isCurator ? (
          <>
            <ActionButton keys="c" tone="success" onAction={createDecisionHandler('SAME')}>
              Confirm
            </ActionButton>
            <ActionButton keys="r" tone="error" onAction={createDecisionHandler('DIFFERENT')}>
              Reject
            </ActionButton>
            {NON_EXACT_ACTIONS.map(({ verdict, keys, label, hint }) => (
              <ActionButton key={verdict} keys={keys} hint={hint} onAction={createDecisionHandler(verdict)}>
                {label}
              </ActionButton>
            ))}
            <ActionButton keys="u" onAction={createDecisionHandler('UNSURE')}>
              Unsure
            </ActionButton>
            {!resolving && (
              <ActionButton
                keys="n"
                onAction={createDecisionHandler('NO_COUNTERPART', 'left')}
                hint="The right graph lacks the left entity. For the reverse, Shift+N"
              >
                No counterpart
              </ActionButton>
            )}
          </>
        ) : (
          <span className="muted">Deciding needs a curator’s token.</span>
        )}
        <ActionButton keys="/" shiftedKeys="shift+/" tone="plain" onAction={pair && (() => setIsSearching(true))}>
          Search
        </ActionButton>
        {onSkip && (
          <ActionButton keys="s" tone="plain" onAction={skipPair}>
            Skip
          </ActionButton>
        )}
        <span className="last-decision row end grow" role="status" aria-label="Your last decision">
          {lastEntry && (
            <>
              {lastEntry.refusal ? <Badge tone="error">Not saved</Badge> : <VerdictBadge verdict={lastEntry.verdict} />}{' '}
              <DecisionEntities {...getDecisionEntities(lastEntry)} />
            </>
          )}
        </span>
        {isCurator && (
          <ActionButton keys="z" tone="plain" onAction={undoLast}>
            Undo
          </ActionButton>
        )}
      </div>
      {isSearching && pair && <CandidateSearch pair={pair} onSelect={showPair} onClose={() => setIsSearching(false)} />}
    </footer>
  );
}

interface ActionButtonProps {
  readonly keys: string;
  /** The same character on keyboard layouts that need Shift for it. */
  readonly shiftedKeys?: string;
  readonly tone?: string;
  readonly hint?: string;
  readonly onAction: ActionHandler | undefined;
  readonly children: string;
}

function ActionButton({ keys, shiftedKeys, tone = '', hint, onAction, children }: ActionButtonProps): ReactNode {
  useShortcut(shiftedKeys ? `${keys}, ${shiftedKeys}` : keys, (event) => onAction?.(event));
  return (
    // A double click or a repeated Enter would decide the next pair unseen.
    <button
      className={`button ${tone}`}
      title={hint}
      aria-keyshortcuts={keys}
      aria-disabled={!onAction}
      onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
      onClick={(event) => event.detail < 2 && onAction?.(event)}
    >
      {children} <kbd aria-hidden>{keys}</kbd>
    </button>
  );
}
