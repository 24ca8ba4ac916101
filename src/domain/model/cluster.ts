import { createHash } from 'node:crypto';

/** Records of one alignment that count as the same. */
export interface Cluster {
  /** Record ids, in ascending order. The first identifies the cluster within its partition. */
  readonly members: readonly number[];
  /** The membership probability of each of `members`. For a singleton, the probability that it has no match. */
  readonly probabilities: readonly number[];
  /** The indexes of the undecided pairs that join two parts of the cluster which little else joins. */
  readonly weakBridges: readonly number[];
  /** The indexes of the pairs that would join a member to another cluster, but for a constraint or other links. */
  readonly conflicts: readonly number[];
}

/** Shared by all clusters without weak bridges or conflicts. */
export const NO_PAIRS: readonly number[] = [];

export function haveSameMembers(a: readonly number[], b: readonly number[]): boolean {
  return a.length === b.length && a.every((recordId, index) => recordId === b[index]);
}

/** Returns a digest of a cluster's record ids. */
export function computeClusterVersion(members: readonly number[]): string {
  return createHash('sha256').update(members.join()).digest('hex').slice(0, 16);
}

export function getWeakestMembership({ probabilities }: Cluster): number {
  return probabilities.reduce((min, probability) => Math.min(min, probability));
}
