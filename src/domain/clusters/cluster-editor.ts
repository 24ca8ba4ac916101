import { InputError } from '../../common/errors.js';
import { deniesIdentity } from '../../graph/model/labels.js';
import { NO_CONSTRAINTS } from '../../linkage/clustering/cluster-records.js';
import { ConstrainedUnionFind } from '../../linkage/clustering/constrained-union-find.js';
import { encodeUnorderedPair } from '../../linkage/pairs/pair-table.js';
import type { BatchPlan } from '../decisions/batch-plan.js';
import { DecisionConflict, describeDecision } from '../decisions/decision-conflict.js';
import type { Pair, PairProjection } from '../decisions/pair-projection.js';
import type { Cluster } from '../model/cluster.js';
import type { EntityIdPair } from '../model/decision.js';
import type { Partition } from '../model/partition.js';
import { findPairIds } from '../model/record-id.js';
import { getPartition, previewClusters } from './partition.js';
import { getPairRecords, listInnerPairs, listRecordPairs } from './record-pairs.js';

export interface ClusterEditOptions {
  /** The numbers of the decisions that the curator has seen and intends to overrule. */
  readonly replaces?: readonly number[];
  /** Whether to overrule all contradicting decisions, whether or not `replaces` lists them. */
  readonly overrules?: boolean;
  readonly note?: string;
}

/** Records that must end up as exactly one cluster. */
interface Part {
  readonly members: readonly number[];
  /** Whether confirmations connect all members, so that one rejection separates the whole part from a record. */
  isConfirmed: boolean;
}

/** Up to this count, every two parts of a split are separated. Above it, only those that have a pair between them. */
const MAX_FULLY_SEPARATED_PARTS = 50;

/**
 * Translates one edit of clusters to decisions on pairs, and adds them to a plan. It previews their effect, and adds
 * more until the clusters are exactly the requested ones. Each method throws a `DecisionConflict` if the edit
 * contradicts decisions that the options do not overrule, and an `InputError` if the alignment cannot express it.
 */
export class ClusterEditor {
  /** @param plan An empty plan on the decision log of `projection`. */
  constructor(
    private readonly projection: PairProjection,
    private readonly plan: BatchPlan,
    private readonly options: ClusterEditOptions = {},
  ) {}

  /** Confirms a spanning tree of all members of `clusters`. */
  async mergeClusters(clusters: readonly Cluster[]): Promise<void> {
    const union = { members: clusters.flatMap(({ members }) => members), isConfirmed: false };
    this.confirmPart(union);
    await this.enforceParts([union]);
  }

  /**
   * Confirms a spanning tree of each of `listedParts`, and rejects pairs between the parts. The other members of
   * `cluster` are one more part, which is confirmed only if it would otherwise not be one cluster.
   * @param listedParts Disjoint, non-empty subsets of the cluster's members.
   */
  async splitCluster(cluster: Cluster, listedParts: readonly (readonly number[])[]): Promise<void> {
    const listedIds = new Set(listedParts.flat());
    const rest = cluster.members.filter((recordId) => !listedIds.has(recordId));
    const parts = listedParts.map((members) => ({ members, isConfirmed: true }));
    if (rest.length > 0) parts.push({ members: rest, isConfirmed: rest.length === 1 });
    if (parts.length < 2) throw new InputError('A split must leave at least two parts, but one part has all members');
    this.separateParts(parts);
    for (const part of parts) if (part.isConfirmed) this.confirmPart(part);
    await this.enforceParts(parts);
  }

  /** Rejects the pairs between `parts`, or only the best one between two confirmed parts. */
  private separateParts(parts: readonly Part[]): void {
    const { projection } = this;
    const partIndexes = new Map(parts.flatMap(({ members }, index) => members.map((id) => [id, index] as const)));
    const encodeKey = (a: number, b: number): number => encodeUnorderedPair(a, b, parts.length);
    const separatedKeys = new Set<number>();
    for (const pair of sortByStrength(listInnerPairs(projection, [...partIndexes.keys()]))) {
      const [a, b] = getPairRecords(projection, pair).map((recordId) => partIndexes.get(recordId) ?? -1);
      const isImplied = parts[a].isConfirmed && parts[b].isConfirmed && separatedKeys.has(encodeKey(a, b));
      if (a === b || (isImplied && pair.status !== 'CONFIRMED')) continue;
      this.addDecision(pair, 'DIFFERENT');
      separatedKeys.add(encodeKey(a, b));
    }
    // A later run may find a link between parts that have none now.
    if (parts.length > MAX_FULLY_SEPARATED_PARTS) return;
    parts.forEach((part, a) => {
      for (let b = a + 1; b < parts.length; b++) {
        const ids = separatedKeys.has(encodeKey(a, b))
          ? undefined
          : this.findPartner(part.members[0], parts[b].members);
        if (ids) this.addDecision(ids, 'DIFFERENT');
      }
    });
  }

