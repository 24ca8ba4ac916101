import type { BatchTask } from '../../compute/parallel/thread-pool.js';
import type { Side } from '../../graph/model/side.js';
import { type ColumnPair, findCell } from './column-alignment.js';
import type { RecordPairs } from './record-pairs.js';
import type { RecordTables } from './record-tables.js';
import { measureDistance } from './value-dictionary.js';
import { getWordLength } from './word-dictionary.js';
import { type WordList, WordMatcher } from './word-matching.js';
import { WordSummary } from './word-summary.js';
import { areWithinEdits } from './word-variants.js';

/**
 * How two values agree, from best to worst. Numbers, dates and points have the levels from `variant` to `distant` by
 * the quantile of their distance among random pairs, and `otherCode` for a typo.
 */
export const LEVELS = {
  equal: 0,
  /** Each word has a counterpart, in another spelling or order. */
  variant: 1,
  /** One value lacks words of the other. */
  omission: 2,
  /** The words are in other columns of the other record. */
  misplaced: 3,
  close: 4,
  similar: 5,
  distant: 6,
  /** Similar words, but each value has a number or code that the other lacks. */
  otherCode: 7,
  different: 8,
} as const;
export const LEVEL_COUNT = 9;
/** The level of a column in which either record has no value. */
export const MISSING = 255;

const MIN_CLOSE_SIMILARITY = 0.7;
const MIN_SIMILAR_SIMILARITY = 0.4;
const MIN_DISTANT_SIMILARITY = 0.1;
/** A shorter code that differs in one character is another code. */
const MIN_MISTYPED_CODE_LENGTH = 4;
/** Only a full date can be mistyped. Most years differ from a nearby one in a single digit. */
const MIN_MISTYPED_DATE_LENGTH = 10;

export interface ComparisonInput {
  readonly tables: RecordTables;
  readonly columnPairs: readonly ColumnPair[];
  readonly pairs: Pick<RecordPairs, Side>;
  /** [pairCount, columnPairs.length] */
  readonly levels: Uint8Array;
}

/** Fills `levels`, by pair. */
export const compareColumns: BatchTask<ComparisonInput> = ({ tables, columnPairs, pairs, levels }) => {
  const comparator = new ColumnComparator(tables);
  return (from, to) => {
    for (let pair = from, offset = from * columnPairs.length; pair < to; pair++)
      for (const columns of columnPairs)
        levels[offset++] = comparator.compareColumn(columns, pairs.left[pair], pairs.right[pair]);
  };
};

export class ColumnComparator {
  /** The two cells that agreed best in the last comparison, unless it was `MISSING`. */
  leftCell = 0;
  rightCell = 0;
  private readonly matcher: WordMatcher;
  private readonly left: WordSummary;
  private readonly right: WordSummary;

  constructor(private readonly tables: RecordTables) {
    this.matcher = new WordMatcher(tables.dictionary);
    this.left = new WordSummary(tables);
    this.right = new WordSummary(tables);
  }

  /** Returns the best of `LEVELS` among the values that two records have in `columns`, or `MISSING`. */
  compareColumn(columns: ColumnPair, leftRecord: number, rightRecord: number): number {
    const { left, right } = this.tables;
    const firstLeftCell = findCell(left, leftRecord, columns.left);
    const firstRightCell = firstLeftCell < 0 ? -1 : findCell(right, rightRecord, columns.right);
    let bestLevel = MISSING;
    if (firstRightCell < 0) return bestLevel;
    const [leftEnd, rightEnd] = [left.cellStart[leftRecord + 1], right.cellStart[rightRecord + 1]];
    for (let a = firstLeftCell; a < leftEnd && left.cellColumn[a] === columns.left; a++) {
      for (let b = firstRightCell; b < rightEnd && right.cellColumn[b] === columns.right; b++) {
        let level = this.compareValues(columns, left.cellValue[a], right.cellValue[b]);
        const mayBeMisplaced = level > LEVELS.similar && columns.metric === 'words';
        if (mayBeMisplaced && this.areMisplaced(leftRecord, rightRecord)) level = LEVELS.misplaced;
        if (level >= bestLevel) continue;
        bestLevel = level;
        this.leftCell = a;
        this.rightCell = b;
      }
    }
    return bestLevel;
  }

  private compareValues(columns: ColumnPair, a: number, b: number): number {
    if (a === b) return LEVELS.equal;
    const { matcher } = this;
    const { values } = this.tables;
    matcher.left.setWords(values.words, values.wordStart[a], values.wordStart[a + 1]);
    matcher.right.setWords(values.words, values.wordStart[b], values.wordStart[b + 1]);
    const distance = columns.metric === 'words' ? NaN : measureDistance(values, columns.metric, a, b);
    if (Number.isNaN(distance)) return this.gradeWords(columns.partSide);
    const { distanceLimits } = columns;
    let level: number = LEVELS.variant;
    while (level <= distanceLimits.length && distance > distanceLimits[level - 1]) level++;
    if (distance === 0 || (level < LEVELS.distant && distanceLimits.length > 0)) return level;
    if (columns.metric === 'date' && this.isMistyped(MIN_MISTYPED_DATE_LENGTH)) return LEVELS.otherCode;
    return level === LEVELS.distant ? level : LEVELS.different;
  }

  private gradeWords(partSide: Side | undefined): number {
    const { matcher } = this;
    matcher.matchWords();
    const left = partSide === 'right' ? this.right.summarize(matcher.right) : this.left.summarize(matcher.left);
    const right = partSide === undefined ? this.right.summarize(matcher.right) : left;
    if (left.unexplainedCount + right.unexplainedCount === 0) {
      const isExact =
        left.variantWeight + left.abbreviationWeight + right.variantWeight + right.abbreviationWeight === 0;
      return isExact && partSide !== undefined ? LEVELS.equal : LEVELS.variant;
    }
    if (left.unexplainedCount === 0 || right.unexplainedCount === 0) return LEVELS.omission;
    if (this.isMistyped(MIN_MISTYPED_CODE_LENGTH)) return LEVELS.close;
    const similarity = (left.similarity + right.similarity) / 2;
    if (similarity < MIN_DISTANT_SIMILARITY) return LEVELS.different;
    if (similarity < MIN_SIMILAR_SIMILARITY) return LEVELS.distant;
    if (left.unexplainedCodeCount > 0 && right.unexplainedCodeCount > 0) return LEVELS.otherCode;
    return similarity < MIN_CLOSE_SIMILARITY ? LEVELS.similar : LEVELS.close;
  }

  /** Whether the values in the matcher are single words that differ by one edit. */
  private isMistyped(minLength: number): boolean {
    const { left, right } = this.matcher;
    const { dictionary } = this.tables;
    if (left.length !== 1 || right.length !== 1) return false;
    const isLongEnough = getWordLength(dictionary, left.words[0]) >= minLength;
    return isLongEnough && areWithinEdits(dictionary, left.words[0], right.words[0], 1);
  }

  /** Whether each value in the matcher occurs somewhere in the other record. */
  private areMisplaced(leftRecord: number, rightRecord: number): boolean {
    const { left, right } = this.matcher;
    return this.hasWords('right', rightRecord, left) && this.hasWords('left', leftRecord, right);
  }

  private hasWords(side: Side, record: number, list: WordList): boolean {
    const { wordStart, words } = this.tables[side];
    for (let index = 0; index < list.length; index++) {
      let position = wordStart[record];
      while (position < wordStart[record + 1] && words[position] !== list.words[index]) position++;
      if (position === wordStart[record + 1]) return false;
    }
    return true;
  }
}
