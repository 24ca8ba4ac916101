import { isSeed } from '../../graph/model/labels.js';
import { getOtherSide, type Side } from '../../graph/model/side.js';
import { isCertain } from '../../linkage/assignment/ranking.js';
import { createEntityConstraint, selectConstraint } from '../../linkage/explanation/constraints.js';
import type { CompetingPair, Constraint, OutcomeInput } from '../../linkage/explanation/outcome.js';
import { getCardinalityPolicy } from '../../linkage/task/cardinality.js';
import { type EntityIdPair, getEntityId } from '../model/decision.js';
import type { Pair, PairProjection } from './pair-projection.js';

/**
 * Returns what `projection` knows about any two entities, with its decisions applied. Entities are entity ids.
 * @param runConstraint The constraint in the run's explanation of the pair.
 */
export function getOutcomeInput(
  projection: PairProjection,
  ids: EntityIdPair,
  runConstraint: Constraint | undefined,
): OutcomeInput<number> {
  const { pairTable, threshold } = projection.results;
  const pair = projection.findPair(ids);
  const match = pair?.isLink ?? false;
  const origin = pair && pairTable.getOrigin(pair.pairIndex);
  return {
    match,
    probability: pair && (origin || match) ? pair.probability : null,
    threshold,
    constraint: findDecidingLabel(projection, ids, pair) ?? selectConstraint({ match, origin }, runConstraint),
    competingPairs: getCardinalityPolicy(projection.cardinality).findConflictingPairs((side) =>
      listOtherPairs(projection, side, ids),
    ),
  };
}

/** Returns the deletion or the decision that decides a pair, if any. */
export function findDecidingLabel(
  { decisionLog, results }: PairProjection,
  ids: EntityIdPair,
  pair: Pair | undefined,
): Constraint | undefined {
  if (decisionLog.hasDeletedEntity(ids))
    return createEntityConstraint('deleted', (side) => !!results.deletedEntities?.[side].has(getEntityId(side, ids)));
  if (pair?.status === 'REJECTED') return { reason: 'rejected' };
  if (pair?.status === 'CONFIRMED') {
    const confirmations = decisionLog.getPairDecisions(ids).filter(({ verdict }) => verdict === 'SAME');
    return { reason: confirmations.every(isSeed) ? 'seed' : 'confirmed' };
  }
  return createEntityConstraint(
    'no-counterpart',
    (side) => decisionLog.getEffectiveDecisions(side, getEntityId(side, ids)).noCounterpart !== undefined,
  );
}

/** Returns the other pairs of the entity on `sharedSide`. */
function listOtherPairs(projection: PairProjection, sharedSide: Side, ids: EntityIdPair): CompetingPair<number>[] {
  const side = getOtherSide(sharedSide);
  return projection
    .getEntityPairs(sharedSide, getEntityId(sharedSide, ids))
    .filter((pair) => getEntityId(side, pair) !== getEntityId(side, ids) && pair.status !== 'VANISHED')
    .map((pair) => ({
      side,
      entity: getEntityId(side, pair),
      probability: pair.probability,
      match: pair.isLink,
      isCertain:
        pair.status === 'CONFIRMED' ||
        isCertain({ origin: projection.results.pairTable.getOrigin(pair.pairIndex) ?? 'predicted' }),
    }));
}
