// Survivorship: selects one record's values for a group of columns.
import { groupBy } from '../../common/group-by.js';
import { compareText } from '../../graph/model/canonical-order.js';
import { foldLetters } from '../../graph/text/fold.js';
import { type ColumnGroup, isComposedPart } from './column-groups.js';
import type { GroupRule } from './column-rules.js';
import { countSpellingDefects } from './spelling.js';
import { type ColumnValue, computeValueKeys, isSubsumedKey } from './value-equality.js';

/** One record's values for a group. */
export interface Candidate<Record> {
  readonly record: Record;
  /** By index in the group's columns. */
  readonly values: readonly (ColumnValue | undefined)[];
}

/** Candidates whose values are equal. */
interface Variant<Record> {
  /** By compared column: the key from `computeValueKeys`. */
  readonly keys: readonly string[];
  readonly candidates: readonly Candidate<Record>[];
}

export interface Selection<Record> {
  readonly winner: Candidate<Record>;
  /** The candidates whose first value equals the winner's, in descending order of rank. It starts with the winner. */
  readonly equals: readonly Candidate<Record>[];
}

/** Only this many of the most frequent variants get the votes of those that they subsume, which keeps the time linear. */
const MAX_SUBSUMING_VARIANTS = 32;

/**
 * Ranks `candidates` by the rule's strategy, then by votes, completeness, spelling and recency. Placeholders rank
 * last under every strategy. A remaining tie goes to the least text, and then to the earliest of `candidates`.
 * @param getTime Returns a record's time by the rule's date column, or -Infinity.
 * @param isChosen Whether a curator has chosen a candidate, which then ranks before all others.
 */
export function selectCandidate<Record extends { readonly source: number }>(
  candidates: readonly Candidate<Record>[],
  group: ColumnGroup,
  { strategy, sources }: GroupRule,
  getTime: (record: Record) => number,
  isChosen: (candidate: Candidate<Record>) => boolean,
): Selection<Record> {
  if (candidates.length === 1) return { winner: candidates[0], equals: candidates };
  const columnIndexes = listComparedColumns(group);
  const variants = groupEqualCandidates(candidates, group, columnIndexes);
  const voteCounts = countVotes(variants, (index) => group.types[columnIndexes[index]]);
  const agreementCounts = countAgreements(variants);
  const contentSizes =
    strategy === 'most-complete' ? variants.map((variant) => measureContent(variant, columnIndexes)) : [];
  const ranked = variants.flatMap((variant, variantIndex) =>
    variant.candidates.map((candidate) => {
      const { record, values } = candidate;
      const texts = columnIndexes.map((index) => values[index]?.literal.value ?? '');
      const filledCount = variant.keys.filter(Boolean).length;
      const defectCount = columnIndexes.reduce(
        (sum, index) => sum + (values[index] ? countSpellingDefects(values[index].literal, group.types[index]) : 0),
        0,
      );
      const time = getTime(record);
      const text = texts.join('\n');
      const scores = [
        Number(isChosen(candidate)),
        Number(filledCount > 0),
        ...(strategy === 'most-complete' ? [filledCount, contentSizes[variantIndex]] : []),
        strategy === 'most-recent' ? time : 0,
        sources.includes(record.source) ? sources.length - sources.indexOf(record.source) : 0,
        voteCounts[variantIndex],
        agreementCounts[variantIndex],
        -defectCount,
        time,
        text.normalize('NFD').length,
      ];
      return { candidate, variant, scores, text };
    }),
  );
  ranked.sort((a, b) => compareScores(b.scores, a.scores) || compareText(a.text, b.text));
  const [
    {
      candidate: winner,
      variant: { keys },
    },
  ] = ranked;
  const equals = ranked.filter(({ variant }) => variant.keys[0] === keys[0]).map(({ candidate }) => candidate);
  return { winner, equals };
}

/** The parts of a composition are compared through their whole. */
function listComparedColumns(group: ColumnGroup): number[] {
  return [...group.columns.keys()].filter((index) => !isComposedPart(group, group.columns[index]));
}

function groupEqualCandidates<Record>(
  candidates: readonly Candidate<Record>[],
  { types }: ColumnGroup,
  columnIndexes: readonly number[],
): Variant<Record>[] {
  const keysByColumn = columnIndexes.map((columnIndex) => {
    const values = candidates.flatMap((candidate) => candidate.values[columnIndex] ?? []);
    const keys = computeValueKeys(values, types[columnIndex]);
    let keyIndex = 0;
    return candidates.map((candidate) => (candidate.values[columnIndex] ? keys[keyIndex++] : ''));
  });
  const getKeys = (index: number): string[] => keysByColumn.map((keys) => keys[index]);
  return [...groupBy(candidates.keys(), (index) => getKeys(index).join('\n')).values()].map((indexes) => ({
    keys: getKeys(indexes[0]),
    candidates: indexes.map((index) => candidates[index]),
  }));
}

/** A record votes for its own variant, and for each that subsumes it: `S. Jackson` votes for `Sam Jackson` too. */
function countVotes<Record>(
  variants: readonly Variant<Record>[],
  getType: (keyIndex: number) => ColumnGroup['types'][number],
): number[] {
  const recordCounts = variants.map(({ candidates }) => new Set(candidates.map(({ record }) => record)).size);
  const voteCounts = [...recordCounts];
  const mostFrequent = [...variants.keys()].sort(
    (a, b) => recordCounts[b] - recordCounts[a] || compareText(variants[a].keys[0], variants[b].keys[0]),
  );
  for (const fullIndex of mostFrequent.slice(0, MAX_SUBSUMING_VARIANTS)) {
    const fullKeys = variants[fullIndex].keys;
    variants.forEach(({ keys }, index) => {
      if (
        index !== fullIndex &&
        keys.every((key, keyIndex) => isSubsumedKey(key, fullKeys[keyIndex], getType(keyIndex)))
      )
        voteCounts[fullIndex] += recordCounts[index];
    });
  }
  return voteCounts;
}

/** By variant: the number of values, in all columns, that equal one of its own. A part with a typo has few. */
function countAgreements<Record>(variants: readonly Variant<Record>[]): number[] {
  if (variants[0].keys.length === 1) return variants.map(() => 0);
  const counts = variants[0].keys.map(() => new Map<string, number>());
  for (const { keys, candidates } of variants)
    keys.forEach((key, index) => key && counts[index].set(key, (counts[index].get(key) ?? 0) + candidates.length));
  return variants.map(({ keys }) => keys.reduce((sum, key, index) => sum + (counts[index].get(key) ?? 0), 0));
}

/** The number of letters and digits in the variant's longest spelling. */
function measureContent<Record>({ candidates }: Variant<Record>, columnIndexes: readonly number[]): number {
  const measure = ({ values }: Candidate<Record>): number =>
    foldLetters(columnIndexes.map((index) => values[index]?.literal.value ?? '').join('')).replaceAll(' ', '').length;
  return candidates.reduce((max, candidate) => Math.max(max, measure(candidate)), 0);
}

function compareScores(a: readonly number[], b: readonly number[]): number {
  const index = a.findIndex((score, scoreIndex) => score !== b[scoreIndex]);
  return index < 0 ? 0 : Math.sign(a[index] - b[index]);
}
