import { foldText } from '../../../graph/text/fold.js';
import { readQuantity } from '../../../graph/text/quantity.js';
import { compactText } from '../../../graph/text/romanise.js';
import { createPairTable, type EntityPair, type PairTable } from '../../pairs/pair-table.js';
import type { LinkageSource, LinkageSources } from '../../task/sources.js';

/** A shorter value may be equal by chance, as a position in a classification may. */
const MIN_VALUE_LENGTH = 7;

interface ValueOwner {
  /** -1 if several terms have the value. */
  readonly entity: number;
  /** Whether the value only repeats the end of the term's IRI. */
  readonly isOwnId: boolean;
}

/**
 * Returns a pair for each value that exactly one term of each graph has, such as a cross-reference or a definition.
 * Names, numbers and dates do not count, and neither do two equal ids, which may be serial numbers.
 */
export function findSharedValuePairs({ left, right }: LinkageSources): PairTable {
  const rightOwners = indexValues(right);
  const pairs = [...indexValues(left)].flatMap(([value, leftOwner]): EntityPair[] => {
    const rightOwner = rightOwners.get(value);
    if (!rightOwner || leftOwner.entity < 0 || rightOwner.entity < 0) return [];
    return leftOwner.isOwnId && rightOwner.isOwnId ? [] : [[leftOwner.entity, rightOwner.entity]];
  });
  return createPairTable(pairs, left.graph.entities.length);
}

function indexValues({ graph, nameAttributes, isOutOfScope }: LinkageSource): Map<string, ValueOwner> {
  const owners = new Map<string, ValueOwner>();
  graph.literals.forEach((literals, entity) => {
    if (isOutOfScope[entity]) return;
    for (const { attribute, value } of literals) {
      if (nameAttributes.has(attribute)) continue;
      const key = compactText(foldText(value));
      if (key.length < MIN_VALUE_LENGTH || readQuantity(value)) continue;
      const isOwnId = compactText(foldText(graph.entities[entity])).endsWith(key);
      owners.set(key, { entity: (owners.get(key)?.entity ?? entity) === entity ? entity : -1, isOwnId });
    }
  });
  return owners;
}
