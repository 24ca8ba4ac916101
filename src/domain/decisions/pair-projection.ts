import { iterateBatches, iterateRanges } from '../../common/batches.js';
import { getOrCreate } from '../../common/memoize.js';
import { getOtherSide, type Side, SIDES } from '../../graph/model/side.js';
import type { ClusterConstraints } from '../../linkage/clustering/constrained-union-find.js';
import type { Correspondence } from '../../linkage/explanation/correspondences.js';
import type { ColumnMatch } from '../../linkage/resolve-graphs.js';
import type { Cardinality } from '../../linkage/task/cardinality.js';
import type { AlignmentRecord } from '../model/alignment.js';
import type { Cluster } from '../model/cluster.js';
import { type Decision, type EntityIdPair, getEntityId, type PairIds } from '../model/decision.js';
import type { Slice } from '../model/keys.js';
import { Partition } from '../model/partition.js';
import { DecisionLog } from './decision-log.js';
import type { NeighbourEvidence, ResidualChange } from './neighbour-evidence.js';
import { type Reclustering, reclusterRecords } from './recluster.js';
import { getInitialPairState, type PairEdit, type PairState, rescorePairs } from './rescore.js';
import type { RunPairTable } from './run-pair-table.js';
import {
  DELETED_OVERRIDE,
  getStatusOverride,
  isEliminated,
  PAIR_STATUSES,
  type PairStatus,
} from './status-override.js';

/** A snapshot of one pair of a projection. */
export interface Pair extends EntityIdPair {
  readonly projection: PairProjection;
  readonly pairIndex: number;
  readonly status: PairStatus;
  readonly probability: number;
  /** Whether the two entities currently count as the same. */
  readonly isLink: boolean;
}

/** The immutable input of a projection. */
export interface RunResults {
  /** Undefined before an alignment's first run, when `pairTable` is empty. */
  readonly run?: number;
  readonly threshold: number;
  /** Undefined if the run stored none, or if there is no run. */
  readonly cardinality?: Cardinality;
  /** The number of leading decisions that the run used as labels. */
  readonly appliedDecisionCount: number;
  readonly pairTable: RunPairTable;
  readonly correspondences: readonly Correspondence[];
  /** Only for a resolving alignment. Their sources are indexes into its `graphs`. */
  readonly columnMatches?: readonly ColumnMatch[];
  readonly evidence: NeighbourEvidence;
  /** The version ids of the alignment's graphs. */
  readonly versions?: readonly number[];
  /** The side ids of the entities that are deleted in `versions`. */
  readonly deletedEntities?: Readonly<Record<Side, ReadonlySet<number>>>;
  /** Set exactly for a resolving alignment. Their entities are record ids. */
  readonly constraints?: ClusterConstraints;
}

/** The effect of consecutive decisions on a projection. */
export interface ProjectionChange {
  readonly decisions: readonly Decision[];
  readonly addedPairs: readonly EntityIdPair[];
  /** The new states, by pair index. */
  readonly pairStates: ReadonlyMap<number, PairState>;
  /** In a resolving alignment, the new clusters of the affected connected components. */
  readonly clusters?: readonly Cluster[];
}

/** The number of decisions to process before yielding to the event loop. */
export const DECISIONS_PER_CHUNK = 100;
/** The number of pairs to cluster before yielding to the event loop. */
const PAIRS_PER_CHUNK = 2000;
/** The size limit of one `decide` request. Up to this size, cloning the projection costs more than chunking saves. */
const MAX_UNCHUNKED_DECISIONS = 1000;

/**
 * A run's pairs with an alignment's decisions applied. It is derived from those two alone, and is never stored.
 * **Added pairs**, which decisions refer to but the run lacks, get the pair indexes after the run's.
 *
 * An update has two phases: `previewDecisions` computes a change, and `applyChange` applies it synchronously.
 */
export class PairProjection {
  /** That of the run, or else the alignment's initial one. */
  readonly cardinality: Cardinality;
  readonly decisionLog: DecisionLog;
  readonly statusCounts = Object.fromEntries(PAIR_STATUSES.map((status) => [status, 0])) as Record<PairStatus, number>;
  /** The clusters of a resolving alignment, which determine its links. Undefined for a two-graph alignment. */
  readonly partition: Partition | undefined;
  private readonly addedPairs: EntityIdPair[] = [];
  private readonly addedPairsByEntity = { left: new Map<number, number[]>(), right: new Map<number, number[]>() };
  /** The states of the pairs that decisions or deletions have affected, by pair index. */
  private readonly pairStates = new Map<number, PairState>();
  /** Flags the run's pairs that are in `pairStates`, which saves a map lookup for the others. */
  private readonly hasPairState: Uint8Array;
  private readonly changeListeners: ((change: ProjectionChange) => void)[] = [];

