import type { Entity } from '../../domain/model/entity.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { foldText } from '../../graph/text/fold.js';
import { isNameAttribute } from '../../graph/text/names.js';
import { composePersonNames } from '../../graph/text/person-names.js';
import type { Agreement } from '../../linkage/features/comparators/agreement.js';
import { computeNameSimilarities } from './name-similarity.js';
import { compareCandidates, type QueryProperty } from './query-properties.js';
import { deriveNameFromId, type SchemaLookup } from './schema-lookup.js';

export interface ScoredCandidate {
  readonly entity: Entity;
  /** The name similarity, from 0 to 1. */
  readonly similarity: number;
  /** The agreement with each query property. */
  readonly agreements: readonly (Agreement | undefined)[];
  /** `similarity` plus the weight of each agreement. */
  readonly score: number;
}

/** Sources often spell a value differently, so a different value ranks only slightly below a missing one. */
const AGREEMENT_WEIGHTS: Record<Agreement, number> = {
  equal: 0.2,
  close: 0.1,
  similar: 0.05,
  distant: 0,
  different: -0.05,
};
/** Deducted for each different value when deciding on a match, even if the name is equal. */
const DISAGREEMENT_PENALTY = 0.2;
const MIN_MATCH_SCORE = 0.8;
const MIN_MATCH_SIMILARITY = 0.55;
/** Slightly less than the margin of an equal name over any other, to allow for rounding errors. */
const MIN_MATCH_MARGIN = 0.099;
const MAX_NAMES = 50;

/** Scores `candidates`, and sorts them by descending score. Omits those that have nothing in common with the query. */
export async function scoreCandidates(
  name: string,
  queryProperties: readonly QueryProperty[],
  candidates: readonly Entity[],
  schemaLookup: SchemaLookup,
): Promise<ScoredCandidate[]> {
  schemaLookup.budget.spend('comparisons', candidates.length * (1 + queryProperties.length));
  const names = await Promise.all(
    candidates.map(async (entity) => getCandidateNames(entity, await schemaLookup.graphs.getLiterals(entity))),
  );
  const similarities = computeNameSimilarities(name, names);
  const agreementsByProperty = await Promise.all(
    queryProperties.map((queryProperty) => compareCandidates(queryProperty, candidates, schemaLookup)),
  );
  return candidates
    .map((entity, index) => {
      const similarity = entity.sourceId === name && isIri(name) ? 1 : similarities[index];
      const agreements = agreementsByProperty.map((propertyAgreements) => propertyAgreements[index]);
      return {
        entity,
        similarity,
        agreements,
        score: agreements.reduce((sum, agreement) => sum + getAgreementWeight(agreement), similarity),
      };
    })
    .filter(
      ({ similarity, agreements }) =>
        similarity > 0 || agreements.some((agreement) => getAgreementWeight(agreement) > 0),
    )
    .sort((a, b) => b.score - a.score || a.entity.entityId - b.entity.entityId);
}

/** Whether the first of `ranked` reaches the match thresholds, and has a clear margin over the second. */
export function hasConfidentMatch(ranked: readonly ScoredCandidate[], name: string): boolean {
  if (ranked.length === 0) return false;
  const [{ score, similarity, agreements }] = ranked;
  const penalty = DISAGREEMENT_PENALTY * agreements.filter((agreement) => agreement === 'different').length;
  const reachesThresholds =
    name !== ''
      ? score - penalty >= MIN_MATCH_SCORE && similarity >= MIN_MATCH_SIMILARITY
      : agreements.every((agreement) => agreement === 'equal');
  // Among candidates with the same name, missing values must not decide the match.
  const hasEquallySimilarName = ranked.slice(1).some((competitor) => competitor.similarity >= similarity);
  // Nan and None are place names, but more often placeholders.
  const isPlaceholder = foldText(name) === '';
  const hasAgreeingProperty = agreements.some((agreement) => getAgreementWeight(agreement) >= AGREEMENT_WEIGHTS.close);
  if ((hasEquallySimilarName || isPlaceholder) && !hasAgreeingProperty) return false;
  return reachesThresholds && score - (ranked.at(1)?.score ?? -Infinity) >= MIN_MATCH_MARGIN;
}

/** Scales the score to a percentage with one decimal. It is 100 if the name and all properties are equal. */
export function getPercentScore({ score, agreements }: ScoredCandidate, hasName: boolean): number {
  return Math.round((1000 * Math.max(0, score)) / (Number(hasName) + AGREEMENT_WEIGHTS.equal * agreements.length)) / 10;
}

export function isIri(id: string): boolean {
  return /^[a-z][\w+.-]*:\S+$/i.test(id);
}

function getAgreementWeight(agreement: Agreement | undefined): number {
  return agreement ? AGREEMENT_WEIGHTS[agreement] : 0;
}

function getCandidateNames({ sourceId }: Entity, literals: readonly Literal[]): string[] {
  const getValues = (subset: readonly Pick<Literal, 'value'>[]): string[] =>
    subset.slice(0, MAX_NAMES).map(({ value }) => value);
  const names = literals.filter(({ attribute }) => isNameAttribute(attribute));
  if (names.length === 0) {
    // A table may have its names in any column. An id with digits is probably a row number, not a name.
    return isIri(sourceId)
      ? [deriveNameFromId(sourceId)]
      : [...getValues(literals), ...(/\d/.test(sourceId) ? [] : [sourceId])];
  }
  // One part alone is not the name.
  return getValues(composePersonNames(names));
}
