import { deniesIdentity } from '../../graph/model/labels.js';
import { type Cluster, NO_PAIRS } from '../model/cluster.js';
import type { EntityIdPair } from '../model/decision.js';
import { clusterComponents, type ComponentInput } from './cluster-components.js';
import { getInitialPairState, type PairRole, type PairState } from './rescore.js';
import { DELETED_OVERRIDE, type StatusOverride } from './status-override.js';
import { TransitiveVerdicts } from './transitive-verdicts.js';

/** A resolving alignment's projection, with the decisions of a change in `log` and the pairs that they add. */
export interface ReclusterInput extends ComponentInput {
  /** Returns the indexes of a record's pairs, on either side. */
  readonly getPairIndexes: (recordId: number) => readonly number[];
  readonly getPairIds: (pairIndex: number) => EntityIdPair;
  readonly getPreviousState: (pairIndex: number) => PairState;
  readonly getPreviousCluster: (recordId: number) => Cluster;
}

export interface Reclustering {
  /** All clusters of the affected connected components. */
  readonly clusters: readonly Cluster[];
  /** The states that have changed, by pair index. */
  readonly pairStates: Map<number, PairState>;
}

const OVERRIDES = {
  confirmed: { status: 'CONFIRMED', probability: 1, residual: 0 },
  rejected: { status: 'REJECTED', probability: 0, residual: 0 },
  unsure: { status: 'UNSURE', residual: 0 },
  impliedSame: { probability: 1, residual: 0 },
  impliedDifferent: { status: 'EXCLUDED', probability: 0, residual: 0 },
} as const satisfies Record<string, StatusOverride>;

/**
 * Clusters the connected components of `recordIds`, and derives the states of their pairs: a pair is a link exactly if
 * its records are in one cluster. A resolving alignment does this in place of rescoring.
 */
export function reclusterRecords(input: ReclusterInput, recordIds: Iterable<number>): Reclustering {
  const { pairTable, log, getPairIndexes, getPairIds, getPreviousState, getPreviousCluster } = input;
  const { clusters, flaggedPairs } = clusterComponents(input, recordIds);
  const firstMembers = new Map<number, number>();
  for (const { members } of clusters) for (const recordId of members) firstMembers.set(recordId, members[0]);
  const getFirstMember = (recordId: number): number =>
    firstMembers.get(recordId) ?? getPreviousCluster(recordId).members[0];
  const isInOneCluster = ({ leftId, rightId }: EntityIdPair): boolean =>
    getFirstMember(leftId) === getFirstMember(rightId);
  const verdicts = new TransitiveVerdicts(log, isInOneCluster);

  const computeState = (pairIndex: number): PairState => {
    const ids = getPairIds(pairIndex);
    const override = log.hasDeletedEntity(ids) ? DELETED_OVERRIDE : findOverride(ids, verdicts);
    const isLink = isInOneCluster(ids);
    const isOpen = override === undefined || override === OVERRIDES.unsure;
    // A confirmation that a rejection overrides is a conflict too.
    const isFlagged = isOpen ? flaggedPairs.has(pairIndex) : override === OVERRIDES.confirmed && !isLink;
    const probability = override?.probability ?? getInitialPairState(pairTable, pairIndex).probability;
    const role = isFlagged ? (isLink ? 'weak-bridge' : 'conflict') : undefined;
    return { override, logOddsShift: 0, unnormalizedProbability: probability, probability, isLink, role };
  };

  const pairStates = new Map<number, PairState>();
  const completeCluster = ({ members, probabilities }: (typeof clusters)[number]): Cluster => {
    const flagged: Partial<Record<PairRole, Set<number>>> = {};
    for (const recordId of members) {
      for (const pairIndex of getPairIndexes(recordId)) {
        const state = computeState(pairIndex);
        if (!areStatesEqual(state, getPreviousState(pairIndex))) pairStates.set(pairIndex, state);
        if (state.role) (flagged[state.role] ??= new Set()).add(pairIndex);
      }
    }
    return {
      members,
      probabilities,
      weakBridges: sortPairIndexes(flagged['weak-bridge']),
      conflicts: sortPairIndexes(flagged.conflict),
    };
  };
  return { clusters: clusters.map(completeCluster), pairStates };
}

function findOverride(ids: EntityIdPair, verdicts: TransitiveVerdicts): StatusOverride | undefined {
  const stated = verdicts.getStatedVerdict(ids);
  if (stated === 'SAME') return OVERRIDES.confirmed;
  if (deniesIdentity(stated)) return OVERRIDES.rejected;
  const implied = verdicts.getImpliedVerdict(ids);
  if (implied) return implied === 'SAME' ? OVERRIDES.impliedSame : OVERRIDES.impliedDifferent;
  return stated && OVERRIDES.unsure;
}

function areStatesEqual(a: PairState, b: PairState): boolean {
  return a.override === b.override && a.isLink === b.isLink && a.role === b.role;
}

function sortPairIndexes(pairIndexes: ReadonlySet<number> | undefined): readonly number[] {
  return pairIndexes ? [...pairIndexes].sort((a, b) => a - b) : NO_PAIRS;
}