  /** @param partition Only for `create` and `clone`, which also set the pair states that agree with it. */
  constructor(
    readonly alignment: Pick<AlignmentRecord, 'id' | 'initialCardinality' | 'isResolving' | 'graphs'>,
    readonly results: RunResults,
    partition?: Partition,
  ) {
    const { pairTable, deletedEntities } = results;
    this.cardinality = results.cardinality ?? alignment.initialCardinality;
    this.hasPairState = new Uint8Array(pairTable.count);
    this.statusCounts.MATCH = pairTable.scores.match.reduce((sum, match) => sum + match, 0);
    this.statusCounts.CANDIDATE = pairTable.count - this.statusCounts.MATCH;
    this.decisionLog = new DecisionLog({
      cardinality: this.cardinality,
      initialCardinality: alignment.initialCardinality,
      hasDeletedEntity: ({ leftId, rightId }: PairIds) =>
        deletedEntities !== undefined &&
        (deletedEntities.left.has(leftId ?? -1) || deletedEntities.right.has(rightId ?? -1)),
      isSuspectSeed: ({ leftId, rightId }: PairIds) => pairTable.isSuspectSeed(leftId ?? -1, rightId ?? -1),
    });
    for (const side of SIDES) {
      for (const entityId of deletedEntities?.[side] ?? [])
        for (const pairIndex of this.getPairIndexes(side, entityId))
          this.setPairState(pairIndex, { ...this.getPairState(pairIndex), override: DELETED_OVERRIDE, isLink: false });
    }
    this.partition = partition ?? (results.constraints && new Partition([], 0));
    if (!partition) this.clusterPairs({ offset: 0, limit: pairTable.count });
  }

  /** Like the constructor, but yields to the event loop while it clusters the records of a resolving alignment. */
  static async create(alignment: PairProjection['alignment'], results: RunResults): Promise<PairProjection> {
    if (!results.constraints) return new PairProjection(alignment, results);
    const projection = new PairProjection(alignment, results, new Partition([], 0));
    for await (const slice of iterateRanges(results.pairTable.count, PAIRS_PER_CHUNK)) projection.clusterPairs(slice);
    return projection;
  }

  get pairCount(): number {
    return this.results.pairTable.count + this.addedPairs.length;
  }

  getPair(pairIndex: number): Pair {
    const state = this.getPairState(pairIndex);
    const { leftId, rightId } = this.getPairIds(pairIndex);
    const { probability, isLink } = state;
    return { projection: this, pairIndex, leftId, rightId, status: getPairStatus(state), probability, isLink };
  }

  getPairState(pairIndex: number): PairState {
    const state = this.hasPairState[pairIndex] === 0 ? undefined : this.pairStates.get(pairIndex);
    return state ?? getInitialPairState(this.results.pairTable, pairIndex);
  }

  getPairIds(pairIndex: number): EntityIdPair {
    const { count, scores } = this.results.pairTable;
    if (pairIndex >= count) return this.addedPairs[pairIndex - count];
    return { leftId: scores.leftId[pairIndex], rightId: scores.rightId[pairIndex] };
  }

  /** Returns the indexes of an entity's pairs, in ascending order. */
  getPairIndexes(side: Side, entityId: number): number[] {
    const pairIndexes = this.results.pairTable.getPairIndexes(side, entityId);
    const addedIndexes = this.addedPairsByEntity[side].get(entityId);
    return addedIndexes ? pairIndexes.concat(addedIndexes) : pairIndexes;
  }

  /** Returns an entity's pairs, in order of pair index. */
  getEntityPairs(side: Side, entityId: number): Pair[] {
    return this.getPairIndexes(side, entityId).map((pairIndex) => this.getPair(pairIndex));
  }

  /**
   * Returns an entity's links.
   * @param minProbability If given, an undecided pair counts as a link from this probability, whether or not it is a
   * match. Confirmed pairs always count.
   */
  getLinks(side: Side, entityId: number, minProbability?: number): Pair[] {
    const { match } = this.results.pairTable.scores;
    const isIncluded = (pairIndex: number): boolean => {
      if (minProbability === undefined && this.hasPairState[pairIndex] === 0) return match[pairIndex] === 1;
      const { override, isLink, probability } = this.getPairState(pairIndex);
      if (minProbability === undefined || override?.status === 'CONFIRMED') return isLink;
      return !isEliminated(override) && probability > 0 && probability >= minProbability;
    };
    return this.getPairIndexes(side, entityId)
      .filter(isIncluded)
      .map((pairIndex) => this.getPair(pairIndex));
  }

