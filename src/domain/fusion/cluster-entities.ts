import { getOrCreate } from '../../common/memoize.js';
import { compareText } from '../../graph/model/canonical-order.js';
import { isSeed } from '../../graph/model/labels.js';
import { deniesIdentity } from '../../graph/model/labels.js';
import { getOtherSide, type Side, SIDES } from '../../graph/model/side.js';
import { buildEntityKeys, clusterLinks } from '../../linkage/clustering/cluster-links.js';
import { UNIQUENESS_CONFLICT } from '../../linkage/clustering/constrained-union-find.js';
import { getCardinalityPolicy } from '../../linkage/task/cardinality.js';
import { getEntityRef } from '../decisions/link-traversal.js';
import type { Pair, PairProjection } from '../decisions/pair-projection.js';
import { getSideGraphId } from '../model/alignment.js';
import { type Decision, getEntityId } from '../model/decision.js';
import { encodeEntityKey, type EntityRef } from '../model/entity.js';
import { getSideEntity, listEntitySides } from '../model/record-id.js';

export const FUSION_CONFLICT_KINDS = ['rejected', 'no-counterpart', 'same-graph'] as const;

/** A link that clustering rejected. */
export interface FusionConflict {
  readonly kind: (typeof FUSION_CONFLICT_KINDS)[number];
  readonly link: Pair;
  /** The decision that the link would violate. Undefined for `same-graph`. */
  readonly decision?: Decision;
}

/** Entities that count as one. `links` and `conflicts` are in descending order of link priority. */
export interface EntityCluster {
  readonly members: readonly EntityRef[];
  readonly links: readonly Pair[];
  readonly conflicts: readonly FusionConflict[];
}

/** A decision that keeps an entity out of any cluster that has `target`. */
interface CannotLink {
  /** An entity key for a rejection, or a graph id for a NO_COUNTERPART. Graph ids are less than all entity keys. */
  readonly target: number;
  readonly decision: Decision;
}

/** The priority of a match is its probability, so confirmations precede all matches. */
const LINK_PRIORITIES = { seed: 2, curatorConfirmation: 3 };

/**
 * Partitions a connected component of links into clusters, by translating decisions and cardinalities to the constraints
 * of `clusterLinks`. The result does not depend on the order of `links`.
 * @param entities Includes both entities of every link.
 * @param getProjections Returns the projections of the alignments that include a graph.
 */
export function clusterEntities(
  entities: readonly EntityRef[],
  links: readonly Pair[],
  getProjections: (graph: number) => readonly PairProjection[],
): EntityCluster[] {
  const cannotLinks = entities.map((entity) => findCannotLinks(entity, getProjections(entity.graph)));
  // Fast path: most components have at most one link, and no constraint.
  if (links.length <= 1 && cannotLinks.every(({ length }) => length === 0))
    return [{ members: entities, links, conflicts: [] }];

  // Maps entity keys and graph ids to dense tags. The tag of each of `entities` is its index.
  const tags = new Map(entities.map((entity, index) => [encodeEntityKey(entity), index]));
  const getTag = (target: number): number => getOrCreate(tags, target, () => tags.size);
  const sortedLinks = sortByPriority(links);
  const getEntityIndexes = (side: Side): Int32Array =>
    new Int32Array(sortedLinks.map(({ link }) => getTag(encodeEntityKey(getEntityRef(side, link)))));
  const linkBatch = {
    left: getEntityIndexes('left'),
    right: getEntityIndexes('right'),
    priority: new Float64Array(sortedLinks.map(({ priority }) => priority)),
    isForced: new Uint8Array(sortedLinks.map(({ link }) => Number(overridesUniqueness(link)))),
  };
  const graphsWithDuplicates = findGraphsWithDuplicates(links);
  const { clusterCount, clusterIndexes, rejectedLinks } = clusterLinks(entities.length, linkBatch, {
    uniqueKeys: buildEntityKeys(entities.map(({ graph }) => (graphsWithDuplicates.has(graph) ? [] : [graph]))),
    tags: buildEntityKeys(entities.map(({ graph }, index) => [index, getTag(graph)])),
    cannotLinks: buildEntityKeys(cannotLinks.map((rows) => rows.map(({ target }) => getTag(target)))),
  });

  const clusters: { members: EntityRef[]; links: Pair[]; conflicts: FusionConflict[] }[] = [];
  while (clusters.length < clusterCount) clusters.push({ members: [], links: [], conflicts: [] });
  entities.forEach((entity, index) => clusters[clusterIndexes[index]].members.push(entity));
  const cannotLinkRows = rejectedLinks.size > 0 ? cannotLinks.flat() : [];
  sortedLinks.forEach(({ link }, row) => {
    const getCluster = (side: Side): (typeof clusters)[number] => clusters[clusterIndexes[linkBatch[side][row]]];
    const conflict = rejectedLinks.get(row);
    if (conflict === undefined) return void getCluster('left').links.push(link);
    const decision = conflict === UNIQUENESS_CONFLICT ? undefined : cannotLinkRows[conflict].decision;
    for (const side of SIDES) getCluster(side).conflicts.push(createConflict(link, decision));
  });
  return clusters;
}

