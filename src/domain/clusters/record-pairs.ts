import type { Pair, PairProjection } from '../decisions/pair-projection.js';
import type { Decision, EntityIdPair } from '../model/decision.js';
import { getSideRecordId, listRecordSides } from '../model/record-id.js';

// These functions take and return record ids, for both kinds of alignment.

export function getPairRecords({ alignment }: PairProjection, { leftId, rightId }: EntityIdPair): [number, number] {
  return [getSideRecordId(alignment, 'left', leftId), getSideRecordId(alignment, 'right', rightId)];
}

/** Returns the pairs that have one of `recordIds`, in order of pair index. */
export function listRecordPairs(projection: PairProjection, recordIds: readonly number[]): Pair[] {
  const pairIndexes = recordIds.flatMap((recordId) =>
    listRecordSides(projection.alignment, recordId).flatMap(([side, id]) => projection.getPairIndexes(side, id)),
  );
  return [...new Set(pairIndexes)].sort((a, b) => a - b).map((pairIndex) => projection.getPair(pairIndex));
}

/** Returns the pairs that have two of `recordIds`, in order of pair index. */
export function listInnerPairs(projection: PairProjection, recordIds: readonly number[]): Pair[] {
  const records = new Set(recordIds);
  return listRecordPairs(projection, recordIds).filter((pair) =>
    getPairRecords(projection, pair).every((recordId) => records.has(recordId)),
  );
}

/** Returns all decisions on `recordIds`, including undos and those that are no longer in effect, oldest first. */
export function listRecordHistory(
  { alignment, decisionLog }: PairProjection,
  recordIds: readonly number[],
): Decision[] {
  const decisions = recordIds.flatMap((recordId) =>
    listRecordSides(alignment, recordId).flatMap(([side, id]) => decisionLog.getEntityHistory(side, id)),
  );
  return [...new Set(decisions)].sort((a, b) => a.number - b.number);
}

export function listEffectiveDecisions({ alignment, decisionLog }: PairProjection, recordId: number): Decision[] {
  return listRecordSides(alignment, recordId).flatMap(
    ([side, id]) => decisionLog.getEffectiveDecisions(side, id).decisions,
  );
}

/** Whether a refresh has deleted the record. */
export function isDeletedRecord({ alignment, results }: PairProjection, recordId: number): boolean {
  const [[side, id]] = listRecordSides(alignment, recordId);
  return results.deletedEntities?.[side].has(id) ?? false;
}