  findPair({ leftId, rightId }: EntityIdPair): Pair | undefined {
    const pairIndex = this.getPairIndexes('left', leftId).find((index) => this.getPairIds(index).rightId === rightId);
    return pairIndex === undefined ? undefined : this.getPair(pairIndex);
  }

  /** Returns a snapshot that later decisions do not affect. It shares the immutable `results`. */
  clone(): PairProjection {
    const { decisionLog, addedPairs, pairStates } = this;
    const clone = new PairProjection(this.alignment, this.results, this.partition?.clone());
    clone.appendChange({ decisions: decisionLog.getRange(0, decisionLog.count), addedPairs, pairStates });
    return clone;
  }

  /**
   * Computes the effect of `decisions`, without modifying the projection.
   * @param decisions Numbered consecutively from `decisionLog.count`.
   */
  async previewDecisions(decisions: readonly Decision[]): Promise<ProjectionChange> {
    const { pairTable, evidence, appliedDecisionCount, threshold, constraints } = this.results;
    const log = new DecisionLog(this.decisionLog);
    for (const decision of decisions) log.append(decision);

    const addedPairs = this.findMissingPairs(decisions);
    if (constraints) {
      const recordIds = decisions.flatMap(({ leftId, rightId }) => [leftId ?? [], rightId ?? []].flat());
      return { decisions, addedPairs, ...this.recluster(recordIds, constraints, log, addedPairs) };
    }
    const affectedPairs = new Map(addedPairs.map((ids, offset) => [this.pairCount + offset, ids]));
    const affectedEntities = findAffectedEntities(decisions, log);
    for (const side of SIDES) {
      for (const entityId of affectedEntities[side])
        for (const pairIndex of this.getPairIndexes(side, entityId))
          affectedPairs.set(pairIndex, this.getPairIds(pairIndex));
    }

    const edits = new Map<number, PairEdit>();
    const residualChanges: ResidualChange[] = [];
    for (const [pairIndex, { leftId, rightId }] of affectedPairs) {
      const runPair = {
        leftId,
        rightId,
        origin: pairTable.getOrigin(pairIndex),
        probability: getInitialPairState(pairTable, pairIndex).probability,
        counterfactualProbability: pairTable.isCounterfactual(pairIndex) ? pairTable.prior[pairIndex] : undefined,
      };
      const override = getStatusOverride(runPair, log, appliedDecisionCount);
      const previous = this.getPairState(pairIndex);
      edits.set(pairIndex, { override, logOddsShift: previous.logOddsShift });
      const [before, after] = [previous.override?.residual ?? 0, override?.residual ?? 0];
      residualChanges.push({ leftId, rightId, before, after });
    }
    for (const [pairIndex, shiftDelta] of await evidence.computeShifts(residualChanges)) {
      const { override, logOddsShift } = edits.get(pairIndex) ?? this.getPairState(pairIndex);
      edits.set(pairIndex, { override, logOddsShift: logOddsShift + shiftDelta });
    }

    const { cardinality } = this;
    const getPreviousState = (pairIndex: number): PairState => this.getPairState(pairIndex);
    const pairStates = rescorePairs({ pairTable, cardinality, threshold, getPreviousState }, edits);
    return { decisions, addedPairs, pairStates };
  }

  /** Does nothing if the decisions of `change` were applied concurrently since its preview. */
  applyChange(change: ProjectionChange): void {
    if (change.decisions.at(0)?.number !== this.decisionLog.count) return;
    this.appendChange(change);
    if (change.clusters) this.partition?.replaceClusters(change.clusters, this.decisionLog.count);
    for (const listener of this.changeListeners) listener(change);
  }

  /** Calls `listener` synchronously after each change is applied. Clones do not inherit listeners. */
  addChangeListener(listener: (change: ProjectionChange) => void): void {
    this.changeListeners.push(listener);
  }

  private appendChange({ decisions, addedPairs, pairStates }: ProjectionChange): void {
    for (const decision of decisions) this.decisionLog.append(decision);
    for (const ids of addedPairs) {
      for (const side of SIDES)
        getOrCreate(this.addedPairsByEntity[side], getEntityId(side, ids), () => []).push(this.pairCount);
      this.addedPairs.push(ids);
      this.statusCounts.CANDIDATE++;
    }
    for (const [pairIndex, state] of pairStates) this.setPairState(pairIndex, state);
  }

