import { deniesIdentity, getEffectiveDecisions } from '../../graph/model/labels.js';
import type { Origin } from '../../linkage/assignment/ranking.js';
import type { Decision, EntityIdPair } from '../model/decision.js';
import type { DecisionLog } from './decision-log.js';

export const PAIR_STATUSES = ['CONFIRMED', 'REJECTED', 'EXCLUDED', 'VANISHED', 'UNSURE', 'MATCH', 'CANDIDATE'] as const;
export type PairStatus = (typeof PAIR_STATUSES)[number];

/** The fields of a pair that decisions fix. Rescoring determines the absent ones. */
export interface StatusOverride {
  readonly status?: PairStatus;
  readonly isLink?: boolean;
  readonly probability?: number;
  /** The pair's new probability minus the run's, which is propagated to neighbouring pairs. */
  readonly residual: number;
}

/** A pair with the scores that a run gave it. */
export interface RunPair extends EntityIdPair {
  /** Undefined if the pair is not among the run's pairs. */
  readonly origin: Origin | undefined;
  readonly probability: number;
  /** The probability that applies if the decisions that fixed the pair before the run are undone. */
  readonly counterfactualProbability: number | undefined;
}

/** Applies when a label that the run used is undone, if the run was stored without counterfactual scores. */
const RETRACTED_LABEL = { isLink: false, probability: 0.5 };

/** The pair keeps its probability, since the deletion of a candidate makes the other candidates no more likely. */
export const DELETED_OVERRIDE: StatusOverride = { status: 'VANISHED', isLink: false, residual: 0 };

/** Whether `override` excludes the pair from being a link at any probability. */
export function isEliminated(override: StatusOverride | undefined): boolean {
  return override?.status === 'REJECTED' || override?.status === 'EXCLUDED' || override?.status === 'VANISHED';
}

/**
 * Returns the override that the decisions in `log` impose on `pair`, if any.
 * @param appliedDecisionCount The number of leading decisions that the run's probabilities already reflect. They get a
 * residual of 0, so that they are not counted twice.
 */
export function getStatusOverride(
  pair: RunPair,
  log: DecisionLog,
  appliedDecisionCount: number,
): StatusOverride | undefined {
  if (log.hasDeletedEntity(pair)) return DELETED_OVERRIDE;
  const createFixedOverride = (status: PairStatus, { number }: Decision): StatusOverride => {
    const isLink = status === 'CONFIRMED';
    const probability = Number(isLink);
    const residual = number >= appliedDecisionCount ? probability - pair.probability : 0;
    return { status, isLink, probability, residual };
  };
  const binding = log.getPairDecisions(pair).find((decision) => log.isBinding(decision));
  if (binding?.verdict === 'SAME') return createFixedOverride('CONFIRMED', binding);
  if (binding && deniesIdentity(binding.verdict)) return createFixedOverride('REJECTED', binding);
  const excluding = [...log.getNoCounterpartDecisions(pair), ...log.findConflictingConfirmations(pair)];
  if (excluding.length > 0) {
    const latest = excluding.reduce((a, b) => (a.number > b.number ? a : b));
    return createFixedOverride('EXCLUDED', latest);
  }

  // From here on, a binding decision has the verdict UNSURE.
  if (pair.counterfactualProbability !== undefined)
    return { status: binding && 'UNSURE', residual: pair.counterfactualProbability - pair.probability };
  if (pair.origin === 'known' || (!pair.origin && wasRejectedBeforeRun(pair, log, appliedDecisionCount))) {
    const residual = RETRACTED_LABEL.probability - pair.probability;
    return { ...RETRACTED_LABEL, status: binding ? 'UNSURE' : 'CANDIDATE', residual };
  }
  return binding && { status: 'UNSURE', residual: 0 };
}

function wasRejectedBeforeRun({ leftId, rightId }: RunPair, log: DecisionLog, appliedDecisionCount: number): boolean {
  const applied = log
    .getEntityHistory('left', leftId)
    .filter((decision) => decision.rightId === rightId && decision.number < appliedDecisionCount);
  return getEffectiveDecisions(applied).some(({ verdict }) => deniesIdentity(verdict));
}
