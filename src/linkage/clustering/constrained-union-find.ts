/** A sparse table with one row for each key of an entity. Rows may be in any order. */
export interface EntityKeys {
  /** Entity indexes. */
  readonly entity: Int32Array;
  readonly key: Int32Array;
}

export interface ClusterConstraints {
  /** Two clusters that have a unique key in common are merged only by a forced link. A key is typically a source. */
  readonly uniqueKeys: EntityKeys;
  /** Keys by which cannot-link constraints refer to entities. A tag may identify one entity or many. */
  readonly tags: EntityKeys;
  /** The cluster of `entity` is never merged with a cluster in which an entity has the tag `key`. */
  readonly cannotLinks: EntityKeys;
}

/** The reason why two clusters were not merged: a row index of `cannotLinks`, or `UNIQUENESS_CONFLICT`. */
export type MergeConflict = number;

export const UNIQUENESS_CONFLICT: MergeConflict = -1;

interface Cluster {
  readonly entities: number[];
  readonly uniqueKeys: Set<number>;
  /** Only the tags that some cannot-link constraint refers to. Undefined if there are none, as is typical. */
  tags: Set<number> | undefined;
  /** Maps each forbidden tag to a row index of `cannotLinks`. Undefined if there are none. */
  cannotLinks: Map<number, number> | undefined;
  /** Clusters only grow, so a cannot-link conflict is permanent, and two large clusters are searched for it once. */
  cachedConflicts: Map<Cluster, MergeConflict> | undefined;
}

/** Disjoint sets of entity indexes, whose merges obey constraints. A merge is linear in the size of the smaller set. */
export class ConstrainedUnionFind {
  /** By entity index. */
  private readonly clusters: Cluster[] = [];

  /** @param overridableRowCount The number of leading rows of `cannotLinks` that a forced merge ignores. */
  constructor(
    readonly entityCount: number,
    { uniqueKeys, tags, cannotLinks }: ClusterConstraints,
    private readonly overridableRowCount = 0,
  ) {
    const { clusters } = this;
    for (let entity = 0; entity < entityCount; entity++) clusters.push(createSingletonCluster(entity));
    uniqueKeys.entity.forEach((entity, row) => clusters[entity].uniqueKeys.add(uniqueKeys.key[row]));
    if (cannotLinks.key.length === 0) return;
    const forbiddenTags = new Set(cannotLinks.key);
    tags.key.forEach((tag, row) => {
      if (forbiddenTags.has(tag)) (clusters[tags.entity[row]].tags ??= new Set()).add(tag);
    });
    cannotLinks.key.forEach((tag, row) => (clusters[cannotLinks.entity[row]].cannotLinks ??= new Map()).set(tag, row));
  }

  /** Returns the index of the entity that represents the cluster of `entity`. */
  findRoot(entity: number): number {
    return this.clusters[entity].entities[0];
  }

  /** Returns the entities in the cluster of `entity`. A merge appends those of the smaller cluster to this list. */
  getMembers(entity: number): readonly number[] {
    return this.clusters[entity].entities;
  }

  /** Returns the number of entities in the cluster of `entity`. */
  getSize(entity: number): number {
    return this.clusters[entity].entities.length;
  }

  /** Returns the cluster of each entity. Clusters are numbered from 0, in the order of their first entities. */
  numberClusters(): { clusterCount: number; clusterIndexes: Int32Array } {
    const clusterIndexes = new Int32Array(this.entityCount).fill(-1);
    let clusterCount = 0;
    for (let entity = 0; entity < this.entityCount; entity++) {
      const root = this.findRoot(entity);
      if (clusterIndexes[root] < 0) clusterIndexes[root] = clusterCount++;
      clusterIndexes[entity] = clusterIndexes[root];
    }
    return { clusterCount, clusterIndexes };
  }

  /**
   * Merges the clusters of two entities, or returns the conflict that prevents it.
   * @param isForced Whether to ignore unique keys and overridable cannot-link constraints.
   */
  merge(firstEntity: number, secondEntity: number, isForced: boolean): MergeConflict | undefined {
    const [first, second] = [this.clusters[firstEntity], this.clusters[secondEntity]];
    if (first === second) return undefined;
    const [smaller, larger] = getMergeCost(first) <= getMergeCost(second) ? [first, second] : [second, first];
    const firstRow = isForced ? this.overridableRowCount : 0;
    const cachedConflict = smaller.cachedConflicts?.get(larger) ?? -1;
    const conflict = cachedConflict >= firstRow ? cachedConflict : findCannotLink(smaller, larger, firstRow);
    if (conflict !== undefined) {
      (smaller.cachedConflicts ??= new Map()).set(larger, conflict);
      return conflict;
    }
    if (!isForced) for (const key of smaller.uniqueKeys) if (larger.uniqueKeys.has(key)) return UNIQUENESS_CONFLICT;

    for (const entity of smaller.entities) {
      larger.entities.push(entity);
      this.clusters[entity] = larger;
    }
    for (const key of smaller.uniqueKeys) larger.uniqueKeys.add(key);
    for (const tag of smaller.tags ?? []) (larger.tags ??= new Set()).add(tag);
    for (const [tag, row] of smaller.cannotLinks ?? []) (larger.cannotLinks ??= new Map()).set(tag, row);
    return undefined;
  }
}

function createSingletonCluster(entity: number): Cluster {
  return {
    entities: [entity],
    uniqueKeys: new Set(),
    tags: undefined,
    cannotLinks: undefined,
    cachedConflicts: undefined,
  };
}

function getMergeCost({ entities, cannotLinks }: Cluster): number {
  return entities.length + (cannotLinks?.size ?? 0);
}

/** Returns the index of a row of `cannotLinks`, from `firstRow`, that separates two clusters. Iterates only over `smaller`. */
function findCannotLink(smaller: Cluster, larger: Cluster, firstRow: number): number | undefined {
  for (const [tag, row] of smaller.cannotLinks ?? []) if (row >= firstRow && larger.tags?.has(tag)) return row;
  for (const tag of smaller.tags ?? []) {
    const row = larger.cannotLinks?.get(tag) ?? -1;
    if (row >= firstRow) return row;
  }
  return undefined;
}