  /** Replaces the rejections within `part`, and connects its members by the strongest pairs (Kruskal's algorithm). */
  private confirmPart(part: Part): void {
    const { projection } = this;
    const { members } = part;
    const indexes = new Map(members.map((recordId, index) => [recordId, index]));
    const components = new ConstrainedUnionFind(members.length, NO_CONSTRAINTS);
    /** Returns false if the pair's records were already connected. */
    const connectPair = (ids: EntityIdPair): boolean => {
      const [a, b] = getPairRecords(projection, ids).map((recordId) => indexes.get(recordId) ?? -1);
      const isNew = components.findRoot(a) !== components.findRoot(b);
      components.merge(a, b, true);
      return isNew;
    };
    const pairs = sortByStrength(listInnerPairs(projection, members));
    for (const pair of pairs) {
      if (!deniesIdentity(projection.decisionLog.getPrimaryDecision(pair)?.verdict)) continue;
      connectPair(pair);
      this.addDecision(pair, 'SAME');
    }
    for (const pair of pairs) if (connectPair(pair) && pair.status !== 'CONFIRMED') this.addDecision(pair, 'SAME');
    // What no pair connects is joined to the first member that it can form a pair with.
    members.forEach((recordId, index) => {
      if (components.getSize(index) === members.length) return;
      const ids = this.findPartner(recordId, members);
      if (!ids) throw createTwoGraphError('A cluster must have an entity of each graph');
      if (connectPair(ids)) this.addDecision(ids, 'SAME');
    });
    part.isConfirmed = true;
  }

  /** Each iteration confirms a part or rejects a pair within a cluster, so the loop ends. */
  private async enforceParts(parts: readonly Part[]): Promise<void> {
    const { projection, plan } = this;
    const recordIds = parts.flatMap(({ members }) => members);
    for (let decisionCount = -1; decisionCount < plan.newDecisions.length;) {
      decisionCount = plan.newDecisions.length;
      const preview = await previewClusters(projection, plan.newDecisions, recordIds);
      const inexactParts = parts.filter((part) => !isExactCluster(part, preview));
      if (inexactParts.length === 0) return this.checkOverruledDecisions();
      for (const part of inexactParts) {
        const previousCount = plan.newDecisions.length;
        if (!part.isConfirmed && !isInOneCluster(part, preview)) this.confirmPart(part);
        // Confirming may suffice, since it keeps the members from joining other clusters one by one.
        if (plan.newDecisions.length === previousCount) this.rejectAttractedRecords(part, preview);
      }
    }
    throw new InputError('No decisions on the members give the requested clusters', 'CONFLICT');
  }

  /** Rejects the strongest pair from `part` to each current cluster that it would be merged with. */
  private rejectAttractedRecords({ members }: Part, preview: Partition): void {
    const { projection } = this;
    const memberIds = new Set(members);
    const rejectedClusters = new Set<number>();
    for (const pair of sortByStrength(listRecordPairs(projection, members))) {
      const [a, b] = getPairRecords(projection, pair);
      const otherId = memberIds.has(a) ? b : a;
      if (memberIds.has(otherId) || preview.getCluster(a) !== preview.getCluster(b)) continue;
      const [firstMember] = getPartition(projection).getCluster(otherId).members;
      if (!rejectedClusters.has(firstMember)) this.addDecision(pair, 'DIFFERENT');
      rejectedClusters.add(firstMember);
    }
  }

  /** Returns the pair of a record and the first of `candidates` that it can form a pair with. */
  private findPartner(recordId: number, candidates: readonly number[]): EntityIdPair | undefined {
    for (const candidate of candidates) {
      const ids = findPairIds(this.projection.alignment, recordId, candidate);
      if (ids) return ids;
    }
    return undefined;
  }

  /** Overrules any decision. `checkOverruledDecisions` reports them together. */
  private addDecision({ leftId, rightId }: EntityIdPair, verdict: 'SAME' | 'DIFFERENT'): void {
    try {
      this.plan.addDecision({ leftId, rightId, verdict, replaces: [], overrules: true, note: this.options.note });
    } catch (error) {
      if (!(error instanceof DecisionConflict && error.kind === 'taken')) throw error;
      const { cardinality } = this.projection;
      throw createTwoGraphError(`The cluster would give an entity more matches than ${cardinality} allows`);
    }
  }

  private checkOverruledDecisions(): void {
    if (this.options.overrules) return;
    const replaced = new Set(this.options.replaces);
    const contradicted = this.plan.overruledDecisions.filter(({ number }) => !replaced.has(number));
    if (contradicted.length === 0) return;
    const others = contradicted.length > 1 ? `, and ${contradicted.length - 1} more` : '';
    const cause = `The edit contradicts a decision on its members: ${describeDecision(contradicted[0])}${others}`;
    const message = `${cause}. To overrule that, pass the ids in "replaces", or set "overrule"`;
    throw new DecisionConflict(message, 'contradiction', contradicted, 0);
  }
}

function isInOneCluster({ members }: Part, partition: Partition): boolean {
  const [firstMember] = partition.getCluster(members[0]).members;
  return members.every((recordId) => partition.getCluster(recordId).members[0] === firstMember);
}

function isExactCluster(part: Part, partition: Partition): boolean {
  const { members } = part;
  return partition.getCluster(members[0]).members.length === members.length && isInOneCluster(part, partition);
}

/** Confirmed pairs come first, and then the more probable ones. */
function sortByStrength(pairs: readonly Pair[]): Pair[] {
  const getStrength = ({ status, probability }: Pair): number => probability + Number(status === 'CONFIRMED');
  return pairs.toSorted((a, b) => getStrength(b) - getStrength(a));
}

function createTwoGraphError(cause: string): InputError {
  return new InputError(
    `${cause}, since this alignment only links its left graph to its right one. Use an alignment with "graphIds" to find duplicates`,
    'CONFLICT',
  );
}
