import { groupBy } from '../../common/group-by.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import { getLabels, getLocalName } from '../../graph/text/names.js';
import type { Ranking, ScoredPair } from '../assignment/ranking.js';
import type { EntityPair } from '../pairs/pair-table.js';
import { findSupportedPairs } from '../preprocessing/supported-pairs.js';
import type { LinkageSource, LinkageSources } from '../task/sources.js';
import { findConstraint } from './constraints.js';
import { type Constraint, findOutcomeCause, isMatchReason } from './outcome.js';
import { OutcomeInputFinder } from './outcome-inputs.js';
import { formatEntity, formatList, formatProbability, formatThreshold, quoteText } from './phrases.js';
import { buildTextProfile, computeMaxAttributeOverlap, type TextProfile } from './text-overlap.js';

/** A run is diagnosed if it matches less than this fraction of the smaller graph's unlabelled entities. */
const MIN_MATCHED_FRACTION = 0.01;
/** Two attributes can correspond if they share at least this fraction of the words of one of them. */
const MIN_ATTRIBUTE_OVERLAP = 0.1;
/** The number of most probable pairs that are tested for ties. */
const MAX_TESTED_PAIRS = 100;

const SEED_ADVICE = 'give a few known matches as seeds, or confirm some in review, and run again';

/** Returns a warning with the cause and a remedy if `ranking` has almost no match that was not given. */
export function diagnoseMissingMatches(ranking: Ranking): string | undefined {
  const { sources } = ranking;
  const bestPairs: ScoredPair[] = [];
  let [givenCount, foundCount] = [0, 0];
  for (const row of ranking.iterateRows(1)) {
    const { match, origin } = row.at(0) ?? {};
    // Shared IRIs are mostly vocabulary terms.
    if (origin === 'known' || origin === 'same-iri') givenCount++;
    else if (match) foundCount++;
    else if (origin === 'predicted') bestPairs.push(row[0]);
  }
  const unlabelledCount = Math.min(...SIDES.map((side) => countInScope(sources[side]))) - givenCount;
  // If most entities were given, the rest may well have no match.
  if (givenCount > 0 && givenCount >= unlabelledCount) return undefined;
  if (foundCount > 0 && foundCount >= MIN_MATCHED_FRACTION * unlabelledCount) return undefined;

  bestPairs.sort((a, b) => b.probability - a.probability);
  const profiles = { left: buildTextProfile(sources.left), right: buildTextProfile(sources.right) };
  const cause =
    describeMissingValues(sources, profiles, givenCount) ??
    describeExclusions(ranking) ??
    describeTies(ranking, bestPairs.slice(0, MAX_TESTED_PAIRS)) ??
    describeIncomparableText(profiles) ??
    describeBestPair(ranking, bestPairs.at(0));
  const count = foundCount === 0 ? 'no match' : `only ${foundCount} ${foundCount === 1 ? 'match' : 'matches'}`;
  return `Found ${count}${givenCount > 0 ? ` beyond the ${givenCount} given` : ''}. ${cause}`;
}

function countInScope({ isOutOfScope }: LinkageSource): number {
  return isOutOfScope.reduce((count, flag) => count + 1 - flag, 0);
}

function describeMissingValues(
  sources: LinkageSources,
  profiles: Record<Side, TextProfile>,
  givenCount: number,
): string | undefined {
  const emptySide = SIDES.find((side) => countInScope(sources[side]) === 0);
  if (emptySide) return `The ${emptySide} graph has no entities. Check its files and the options for reading them`;
  const sides = SIDES.filter((side) => profiles[side].attributesByWord.size === 0);
  if (sides.length === 0) return undefined;
  const cause = `${sides.length === 1 ? `The ${sides[0]} graph has no` : 'Neither graph has'} values to compare`;
  if (SIDES.some((side) => sources[side].graph.triples.subject.length === 0))
    return `${cause}: ids, row numbers and ignored properties are not evidence. Add columns such as names, or ignore fewer properties`;
  return givenCount === 0
    ? `${cause}, and there are no seeds from which to follow the edges. Add names, or ${SEED_ADVICE}`
    : `${cause}, and the edges of the seeds identify no other pair. Add names or more seeds`;
}

