import { getOrCreate } from '../../common/memoize.js';
import { getOtherSide, SIDES } from '../../graph/model/side.js';
import { type Cardinality, findCardinality, getCardinalityPolicy } from '../task/cardinality.js';
import { estimateCardinalityFromLabels, type LabelledLinks } from '../task/labels.js';
import type { LinkageSource, LinkageSources } from '../task/sources.js';
import { hashEntityName } from './name-hash.js';

/** A graph has duplicates if it has them for at least this number, and this fraction, of the names in both graphs. */
const MIN_DUPLICATED_NAME_COUNT = 5;
const MIN_DUPLICATED_NAME_FRACTION = 0.1;
/** A name that more entities of one graph have is generic, and no evidence of duplicates. */
const MAX_ENTITIES_PER_NAME = 5;
/** The Jaccard similarity of their neighbours from which two entities with one name are duplicates. */
const MIN_NEIGHBOUR_SIMILARITY = 0.3;

/**
 * Returns a conservative estimate: a side is unique unless the labels give many of its entities several partners, or
 * the other graph has many evident duplicates. Only edges tell duplicates from namesakes here, so for tables the
 * estimate rests on the labels, and a method may replace it.
 */
export function estimateCardinality(sources: LinkageSources, links: Partial<LabelledLinks>): Cardinality {
  const labelPolicy = getCardinalityPolicy(estimateCardinalityFromLabels(links.seeds ?? [], links.confirmed));
  const hasEdges = SIDES.every((side) => sources[side].graph.triples.subject.length > 0);
  const groups = hasEdges && { left: groupByName(sources.left), right: groupByName(sources.right) };
  return findCardinality((side) => {
    const otherSide = getOtherSide(side);
    return (
      labelPolicy.isUnique(side) && !(groups && hasDuplicates(sources[otherSide], groups[otherSide], groups[side]))
    );
  });
}

/** The in-scope entities that have a name, by its hash. */
type NameGroups = ReadonlyMap<number, readonly number[]>;

function groupByName({ graph, nameAttributes, isOutOfScope }: LinkageSource): NameGroups {
  const groups = new Map<number, number[]>();
  graph.literals.forEach((literals, entity) => {
    const nameHash = isOutOfScope[entity] ? 0 : hashEntityName(literals, nameAttributes);
    if (nameHash !== 0) getOrCreate(groups, nameHash, () => []).push(entity);
  });
  return groups;
}

/** A name that both graphs have equally often is no evidence, because its entities may match one to one. */
function hasDuplicates(source: LinkageSource, groups: NameGroups, otherGroups: NameGroups): boolean {
  let [sharedCount, duplicatedCount] = [0, 0];
  for (const [nameHash, entities] of groups) {
    const otherEntities = otherGroups.get(nameHash);
    if (!otherEntities) continue;
    sharedCount++;
    if (entities.length <= otherEntities.length || entities.length > MAX_ENTITIES_PER_NAME) continue;
    if (entities.some((a) => entities.some((b) => a < b && areDuplicates(source, a, b)))) duplicatedCount++;
  }
  return duplicatedCount >= Math.max(MIN_DUPLICATED_NAME_COUNT, MIN_DUPLICATED_NAME_FRACTION * sharedCount);
}

/** Whether two entities have similar neighbours, and no edge between them. */
function areDuplicates({ adjacency }: LinkageSource, a: number, b: number): boolean {
  const { neighbourStart, neighbours } = adjacency;
  const [first, second] = [a, b].map((entity) =>
    neighbours.subarray(neighbourStart[entity], neighbourStart[entity + 1]),
  );
  const unionSize = new Set([...first, ...second]).size;
  const commonCount = first.length + second.length - unionSize;
  return commonCount > 0 && commonCount >= MIN_NEIGHBOUR_SIMILARITY * unionSize && !first.includes(b);
}
