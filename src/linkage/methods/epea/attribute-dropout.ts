import type { Random } from '../../../compute/numeric/random.js';
import type { LinkageSource } from '../../task/sources.js';

/**
 * An attribute is dropped only if its frequency among unlabelled entities, relative to labelled ones, is below this.
 */
const MAX_LEAKING_FREQUENCY_RATIO = 0.7;

/**
 * Drops attributes that leak the label. Labelled pairs are often those that one attribute, such as an ISBN, made easy
 * to match, and the models would learn only that attribute. So it is removed from random labelled entities, until it is
 * as frequent among them as among the unlabelled ones.
 */
export function applyAttributeDropout(
  source: LinkageSource,
  labelledEntities: ReadonlySet<number>,
  random: Random,
): LinkageSource {
  const { literals } = source.graph;
  const isUnlabelled = (entity: number): boolean =>
    !labelledEntities.has(entity) && !source.isOutOfScope[entity] && literals[entity].length > 0;
  const getAttributes = (entity: number): string[] => [...new Set(literals[entity].map(({ attribute }) => attribute))];
  const computeFrequencies = (entities: readonly number[]): Map<string, number> => {
    const frequencies = new Map<string, number>();
    for (const name of entities.flatMap(getAttributes))
      frequencies.set(name, (frequencies.get(name) ?? 0) + 1 / entities.length);
    return frequencies;
  };
  const labelledFrequencies = computeFrequencies([...labelledEntities]);
  const unlabelledFrequencies = computeFrequencies([...literals.keys()].filter(isUnlabelled));
  if (unlabelledFrequencies.size === 0) return source;

  const shouldKeep = (name: string): boolean => {
    const frequencyRatio = (unlabelledFrequencies.get(name) ?? 0) / (labelledFrequencies.get(name) ?? 1);
    return frequencyRatio >= MAX_LEAKING_FREQUENCY_RATIO || random.next() < frequencyRatio;
  };
  const remainingLiterals = literals.map((entityLiterals, entity) => {
    if (!labelledEntities.has(entity)) return entityLiterals;
    const keptAttributes = getAttributes(entity).filter(shouldKeep);
    return entityLiterals.filter(({ attribute }) => keptAttributes.includes(attribute));
  });
  return { ...source, graph: { ...source.graph, literals: remainingLiterals } };
}
