// Why two records of a resolution are, or are not, in one cluster. Records are any numbers: indexes or record ids.
import { computeLinkage } from '../clustering/average-linkage.js';
import { type ClusterDetails, type Constraint, isMatchReason, type Outcome, type OutcomeReason } from './outcome.js';
import { createOutcome, type SummarizedEvidence } from './outcome-summary.js';

/** A scored or labelled pair, from the perspective of one of its records. */
export interface RecordLink {
  /** The other record. */
  readonly record: number;
  /** The model's probability. Null if the pair has only a label. */
  readonly probability: number | null;
  readonly label?: 'confirmed' | 'rejected';
}

/** A partition, with the links and labels that it follows from. */
export interface ClusteredRecords {
  readonly threshold: number;
  /** Returns the members of the cluster of `record`, itself included. */
  getMembers(record: number): readonly number[];
  listLinks(record: number): Iterable<RecordLink>;
  /** Returns the index of the source of `record` if that source is duplicate-free. */
  getDuplicateFreeSource(record: number): number | undefined;
}

interface ReasonDetails extends Omit<ClusterDetails, 'recordNames'> {
  readonly reason: OutcomeReason;
  /** The records that the summary names. */
  readonly namedRecords: readonly number[];
}

export interface ClusterCause extends ReasonDetails, Pick<Outcome, 'match' | 'probability'> {
  readonly threshold: number;
  readonly constraint: Constraint | undefined;
}

const MAX_NAMED_RECORDS = 3;

/**
 * Returns the first cause that applies: a label, a constraint, the pair's own probability, or the rest of the clusters.
 * @param constraint That of the pair's `EncodedExplanation`.
 */
export function findClusterCause(
  records: ClusteredRecords,
  left: number,
  right: number,
  constraint: Constraint | undefined,
): ClusterCause {
  const { threshold } = records;
  const link = [...records.listLinks(left)].find(({ record }) => record === right);
  const probability = link?.probability ?? null;
  const match = records.getMembers(left).includes(right);
  const createCause = (details: ReasonDetails | OutcomeReason): ClusterCause => ({
    match,
    probability,
    threshold,
    constraint,
    ...(typeof details === 'string' ? { reason: details, namedRecords: [] } : details),
  });
  if (link?.label === (match ? 'confirmed' : 'rejected')) return createCause(link.label);
  if (constraint && isMatchReason(constraint.reason) === match) return createCause(constraint.reason);
  const isJoining = link !== undefined && isJoiningLink(link, threshold);
  if (match) return createCause(isJoining ? 'evidence' : findChain(records, left, right));
  const source = records.getDuplicateFreeSource(left);
  if (source !== undefined && source === records.getDuplicateFreeSource(right) && !isJoining)
    return createCause('duplicate-free');
  if (isJoining) return createCause(findSeparation(records, left, right));
  return createCause(probability === null ? 'not-candidate' : 'below-threshold');
}

/** @param recordNames The text by which the summary refers to each of `cause.namedRecords`. */
export function createClusterOutcome(
  cause: ClusterCause,
  evidence: SummarizedEvidence,
  recordNames: readonly string[],
): Outcome<never> {
  const { reason, chainLength, linkage } = cause;
  const input = { ...cause, competingPairs: [], cluster: { recordNames, chainLength, linkage } };
  return createOutcome<never>(input, { reason, competitor: null }, evidence, () => '');
}

function isJoiningLink({ probability, label }: RecordLink, threshold: number): boolean {
  return label ? label === 'confirmed' : probability === 1 || (probability ?? 0) > threshold;
}

/** Finds a shortest chain of joining links within the cluster of the two records, by breadth-first search. */
function findChain(records: ClusteredRecords, left: number, right: number): ReasonDetails {
  const members = new Set(records.getMembers(left));
  const nextRecords = new Map([[right, right]]);
  // Iterating over a Map also visits the entries added during the loop.
  for (const current of nextRecords.keys()) {
    if (nextRecords.has(left)) break;
    for (const link of records.listLinks(current))
      if (members.has(link.record) && !nextRecords.has(link.record) && isJoiningLink(link, records.threshold))
        nextRecords.set(link.record, current);
  }
  const chain: number[] = [];
  for (let record = nextRecords.get(left) ?? right; record !== right; record = nextRecords.get(record) ?? right)
    chain.push(record);
  return { reason: 'same-cluster', namedRecords: chain.slice(0, MAX_NAMED_RECORDS), chainLength: chain.length };
}

/** Finds what keeps two clusters apart although a link would join them. */
function findSeparation(records: ClusteredRecords, left: number, right: number): ReasonDetails {
  const [leftMembers, rightMembers] = [records.getMembers(left), new Set(records.getMembers(right))];
  const rightMemberBySource = new Map(
    Array.from(rightMembers, (member) => [records.getDuplicateFreeSource(member), member]),
  );
  rightMemberBySource.delete(undefined);
  const probabilities: number[] = [];
  for (const member of leftMembers) {
    for (const { record, probability, label } of records.listLinks(member)) {
      if (!rightMembers.has(record)) continue;
      if (label === 'rejected') return { reason: 'cluster-rejection', namedRecords: [member, record] };
      if (probability !== null) probabilities.push(probability);
    }
  }
  for (const member of leftMembers) {
    const rightMember = rightMemberBySource.get(records.getDuplicateFreeSource(member));
    if (rightMember !== undefined) return { reason: 'duplicate-free', namedRecords: [member, rightMember] };
  }
  const probabilitySum = probabilities.reduce((sum, probability) => sum + probability, 0);
  const linkage = computeLinkage(probabilitySum, probabilities.length, leftMembers.length, rightMembers.size);
  // Clustering applies a link of probability 1, or a linkage above the threshold, unless a constraint prevents it.
  return linkage > records.threshold || probabilities.includes(1)
    ? { reason: 'cluster-rule', namedRecords: [] }
    : { reason: 'cluster-linkage', namedRecords: [], linkage };
}
