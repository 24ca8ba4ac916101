import type { DecisionLog } from '../../domain/decisions/decision-log.js';
import { type AlignmentRecord, listGraphIds } from '../../domain/model/alignment.js';
import type { Decision } from '../../domain/model/decision.js';
import type { Entity } from '../../domain/model/entity.js';
import { getSideEntity } from '../../domain/model/record-id.js';
import type { Side } from '../../graph/model/side.js';
import {
  getLinkChangeKind,
  LINK_CHANGE_KINDS,
  type LinkChange,
  type LinkChangeKind,
  loadLinkChanges,
} from '../../storage/arrays/link-changes.js';
import { hasPairs, type RunRecord } from '../../storage/repositories/run-record.js';
import type { RequestContext } from '../requests/request-context.js';
import type { LazyList } from './entity-queries.js';

/** A decision matches if it satisfies every condition that is not null. */
export interface DecisionFilter {
  readonly author?: string | null;
  readonly verdict?: readonly Decision['verdict'][] | null;
  /** Whether a refresh has deleted one of its entities. */
  readonly vanished?: boolean | null;
}

/** How a left entity's match differs from the previous run. A right id is null if that run has no match for it. */
export interface MatchChange {
  readonly alignment: number;
  readonly kind: LinkChangeKind;
  readonly leftId: number;
  readonly previousRightId: number | null;
  readonly rightId: number | null;
}

export async function getAlignmentEntity(
  alignmentId: number,
  side: Side,
  sideId: number,
  { loaders, graphs }: RequestContext,
): Promise<Entity> {
  const { graph, entityId } = getSideEntity(await loaders.getAlignment(alignmentId), side, sideId);
  return graphs.getEntity(graph, entityId);
}

/** Returns the other alignments that share a graph with `start`, directly or transitively, by ascending id. */
export async function findConnectedAlignments(
  start: AlignmentRecord,
  { sharedLoaders }: RequestContext,
): Promise<AlignmentRecord[]> {
  const graphIds = new Set(listGraphIds(start));
  const alignments = new Map<number, AlignmentRecord>();
  for (const graphId of graphIds) {
    for (const alignment of await sharedLoaders.alignments.listByGraph(graphId)) {
      alignments.set(alignment.id, alignment);
      for (const { id } of alignment.graphs) graphIds.add(id);
    }
  }
  alignments.delete(start.id);
  return [...alignments.values()].sort((a, b) => a.id - b.id);
}

/** Returns a test of `filter`, for scanning `decisionLog` by decision number. */
export function createDecisionPredicate(
  decisionLog: DecisionLog,
  { author, verdict, vanished }: DecisionFilter,
): (decisionNumber: number) => boolean {
  return (decisionNumber) => {
    const decision = decisionLog.getDecision(decisionNumber);
    return (
      (author == null || decision.author === author) &&
      (verdict == null || verdict.includes(decision.verdict)) &&
      (vanished == null || decisionLog.hasDeletedEntity(decision) === vanished)
    );
  };
}

/**
 * Returns how the matches of `run` differ from the previous run's, or undefined if it has no such comparison.
 * @param kind If given, only the changes of this kind are listed.
 */
export function openLinkChanges(
  run: RunRecord,
  kind: LinkChangeKind | null | undefined,
  { database }: RequestContext,
): LazyList<MatchChange> | undefined {
  if (!hasPairs(run.status) || run.newLinkCount == null) return undefined;
  const countChanges = (kinds: readonly LinkChangeKind[]): number =>
    kinds.reduce((sum, countedKind) => sum + (run[`${countedKind}LinkCount`] ?? 0), 0);
  // The changes are stored grouped by kind, in the order of LINK_CHANGE_KINDS.
  const startOffset = kind ? countChanges(LINK_CHANGE_KINDS.slice(0, LINK_CHANGE_KINDS.indexOf(kind))) : 0;
  return {
    count: countChanges(kind ? [kind] : LINK_CHANGE_KINDS),
    readSlice: async ({ offset, limit }) => {
      const changes = await loadLinkChanges(database, run.id, { offset: startOffset + offset, limit });
      return changes.map((change) => decodeLinkChange(run.alignment, change));
    },
  };
}

function decodeLinkChange(alignment: number, change: LinkChange): MatchChange {
  const [leftId, previousRightId, rightId] = change;
  return {
    alignment,
    kind: getLinkChangeKind(change),
    leftId,
    previousRightId: previousRightId < 0 ? null : previousRightId,
    rightId: rightId < 0 ? null : rightId,
  };
}