/** Applies if constraints exclude most of the pairs that their values alone would match. */
function describeExclusions({ task, sources }: Ranking): string | undefined {
  const pairs = findSupportedPairs([sources.left.graph, sources.right.graph], [new Set(), new Set()], []);
  const exclusions = pairs.flatMap((pair) => {
    const constraint = findConstraint(task, ...pair);
    // With a type filter, entities that are both outside it are excluded on purpose.
    const isIntended = constraint?.reason === 'excluded-type' && constraint.side === undefined;
    return constraint && !isMatchReason(constraint.reason) && !isIntended ? [{ pair, constraint }] : [];
  });
  if (2 * exclusions.length <= pairs.length) return undefined;
  const groups = groupBy(exclusions, ({ constraint }) => constraint.rule ?? constraint.reason);
  const [largestGroup] = [...groups.values()].sort((a, b) => b.length - a.length);
  const [{ pair, constraint }] = largestGroup;
  const [cause, advice] = describeConstraint(constraint);
  return `${cause} ${largestGroup.length} of ${pairs.length} sampled pairs with similar values, such as ${formatPair(sources, pair)}. If those are matches, ${advice}`;
}

function describeConstraint({ reason, rule }: Constraint): [cause: string, advice: string] {
  if (reason === 'never-rule') return [`${rule} excludes`, 'change or remove the rule'];
  if (reason === 'excluded-type')
    return [
      'The requested types exclude',
      'add the types of both entities. Deprecated terms and nested blank nodes need a seed',
    ];
  if (reason === 'different-identifiers')
    return ['Different identifiers exclude', 'remove the property from the identifier properties'];
  return ['Different kinds of entity, such as a class and a property, exclude', 'give them as seeds'];
}

/** Applies if most of `bestPairs` tie with another candidate. */
function describeTies(ranking: Ranking, bestPairs: readonly ScoredPair[]): string | undefined {
  const inputFinder = new OutcomeInputFinder(ranking);
  const ties = bestPairs.flatMap(({ leftIndex, rightIndex }) => {
    const { reason, competitor } = findOutcomeCause(inputFinder.findInput(leftIndex, rightIndex));
    return reason === 'tie' && competitor ? [{ left: leftIndex, right: rightIndex, competitor }] : [];
  });
  if (2 * ties.length <= bestPairs.length) return undefined;
  const [{ competitor, ...indexes }] = ties;
  const [first, second] = [indexes[competitor.side], competitor.entity].map((entity) =>
    formatSourceEntity(ranking.sources[competitor.side], entity),
  );
  return `The best candidates tie: no evidence distinguishes ${first} from ${second} in the ${competitor.side} graph, for example. Add a column that does, remove duplicates, or allow several matches for an entity`;
}

function describeIncomparableText({ left, right }: Record<Side, TextProfile>): string | undefined {
  const overlap = computeMaxAttributeOverlap(left, right);
  const translationAdvice = `Translate the names of one graph, or ${SEED_ADVICE}`;
  if (left.script && right.script && left.script !== right.script)
    return `The left graph is mostly in ${left.script} script, and the right graph in ${right.script} script. ${translationAdvice}`;
  if (left.language && right.language && left.language !== right.language)
    return `The left graph is mostly in the language ${quoteText(left.language)}, and the right graph in ${quoteText(right.language)}. ${translationAdvice}`;
  if (overlap >= MIN_ATTRIBUTE_OVERLAP) return undefined;
  if (overlap === 0)
    return `The graphs have no word in common. Check that they describe the same things, in the same language and encoding. If they do, ${SEED_ADVICE}`;
  const [leftNames, rightNames] = [left, right].map(({ wordCounts }) =>
    formatList([...wordCounts.keys()].map((attribute) => quoteText(getLocalName(attribute)))),
  );
  return `No columns correspond: the left graph's ${leftNames} and the right graph's ${rightNames} share few words. Add a column that both graphs have, such as a name`;
}

function describeBestPair({ task, sources }: Ranking, bestPair: ScoredPair | undefined): string {
  if (!bestPair) return `No other pair has enough in common to be a candidate. If some do match, ${SEED_ADVICE}`;
  const { leftIndex, rightIndex, probability } = bestPair;
  return `The best unmatched pair, ${formatPair(sources, [leftIndex, rightIndex])}, has a probability of ${formatProbability(probability)}, and the threshold is ${formatThreshold(task.options.threshold)}. If that pair is not a match, the graphs probably have few entities in common. If it is, lower the threshold, or ${SEED_ADVICE}`;
}

function formatPair({ left, right }: LinkageSources, [leftIndex, rightIndex]: EntityPair): string {
  return `${formatSourceEntity(left, leftIndex)} and ${formatSourceEntity(right, rightIndex)}`;
}

function formatSourceEntity({ graph }: LinkageSource, entity: number): string {
  return formatEntity(graph.entities[entity], getLabels(graph.literals[entity]));
}