  /**
   * Adds the connected components of a slice of the run's pairs to the initial partition. The run's own matches are
   * ignored, since they may reflect decisions or another threshold.
   */
  private clusterPairs({ offset, limit }: Slice): void {
    const { partition, results, decisionLog } = this;
    if (!partition || !results.constraints) return;
    const { leftId, rightId } = results.pairTable.scores;
    const recordIds = [leftId, rightId]
      .flatMap((column) => [...column.subarray(offset, offset + limit)])
      .filter((recordId) => !partition.hasRecord(recordId));
    const { clusters, pairStates } = this.recluster(recordIds, results.constraints, decisionLog, []);
    for (const [pairIndex, state] of pairStates) this.setPairState(pairIndex, state);
    partition.addClusters(clusters);
  }

  /** @param addedPairs The pairs that the new decisions of `log` add. */
  private recluster(
    recordIds: Iterable<number>,
    constraints: ClusterConstraints,
    log: DecisionLog,
    addedPairs: readonly EntityIdPair[],
  ): Reclustering {
    const { pairCount, results, partition = new Partition([], 0) } = this;
    const addedIndexes = new Map<number, number[]>();
    addedPairs.forEach(({ leftId, rightId }, offset) => {
      for (const recordId of [leftId, rightId]) getOrCreate(addedIndexes, recordId, () => []).push(pairCount + offset);
    });
    return reclusterRecords(
      {
        ...results,
        constraints,
        log,
        getPairIndexes: (recordId) =>
          this.getPairIndexes('left', recordId).concat(
            this.getPairIndexes('right', recordId),
            addedIndexes.get(recordId) ?? [],
          ),
        getPairIds: (index) => (index < pairCount ? this.getPairIds(index) : addedPairs[index - pairCount]),
        getPreviousState: (pairIndex) => this.getPairState(pairIndex),
        getPreviousCluster: (recordId) => partition.getCluster(recordId),
      },
      recordIds,
    );
  }

  private setPairState(pairIndex: number, state: PairState): void {
    this.statusCounts[getPairStatus(this.getPairState(pairIndex))]--;
    this.statusCounts[getPairStatus(state)]++;
    this.pairStates.set(pairIndex, state);
    this.hasPairState[pairIndex] = 1;
  }

  private findMissingPairs(decisions: readonly Decision[]): EntityIdPair[] {
    const missingPairs = new Map<string, EntityIdPair>();
    for (const { leftId, rightId } of decisions) {
      if (leftId !== null && rightId !== null && !this.findPair({ leftId, rightId }))
        missingPairs.set(`${leftId} ${rightId}`, { leftId, rightId });
    }
    return [...missingPairs.values()];
  }
}

export function getPairStatus({ override, isLink }: PairState): PairStatus {
  return override?.status ?? (isLink ? 'MATCH' : 'CANDIDATE');
}

/** Like `previewDecisions`, but yields to the event loop between the chunks of a large batch. */
export async function previewInChunks(
  projection: PairProjection,
  decisions: readonly Decision[],
): Promise<ProjectionChange> {
  // Each chunk would cluster the same components again.
  if (decisions.length <= MAX_UNCHUNKED_DECISIONS || projection.partition)
    return projection.previewDecisions(decisions);
  const clone = projection.clone();
  const addedPairs: EntityIdPair[] = [];
  const pairStates = new Map<number, PairState>();
  for await (const chunk of iterateBatches(decisions, DECISIONS_PER_CHUNK)) {
    const change = await clone.previewDecisions(chunk);
    clone.applyChange(change);
    addedPairs.push(...change.addedPairs);
    for (const [pairIndex, state] of change.pairStates) pairStates.set(pairIndex, state);
  }
  return { decisions, addedPairs, pairStates };
}

/** Returns the entities of `decisions` and their confirmed matches, since a decision may suspend a confirmation. */
function findAffectedEntities(decisions: readonly Decision[], log: DecisionLog): Record<Side, Set<number>> {
  const affected = { left: new Set<number>(), right: new Set<number>() };
  for (const side of SIDES) {
    const otherSide = getOtherSide(side);
    for (const entityId of new Set(decisions.map((decision) => getEntityId(side, decision)))) {
      if (entityId === null) continue;
      affected[side].add(entityId);
      for (const confirmation of log.getEffectiveDecisions(side, entityId).confirmed)
        affected[otherSide].add(getEntityId(otherSide, confirmation) ?? -1);
    }
  }
  return affected;
}
