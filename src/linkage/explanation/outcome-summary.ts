import { getOtherSide } from '../../graph/model/side.js';
import { getLocalName } from '../../graph/text/names.js';
import type { ComparedValues, Evidence } from './evidence.js';
import type { ClusterDetails, Outcome, OutcomeCause, OutcomeInput } from './outcome.js';
import { formatList, formatProbability, formatThreshold, quoteText } from './phrases.js';
import type { UnexplainedWords } from './unexplained-words.js';

export type SummarizedEvidence = Evidence<unknown> & { readonly unexplainedWords: UnexplainedWords };

/** With more unexplained words on a side, the conflicting attributes describe the difference better. */
const MAX_QUOTED_WORD_COUNT = 2;

/**
 * Completes `cause` with a sentence that states it.
 * @param formatCompetitor Returns the text by which the sentence refers to `cause.competitor`.
 */
export function createOutcome<Entity>(
  input: OutcomeInput<unknown>,
  cause: OutcomeCause<Entity>,
  evidence: SummarizedEvidence,
  formatCompetitor: (competitor: NonNullable<OutcomeCause<Entity>['competitor']>) => string,
): Outcome<Entity> {
  const { match, probability } = input;
  const competitorName = cause.competitor ? formatCompetitor(cause.competitor) : '';
  const summary = `${match ? 'A match' : 'Not a match'}: ${describeCause(input, cause, evidence, competitorName)}.`;
  return { match, probability, ...cause, summary };
}

function describeCause(
  { probability, threshold, constraint, cluster }: OutcomeInput<unknown>,
  { reason, competitor }: OutcomeCause<unknown>,
  evidence: SummarizedEvidence,
  competitorName: string,
): string {
  const percentage = formatProbability(probability ?? 0);
  const constrainedEntity = constraint?.side ? `the ${constraint.side} entity` : 'each entity';
  const differences = describeDifferences(evidence);
  const conflictClause = differences && `, and these two differ in ${differences}`;
  const contestedEntity = `the ${getOtherSide(competitor?.side ?? 'right')} entity`;
  const separatingRecords = cluster?.recordNames.join(' and ');
  switch (reason) {
    case 'evidence':
      return `the probability is ${percentage}, from ${describeSupport(evidence)}${differences && `, although they differ in ${differences}`}`;
    case 'confirmed':
      return 'a curator confirmed it';
    case 'seed':
      return 'it was given as a seed';
    case 'same-iri':
      return 'both graphs use this IRI';
    case 'same-identifier':
      return 'the two share an identifier';
    case 'always-rule':
      return `${constraint?.rule} requires it`;
    case 'rejected':
      return 'a curator rejected it';
    case 'no-counterpart':
      return `a curator marked ${constrainedEntity} as having no counterpart`;
    case 'suspect-seed':
      return `it was given as a seed, but the evidence contradicts it${conflictClause}`;
    case 'never-rule':
      return `${constraint?.rule} excludes it`;
    case 'different-identifiers':
      return 'the two have different values of an identifier property';
    case 'excluded-type':
      return `${constrainedEntity} is not aligned: it is of another type than requested, deprecated, or part of RDF's syntax`;
    case 'different-kinds':
      return 'entities of these kinds are never matched with each other';
    case 'competitor':
      return `${contestedEntity} is matched with ${competitorName} instead, with a probability of ${formatProbability(competitor?.probability ?? 0)}${conflictClause}`;
    case 'tie':
      return `for ${contestedEntity}, the evidence does not distinguish this candidate from ${competitorName}, so each has a probability of only about ${percentage}`;
    case 'below-threshold':
      return `the probability is ${percentage}, which is not above the threshold of ${formatThreshold(threshold)}${conflictClause}`;
    case 'not-candidate':
      return sumWeights(evidence.values) + sumWeights(evidence.neighbours) > 0
        ? `neither is among the other's best candidates${conflictClause}`
        : "the two have too little in common to be among each other's best candidates";
    case 'not-in-run':
      return `${constrainedEntity} was not in its graph at the time of the run`;
    case 'deleted':
      return `a refresh has deleted ${constrainedEntity}`;
    case 'same-cluster':
      return `a chain of matches joins the two through ${describeChain(cluster)}${probability === null ? '' : `, although their own probability is ${percentage}`}`;
    case 'duplicate-free':
      return separatingRecords
        ? `their clusters have ${separatingRecords}, which are from the same duplicate-free source`
        : 'the two are from the same duplicate-free source';
    case 'cluster-rejection':
      return `their clusters have ${separatingRecords}, and a curator rejected that pair`;
    case 'cluster-rule':
      return 'their clusters have two records that a rule or an identifier property keeps apart';
    case 'cluster-linkage':
      return `the probability is ${percentage}, but the average between their clusters is ${formatProbability(cluster?.linkage ?? 0)}, which is not above the threshold of ${formatThreshold(threshold)}`;
  }
}

function describeChain({ recordNames, chainLength = 0 }: ClusterDetails = { recordNames: [] }): string {
  const omittedCount = chainLength - recordNames.length;
  return formatList(omittedCount > 0 ? [...recordNames, `${omittedCount} more`] : recordNames) || 'other records';
}

/** Lists the evidence for a pair, by descending weight. */
function describeSupport({ values, neighbours }: Evidence<unknown>): string {
  const items = values.map((compared) => ({ text: getAttributeName(compared), weight: compared.weight }));
  const { length } = neighbours;
  items.push({ text: `${length} shared neighbour${length === 1 ? '' : 's'}`, weight: sumWeights(neighbours) });
  const support = items.filter(({ weight }) => weight > 0).sort((a, b) => b.weight - a.weight);
  return formatList(support.map(({ text }) => text)) || 'their overall similarity';
}

/** Lists the conflicting attributes, and the words that are substituted for each other. Returns '' if there is none. */
function describeDifferences({ conflicts, unexplainedWords: { left, right } }: SummarizedEvidence): string {
  const attributes = formatList(conflicts.map(getAttributeName));
  if (![left, right].every(({ length }) => length > 0 && length <= MAX_QUOTED_WORD_COUNT)) return attributes;
  const words = `${quoteText(left.join(' '))} against ${quoteText(right.join(' '))}`;
  return attributes ? `${attributes}, with ${words}` : words;
}

function getAttributeName({ left }: ComparedValues): string {
  return getLocalName(left.attribute);
}

function sumWeights(items: readonly { weight: number }[]): number {
  return items.reduce((sum, { weight }) => sum + weight, 0);
}
