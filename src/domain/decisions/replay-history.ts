import { InputError } from '../../common/errors.js';
import { isSeed } from '../../graph/model/labels.js';
import { type Cardinality, findCardinality, getCardinalityPolicy } from '../../linkage/task/cardinality.js';
import type { AlignmentRecord } from '../model/alignment.js';
import { type Decision, getEntityId, type PairIds } from '../model/decision.js';
import { BatchPlan } from './batch-plan.js';
import { DecisionConflict } from './decision-conflict.js';
import { DecisionLog } from './decision-log.js';

/** A decision in an exported history. `number`, `batch` and `undoes` use the numbering of that history. */
export interface HistoryEntry extends Omit<Decision, 'alignment'> {
  /** The entry's location in its file, such as "line 3". */
  readonly location: string;
}

/**
 * Validates an exported history, and returns its decisions for a new alignment, renumbered without gaps.
 * @param file The file name, for error messages.
 */
export function replayHistory(
  alignment: Pick<AlignmentRecord, 'id' | 'cardinalityOption' | 'initialCardinality'>,
  entries: readonly HistoryEntry[],
  file: string,
): Decision[] {
  const { id: alignmentId, cardinalityOption, initialCardinality: cardinality } = alignment;
  // Any earlier match may have been deleted when a later one was confirmed, so the cardinality check is disabled.
  const log = new DecisionLog({ cardinality, hasDeletedEntity: () => true });
  const newNumbers = new Map<number | undefined, number>();
  let batch: { oldNumber?: number; newNumber?: number } = {};
  for (const entry of entries) {
    const { leftId, rightId, verdict, author, createdAt, note, location } = entry;
    if (entry.batch !== batch.oldNumber) batch = { oldNumber: entry.batch, newNumber: log.count };
    if (isSeed(entry)) {
      const seed = { leftId, rightId, verdict, author, createdAt, note, alignment: alignmentId, number: log.count };
      const existing = log.getPrimaryDecision(seed);
      newNumbers.set(entry.number, (existing ?? seed).number);
      if (!existing) log.append({ ...seed, isManual: entry.isManual });
      continue;
    }
    const plan = new BatchPlan(log, alignmentId, { author, createdAt });
    try {
      if (verdict === 'UNDO') plan.undoDecision(log.getDecision(newNumbers.get(entry.undoes) ?? -1), note);
      else plan.addDecision({ leftId, rightId, verdict, note, replaces: [], overrules: true });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const conflicting = error instanceof DecisionConflict ? error.decisions.at(0) : undefined;
      const other = entries.find(({ number }) => conflicting && newNumbers.get(number) === conflicting.number);
      throw new InputError(`${file}: ${location} conflicts with ${other?.location ?? 'an earlier line'}`, 'CONFLICT');
    }
    newNumbers.set(entry.number, plan.resultDecisions[0].number);
    const isInferred = verdict === 'SAME' && cardinalityOption === 'auto';
    const recordedCardinality =
      entry.cardinality ?? (isInferred ? inferCardinality(entry, log, cardinality) : undefined);
    for (const decision of plan.newDecisions)
      log.append({ ...decision, batch: batch.newNumber, cardinality: recordedCardinality });
  }
  return log.getRange(0, log.count);
}

/**
 * For a confirmation that stores no cardinality: `initial`, relaxed so that it suspends no curator's confirmation.
 * Returns undefined if `initial` needs no relaxing.
 */
function inferCardinality(pair: PairIds, log: DecisionLog, initial: Cardinality): Cardinality | undefined {
  const relaxed = findCardinality(
    (side) =>
      getCardinalityPolicy(initial).isUnique(side) &&
      log
        .getEffectiveDecisions(side, getEntityId(side, pair))
        .confirmedByCurators.every(({ leftId, rightId }) => leftId === pair.leftId && rightId === pair.rightId),
  );
  return relaxed === initial ? undefined : relaxed;
}
