import type { DecisionSummary, EntityPair } from '../../api/fragments';
import type { Enum } from '../../api/graphql';
import { useViewer } from '../../api/viewer';
import { useAlignment } from '../alignment/alignment-context';
import { useOutbox } from '../outbox/outbox';
import { getDecisionEntities, type OutboxEntry } from '../outbox/outbox-entry';
import { useUndoStack } from '../outbox/undo-stack';

/**
 * This curator's decisions in this alignment that a query may not reflect, oldest first, without the failed ones.
 * @param since When the query was sent, from `performance.now()`.
 */
export function usePendingDecisions(since = -Infinity): OutboxEntry[] {
  const { id } = useAlignment();
  const { name } = useViewer();
  const { entries, saved } = useOutbox();
  return [...saved.filter(({ savedAt }) => savedAt > since), ...entries]
    .filter(({ alignmentId, author, refusal }) => alignmentId === id && author === name && !refusal)
    .sort((a, b) => a.madeAt - b.madeAt);
}

/** The entry that an undo would revert, with its failure if it has one. */
export function useLastDecision(): OutboxEntry | undefined {
  const { id } = useAlignment();
  const { name } = useViewer();
  const lastEntry = useUndoStack().made.findLast(({ alignmentId, author }) => alignmentId === id && author === name);
  return useOutbox().entries.find(({ requestId }) => requestId === lastEntry?.requestId) ?? lastEntry;
}

/** Whether `entry` makes a review of `pair` unnecessary. */
export function resolvesPair(entry: OutboxEntry, pair: EntityPair, uniqueSides: readonly Enum<'Side'>[]): boolean {
  return !entry.isUndone && affectsPair({ verdict: entry.verdict, ...getDecisionEntities(entry) }, pair, uniqueSides);
}

/**
 * Whether a decision is about `pair` or excludes it.
 * @param uniqueSides The sides whose entities have at most one match, as the server reports them for the alignment.
 */
export function affectsPair(
  { verdict, left, right }: Pick<DecisionSummary, 'verdict' | 'left' | 'right'>,
  pair: EntityPair,
  uniqueSides: readonly Enum<'Side'>[],
): boolean {
  const isShared = { LEFT: left?.id === pair.left.id, RIGHT: right?.id === pair.right.id };
  if (verdict === 'NO_COUNTERPART') return isShared.LEFT || isShared.RIGHT;
  return (isShared.LEFT && isShared.RIGHT) || (verdict === 'SAME' && uniqueSides.some((side) => isShared[side]));
}
