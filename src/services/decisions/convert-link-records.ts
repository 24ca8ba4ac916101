// Converts the records of link files into decisions. No I/O.
import { InputError } from '../../common/errors.js';
import type { ImportedDecision } from '../../domain/decisions/plan-decision-import.js';
import { replayHistory } from '../../domain/decisions/replay-history.js';
import { type Decision, getEntityId, type PairIds } from '../../domain/model/decision.js';
import { describeRecordLocation, type LinkRecord, type LinkRecordList } from '../../formats/links/link-records.js';
import { type Cardinality, isSeed } from '../../graph/model/labels.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import { estimateCardinalityFromLabels } from '../../linkage/task/labels.js';
import type { DecisionWithSourceIds } from '../../storage/repositories/decisions.js';
import type { SeedImportRequest } from './import-requests.js';
import type { LinkFileIds } from './link-file-ids.js';

// The limits of a decision import, which is one transaction. docs/formats/links.md lists them.
const MAX_DECISIONS = 100_000;
const MAX_DECISIONS_PER_ENTITY = 1000;
const MAX_CHARACTERS = 32_000_000;

/**
 * Returns a new alignment's first decisions and its cardinality. A history keeps its order and its batches. Of any other
 * file, the seeds come first, and the remaining decisions follow as one batch.
 */
export function toInitialDecisions(
  { records, isHistory }: LinkRecordList,
  ids: LinkFileIds,
  alignmentId: number,
  request: SeedImportRequest,
): { decisions: DecisionWithSourceIds[]; initialCardinality: Cardinality } {
  const now = new Date().toISOString();
  const seeds = records.filter(({ verdict }) => verdict === 'SAME');
  const orderedRecords = isHistory ? records : [...seeds, ...records.filter(({ verdict }) => verdict !== 'SAME')];
  let decisions = orderedRecords.map((record, index): Decision => {
    const { verdict = 'SAME', author = 'seeds', createdAt = now, number = index, undoes, note, cardinality } = record;
    const batch = isHistory || verdict === 'SAME' ? record.batch : seeds.length;
    const pairIds = getPairIds(record, ids);
    const isManual = (record.isManual === true && verdict === 'SAME' && author === 'seeds') || undefined;
    const provenance = { author, createdAt, note, isManual };
    return { ...pairIds, ...provenance, alignment: alignmentId, number, verdict, batch, undoes, cardinality };
  });
  const getSourceId = (side: Side, { [side]: key }: LinkRecord): string | null =>
    key && ids.parseKey(side, key).sourceId;
  const [leftSourceIds, rightSourceIds] = SIDES.map(
    (side) =>
      new Map(
        decisions.map((decision, index) => [getEntityId(side, decision), getSourceId(side, orderedRecords[index])]),
      ),
  );
  const { cardinalityOption } = request;
  const seedPairs = decisions.filter(isSeed).map(({ leftId, rightId }) => [leftId, rightId] as const);
  const initialCardinality =
    cardinalityOption === 'auto' ? estimateCardinalityFromLabels(seedPairs) : cardinalityOption;

  if (isHistory && 'name' in request.seeds) {
    const entries = decisions.map((decision, index) => ({
      ...decision,
      location: describeRecordLocation(orderedRecords[index]),
    }));
    decisions = replayHistory({ id: alignmentId, cardinalityOption, initialCardinality }, entries, request.seeds.name);
  }
  const decisionsWithSourceIds = decisions.map((decision) => ({
    ...decision,
    left: leftSourceIds.get(decision.leftId) ?? null,
    right: rightSourceIds.get(decision.rightId) ?? null,
  }));
  return { decisions: decisionsWithSourceIds, initialCardinality };
}

/** @param record Must have a verdict other than `UNDO`. */
export function toImportedDecision(record: LinkRecord, ids: LinkFileIds): ImportedDecision {
  const { author, createdAt, note } = record;
  return {
    ...getPairIds(record, ids),
    verdict: record.verdict as ImportedDecision['verdict'],
    note,
    // Sending this to the parent process as JSON drops undefined fields, so the batch's attribution supplies them.
    attribution: { author, createdAt },
    location: describeRecordLocation(record),
  };
}

/** Throws an `InputError` if `records` are too many, or too large, for one import. */
export function assertWithinImportLimits(records: readonly LinkRecord[], fileName: string): void {
  const createLimitError = (limit: string): InputError =>
    new InputError(`${fileName}: an import is limited to ${limit}. Split the file, or seed a new alignment with it`);
  if (records.length > MAX_DECISIONS) throw createLimitError(`${MAX_DECISIONS} decisions, not ${records.length}`);
  const texts = records.flatMap(({ left, right, author, note }) => [left, right, author, note]);
  if (texts.reduce((sum, text) => sum + (text?.length ?? 0), 0) > MAX_CHARACTERS)
    throw createLimitError(`${MAX_CHARACTERS} characters of ids, authors and notes`);
  for (const side of SIDES) {
    const countsBySourceId = new Map<string, number>();
    for (const { [side]: sourceId } of records)
      if (sourceId !== null) countsBySourceId.set(sourceId, (countsBySourceId.get(sourceId) ?? 0) + 1);
    for (const [sourceId, count] of countsBySourceId) {
      if (count > MAX_DECISIONS_PER_ENTITY)
        throw createLimitError(`${MAX_DECISIONS_PER_ENTITY} decisions on one entity, and "${sourceId}" has ${count}`);
    }
  }
}

function getPairIds(record: LinkRecord, ids: LinkFileIds): PairIds {
  const [leftId, rightId] = SIDES.map((side) =>
    record[side] === null ? null : (ids.sideIds[side].get(record[side]) ?? null),
  );
  return { leftId, rightId };
}
