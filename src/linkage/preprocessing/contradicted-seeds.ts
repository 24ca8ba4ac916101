import { foldText } from '../../graph/text/fold.js';
import type { EntityPair } from '../pairs/pair-table.js';
import type { LinkageSource } from '../task/sources.js';
import { hashEntityName } from './name-hash.js';

/** A name that more entities have is no exact match of any of them. */
const MAX_ENTITIES_PER_NAME = 10;
/** This many seeds can be contradicted even if no other seed shows that equal names mean a match. */
const MAX_UNCORROBORATED_COUNT = 2;

/**
 * The `seeds` in which each entity has an exact match elsewhere: another entity with the same name, whose other values
 * agree no less than the seed partner's. `isAvailable` says whether a pair can still be matched.
 */
export function findContradictedSeeds(
  sources: readonly LinkageSource[],
  seeds: readonly EntityPair[],
  isAvailable: (pair: EntityPair) => boolean,
): EntityPair[] {
  const bothHaveNames = sources.every(({ nameAttributes }) => nameAttributes.size > 0);
  const nameAttributes = sources.map((source) => (bothHaveNames ? source.nameAttributes : source.attributes));
  const hashName = (side: number, entity: number): number =>
    hashEntityName(sources[side].graph.literals[entity], nameAttributes[side]);
  const countCommonValues = (pair: EntityPair): number => {
    const [leftValues, rightValues] = pair.map((entity, side) =>
      sources[side].graph.literals[entity].flatMap(({ attribute, value }) =>
        nameAttributes[side].has(attribute) ? [] : foldText(value),
      ),
    );
    const commonValues = new Set(leftValues);
    return rightValues.filter((value) => value !== '' && commonValues.has(value)).length;
  };

  const namedSeeds = seeds
    .map((pair) => ({ pair, nameHashes: pair.map((entity, side) => hashName(side, entity)) }))
    .filter(({ nameHashes }) => !nameHashes.includes(0));
  const hasOtherValues = sources.every(({ attributes }, side) => attributes.size > nameAttributes[side].size);
  let contradicted = namedSeeds.filter(({ nameHashes }) => hasOtherValues || nameHashes[0] !== nameHashes[1]);
  for (const side of [0, 1]) {
    if (contradicted.length === 0) return [];
    const otherSide = 1 - side;
    const entitiesByName = new Map<number, number[]>(contradicted.map(({ nameHashes }) => [nameHashes[side], []]));
    sources[otherSide].isOutOfScope.forEach((isOutOfScope, entity) => {
      if (!isOutOfScope) entitiesByName.get(hashName(otherSide, entity))?.push(entity);
    });
    contradicted = contradicted.filter(({ pair, nameHashes }) => {
      const entities = entitiesByName.get(nameHashes[side]) ?? [];
      if (entities.length > MAX_ENTITIES_PER_NAME) return false;
      return entities.some((entity) => {
        const alternative: EntityPair = side === 0 ? [pair[0], entity] : [entity, pair[1]];
        if (entity === pair[otherSide] || !isAvailable(alternative)) return false;
        return countCommonValues(alternative) >= countCommonValues(pair) + Number(nameHashes[0] === nameHashes[1]);
      });
    });
  }
  // Where names contradict more seeds than they confirm, equal names do not mean a match, as with generated labels.
  const confirmedCount = namedSeeds.filter(({ nameHashes }) => nameHashes[0] === nameHashes[1]).length;
  return contradicted.length <= Math.max(MAX_UNCORROBORATED_COUNT, confirmedCount)
    ? contradicted.map(({ pair }) => pair)
    : [];
}
