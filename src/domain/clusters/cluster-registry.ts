import { getOrCreate } from '../../common/memoize.js';
import { IntList } from '../../graph/collections/int-list.js';
import { type ClusterEvent, NO_CLUSTER } from '../model/cluster-event.js';
import { haveSameMembers } from '../model/cluster.js';
import { decodeRecordId, encodeRecordId } from '../model/record-id.js';

/**
 * The stable ids of an alignment's clusters: the state that its cluster events produce. An id without members is
 * **retired**: it redirects to the cluster that it was merged into, or its members were deleted.
 */
export class ClusterRegistry {
  /** The number of events that have been applied. */
  eventCount = 0;
  /** By graph index and entity id: the record's cluster number. For a deleted record, its last one, negated. */
  private readonly assignments: IntList[] = [];
  /** By cluster number. */
  private readonly sizes = new IntList();
  /** By cluster number: the record that joined last. It may have left since. */
  private readonly memberHints = new IntList();
  /** By the number of each cluster that redirects: the event that merged it. */
  private readonly redirects = new Map<number, ClusterEvent>();
  /** By first record id: every merge, including those that have been reverted. */
  private readonly merges = new Map<number, ClusterEvent[]>();

  /** The highest cluster number that has been issued. */
  get lastClusterNumber(): number {
    return Math.max(this.sizes.length - 1, NO_CLUSTER);
  }

  /** Returns `NO_CLUSTER` for a deleted or unknown record. */
  getClusterNumber(recordId: number): number {
    return Math.max(this.getAssignment(recordId), NO_CLUSTER);
  }

  /** Like `getClusterNumber`, but for a deleted record it returns the cluster that the record was in. */
  getLastClusterNumber(recordId: number): number {
    return Math.abs(this.getAssignment(recordId));
  }

  /** Returns 0 for a number that is retired or has not been issued. */
  getSize(clusterNumber: number): number {
    return getOrZero(this.sizes, clusterNumber);
  }

  /** Returns the end of the chain of redirects from `clusterNumber`. Its size is 0 if all its members were deleted. */
  followRedirects(clusterNumber: number): number {
    let target = clusterNumber;
    for (let merge = this.redirects.get(target); merge; merge = this.redirects.get(target)) target = merge.to;
    return target;
  }

  /** Returns the record id of any member, or undefined if the cluster has none. */
  findMember(clusterNumber: number): number | undefined {
    if (this.getSize(clusterNumber) === 0) return undefined;
    const hint = this.memberHints.at(clusterNumber);
    if (this.getClusterNumber(hint) === clusterNumber) return hint;
    for (const [graphIndex, clusterNumbers] of this.assignments.entries()) {
      const entityId = clusterNumbers.view().indexOf(clusterNumber);
      if (entityId < 0) continue;
      this.memberHints.set(clusterNumber, encodeRecordId(graphIndex, entityId));
      break;
    }
    return this.memberHints.at(clusterNumber);
  }

  /** Returns the number of the cluster that has exactly the members `recordIds`, if there is one. */
  findCluster(recordIds: readonly number[]): number | undefined {
    const clusterNumber = this.getClusterNumber(recordIds[0]);
    const isExact =
      this.getSize(clusterNumber) === recordIds.length &&
      recordIds.every((recordId) => this.getClusterNumber(recordId) === clusterNumber);
    return isExact ? clusterNumber : undefined;
  }

  /**
   * Returns the redirecting cluster that had exactly the members `recordIds` when it was merged, if there is one.
   * @param recordIds In ascending order.
   */
  findMergedCluster(recordIds: readonly number[]): number | undefined {
    return this.merges
      .get(recordIds[0])
      ?.findLast((merge) => this.redirects.get(merge.from) === merge && haveSameMembers(merge.recordIds, recordIds))
      ?.from;
  }

  applyEvent(event: ClusterEvent): void {
    const { kind, from, to, recordIds } = event;
    this.eventCount++;
    for (const recordId of recordIds) this.setAssignment(recordId, to === NO_CLUSTER ? -from : to);
    if (from !== NO_CLUSTER) this.sizes.set(from, this.getSize(from) - recordIds.length);
    if (to !== NO_CLUSTER) {
      setPadded(this.sizes, to, this.getSize(to) + recordIds.length);
      setPadded(this.memberHints, to, recordIds[0]);
      this.redirects.delete(to);
    }
    if (kind === 'merged') {
      this.redirects.set(from, event);
      getOrCreate(this.merges, recordIds[0], () => []).push(event);
    }
  }

  /** Returns a function like `getClusterNumber` that later events do not affect. */
  copyAssignments(): (recordId: number) => number {
    const copies = this.assignments.map((clusterNumbers) => clusterNumbers.view().slice());
    return (recordId) => {
      const { graphIndex, entityId } = decodeRecordId(recordId);
      return Math.max(copies.at(graphIndex)?.at(entityId) ?? NO_CLUSTER, NO_CLUSTER);
    };
  }

  private getAssignment(recordId: number): number {
    const { graphIndex, entityId } = decodeRecordId(recordId);
    return graphIndex < this.assignments.length ? getOrZero(this.assignments[graphIndex], entityId) : NO_CLUSTER;
  }

  private setAssignment(recordId: number, assignment: number): void {
    const { graphIndex, entityId } = decodeRecordId(recordId);
    while (this.assignments.length <= graphIndex) this.assignments.push(new IntList());
    setPadded(this.assignments[graphIndex], entityId, assignment);
  }
}

function getOrZero(list: IntList, index: number): number {
  return index < list.length ? list.at(index) : 0;
}

/** Sets the item at `index`, after extending `list` with zeros if it is too short. */
function setPadded(list: IntList, index: number, value: number): void {
  while (list.length <= index) list.push(0);
  list.set(index, value);
}
