import { deniesIdentity, isSeed } from '../../graph/model/labels.js';
import { SIDES } from '../../graph/model/side.js';
import type { RecordLabels } from '../../linkage/clustering/cluster-records.js';
import type { EntityPair } from '../../linkage/pairs/pair-table.js';
import type { Decision, EntityIdPair } from '../model/decision.js';
import type { DecisionLog } from './decision-log.js';

export type PairDecision = Decision & EntityIdPair;

/** Returns the effective decisions on a record of a resolving alignment, except those with a deleted record. */
export function getRecordDecisions(log: DecisionLog, recordId: number): PairDecision[] {
  return SIDES.flatMap((side) => log.getEffectiveDecisions(side, recordId).decisions).filter(
    (decision): decision is PairDecision =>
      decision.leftId !== null && decision.rightId !== null && !log.hasDeletedEntity(decision),
  );
}

/**
 * Returns the labels that the effective decisions of a resolving alignment impose, by record id. Curators'
 * confirmations take precedence over seeds, and older ones over newer ones.
 * @param recordIds Only the decisions on these records are included. Default: all records.
 */
export function collectRecordLabels(
  log: DecisionLog,
  recordIds: Iterable<number> = new Set(log.getRange(0, log.count).map(({ leftId }) => leftId ?? -1)),
): RecordLabels {
  const decisions = new Set<PairDecision>();
  for (const recordId of recordIds) for (const decision of getRecordDecisions(log, recordId)) decisions.add(decision);
  const sorted = [...decisions].sort((a, b) => Number(isSeed(a)) - Number(isSeed(b)) || a.number - b.number);
  const toPair = ({ leftId, rightId }: EntityIdPair): EntityPair => [leftId, rightId];
  return {
    confirmed: sorted.filter(({ verdict }) => verdict === 'SAME').map(toPair),
    rejected: sorted.filter(({ verdict }) => deniesIdentity(verdict)).map(toPair),
  };
}

export function getOtherRecord({ leftId, rightId }: EntityIdPair, recordId: number): number {
  return leftId === recordId ? rightId : leftId;
}
