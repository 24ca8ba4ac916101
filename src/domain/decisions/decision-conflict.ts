import { InputError } from '../../common/errors.js';
import type { Decision } from '../model/decision.js';

/**
 * - `taken`: one of the entities has a confirmed match with another entity.
 * - `contradiction`: an effective decision has a different verdict, and `replaces` does not list it.
 * - `stale`: the decision to replace or undo is no longer in effect.
 */
export const CONFLICT_KINDS = ['taken', 'contradiction', 'stale'] as const;
export type ConflictKind = (typeof CONFLICT_KINDS)[number];

/** A decision or an undo conflicts with the decisions in effect. */
export class DecisionConflict extends InputError {
  /**
   * @param decisions The recorded decisions that it conflicts with.
   * @param index Its zero-based index in the request.
   */
  constructor(
    message: string,
    readonly kind: ConflictKind,
    readonly decisions: readonly Decision[],
    readonly index: number,
  ) {
    super(message, 'CONFLICT');
  }
}

/** The decisions at `earlierIndex` and `index` of one request contradict each other. */
export class IntraBatchConflict extends DecisionConflict {
  constructor(
    kind: ConflictKind,
    decisions: readonly Decision[],
    index: number,
    readonly earlierIndex: number,
  ) {
    super(`Decisions ${earlierIndex} and ${index} of this request contradict each other`, kind, decisions, index);
  }
}

const VERDICT_DESCRIPTIONS = {
  SAME: 'confirmed',
  DIFFERENT: 'rejected',
  BROAD: 'marked as a broad match',
  NARROW: 'marked as a narrow match',
  CLOSE: 'marked as a close match',
  RELATED: 'marked as a related match',
  UNSURE: 'marked as unsure',
  NO_COUNTERPART: 'marked as having no counterpart',
  UNDO: 'undone',
};

/** Returns the decision's global id in the API. */
export function formatDecisionId({ alignment, number }: Pick<Decision, 'alignment' | 'number'>): string {
  return `Decision:${alignment}:${number}`;
}

/** Returns a phrase for error messages, such as "confirmed by ada, in Decision:3:17". */
export function describeDecision(decision: Decision): string {
  return `${VERDICT_DESCRIPTIONS[decision.verdict]} by ${decision.author}, in ${formatDecisionId(decision)}`;
}
