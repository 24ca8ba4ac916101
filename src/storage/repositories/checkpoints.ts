import { deleteArray, deleteArrayGroup, encodeArrayChunks, loadArray, saveChunks } from '../arrays/chunks.js';
import type { Database } from '../client/database.js';
import type { RunRecord } from './run-record.js';

// Two arrays are written alternately, so that the previous checkpoint stays intact while the next is written.
const SLOTS = ['first checkpoint', 'second checkpoint'] as const;

export interface CheckpointRecord {
  readonly slot: 0 | 1;
  readonly byteCount: number;
}

export function parseCheckpointRecord({ checkpoint }: RunRecord): CheckpointRecord | undefined {
  return checkpoint ? (JSON.parse(checkpoint) as CheckpointRecord) : undefined;
}

export function loadCheckpoint(
  database: Database,
  run: number,
  { slot, byteCount }: CheckpointRecord,
): Promise<Uint8Array> {
  return loadArray<Uint8Array>(database, [run, SLOTS[slot]], Uint8Array, { offset: 0, limit: byteCount });
}

/**
 * Stores `bytes` in the slot that `previous` does not use. It also resets `attemptCount`, since the run has made
 * progress.
 */
export async function saveCheckpoint(
  database: Database,
  run: number,
  bytes: Uint8Array,
  previous?: CheckpointRecord,
): Promise<CheckpointRecord> {
  const next = { slot: previous?.slot === 0 ? 1 : 0, byteCount: bytes.length } as const;
  const array = SLOTS[next.slot];
  await deleteArray(database, [run, array]);
  await saveChunks(database, encodeArrayChunks([run, array], bytes));
  await database.query('MATCH (r:KgfuseRun {id: toInteger($run)}) SET r.checkpoint = $json, r.attemptCount = 1', {
    run,
    json: JSON.stringify(next),
  });
  return next;
}

export async function deleteCheckpoints(database: Database, run: number): Promise<void> {
  await database.query('MATCH (r:KgfuseRun {id: toInteger($run)}) REMOVE r.checkpoint', { run });
  await deleteArrayGroup(database, run, 'checkpoints');
}
