import type { ChangeCounts } from '../../domain/model/graph-record.js';
import { compareGraphs, type GraphChanges } from '../../graph/changes.js';
import { filterIndexes, gather } from '../../graph/collections/typed-arrays.js';
import type { Database } from '../client/database.js';
import { encodeArrayChunks, saveChunks } from './chunks.js';
import type { Snapshot } from './snapshots.js';

export const ENTITY_CHANGES = ['added', 'changed', 'removed'] as const;
export type EntityChange = (typeof ENTITY_CHANGES)[number];

/** The cost of writing a literal, in addition to the length of its value. */
const OVERHEAD_CHARACTERS_PER_LITERAL = 100;

/** The difference between two versions of a graph. */
export interface VersionDiff {
  readonly before: Snapshot;
  readonly after: Snapshot;
  readonly changes: GraphChanges;
  /** `removed` has indexes in `before`; the others have indexes in `after`. */
  readonly entityIndexes: Record<EntityChange, Int32Array>;
}

/** @param changes The comparison of the two graphs, if the caller already has it. */
export function diffVersions(
  before: Snapshot,
  after: Snapshot,
  changes: GraphChanges = compareGraphs(before.graph, after.graph),
): VersionDiff {
  const { oldIndexes, newIndexes, changed } = changes;
  const entityIndexes = {
    added: filterIndexes(oldIndexes.length, (index) => oldIndexes[index] < 0),
    changed: filterIndexes(oldIndexes.length, (index) => oldIndexes[index] >= 0 && changed[index] === 1),
    removed: filterIndexes(newIndexes.length, (oldIndex) => newIndexes[oldIndex] < 0),
  };
  return { before, after, changes, entityIndexes };
}

export function countChanges({
  entityIndexes: { added, changed, removed },
  changes: { triples, literals },
}: VersionDiff): ChangeCounts {
  return {
    addedEntities: added.length,
    changedEntities: changed.length,
    removedEntities: removed.length,
    addedTriples: triples.added.length,
    removedTriples: triples.removed.length,
    addedLiterals: literals.added,
    removedLiterals: literals.removed,
  };
}

/** Estimates how much of the graph projection `diff` rewrites. */
export function estimateDiffSize(diff: VersionDiff): { rowCount: number; characterCount: number } {
  const { added, removed } = diff.entityIndexes;
  const { literalsChanged, triples } = diff.changes;
  let characterCount = 0;
  for (const indexes of [added, literalsChanged])
    for (const index of indexes)
      for (const { value } of diff.after.graph.literals[index])
        characterCount += value.length + OVERHEAD_CHARACTERS_PER_LITERAL;
  const rowLists = [added, literalsChanged, removed, triples.added, triples.removed];
  return { rowCount: rowLists.reduce((sum, { length }) => sum + length, 0), characterCount };
}

/** Stores the ids of the added, changed and removed entities as arrays of `version`. */
export function saveChangedEntityIds(database: Database, version: number, diff: VersionDiff): Promise<void> {
  const arrays = ENTITY_CHANGES.map((change) => {
    const { entityIds } = change === 'removed' ? diff.before : diff.after;
    return encodeArrayChunks([version, `${change} entities`], gather(entityIds, diff.entityIndexes[change]));
  });
  return saveChunks(database, ...arrays);
}
