import { type Side, SIDES } from '../../graph/model/side.js';

/** Why two entities are a match. */
const MATCH_REASONS = [
  'evidence',
  'confirmed',
  'seed',
  'same-iri',
  'same-identifier',
  'always-rule',
  'same-cluster',
] as const;
/** Why two entities are not a match. */
const NON_MATCH_REASONS = [
  'rejected',
  'no-counterpart',
  'suspect-seed',
  'never-rule',
  'different-identifiers',
  'excluded-type',
  'different-kinds',
  'competitor',
  'tie',
  'below-threshold',
  'not-candidate',
  'not-in-run',
  'deleted',
  'duplicate-free',
  'cluster-rejection',
  'cluster-rule',
  'cluster-linkage',
] as const;
export const OUTCOME_REASONS = [...MATCH_REASONS, ...NON_MATCH_REASONS] as const;
export type OutcomeReason = (typeof OUTCOME_REASONS)[number];

/** A label or constraint that decides a pair regardless of its evidence. Stored explanations contain it. */
export interface Constraint {
  readonly reason: OutcomeReason;
  /** The name of the user's rule, for `always-rule` and `never-rule`. */
  readonly rule?: string;
  /** The side of the entity that it applies to, if it applies to only one. */
  readonly side?: Side;
}

/** An entity on `side` that competes with the pair's own entity on that side. */
export interface Competitor<Entity> {
  readonly side: Side;
  readonly entity: Entity;
  /** The probability that `entity` matches the pair's entity on the other side. */
  readonly probability: number;
}

/** Whether two entities match, and what decided it. */
export interface Outcome<Entity = string> {
  readonly match: boolean;
  readonly reason: OutcomeReason;
  /** Null if the pair was not a candidate. */
  readonly probability: number | null;
  /** The match that excludes the pair, or a candidate that it ties with. */
  readonly competitor: Competitor<Entity> | null;
  /** One sentence in English. */
  readonly summary: string;
}

/** A pair of one of the two entities with a third. */
export interface CompetingPair<Entity> extends Competitor<Entity> {
  readonly match: boolean;
  /** Whether it is a match because of a label, not a prediction. */
  readonly isCertain: boolean;
}

/** What a result knows about a pair, apart from the evidence. */
export interface OutcomeInput<Entity> extends Pick<Outcome, 'match' | 'probability'> {
  readonly threshold: number;
  readonly constraint: Constraint | undefined;
  /** The pairs that the cardinality does not allow to be matches together with this one. */
  readonly competingPairs: readonly CompetingPair<Entity>[];
  /** Only in a resolution. */
  readonly cluster?: ClusterDetails;
}

/** What the summary of a reason that depends on clusters refers to. */
export interface ClusterDetails {
  /** The first inner records of a chain, or the two records that keep two clusters apart. */
  readonly recordNames: readonly string[];
  /** For `same-cluster`: the number of inner records of the chain. */
  readonly chainLength?: number;
  /** For `cluster-linkage`: the average probability between the two clusters. */
  readonly linkage?: number;
}

export type OutcomeCause<Entity> = Pick<Outcome<Entity>, 'reason' | 'competitor'>;

/** Probabilities that differ by at most this fraction are a tie. */
const TIE_TOLERANCE = 0.05;
/** Tied pairs whose probabilities sum to less than this fraction of the threshold are improbable regardless. */
const MIN_TIED_THRESHOLD_FRACTION = 0.5;

export function isMatchReason(reason: OutcomeReason): boolean {
  return MATCH_REASONS.some((matchReason) => matchReason === reason);
}

/** Returns the first cause that applies: a constraint, the evidence, a competing match, a tie, or a low probability. */
export function findOutcomeCause<Entity>(input: OutcomeInput<Entity>): OutcomeCause<Entity> {
  const { match, probability, constraint, competingPairs } = input;
  if (constraint) return createCause(constraint.reason);
  if (match) return createCause('evidence');
  const competingMatch = competingPairs
    .filter((pair) => pair.match)
    .sort((a, b) => Number(b.isCertain) - Number(a.isCertain) || b.probability - a.probability)
    .at(0);
  // An entity with a labelled match gets no candidates, however similar they are.
  if (probability === null && !competingMatch?.isCertain) return createCause('not-candidate', competingMatch);
  if (competingMatch) return createCause('competitor', competingMatch);
  const tiedPair = findTiedPair(input);
  return createCause(tiedPair ? 'tie' : 'below-threshold', tiedPair);
}

function findTiedPair<Entity>(input: OutcomeInput<Entity>): CompetingPair<Entity> | undefined {
  const probability = input.probability ?? 0;
  const isTied = (pair: CompetingPair<Entity>): boolean =>
    Math.abs(pair.probability - probability) <= TIE_TOLERANCE * probability;
  return SIDES.map((side) => input.competingPairs.filter((pair) => pair.side === side && isTied(pair)))
    .find(({ length }) => length > 0 && (length + 1) * probability > MIN_TIED_THRESHOLD_FRACTION * input.threshold)
    ?.at(0);
}

function createCause<Entity>(reason: OutcomeReason, pair?: Competitor<Entity>): OutcomeCause<Entity> {
  return { reason, competitor: pair ? { side: pair.side, entity: pair.entity, probability: pair.probability } : null };
}
