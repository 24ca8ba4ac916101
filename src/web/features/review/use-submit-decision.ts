import { useLayoutEffect, useRef, useState } from 'react';
import type { EntityPair } from '../../api/fragments';
import { useViewer } from '../../api/viewer';
import { useAlignment } from '../alignment/alignment-context';
import { enqueueDecision, enqueueUndo } from '../outbox/outbox';
import type { LocalDecision, OutboxEntry } from '../outbox/outbox-entry';
import { useEffectiveDecisions } from './effective-decisions';
import { getPairKey, type PairDetails, toEntityPair } from './pair-details-query';
import { useLastDecision } from './pending-decisions';

export type TimedEvent = Pick<Event, 'timeStamp'>;
export type ActionHandler = (event: TimedEvent) => unknown;

/** An earlier key press is ignored, since it was meant for the previous pair. */
const MIN_DISPLAY_MS = 150;

/** A handler is undefined while its action is unavailable. */
interface DecisionActions {
  readonly createDecisionHandler: (
    verdict: LocalDecision['verdict'],
    side?: LocalDecision['side'],
  ) => ActionHandler | undefined;
  readonly lastEntry: OutboxEntry | undefined;
  readonly undoLast: ActionHandler | undefined;
  readonly isStorageFull: boolean;
}

/** Writes decisions and undos to the outbox. `showPair` is called only after the write has succeeded. */
export function useSubmitDecision(
  details: PairDetails | undefined,
  showPair: (pair: EntityPair | null) => void,
): DecisionActions {
  const { id: alignmentId } = useAlignment();
  const { name: author } = useViewer();
  const lastEntry = useLastDecision();
  const pair = details && toEntityPair(details);
  const isAfterMinDisplayTime = useMinDisplayTime(pair && getPairKey(pair));
  const { pending, recorded } = useEffectiveDecisions(details);
  const [isStorageFull, setIsStorageFull] = useState(false);

  const storeAndShow = (store: () => void, nextPair: EntityPair | null): void => {
    try {
      store();
    } catch {
      return setIsStorageFull(true);
    }
    setIsStorageFull(false);
    showPair(nextPair);
  };
  const createDecisionHandler: DecisionActions['createDecisionHandler'] = (verdict, side) => {
    if (!pair) return undefined;
    const store = (): void => {
      // Revising one's own decision is no conflict. A pending decision has no id to replace yet, so it is undone.
      const superseded =
        pending && getPairKey(pending.pair) === getPairKey(pair) && contradictsDecision(verdict, pending)
          ? pending
          : undefined;
      if (superseded) enqueueUndo(superseded);
      const replaces = recorded.filter(
        (decision) => decision.author === author && decision.verdict !== superseded?.verdict,
      );
      enqueueDecision({ alignmentId, author, pair, verdict, side, replaces });
    };
    return (event) => isAfterMinDisplayTime(event) && storeAndShow(store, null);
  };
  return {
    createDecisionHandler,
    lastEntry,
    undoLast: lastEntry && (() => storeAndShow(() => enqueueUndo(lastEntry), lastEntry.pair)),
    isStorageFull,
  };
}

/** NO_COUNTERPART contradicts only SAME, and any verdict replaces UNSURE without a conflict. */
function contradictsDecision(verdict: LocalDecision['verdict'], earlier: LocalDecision): boolean {
  if (verdict === earlier.verdict) return false;
  if (verdict === 'SAME' || verdict === 'UNSURE' || earlier.verdict === 'SAME') return true;
  return verdict !== 'NO_COUNTERPART' && earlier.verdict !== 'NO_COUNTERPART' && earlier.verdict !== 'UNSURE';
}

function useMinDisplayTime(pairKey: string | undefined): (event: TimedEvent) => boolean {
  const displayedAt = useRef(0);
  useLayoutEffect(() => void (displayedAt.current = performance.now()), [pairKey]);
  return ({ timeStamp }) => timeStamp - displayedAt.current > MIN_DISPLAY_MS;
}
