import { type Cluster, haveSameMembers, NO_PAIRS } from './cluster.js';

/** The records whose clusters got other members through consecutive decisions. */
interface MembershipChange {
  /** The number of the first of those decisions. */
  readonly firstNumber: number;
  readonly recordIds: readonly number[];
}

const MAX_RETAINED_CHANGES = 1000;

/** The cluster of each record of an alignment. A record without any pair is an implicit singleton. */
export class Partition {
  private readonly clustersByRecord = new Map<number, Cluster>();
  /** The latest changes, oldest first. */
  private readonly changes: MembershipChange[] = [];

  /** @param decisionCount The number of decisions that `clusters` reflect. */
  constructor(
    clusters: Iterable<Cluster>,
    private decisionCount: number,
  ) {
    this.addClusters(clusters);
  }

  /** The number of records whose clusters are explicit. */
  get recordCount(): number {
    return this.clustersByRecord.size;
  }

  /** Whether the record's cluster is explicit. */
  hasRecord(recordId: number): boolean {
    return this.clustersByRecord.has(recordId);
  }

  getCluster(recordId: number): Cluster {
    const cluster = this.clustersByRecord.get(recordId);
    return cluster ?? { members: [recordId], probabilities: [1], weakBridges: NO_PAIRS, conflicts: NO_PAIRS };
  }

  /**
   * Yields the clusters in no particular order.
   * @param minSize 1 also yields the singletons that have a pair.
   */
  *listClusters(minSize = 2): Generator<Cluster> {
    for (const [recordId, cluster] of this.clustersByRecord)
      if (cluster.members[0] === recordId && cluster.members.length >= minSize) yield cluster;
  }

  /**
   * Returns the members of each old and new cluster whose members the decisions from `sinceDecisionCount` on have
   * changed. Returns undefined if this partition was never at that count, or no longer retains the changes since.
   */
  getTouchedRecords(sinceDecisionCount: number): Set<number> | undefined {
    if (sinceDecisionCount === this.decisionCount) return new Set();
    const start = this.changes.findLastIndex(({ firstNumber }) => firstNumber === sinceDecisionCount);
    return start < 0 ? undefined : new Set(this.changes.slice(start).flatMap(({ recordIds }) => recordIds));
  }

  /**
   * @param clusters Together they include all members of each cluster that they replace.
   * @param decisionCount The number of decisions that the partition reflects afterwards.
   */
  replaceClusters(clusters: readonly Cluster[], decisionCount: number): void {
    const recordIds = clusters.flatMap(({ members }) =>
      haveSameMembers(members, this.getCluster(members[0]).members) ? [] : members,
    );
    if (this.changes.push({ firstNumber: this.decisionCount, recordIds }) > MAX_RETAINED_CHANGES) this.changes.shift();
    this.addClusters(clusters);
    this.decisionCount = decisionCount;
  }

  clone(): Partition {
    return new Partition(this.listClusters(1), this.decisionCount);
  }

  /** Sets the clusters of their members, without recording a change. */
  addClusters(clusters: Iterable<Cluster>): void {
    for (const cluster of clusters)
      for (const recordId of cluster.members) this.clustersByRecord.set(recordId, cluster);
  }
}
