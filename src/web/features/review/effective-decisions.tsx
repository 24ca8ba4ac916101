import type { ReactNode } from 'react';
import type { DecisionSummary } from '../../api/fragments';
import { Alert } from '../../components/alerts';
import { DecisionDescription, DecisionEntities, VerdictBadge } from '../../components/decisions';
import { useAlignment } from '../alignment/alignment-context';
import { UndoButton } from '../history/undo-button';
import { getDecisionEntities, type OutboxEntry } from '../outbox/outbox-entry';
import { getPairKey, type PairDetails } from './pair-details-query';
import { affectsPair, resolvesPair, usePendingDecisions } from './pending-decisions';

/** The decisions that affect the pair: this curator's `pending` one, and those `recorded` on the server. */
export function useEffectiveDecisions(details: PairDetails | undefined): {
  pending?: OutboxEntry;
  recorded: DecisionSummary[];
} {
  const { uniqueSides } = useAlignment();
  const pendingEntries = usePendingDecisions(details?.requestedAt);
  if (!details) return { recorded: [] };
  const { left, right } = details;
  const pending = pendingEntries.findLast((entry) => resolvesPair(entry, details, uniqueSides));
  const isBeingUndone = pendingEntries.some(
    (entry) => entry.isUndone && getPairKey(entry.pair) === getPairKey(details),
  );
  const decisionsById = new Map(
    [...left.decisions.nodes, ...right.decisions.nodes].map((decision) => [decision.id, decision]),
  );
  const recorded = [...decisionsById.values()].filter((decision) => affectsPair(decision, details, uniqueSides));
  return { pending, recorded: isBeingUndone ? [] : recorded };
}

/** Updates live when another curator decides. */
export function EffectiveDecisions(details: PairDetails): ReactNode {
  const { pending, recorded } = useEffectiveDecisions(details);
  return (
    <div className="effective-decisions stack tight">
      {details.pair?.origin === 'SUSPECT_SEED' && (
        <Alert tone="warning">
          This is one of the seeds, but the evidence contradicts it. It is no match unless a curator confirms it.
        </Alert>
      )}
      {pending && (
        <Alert tone="info">
          <span className="row">
            You said: <VerdictBadge verdict={pending.verdict} /> <DecisionEntities {...getDecisionEntities(pending)} />
          </span>
        </Alert>
      )}
      {recorded.map((decision) => (
        <Alert key={decision.id} tone="info">
          <span className="row">
            <span className="row grow">
              <DecisionDescription {...decision} />
            </span>
            {decision.batch && <UndoButton {...decision} />}
          </span>
        </Alert>
      ))}
    </div>
  );
}
