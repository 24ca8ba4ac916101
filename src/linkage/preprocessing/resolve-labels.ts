import { type IdPair, indexEntities } from '../../graph/model/knowledge-graph.js';
import { isGlobalId } from '../../graph/text/names.js';
import type { EntityPair } from '../pairs/pair-table.js';
import { getCardinalityPolicy } from '../task/cardinality.js';
import { findSharedIdentifierPairs, hasIdentifierConflict } from '../task/identifiers.js';
import { type LabelledLinks, type LabelledPairs, selectUnambiguousPairs } from '../task/labels.js';
import type { LinkageTask } from '../task/linkage-task.js';
import { findViolatedConstraint, findViolatedRule, getValueConstraints } from '../task/rules.js';
import type { LinkageSources } from '../task/sources.js';
import { findContradictedSeeds } from './contradicted-seeds.js';
import { listAlwaysMatchPairs } from './rules/always-match-pairs.js';

/**
 * Converts `links` to entity indexes in a fixed order, skipping unknown ids, and adds the pairs that share an IRI or an
 * identifier. In a conflict, a manual label takes precedence over a seed, and a seed over a shared IRI or identifier.
 * Always-match rules come last, in their order. A never-match rule overrides them and shared identifiers.
 * Under an estimated cardinality, a seed that a confirmed pair displaces is reported as contradicted.
 */
export function resolveLabels(
  sources: LinkageSources,
  links: Partial<LabelledLinks>,
  { cardinality, isCardinalityEstimated }: Pick<LinkageTask, 'cardinality' | 'isCardinalityEstimated'>,
): LabelledPairs {
  const { left, right, identifiers, neverMatchRules, alwaysMatchRules = [] } = sources;
  const policy = getCardinalityPolicy(cardinality);
  const [leftIndexes, rightIndexes] = [indexEntities(left.graph), indexEntities(right.graph)];
  const encodeKey = ([leftEntity, rightEntity]: EntityPair): number => leftEntity * rightIndexes.size + rightEntity;
  const sortDistinct = (pairs: readonly EntityPair[]): EntityPair[] =>
    [...new Map(pairs.map((pair) => [encodeKey(pair), pair])).values()].sort((a, b) => encodeKey(a) - encodeKey(b));
  const toEntityPairs = (pairs: readonly IdPair[] = []): EntityPair[] =>
    pairs
      .map(([leftId, rightId]): EntityPair => [leftIndexes.get(leftId) ?? -1, rightIndexes.get(rightId) ?? -1])
      .filter((pair) => !pair.includes(-1));

  const rejected = sortDistinct(toEntityPairs(links.rejected));
  const rejectedKeys = new Set(rejected.map(encodeKey));
  const leftUnmatchable = toSortedIndexes(links.noCounterpart?.left ?? [], leftIndexes);
  const rightUnmatchable = toSortedIndexes(links.noCounterpart?.right ?? [], rightIndexes);
  const [takenLeftEntities, takenRightEntities] = [new Set(leftUnmatchable), new Set(rightUnmatchable)];
  const isAvailable = (pair: EntityPair): boolean =>
    !rejectedKeys.has(encodeKey(pair)) && !takenLeftEntities.has(pair[0]) && !takenRightEntities.has(pair[1]);
  const acceptedKeys = new Set<number>();
  /** Returns the new `pairs`, and makes them, and their entities on unique sides, unavailable to later calls. */
  const acceptPairs = (pairs: readonly EntityPair[]): EntityPair[] => {
    const accepted = sortDistinct(pairs).filter((pair) => !acceptedKeys.has(encodeKey(pair)));
    for (const pair of accepted) acceptedKeys.add(encodeKey(pair));
    if (policy.isUnique('left')) for (const [leftEntity] of accepted) takenLeftEntities.add(leftEntity);
    if (policy.isUnique('right')) for (const [, rightEntity] of accepted) takenRightEntities.add(rightEntity);
    return accepted;
  };

  const unrejectedSeeds = sortDistinct(toEntityPairs(links.seeds)).filter(isAvailable);
  const confirmed = acceptPairs(toEntityPairs(links.confirmed).filter(isAvailable));
  const sharedIris = left.graph.entities.filter((id) => rightIndexes.has(id) && isGlobalId(id));
  const iriPairs = toEntityPairs(sharedIris.map((id) => [id, id]));
  const obeysRules = (pair: EntityPair): boolean => !findViolatedRule(neverMatchRules, ...pair);
  const identifierPairs = identifiers
    ? selectUnambiguousPairs(findSharedIdentifierPairs(identifiers), cardinality).filter(obeysRules)
    : [];
  const unconfirmedSeeds = unrejectedSeeds.filter((seed) => !acceptedKeys.has(encodeKey(seed)));
  const availableSeeds = unconfirmedSeeds.filter(isAvailable);
  const displacedSeeds = isCardinalityEstimated ? unconfirmedSeeds.filter((seed) => !isAvailable(seed)) : [];
  const provenPairKeys = new Set([...iriPairs, ...identifierPairs].map(encodeKey));
  const contradictedSeeds = findContradictedSeeds(
    [left, right],
    // Without a unique side, an exact match elsewhere does not contradict a seed.
    policy.uniqueSides.length > 0 ? selectUnambiguousPairs(availableSeeds, cardinality) : [],
    (pair) => isAvailable(pair) && obeysRules(pair) && !(identifiers && hasIdentifierConflict(identifiers, ...pair)),
  ).filter((seed) => !provenPairKeys.has(encodeKey(seed)));
  const contradicted = new Set(contradictedSeeds);
  const seeds = acceptPairs(availableSeeds.filter((seed) => !contradicted.has(seed)));
  const sameIri = acceptPairs(iriPairs.filter(isAvailable));
  const constraints = getValueConstraints(sources);
  const isEligible = (pair: EntityPair): boolean => isAvailable(pair) && !findViolatedConstraint(constraints, ...pair);
  const sameIdentifier = sortDistinct([
    ...acceptPairs(identifierPairs.filter(isAvailable)),
    ...alwaysMatchRules.flatMap((rule) =>
      acceptPairs(selectUnambiguousPairs(listAlwaysMatchPairs(rule).filter(isEligible), cardinality)),
    ),
  ]);
  return {
    seeds,
    contradictedSeeds: [...contradictedSeeds, ...displacedSeeds],
    confirmed,
    sameIri,
    sameIdentifier,
    rejected,
    leftUnmatchable,
    rightUnmatchable,
  };
}

function toSortedIndexes(ids: readonly string[], indexes: ReadonlyMap<string, number>): number[] {
  return [...new Set(ids.flatMap((id) => indexes.get(id) ?? []))].sort((a, b) => a - b);
}
