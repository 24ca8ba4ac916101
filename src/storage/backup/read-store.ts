import { InputError } from '../../common/errors.js';
import type { Slice } from '../../domain/model/keys.js';
import { getArrayGroupSlice, RESULT_GROUPS } from '../arrays/chunks.js';
import type { Database } from '../client/database.js';
import { getKeyRange } from '../client/key-ranges.js';
import { getLatestFormat, readStoreFormat } from '../client/schema-version.js';
import { assertNoIncompleteRestore } from '../client/store-metadata.js';
import { parseRegistryCursor } from '../repositories/cluster-events.js';
import { hasPairs } from '../repositories/run-record.js';
import { type BackupLabel, type BackupNode, selectNodes } from './backup-nodes.js';
import { assertNothingDeleted, getVersionsInUse, readBackupRecords } from './backup-records.js';

const NODES_PER_PAGE = 1000;

/**
 * Throws unless the store is complete and has the latest format, the only one that `readStore` reads. Returns that
 * format.
 */
export async function assertCanBackUp(database: Database): Promise<number> {
  const format = await readStoreFormat(database);
  if (format === 0) throw new InputError('This database holds no kgfuse data');
  await assertNoIncompleteRestore(database);
  if (format < (await getLatestFormat()))
    throw new InputError(`This database has the older format ${format}. Back it up with the kgfuse that wrote it`);
  return format;
}

/**
 * Yields the nodes of a backup while the store stays in use. If a concurrent deletion makes the backup inconsistent, it
 * throws NOT_FOUND, at the latest before its last nodes, and the caller must start again.
 */
export async function* readStore(database: Database): AsyncGenerator<BackupNode[]> {
  const readOwnedNodes = (label: BackupLabel, owner: number, slice?: Slice): AsyncGenerator<BackupNode[]> => {
    const { from, to } = getKeyRange(owner, slice);
    return readPages(database, label, BigInt(from - 1), BigInt(to));
  };
  // Idempotency records come first, so that none refers to work that the backup lacks. Their keys are base64.
  yield* readPages(database, 'KgfuseReceipt', '', '~');
  const records = await readBackupRecords(database);
  const { graphs, versions, alignments, runs, others } = records;
  const versionsInUse = getVersionsInUse(records);
  for (const { id } of versions.map(({ properties }) => properties))
    yield* readOwnedNodes('KgfuseChunk', id, versionsInUse.has(id) ? undefined : getArrayGroupSlice('changes'));
  for (const { properties } of alignments) {
    const { id, decisionCount, lastEvent, clusterCursor, choiceCount = 0 } = properties;
    yield* readOwnedNodes('KgfuseDecision', id, { offset: 0, limit: decisionCount });
    yield* readOwnedNodes('KgfuseEvent', id, { offset: 1, limit: lastEvent });
    const { eventCount } = parseRegistryCursor({ clusterCursor });
    yield* readOwnedNodes('KgfuseClusterEvents', id, { offset: 1, limit: eventCount });
    yield* readOwnedNodes('KgfuseChoice', id, { offset: 0, limit: choiceCount });
  }
  for (const { id, status, translations } of runs.map(({ properties }) => properties)) {
    for (const group of hasPairs(status) ? RESULT_GROUPS : [])
      yield* readOwnedNodes('KgfuseChunk', id, getArrayGroupSlice(group));
    if (translations !== undefined) yield* readOwnedNodes('KgfuseTranslations', translations);
  }
  await assertNothingDeleted(database, records);
  yield* [graphs, versions, alignments, runs, others];
}

/** Yields the nodes whose keys are strictly between `after` and `before`, in order of key. */
async function* readPages(
  database: Database,
  label: BackupLabel,
  after: bigint | string,
  before: bigint | string,
): AsyncGenerator<BackupNode[]> {
  const clauses = `WHERE $after < n.key < $before WITH n ORDER BY n.key LIMIT ${NODES_PER_PAGE}`;
  for (;;) {
    const page = await selectNodes<{ key: number | string }>(database.query, label, clauses, { after, before });
    yield page;
    if (page.length < NODES_PER_PAGE) return;
    const { key } = page[page.length - 1].properties;
    after = typeof key === 'number' ? BigInt(key) : key;
  }
}
