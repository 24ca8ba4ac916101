import type { ClusterConstraints } from '../../linkage/clustering/constrained-union-find.js';
import type { Database } from '../client/database.js';
import { encodeArrayChunks, loadInt32Array, saveChunks } from './chunks.js';

/** The tables are stored in this order in one array, each as its `entity` column followed by its `key` column. */
const TABLE_NAMES = ['uniqueKeys', 'tags', 'cannotLinks'] as const;

/** Returns the row count of each table, which `loadClusterConstraints` needs. */
export async function saveClusterConstraints(
  database: Database,
  run: number,
  constraints: ClusterConstraints,
): Promise<number[]> {
  const tables = TABLE_NAMES.map((name) => constraints[name]);
  const columns = tables.flatMap(({ entity, key }) => [entity, key]);
  const bytes = Buffer.concat(
    columns.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength)),
  );
  await saveChunks(database, encodeArrayChunks([run, 'cluster constraints'], bytes));
  return tables.map(({ key }) => key.length);
}

/** @param rowCounts By default, all tables are empty. */
export async function loadClusterConstraints(
  database: Database,
  run: number,
  rowCounts: readonly number[] = TABLE_NAMES.map(() => 0),
): Promise<ClusterConstraints> {
  const totalCount = rowCounts.reduce((sum, count) => sum + count, 0);
  const values = await loadInt32Array(database, [run, 'cluster constraints'], 2 * totalCount);
  let offset = 0;
  const takeColumn = (count: number): Int32Array => values.subarray(offset, (offset += count));
  const [uniqueKeys, tags, cannotLinks] = rowCounts.map((count) => ({
    entity: takeColumn(count),
    key: takeColumn(count),
  }));
  return { uniqueKeys, tags, cannotLinks };
}
