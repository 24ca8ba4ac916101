import { InputError } from '../../common/errors.js';
import { CARDINALITIES, type Cardinality } from '../../graph/model/labels.js';
import { type Side, SIDES } from '../../graph/model/side.js';

export type { Cardinality };

/** The values of the `cardinality` option. With `auto`, each run estimates it. */
export const CARDINALITY_OPTIONS = ['auto', ...CARDINALITIES] as const;
export type CardinalityOption = (typeof CARDINALITY_OPTIONS)[number];

/** The one definition of which matches exclude each other, shared by the engine, rescoring, review and fusion. */
export class CardinalityPolicy {
  /** @param uniqueSides The sides whose entities have at most one match. */
  constructor(readonly uniqueSides: readonly Side[]) {}

  /** Whether an entity on `side` has at most one match. */
  isUnique(side: Side): boolean {
    return this.uniqueSides.includes(side);
  }

  /**
   * Returns the pairs that cannot be matches together with a given pair: those that share its entity on a unique side.
   * @param findPairs Returns the other pairs of the given pair's entity on `side`.
   */
  findConflictingPairs<Pair>(findPairs: (side: Side) => readonly Pair[]): Pair[] {
    const pairs: Pair[] = [];
    for (const side of this.uniqueSides) for (const pair of findPairs(side)) pairs.push(pair);
    return pairs;
  }
}

const POLICIES: Record<Cardinality, CardinalityPolicy> = {
  'one-to-one': new CardinalityPolicy(SIDES),
  'many-to-one': new CardinalityPolicy(['left']),
  'one-to-many': new CardinalityPolicy(['right']),
  'many-to-many': new CardinalityPolicy([]),
};

export function getCardinalityPolicy(cardinality: Cardinality): CardinalityPolicy {
  return POLICIES[cardinality];
}

/** Returns the cardinality in which exactly the sides for which `isUnique` holds have at most one match per entity. */
export function findCardinality(isUnique: (side: Side) => boolean): Cardinality {
  return `${isUnique('right') ? 'one' : 'many'}-to-${isUnique('left') ? 'one' : 'many'}`;
}

/** Returns the sides on which an entity must not be labelled with several matches. With `auto` there is none. */
export function getRequiredUniqueSides(option: CardinalityOption): readonly Side[] {
  return option === 'auto' ? [] : POLICIES[option].uniqueSides;
}

/** Decodes the `manyToOne` option of the library, the command line, the API and the store. */
export function toCardinality(manyToOne = false): Cardinality {
  return manyToOne ? 'many-to-one' : 'one-to-one';
}

/** Merges the `cardinality` and `manyToOne` options. Throws an `InputError` if they contradict each other. */
export function resolveCardinalityOption(
  cardinality: CardinalityOption,
  manyToOne: boolean | undefined,
): CardinalityOption {
  if (manyToOne === undefined) return cardinality;
  const implied = toCardinality(manyToOne);
  if (cardinality === 'auto' || cardinality === implied) return implied;
  throw new InputError(`cardinality is ${cardinality}, but manyToOne: ${manyToOne} means ${implied}. Omit manyToOne`);
}
