import type { EntityPair } from '../../pairs/pair-table.js';
import { groupBySharedIdentifier } from '../../task/identifiers.js';
import type { ColumnRule } from '../../task/sources.js';

/**
 * A value that more entities than this have in each graph is a placeholder or a category, and forces no match. The
 * limit also keeps the number of pairs linear in the number of entities.
 */
const MAX_GROUP_SIZE = 20;

/** Returns the pairs that satisfy an always-match `rule`, regardless of labels and cardinality. */
export function listAlwaysMatchPairs({ keys }: ColumnRule): EntityPair[] {
  return groupBySharedIdentifier(keys)
    .filter(({ left, right }) => Math.min(left.length, right.length) <= MAX_GROUP_SIZE)
    .flatMap(({ left, right }) =>
      left.flatMap((leftEntity) => right.map((rightEntity): EntityPair => [leftEntity, rightEntity])),
    );
}