function findCannotLinks(entity: EntityRef, projections: readonly PairProjection[]): CannotLink[] {
  const oldestFirst = projections.toSorted((a, b) => a.alignment.id - b.alignment.id);
  return oldestFirst.flatMap(({ alignment, decisionLog }) =>
    listEntitySides(alignment, entity).flatMap(([side, sideId]) => {
      const otherSide = getOtherSide(side);
      return decisionLog
        .getEffectiveDecisions(side, sideId)
        .decisions.filter(({ verdict }) => deniesIdentity(verdict) || verdict === 'NO_COUNTERPART')
        .map((decision) => {
          const otherId = getEntityId(otherSide, decision);
          if (otherId === null) return { target: getSideGraphId(alignment, otherSide), decision };
          return { target: encodeEntityKey(getSideEntity(alignment, otherSide, otherId)), decision };
        });
    }),
  );
}

/**
 * Returns the graphs of which a cluster may have several entities: those opposite a side that is not unique, and those
 * of a resolving alignment that are not duplicate-free.
 */
function findGraphsWithDuplicates(links: readonly Pair[]): Set<number> {
  const graphs = new Set<number>();
  for (const { alignment, cardinality } of new Set(links.map(({ projection }) => projection))) {
    const policy = getCardinalityPolicy(cardinality);
    alignment.graphs.forEach(({ id, isDuplicateFree }, index) => {
      if (!(alignment.isResolving ? isDuplicateFree : policy.isUnique(getOtherSide(SIDES[index])))) graphs.add(id);
    });
  }
  return graphs;
}

/** The clustering of a resolving alignment has already applied its own uniqueness constraints to its links. */
function overridesUniqueness({ status, projection }: Pair): boolean {
  return status === 'CONFIRMED' || projection.alignment.isResolving;
}

/** Sorts by descending priority. Ties are broken by the older decision, and then by ids. */
function sortByPriority(links: readonly Pair[]): { link: Pair; priority: number }[] {
  return links
    .map((link) => {
      const decision = link.status === 'CONFIRMED' ? link.projection.decisionLog.getPrimaryDecision(link) : undefined;
      if (!decision) return { link, priority: link.probability, confirmedAt: '' };
      const priority = isSeed(decision) ? LINK_PRIORITIES.seed : LINK_PRIORITIES.curatorConfirmation;
      return { link, priority, confirmedAt: decision.createdAt };
    })
    .sort((a, b) => b.priority - a.priority || compareText(a.confirmedAt, b.confirmedAt) || compareIds(a.link, b.link));
}

function compareIds(a: Pair, b: Pair): number {
  return a.projection.alignment.id - b.projection.alignment.id || a.leftId - b.leftId || a.rightId - b.rightId;
}

function createConflict(link: Pair, decision: Decision | undefined): FusionConflict {
  const kind = !decision ? 'same-graph' : deniesIdentity(decision.verdict) ? 'rejected' : 'no-counterpart';
  return { kind, link, decision };
}
