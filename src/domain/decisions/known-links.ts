import type { IdPair } from '../../graph/model/knowledge-graph.js';
import { isSeed } from '../../graph/model/labels.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import type { Cardinality } from '../../linkage/task/cardinality.js';
import type { LabelledLinks } from '../../linkage/task/labels.js';
import { type Decision, getEntityId, type PairIds } from '../model/decision.js';
import { DecisionLog } from './decision-log.js';

/**
 * Converts the binding decisions of `history` to the labels of a run. They include the seeds that an earlier run flagged
 * as suspect, since each run checks the seeds itself.
 * @param sourceIds By side and entity id. A deleted entity has no source id.
 * @param cardinality The alignment's initial cardinality.
 */
export function collectKnownLinks(
  history: readonly Decision[],
  sourceIds: Record<Side, readonly (string | undefined)[]>,
  cardinality: Cardinality,
): LabelledLinks {
  const hasDeletedEntity = ({ leftId, rightId }: PairIds): boolean =>
    (leftId !== null && sourceIds.left[leftId] === undefined) ||
    (rightId !== null && sourceIds.right[rightId] === undefined);
  const log = new DecisionLog({ cardinality, hasDeletedEntity });
  for (const decision of history) log.append(decision);

  // A seed to which a curator has added another match counts as confirmed, so that a stricter run keeps both.
  const isAuditable = (decision: Decision): boolean =>
    isSeed(decision) &&
    SIDES.every((side) =>
      log
        .getEffectiveDecisions(side, getEntityId(side, decision))
        .confirmedByCurators.every(
          (other) => (other.leftId === decision.leftId && other.rightId === decision.rightId) || !log.isBinding(other),
        ),
    );
  const [seeds, confirmed, rejected]: IdPair[][] = [[], [], []];
  const noCounterpart = { left: new Array<string>(), right: new Array<string>() };
  for (const decision of history) {
    const { leftId, rightId, verdict } = decision;
    if (verdict === 'UNSURE' || !log.isEffective(decision) || !log.isBinding(decision)) continue;
    const [left, right] = [sourceIds.left[leftId ?? -1], sourceIds.right[rightId ?? -1]];
    if (left !== undefined && right !== undefined)
      (verdict !== 'SAME' ? rejected : isAuditable(decision) ? seeds : confirmed).push([left, right]);
    else if (left !== undefined) noCounterpart.left.push(left);
    else if (right !== undefined) noCounterpart.right.push(right);
  }
  return { seeds, confirmed, rejected, noCounterpart };
}
