import { groupBy } from '../../common/group-by.js';
import { foldText } from '../../graph/text/fold.js';
import type { LinkageSource } from '../task/sources.js';

/** Entities are ordered by a hash of their ids, so the first are an unbiased sample. */
const SAMPLE_SIZE = 3000;
const MAX_NAMED_FRACTION = 0.5;
/** Of an attribute's values. Counting each name once excludes attributes that mention other entities, as a country. */
const MIN_SHARED_NAME_FRACTION = 1 / 3;
const MIN_SHARED_NAME_COUNT = 20;

/**
 * If most entities of `source` lack its name attributes, adds the attributes whose values are often names in `other`.
 * Wikidata without its labels still has names in its titles and category names, for example.
 */
export function supplementNameAttributes(source: LinkageSource, other: LinkageSource): LinkageSource {
  const { graph, nameAttributes, isOutOfScope } = source;
  const sample = graph.literals.slice(0, SAMPLE_SIZE).filter((_, entity) => !isOutOfScope[entity]);
  const unnamed = sample.filter((literals) => !literals.some(({ attribute }) => nameAttributes.has(attribute)));
  // Without name attributes, all values count as names already.
  if (nameAttributes.size === 0 || sample.length - unnamed.length >= MAX_NAMED_FRACTION * sample.length) return source;

  const otherNames = new Set<string>();
  for (const literals of other.graph.literals)
    for (const { attribute, value } of literals)
      if (other.nameAttributes.has(attribute)) otherNames.add(foldText(value));
  const addedAttributes = [...groupBy(unnamed.flat(), ({ attribute }) => attribute)].flatMap(
    ([attribute, literals]) => {
      const sharedNames = new Set(literals.map(({ value }) => foldText(value)).filter((text) => otherNames.has(text)));
      const minCount = Math.max(MIN_SHARED_NAME_COUNT, MIN_SHARED_NAME_FRACTION * literals.length);
      return sharedNames.size >= minCount ? [attribute] : [];
    },
  );
  return addedAttributes.length > 0
    ? { ...source, nameAttributes: new Set([...nameAttributes, ...addedAttributes]) }
    : source;
}
