import { groupBy } from '../../common/group-by.js';
import { getOrCreate } from '../../common/memoize.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { getOtherSide, type Side, SIDES } from '../../graph/model/side.js';
import { foldLetters } from '../../graph/text/fold.js';
import { isNamePart } from '../../graph/text/person-names.js';
import type { Correspondence } from '../../linkage/explanation/correspondences.js';

/** A left and a right attribute, of which one holds only a part of the other's value, such as `last_name` and `name`. */
export interface PartWholePair extends Readonly<Record<Side, string>> {
  readonly partSide: Side;
}

/** The literals of two linked entities. */
export type LinkedLiterals = Readonly<Record<Side, readonly Literal[]>>;

/** Comparison counts for a left and a right attribute, over the links that have both. */
interface AttributePairStatistics extends Readonly<Record<Side, string>> {
  linkCount: number;
  equalCount: number;
  /** The links on which both values have the same words, in any order or abbreviated. It includes `equalCount`. */
  equivalentCount: number;
  /** By side: the links on which its value is a part of the other side's. */
  readonly partCount: Record<Side, number>;
  /** By side: the links of `partCount` on which the entity's other attributes hold the rest of the whole. */
  readonly completedCount: Record<Side, number>;
}

const MAX_LINKS_PER_PAIR = 100;
const MAX_VALUES_PER_ATTRIBUTE = 4;
const MAX_TOKEN_COUNT = 60;
const MIN_SUPPORT = 3;
const MIN_PART_FRACTION = 0.5;
/** Lower than MIN_PART_FRACTION, since a completed whole rarely occurs by chance, and typos prevent many completions. */
const MIN_COMPLETED_FRACTION = 0.3;
const MAX_DERIVED_EQUIVALENT_FRACTION = 0.1;
export const FULL_NAME_ATTRIBUTE = /(^|[/#:])((full|display)[\W_]?)?(name|label)$/i;
/** Legal forms and honorifics. A name without them is still the whole name. */
const OPTIONAL_WORDS = new Set(
  'ltd limited inc incorporated llc llp plc co company corp corporation gmbh ag sa sarl srl spa bv nv ab oy pty the mr mrs ms miss dr prof'.split(
    ' ',
  ),
);

/** Finds the part-whole pairs among the attributes that correspond or have the same name, from a sample of links. */
export function findPartWholePairs(
  links: readonly LinkedLiterals[],
  correspondences: readonly Correspondence[],
): PartWholePair[] {
  const statisticsByPair = new Map<string, AttributePairStatistics>();
  const getStatistics = (left: string, right: string): AttributePairStatistics =>
    getOrCreate(statisticsByPair, JSON.stringify([left, right]), () => ({
      left,
      right,
      linkCount: 0,
      equalCount: 0,
      equivalentCount: 0,
      partCount: { left: 0, right: 0 },
      completedCount: { left: 0, right: 0 },
    }));
  const corresponding = correspondences.filter(({ kind, left, right }) => kind === 'attribute' && left !== right);
  const pairsByLeft = groupBy(
    corresponding.map(({ left, right }) => getStatistics(left, right)),
    ({ left }) => left,
  );
  for (const link of links) {
    const [leftByAttribute, rightByAttribute] = SIDES.map((side) => groupBy(link[side], ({ attribute }) => attribute));
    for (const [attribute, left] of leftByAttribute) {
      const sameName = rightByAttribute.has(attribute) ? [getStatistics(attribute, attribute)] : [];
      for (const statistics of [...sameName, ...(pairsByLeft.get(attribute) ?? [])]) {
        const right = rightByAttribute.get(statistics.right);
        if (right && statistics.linkCount < MAX_LINKS_PER_PAIR) recordLink(statistics, { left, right }, link);
      }
    }
  }
  const minSupport = Math.max(1, Math.min(MIN_SUPPORT, Math.ceil(links.length / 2)));
  const allStatistics = [...statisticsByPair.values()];
  const partSides = new Map(
    allStatistics.map((statistics) => [statistics, SIDES.find((side) => isPartSide(statistics, side, minSupport))]),
  );
  const [leftWholes, rightWholes] = SIDES.map((wholeSide) => {
    const partSide = getOtherSide(wholeSide);
    const isSplit = (statistics: AttributePairStatistics): boolean =>
      partSides.get(statistics) === partSide &&
      (isNamePart(statistics[partSide]) || isCompleted(statistics, partSide, minSupport));
    return new Set(allStatistics.filter(isSplit).map((statistics) => statistics[wholeSide]));
  });
  return allStatistics.flatMap((statistics) => {
    const partSide = partSides.get(statistics) ?? findDerivedSide(statistics, { left: leftWholes, right: rightWholes });
    return partSide ? [{ left: statistics.left, right: statistics.right, partSide }] : [];
  });
}

/**
 * Returns the side whose attribute merely resembles one of `splitWholes`, the attributes that the other graph splits into parts.
 * For example, if `last_name` is a part of `name`, then `username` also counts as a part, since it would otherwise become
 * the best remaining correspondence of `name`.
 */
function findDerivedSide(
  statistics: AttributePairStatistics,
  splitWholes: Record<Side, ReadonlySet<string>>,
): Side | undefined {
  const { left, right, linkCount, equivalentCount } = statistics;
  if (left === right || equivalentCount >= MAX_DERIVED_EQUIVALENT_FRACTION * linkCount) return undefined;
  const wholeSide = SIDES.find((side) => splitWholes[side].has(statistics[side]));
  return wholeSide && getOtherSide(wholeSide);
}

function isCompleted({ completedCount, linkCount }: AttributePairStatistics, side: Side, minSupport: number): boolean {
  return completedCount[side] >= Math.max(minSupport, MIN_COMPLETED_FRACTION * linkCount);
}

function isPartSide(statistics: AttributePairStatistics, side: Side, minSupport: number): boolean {
  const { linkCount, equalCount, partCount } = statistics;
  const [part, whole] = [statistics[side], statistics[getOtherSide(side)]];
  if (isNamePart(part) && FULL_NAME_ATTRIBUTE.test(whole) && 2 * equalCount <= linkCount) return true;
  if (partCount[side] <= 2 * (equalCount + partCount[getOtherSide(side)])) return false;
  if (isCompleted(statistics, side, minSupport)) return true;
  // Attributes with the same name remain one property if the values of one are merely shorter.
  return part !== whole && partCount[side] >= Math.max(minSupport, MIN_PART_FRACTION * linkCount);
}

function recordLink(statistics: AttributePairStatistics, compared: LinkedLiterals, link: LinkedLiterals): void {
  statistics.linkCount++;
  const [left, right] = SIDES.map((side) => compared[side].slice(0, MAX_VALUES_PER_ATTRIBUTE).map(tokenizeValue));
  if (left.some((a) => right.some((b) => a.join('') === b.join('')))) {
    statistics.equalCount++;
    statistics.equivalentCount++;
    return;
  }
  if (left.some((a) => right.some((b) => subtractTokens(a, b)?.length === 0))) statistics.equivalentCount++;
  const values = { left, right };
  for (const side of SIDES) {
    const remainder = values[side]
      .flatMap((part) => values[getOtherSide(side)].map((whole) => ({ part, rest: subtractTokens(whole, part) })))
      .find(({ part, rest }) => rest && isSubstantial(rest, part))?.rest;
    if (!remainder) continue;
    statistics.partCount[side]++;
    const siblings = link[side].filter(({ attribute }) => attribute !== statistics[side]).map(tokenizeValue);
    const uncovered = siblings.reduce((rest, sibling) => subtractTokens(rest, sibling) ?? rest, remainder);
    if (uncovered.length === 0) statistics.completedCount[side]++;
  }
}

function tokenizeValue({ value }: Literal): string[] {
  return (
    foldLetters(value)
      .match(/\p{sc=Han}|\S+/gu)
      ?.slice(0, MAX_TOKEN_COUNT) ?? []
  );
}

/** Returns the tokens of `whole` that `part` lacks, or undefined unless `whole` has each token of a non-empty `part`. */
export function subtractTokens(whole: readonly string[], part: readonly string[]): string[] | undefined {
  if (part.length === 0 || part.length > whole.length) return undefined;
  const rest = [...whole];
  for (const token of part) {
    const index = rest.includes(token)
      ? rest.indexOf(token)
      : rest.findIndex((word) => isAbbreviation(token, word) || isAbbreviation(word, token));
    if (index < 0) return undefined;
    rest.splice(index, 1);
  }
  return rest;
}

/** Whether `abbreviation` is a subsequence of `word` with the same initial, as `rd` is of `road`. */
function isAbbreviation(abbreviation: string, word: string): boolean {
  if (!word.startsWith(abbreviation[0]) || /\d/.test(word)) return false;
  let offset = 0;
  for (const letter of abbreviation) if ((offset = word.indexOf(letter, offset) + 1) === 0) return false;
  return true;
}

/** Returns false if `remainder` is only a legal form or an honorific, or the unit after a number. */
function isSubstantial(remainder: readonly string[], part: readonly string[]): boolean {
  const isUnit = remainder.length === 1 && /^\D{1,3}$/.test(remainder[0]) && /^\d+$/.test(part.join(''));
  return !isUnit && remainder.some((token) => !OPTIONAL_WORDS.has(token));
}
