import { expect } from 'vitest';
import { ClusterRegistry } from '../../../src/domain/clusters/cluster-registry.js';
import { planClusterEvents, type RegistryTarget } from '../../../src/domain/clusters/plan-cluster-events.js';
import { type ClusterEvent, NO_CLUSTER } from '../../../src/domain/model/cluster-event.js';

/** A registry whose invariants are checked after each synchronization. */
export class CheckedRegistry extends ClusterRegistry {
  /** The copy of the crosswalk that a consumer of the events keeps. */
  private readonly crosswalk = new Map<number, number>();

  constructor(private readonly recordIds: readonly number[]) {
    super();
  }

  synchronize(target: RegistryTarget): ClusterEvent[] {
    const previousNumbers = new Map(this.listClusters().map(([number, members]) => [members.join(), number]));
    const events = planClusterEvents(this, target);
    for (const event of events) {
      this.applyEvent(event);
      this.consumeEvent(event);
    }

    const existingIds = this.recordIds.filter((recordId) => !target.isDeleted(recordId));
    expect(this.crosswalk).toEqual(new Map(existingIds.map((recordId) => [recordId, this.getClusterNumber(recordId)])));
    for (const [number, members] of this.listClusters()) {
      expect(members).toEqual(target.partition.getCluster(members[0]).members);
      expect(number).toBe(previousNumbers.get(members.join()) ?? number);
      expect(this.followRedirects(number)).toBe(number);
      expect(members).toContain(this.findMember(number));
    }
    expect(planClusterEvents(this, { ...target, recordIds: this.recordIds })).toEqual([]);
    return events;
  }

  /** Returns the issued numbers whose redirects end at no cluster. */
  listDeletedNumbers() {
    const issuedNumbers = Array.from({ length: this.lastClusterNumber }, (_, index) => index + 1);
    return issuedNumbers.filter((number) => this.findMember(this.followRedirects(number)) === undefined);
  }

  listClusters(): [number: number, members: number[]][] {
    return [...new Set(this.crosswalk.values())].map((number) => [number, this.listMembers(number)]);
  }

  private listMembers(number: number) {
    return this.recordIds.filter((recordId) => this.crosswalk.get(recordId) === number).sort((a, b) => a - b);
  }

  private consumeEvent({ kind, from, to, recordIds }: ClusterEvent) {
    const isNewTarget = to !== NO_CLUSTER && this.listMembers(to).length === 0;
    for (const recordId of recordIds) {
      expect(this.crosswalk.get(recordId) ?? NO_CLUSTER).toBe(from);
      if (to === NO_CLUSTER) this.crosswalk.delete(recordId);
      else this.crosswalk.set(recordId, to);
    }
    const isSourceEmptied = from !== NO_CLUSTER && this.listMembers(from).length === 0;
    expect(kind === 'merged' || kind === 'deleted').toBe(isSourceEmptied);
    if (kind !== 'merged') expect(kind === 'created' || kind === 'split').toBe(isNewTarget);
  }
}
