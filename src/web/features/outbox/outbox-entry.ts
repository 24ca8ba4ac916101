import type { DecisionSummary, EntityPair, EntitySummary } from '../../api/fragments';
import type { Enum } from '../../api/graphql';

/** Why the server rejected an entry. It is stored as JSON, so its property names must not change. */
export interface DeliveryFailure {
  readonly message: string;
  readonly kind?: Enum<'ConflictKind'>;
  /** The existing decisions that conflict with the entry. */
  readonly inTheWay: readonly DecisionSummary[];
}

/** A curator's decision on the displayed pair. It is stored as JSON, so its property names must not change. */
export interface LocalDecision {
  readonly alignmentId: string;
  readonly author: string;
  readonly pair: EntityPair;
  readonly verdict: Exclude<Enum<'Verdict'>, 'UNDO'>;
  /** For NO_COUNTERPART, the side of the entity that has none. */
  readonly side?: 'left' | 'right';
  /** Decisions that the curator has seen and overrules. */
  readonly replaces?: readonly DecisionSummary[];
  /** Confirmations whose pairs must be rejected first. */
  readonly rejects?: readonly DecisionSummary[];
}

export interface OutboxEntry extends LocalDecision {
  /** The idempotency key: the server executes a request once, however often it arrives. */
  readonly requestId: string;
  /** Creation time in epoch milliseconds, which orders the entries. */
  readonly madeAt: number;
  readonly isUndone?: boolean;
  /** Set once the server has rejected the entry. */
  readonly refusal?: DeliveryFailure;
}

export function getDecisionEntities({ pair, side }: LocalDecision): Record<'left' | 'right', EntitySummary | null> {
  return { left: side === 'right' ? null : pair.left, right: side === 'left' ? null : pair.right };
}
