import { type Side, SIDES } from '../../graph/model/side.js';
import type { Origin } from '../assignment/ranking.js';
import type { LinkageTask } from '../task/linkage-task.js';
import { type DecidingRule, findDecidingRule } from '../task/rules.js';
import { type Constraint, isMatchReason, type OutcomeReason } from './outcome.js';

const REASONS_BY_ORIGIN: Partial<Record<Origin, OutcomeReason>> = {
  'same-iri': 'same-iri',
  'same-identifier': 'same-identifier',
  'suspect-seed': 'suspect-seed',
};

const REASONS_BY_RULE_KIND: Record<DecidingRule['kind'], OutcomeReason | undefined> = {
  rejected: undefined,
  'out-of-scope': 'excluded-type',
  'different-kind': 'different-kinds',
  'different-identifier': 'different-identifiers',
  'never-match': 'never-rule',
  'same-identifier': 'same-identifier',
  'always-match': 'always-rule',
};

/** Returns the rule, identifier or type that decides a pair, if any. It ignores labels, which can be undone. */
export function findConstraint(
  { rules }: Pick<LinkageTask, 'rules'>,
  leftIndex: number,
  rightIndex: number,
): Constraint | undefined {
  const isOutOfScope = { left: rules.isLeftOutOfScope[leftIndex], right: rules.isRightOutOfScope[rightIndex] };
  if (isOutOfScope.left || isOutOfScope.right)
    return createEntityConstraint('excluded-type', (side) => isOutOfScope[side] === 1);
  const decidingRule = findDecidingRule(rules, leftIndex, rightIndex);
  const reason = decidingRule && REASONS_BY_RULE_KIND[decidingRule.kind];
  return reason && ('rule' in decidingRule ? { reason, rule: decidingRule.rule.name } : { reason });
}

/** Returns a constraint on the entities for which `appliesTo` is true, or undefined if it is true for neither. */
export function createEntityConstraint(
  reason: OutcomeReason,
  appliesTo: (side: Side) => boolean,
): Constraint | undefined {
  const sides = SIDES.filter(appliesTo);
  if (sides.length === 0) return undefined;
  return sides.length === 1 ? { reason, side: sides[0] } : { reason };
}

/**
 * Returns what decides a pair that no manual label decides.
 * @param taskConstraint The result of `findConstraint`.
 */
export function selectConstraint(
  { match, origin }: { readonly match: boolean; readonly origin: Origin | undefined },
  taskConstraint: Constraint | undefined,
): Constraint | undefined {
  if (taskConstraint && isMatchReason(taskConstraint.reason) === match) return taskConstraint;
  const reason = origin && REASONS_BY_ORIGIN[origin];
  return reason && isMatchReason(reason) === match ? { reason } : undefined;
}
