import type { Side } from '../../graph/model/side.js';
import { buildTokenIndex, type TokenIndex } from '../indexes/token-index.js';
import { Vocabulary } from '../indexes/vocabulary.js';
import { listDistinctSides } from './record-pairs.js';
import type { RecordTables } from './record-tables.js';
import { SYMBOL_BIT } from './word-dictionary.js';

export interface RecordIndexes {
  /** The words of a record, the adjacent word pairs of its name, and the grid cells of its numbers, dates and points. */
  readonly terms: TokenIndex;
  /** The character trigrams of its name. */
  readonly trigrams: TokenIndex;
}

type Tokenizer = (tables: RecordTables, side: Side, record: number, vocabulary: Vocabulary) => void;

/** Word pairs keep a name of common words retrievable. */
const MAX_PAIRED_WORD_COUNT = 6;
const MAX_TRIGRAM_WORD_COUNT = 16;
/** The size of a grid cell, in the natural logarithm of a number, in days, and in degrees. */
const GRID_SIZES = { number: 0.08, date: 24, coordinates: 0.004 };
/** The second hash of a term that is not a word pair. */
const TERM_KINDS = { word: -1, number: -2, date: -4, coordinates: -6 };
const SPACE_CODE = 32;
const GRID_ROW_LENGTH = 100_003;

export function buildRecordIndexes(tables: RecordTables): RecordIndexes {
  const [terms, trigrams] = [addTerms, addTrigrams].map((tokenize: Tokenizer) => {
    const vocabulary = new Vocabulary();
    const [left, right = left] = listDistinctSides(tables).map((side) =>
      vocabulary.collectTermSets(tables[side].recordCount, (record) => tokenize(tables, side, record, vocabulary)),
    );
    return buildTokenIndex(left, right, vocabulary.size);
  });
  return { terms, trigrams };
}

function addTerms(tables: RecordTables, side: Side, record: number, vocabulary: Vocabulary): void {
  const { wordStart, words, nameLength, cellStart, cellColumn, cellValue, columns } = tables[side];
  const from = wordStart[record];
  for (let index = from; index < wordStart[record + 1]; index++) vocabulary.addHash(words[index], TERM_KINDS.word);
  for (let index = from + 1; index < from + Math.min(MAX_PAIRED_WORD_COUNT, nameLength[record]); index++)
    vocabulary.addHash(Math.min(words[index - 1], words[index]), Math.max(words[index - 1], words[index]));

  for (let cell = cellStart[record]; cell < cellStart[record + 1]; cell++) {
    const { metric } = columns[cellColumn[cell]];
    const x = tables.values.x[cellValue[cell]];
    if (metric === 'words' || Number.isNaN(x)) continue;
    const column = (metric === 'number' ? Math.log1p(Math.abs(x)) : x) / GRID_SIZES[metric];
    const row = metric === 'coordinates' ? tables.values.y[cellValue[cell]] / GRID_SIZES[metric] : 0;
    // The second grid is offset by half a cell, so that close values share a cell even at a boundary of the first.
    for (let grid = 0; grid < 2; grid++) {
      const gridCell = Math.floor(row + grid / 2) * GRID_ROW_LENGTH + Math.floor(column + grid / 2);
      vocabulary.addHash(gridCell | 0, TERM_KINDS[metric] - grid);
    }
  }
}

function addTrigrams(tables: RecordTables, side: Side, record: number, vocabulary: Vocabulary): void {
  const { wordStart, words, nameLength } = tables[side];
  const { start, characters, characterMask } = tables.dictionary;
  const from = wordStart[record];
  for (let index = from; index < from + Math.min(MAX_TRIGRAM_WORD_COUNT, nameLength[record]); index++) {
    if (characterMask[words[index]] & SYMBOL_BIT) {
      vocabulary.addHash(words[index], TERM_KINDS.word);
      continue;
    }
    const end = start[words[index] + 1];
    let previousTwoCodes = (SPACE_CODE << 8) | characters[start[words[index]]];
    for (let offset = start[words[index]] + 1; offset <= end; offset++) {
      const code = offset < end ? characters[offset] : SPACE_CODE;
      vocabulary.addHash(previousTwoCodes, code);
      previousTwoCodes = ((previousTwoCodes << 8) | code) & 0xffff;
    }
  }
}
