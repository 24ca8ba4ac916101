import type { ChoiceLogEntry } from '../../domain/golden/choice-log.js';
import { encodeKey, type Slice } from '../../domain/model/keys.js';
import type { Database, QueryRunner } from '../client/database.js';
import { createConcurrentDeletionError } from '../client/errors.js';
import { buildKeyRangePredicate, getKeyRange } from '../client/key-ranges.js';
import { lockAlignment } from './alignments.js';

/** @param survivorship As JSON. */
export async function saveSurvivorship(database: Database, alignment: number, survivorship: string): Promise<void> {
  await database.transaction(async (query) => {
    await lockAlignment(query, alignment);
    await query('MATCH (a:KgfuseAlignment {id: toInteger($alignment)}) SET a.survivorship = $survivorship', {
      alignment,
      survivorship,
    });
  });
}

export async function appendChoiceEntry(database: Database, alignment: number, entry: ChoiceLogEntry): Promise<void> {
  await database.transaction(async (query) => {
    const { choiceCount = 0 } = await lockAlignment(query, alignment);
    await query(
      `MATCH (a:KgfuseAlignment {id: toInteger($alignment)}) SET a.choiceCount = toInteger($choiceCount) + 1
       CREATE (:KgfuseChoice {key: toInteger($key), payload: $payload})`,
      { alignment, choiceCount, key: encodeKey(alignment, choiceCount), payload: JSON.stringify(entry) },
    );
  });
}

/** @param slice It must lie within a committed `choiceCount`. */
export async function findChoiceEntries(
  { query }: QueryRunner,
  alignment: number,
  slice: Slice,
): Promise<ChoiceLogEntry[]> {
  const rows = await query<{ payload: string }>(
    `MATCH (n:KgfuseChoice) WHERE ${buildKeyRangePredicate('n')} RETURN n.payload AS payload ORDER BY n.key`,
    getKeyRange(alignment, slice),
  );
  if (rows.length < slice.limit) throw createConcurrentDeletionError();
  return rows.map(({ payload }) => JSON.parse(payload) as ChoiceLogEntry);
}
