import { InputError } from '../common/errors.js';
import type { IdPair } from './model/knowledge-graph.js';
import { type Side, SIDES } from './model/side.js';

export interface IdSets {
  readonly left: { has(id: string): boolean };
  readonly right: { has(id: string): boolean };
}

export interface CheckedSeeds {
  /** Distinct, and with both ids in their graphs. */
  readonly seeds: IdPair[];
  readonly warnings: string[];
}

/** By the side on which an entity has several partners. */
export const CARDINALITY_HINTS: Readonly<Record<Side, string>> = {
  left: 'If a left entity may match several right entities, align one to many',
  right: 'If several left entities may match one right entity, align many to one',
};

type NullableIdPair = readonly [left: string | null, right: string | null];

export function checkSeeds(pairs: readonly IdPair[], ids: IdSets, uniqueSides: readonly Side[] = SIDES): CheckedSeeds {
  const sourceName = 'Seeds';
  const distinct = [...new Map(pairs.map((pair) => [JSON.stringify(pair), pair])).values()];
  const { known: seeds, warnings } = filterKnownIds(distinct, (pair) => pair, ids, sourceName, 'seed');
  return { seeds, warnings: [...warnings, ...checkSeedCardinality(seeds, sourceName, uniqueSides)] };
}

/**
 * Returns the `items` whose ids exist in both graphs, with a warning about the others. Throws if none does, or if the
 * left and right ids are swapped.
 * @param sourceName The prefix of each message, such as a file name.
 * @param itemName Singular name of an item in messages, such as `seed`.
 */
export function filterKnownIds<Item>(
  items: readonly Item[],
  getIds: (item: Item) => NullableIdPair,
  ids: IdSets,
  sourceName: string,
  itemName: string,
): { known: Item[]; warnings: string[] } {
  const isKnown = ([left, right]: NullableIdPair): boolean =>
    (left === null || ids.left.has(left)) && (right === null || ids.right.has(right));
  const known = items.filter((item) => isKnown(getIds(item)));
  const unknown = items.map(getIds).find((idPair) => !isKnown(idPair));
  if (!unknown) return { known, warnings: [] };

  if (items.map(getIds).filter(([left, right]) => isKnown([right, left])).length > known.length) {
    throw new InputError(`${sourceName}: the columns are swapped. Put the left graph's ids first`);
  }
  const [left, right] = unknown;
  const example = isKnown([left, null]) ? `the right graph has no "${right}"` : `the left graph has no "${left}"`;
  if (known.length === 0) throw new InputError(`${sourceName}: no ${itemName} names two known entities; ${example}`);
  const warning = `${sourceName}: skipped ${items.length - known.length} of ${items.length} with an unknown id; ${example}`;
  return { known, warnings: [warning] };
}

/** Returns a warning if an entity on one of `uniqueSides` occurs in several of `seeds`. */
export function checkSeedCardinality(
  seeds: readonly IdPair[],
  sourceName: string,
  uniqueSides: readonly Side[] = SIDES,
): string[] {
  const findRepeatedIds = (side: Side): string[] => findDuplicates(seeds.map((pair) => pair[SIDES.indexOf(side)]));
  const repeated = uniqueSides.flatMap(findRepeatedIds);
  if (repeated.length === 0) return [];
  const repeatedSides = SIDES.filter((side) => findRepeatedIds(side).length > 0);
  const hint = repeatedSides.length === 1 ? `. ${CARDINALITY_HINTS[repeatedSides[0]]}` : '';
  return [
    `${sourceName}: more than one partner for ${repeated.length} of the entities, such as "${repeated[0]}"; all are kept${hint}`,
  ];
}

function findDuplicates(ids: readonly string[]): string[] {
  const seen = new Set<string>();
  const repeated = new Set<string>();
  for (const id of ids) (seen.has(id) ? repeated : seen).add(id);
  return [...repeated];
}
