import { LRUCache } from 'lru-cache';
import { iterateRanges } from '../../common/batches.js';
import { getOrCreate } from '../../common/memoize.js';
import { ChoiceLog } from '../../domain/golden/choice-log.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import type { Database } from '../../storage/client/database.js';
import { findChoiceEntries } from '../../storage/repositories/survivorship.js';

const MAX_CACHED_LOGS = 100;
const ENTRIES_PER_READ = 1000;

/** One cache for each store, since it is keyed by alignment id. A log only grows, and so is never invalidated. */
const logCaches = new WeakMap<Database, LRUCache<number, ChoiceLog>>();

/** Returns the alignment's choices, with at least its `choiceCount` entries. Only the uncached ones are read. */
export async function loadChoiceLog(database: Database, { id, choiceCount = 0 }: AlignmentRecord): Promise<ChoiceLog> {
  const cache = getOrCreate(logCaches, database, () => new LRUCache<number, ChoiceLog>({ max: MAX_CACHED_LOGS }));
  const log = cache.get(id) ?? new ChoiceLog();
  cache.set(id, log);
  const cachedCount = log.count;
  for await (const { offset, limit } of iterateRanges(choiceCount - cachedCount, ENTRIES_PER_READ)) {
    const slice = { offset: cachedCount + offset, limit };
    log.append(await findChoiceEntries(database, id, slice), slice.offset);
  }
  return log;
}
