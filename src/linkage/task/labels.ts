import { InputError } from '../../common/errors.js';
import type { IdPair } from '../../graph/model/knowledge-graph.js';
import type { CuratedMapping } from '../../graph/model/labels.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import { CARDINALITY_HINTS, type IdSets } from '../../graph/seeds.js';
import type { EntityPair } from '../pairs/pair-table.js';
import {
  type Cardinality,
  type CardinalityOption,
  findCardinality,
  getCardinalityPolicy,
  getRequiredUniqueSides,
} from './cardinality.js';

/** The labels that a user supplies, by entity id. */
export interface LabelledLinks {
  /** Pairs that are assumed to match. A few may be wrong: those that the evidence contradicts are reported. */
  readonly seeds: readonly IdPair[];
  /** Pairs that a curator has confirmed. A run never overrules them. */
  readonly confirmed: readonly IdPair[];
  /** Pairs that are known not to match. They are never candidates. */
  readonly rejected: readonly IdPair[];
  /** The verdicts and attributions of some of `seeds` and `rejected`. They are only passed on to the result. */
  readonly curatedMappings?: readonly CuratedMapping[];
  /** Entities that are known to have no match. */
  readonly noCounterpart: { readonly left?: readonly string[]; readonly right?: readonly string[] };
}

/** The labels of a task by entity index, sorted and free of conflicts. Pairs are compared by identity, not by value. */
export interface LabelledPairs {
  readonly seeds: readonly EntityPair[];
  /**
   * Seeds whose entities both have an exact match elsewhere, or that a confirmed pair displaces. They are not among
   * `seeds`, and no method uses them.
   */
  readonly contradictedSeeds: readonly EntityPair[];
  readonly confirmed: readonly EntityPair[];
  /** Pairs with the same IRI. They are certain, but mostly vocabulary terms, and so are poor training examples. */
  readonly sameIri: readonly EntityPair[];
  /** Pairs that share a value of an identifier property with each other alone, or satisfy an always-match rule. */
  readonly sameIdentifier: readonly EntityPair[];
  readonly rejected: readonly EntityPair[];
  /** Entities that are known to have no match. */
  readonly leftUnmatchable: readonly number[];
  readonly rightUnmatchable: readonly number[];
}

/** Wrong seeds give some entities a second partner by chance: about 3% of them if a tenth of the seeds are wrong. */
const MIN_MULTIPLE_PARTNER_FRACTION = 0.1;

/**
 * Throws an `InputError` if manual labels contradict each other or name an unknown entity. Unlike a seed, a manual
 * label must never be dropped.
 */
export function validateLabels(links: LabelledLinks, ids: IdSets, cardinality: CardinalityOption): void {
  for (const side of SIDES) {
    checkLabelConflicts(links, side, getRequiredUniqueSides(cardinality).includes(side));
    checkLabelIds(links, side, ids);
  }
}

function checkLabelConflicts(
  { confirmed, rejected, noCounterpart }: LabelledLinks,
  side: Side,
  isUnique: boolean,
): void {
  const column = SIDES.indexOf(side);
  const rejectedKeys = new Set(rejected.map((pair) => JSON.stringify(pair)));
  const unmatchableIds = new Set(noCounterpart[side]);
  const partnerIds = new Map<string, string>();
  for (const pair of confirmed) {
    const [id, partnerId] = [pair[column], pair[1 - column]];
    const hasOtherPartner = isUnique && (partnerIds.get(id) ?? partnerId) !== partnerId;
    if (hasOtherPartner || unmatchableIds.has(id) || rejectedKeys.has(JSON.stringify(pair))) {
      const hint = hasOtherPartner ? `. ${CARDINALITY_HINTS[side]}` : '';
      throw new InputError(`The labels for "${id}" contradict each other${hint}`, 'CONFLICT');
    }
    partnerIds.set(id, partnerId);
  }
}

function checkLabelIds({ confirmed, rejected, noCounterpart }: LabelledLinks, side: Side, ids: IdSets): void {
  const column = SIDES.indexOf(side);
  const labelledIds = [...[...confirmed, ...rejected].map((pair) => pair[column]), ...(noCounterpart[side] ?? [])];
  const unknownId = labelledIds.find((id) => !ids[side].has(id));
  if (unknownId === undefined) return;
  const hint = ids[SIDES[1 - column]].has(unknownId) ? '. Left and right seem to be swapped' : '';
  throw new InputError(`A label refers to "${unknownId}", which is not an entity of the ${side} graph${hint}`);
}

/** Returns the `pairs` that conflict with no other of them under `cardinality`. */
export function selectUnambiguousPairs(pairs: readonly EntityPair[], cardinality: Cardinality): EntityPair[] {
  const uniqueColumns = getCardinalityPolicy(cardinality).uniqueSides.map((side) => SIDES.indexOf(side));
  const ambiguousEntities = uniqueColumns.map((column) => findAmbiguousEntities(pairs, column));
  return pairs.filter((pair) => uniqueColumns.every((column, index) => !ambiguousEntities[index].has(pair[column])));
}

/**
 * Estimates the cardinality from labelled matches. A side is unique unless at least `MIN_MULTIPLE_PARTNER_FRACTION` of
 * its labelled entities have several partners. A confirmed pair beside a seed does not count: it may be a correction.
 */
export function estimateCardinalityFromLabels<Entity>(
  seeds: readonly (readonly [Entity, Entity])[],
  confirmed: readonly (readonly [Entity, Entity])[] = [],
): Cardinality {
  return findCardinality((side) => {
    const column = SIDES.indexOf(side);
    const confirmedEntities = new Set(confirmed.map((pair) => pair[column]));
    const pairs = [...seeds.filter((seed) => !confirmedEntities.has(seed[column])), ...confirmed];
    const ambiguousCount = findAmbiguousEntities(pairs, column).size;
    if (ambiguousCount === 0) return true;
    return ambiguousCount < MIN_MULTIPLE_PARTNER_FRACTION * new Set(pairs.map((pair) => pair[column])).size;
  });
}

/** Returns the entities in `column` of `pairs` that have more than one partner. */
function findAmbiguousEntities<Entity>(pairs: readonly (readonly [Entity, Entity])[], column: number): Set<Entity> {
  const partners = new Map<Entity, Entity>();
  const ambiguousEntities = new Set<Entity>();
  for (const pair of pairs) {
    const partner = pair[1 - column];
    if ((partners.get(pair[column]) ?? partner) !== partner) ambiguousEntities.add(pair[column]);
    partners.set(pair[column], partner);
  }
  return ambiguousEntities;
}
