import {
  type ClusterConstraints,
  ConstrainedUnionFind,
  type EntityKeys,
  type MergeConflict,
} from './constrained-union-find.js';

/** Undirected links between entities, as columns with one row for each link. */
export interface LinkBatch {
  /** Entity indexes. */
  readonly left: Int32Array;
  readonly right: Int32Array;
  /** Links are applied in descending priority. Equal priorities keep their row order. */
  readonly priority: Float64Array;
  /** 1 for a link that overrides uniqueness constraints, otherwise 0. No link overrides a cannot-link constraint. */
  readonly isForced: Uint8Array;
}

export interface ClusteringResult {
  readonly clusterCount: number;
  /** By entity index. Clusters are numbered from 0, in the order of their first entities. */
  readonly clusterIndexes: Int32Array;
  /** Maps the row index of each link that a constraint rejected to that constraint, in order of application. */
  readonly rejectedLinks: ReadonlyMap<number, MergeConflict>;
}

/**
 * Greedy constrained single-linkage clustering: each link merges the clusters of its two entities, unless a constraint
 * forbids it. Without constraints, the clusters are the connected components.
 * @param entityCount Entity indexes range from 0 to `entityCount - 1`. An entity without links is a singleton cluster.
 */
export function clusterLinks(entityCount: number, links: LinkBatch, constraints: ClusterConstraints): ClusteringResult {
  const { left, right, priority, isForced } = links;
  const unionFind = new ConstrainedUnionFind(entityCount, constraints);
  const rejectedLinks = new Map<number, MergeConflict>();
  for (const row of [...priority.keys()].sort((a, b) => priority[b] - priority[a])) {
    const conflict = unionFind.merge(left[row], right[row], isForced[row] === 1);
    if (conflict !== undefined) rejectedLinks.set(row, conflict);
  }
  return { ...unionFind.numberClusters(), rejectedLinks };
}

/**
 * Builds a table of `ClusterConstraints`. Its rows are in the order of `keysByEntity.flat()`.
 * @param keysByEntity The keys of each entity, by entity index. Keys are 32-bit integers.
 */
export function buildEntityKeys(keysByEntity: readonly (readonly number[])[]): EntityKeys {
  const rowCount = keysByEntity.reduce((count, keys) => count + keys.length, 0);
  const table = { entity: new Int32Array(rowCount), key: new Int32Array(rowCount) };
  let row = 0;
  keysByEntity.forEach((keys, entity) => {
    for (const key of keys) {
      table.entity[row] = entity;
      table.key[row++] = key;
    }
  });
  return table;
}
