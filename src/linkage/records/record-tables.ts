import { hashInt32 } from '../../compute/numeric/random.js';
import { IntList } from '../../graph/collections/int-list.js';
import { allocateSharedFloats, allocateSharedInts, toSharedInts } from '../../graph/collections/typed-arrays.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import { isTypeRelation } from '../../graph/text/names.js';
import { normalizeColumns, type NormalizedColumns } from '../preprocessing/columns/normalize-columns.js';
import type { ColumnType } from '../task/column-types.js';
import { isTermKind } from '../task/entity-kinds.js';
import type { LinkageSource, LinkageSources } from '../task/sources.js';
import { listDistinctSides, mapSides } from './record-pairs.js';
import { getMetric, type Metric, ValueDictionaryBuilder, type ValueDictionary } from './value-dictionary.js';
import { buildWordDictionary, type WordDictionary } from './word-dictionary.js';
import { MAX_WORD_COUNT } from './word-matching.js';

export interface Column {
  readonly attribute: string;
  readonly type: ColumnType;
  readonly metric: Metric;
  readonly isName: boolean;
}

/** The records of one source. A **cell** is one value of a record; the cells of one column are consecutive. */
export interface RecordTable {
  readonly recordCount: number;
  readonly columns: readonly Column[];
  /** By record: the range of its cells. */
  readonly cellStart: Int32Array;
  readonly cellColumn: Int32Array;
  /** By cell: its index in the `ValueDictionary`. */
  readonly cellValue: Int32Array;
  /** By cell: its index among the literals of its entity. */
  readonly cellLiteral: Int32Array;
  /** By record: the range of its distinct words, those of its names first. */
  readonly wordStart: Int32Array;
  readonly words: Int32Array;
  /** By record: how many of its words are from names. */
  readonly nameLength: Int32Array;
}

/** Both sources in canonical form, as plain data that threads can share. */
export interface RecordTables extends Readonly<Record<Side, RecordTable>> {
  readonly values: ValueDictionary;
  readonly dictionary: WordDictionary;
  /** By word: the number of records that have it, in both sources. */
  readonly wordFrequency: Int32Array;
  /** By word: its inverse document frequency, scaled so that a word of one record has 1. */
  readonly wordWeight: Float32Array;
}

const PLAIN_NAME = /^(name|title|label)$/i;
const QUALIFIED_NAME = /^(?!first|last|sur|given|family|middle|nick|full|alt|other|short|former)[a-z]+[ _]?name$/i;
const MAX_VALUES_PER_COLUMN = 12;
/** Added to the record count in the inverse document frequency, so that words keep some weight in a tiny input. */
const IDF_SMOOTHING_COUNT = 10;
/** The words of longer values come last, so that they do not displace those of the other columns. */
const MAX_SHORT_VALUE_WORD_COUNT = 12;

/** Whether the sources are tables in effect: both have values, and neither has edges other than to one class. */
export function areTabular(sources: LinkageSources): boolean {
  // Flat lists of terms are matched better as terminologies.
  if (SIDES.every((side) => sources[side].kinds.some(isTermKind))) return false;
  return SIDES.every((side) => {
    const { graph, attributes } = sources[side];
    const isType = graph.relations.map(isTypeRelation);
    const { relation, object } = graph.triples;
    return attributes.size > 0 && object.every((entity, triple) => isType[relation[triple]] && entity === object[0]);
  });
}

/** If both sides are the same source, they get the same table, and its values and words are counted once. */
export function buildRecordTables(sources: LinkageSources): RecordTables {
  const normalized = normalizeColumns(sources);
  const nameAttributes = selectNameAttributes(sources);
  const builder = new ValueDictionaryBuilder();
  const cellTables = listDistinctSides(sources).map((side) =>
    collectCells(sources[side], normalized[side], nameAttributes?.[side], builder),
  );
  const values = builder.build();
  const wordFrequency = allocateSharedInts(builder.wordIndexes.size);
  const [left, right = left] = cellTables.map((cells) => ({ ...cells, ...collectWords(cells, values, wordFrequency) }));
  const wordWeight = allocateSharedFloats(wordFrequency.length);
  wordFrequency.forEach((frequency, word) => {
    wordWeight[word] = computeRarity(frequency, left.recordCount + right.recordCount);
  });
  return { left, right, values, dictionary: buildWordDictionary(builder.wordIndexes), wordFrequency, wordWeight };
}

/** Returns the inverse document frequency of a term that `frequency` records have, scaled so that 1 record gives 1. */
export function computeRarity(frequency: number, recordCount: number): number {
  return 1 - Math.log(Math.max(1, frequency)) / Math.log(recordCount + IDF_SMOOTHING_COUNT);
}

/** Returns, by record, a hash of its values. */
export function hashRecords({ recordCount, cellStart, cellColumn, cellValue }: RecordTable): Int32Array {
  return new Int32Array(recordCount).map((_, record) => {
    let hash = 0;
    for (let cell = cellStart[record]; cell < cellStart[record + 1]; cell++)
      hash = (hash + hashInt32(hashInt32(cellColumn[cell] + 1) + cellValue[cell])) | 0;
    return hash;
  });
}

type CellTable = Omit<RecordTable, 'wordStart' | 'words' | 'nameLength'>;

/**
 * Returns undefined if a source has no name. If both have a plain `name` or `title`, a column such as `actor name` that
 * only one has is the name of something else.
 */
function selectNameAttributes(sources: LinkageSources): Record<Side, ReadonlySet<string>> | undefined {
  if (SIDES.some((side) => sources[side].nameAttributes.size === 0)) return undefined;
  const havePlainNames = SIDES.every((side) => [...sources[side].nameAttributes].some((name) => PLAIN_NAME.test(name)));
  return mapSides((side, otherSide) => {
    const isOwnName = (attribute: string): boolean =>
      !havePlainNames || !QUALIFIED_NAME.test(attribute) || sources[otherSide].nameAttributes.has(attribute);
    return new Set([...sources[side].nameAttributes].filter(isOwnName));
  });
}

/** @param nameAttributes If undefined, any text may correspond to a name of the other source, so all count as names. */
function collectCells(
  { graph, attributes }: LinkageSource,
  { types, values }: NormalizedColumns,
  nameAttributes: ReadonlySet<string> | undefined,
  builder: ValueDictionaryBuilder,
): CellTable {
  const usedAttributes = new Set<string>();
  graph.literals.forEach((literals, record) => {
    for (let index = 0; index < literals.length; index++)
      if (values[record][index] !== '') usedAttributes.add(literals[index].attribute);
  });
  const columns = [...attributes]
    .filter((attribute) => usedAttributes.has(attribute))
    .sort()
    .map((attribute): Column => {
      const type = types.get(attribute) ?? 'text';
      const metric = getMetric(type);
      return { attribute, type, metric, isName: nameAttributes?.has(attribute) ?? metric === 'words' };
    });
  const columnIndexes = new Map(columns.map(({ attribute }, column) => [attribute, column]));
  const cellStart = allocateSharedInts(values.length + 1);
  const [cellColumn, cellValue, cellLiteral] = [new IntList(), new IntList(), new IntList()];
  graph.literals.forEach((literals, record) => {
    for (let index = 0; index < literals.length; index++) {
      const column = columnIndexes.get(literals[index].attribute);
      if (column === undefined || values[record][index] === '') continue;
      const earlierCell = cellColumn.length - MAX_VALUES_PER_COLUMN;
      if (earlierCell >= cellStart[record] && cellColumn.at(earlierCell) === column) continue;
      cellColumn.push(column);
      cellValue.push(builder.addValue(values[record][index], columns[column].metric));
      cellLiteral.push(index);
    }
    cellStart[record + 1] = cellColumn.length;
  });
  return {
    recordCount: values.length,
    columns,
    cellStart,
    cellColumn: toSharedInts(cellColumn.view()),
    cellValue: toSharedInts(cellValue.view()),
    cellLiteral: toSharedInts(cellLiteral.view()),
  };
}

/** @param wordFrequency Is incremented for each word of each record. */
function collectWords(
  { recordCount, columns, cellStart, cellColumn, cellValue }: CellTable,
  values: ValueDictionary,
  wordFrequency: Int32Array,
): Omit<RecordTable, keyof CellTable> {
  const [NAME, SHORT_VALUE, LONG_VALUE] = [0, 1, 2];
  const wordStart = allocateSharedInts(recordCount + 1);
  const nameLength = allocateSharedInts(recordCount);
  const words = new IntList();
  const lastRecordByWord = new Int32Array(wordFrequency.length).fill(-1);
  for (let record = 0; record < recordCount; record++) {
    for (let priority = NAME; priority <= LONG_VALUE; priority++) {
      for (let cell = cellStart[record]; cell < cellStart[record + 1]; cell++) {
        const from = values.wordStart[cellValue[cell]];
        const to = values.wordStart[cellValue[cell] + 1];
        const valuePriority = to - from > MAX_SHORT_VALUE_WORD_COUNT ? LONG_VALUE : SHORT_VALUE;
        if ((columns[cellColumn[cell]].isName ? NAME : valuePriority) !== priority) continue;
        for (let index = from; index < to && words.length - wordStart[record] < MAX_WORD_COUNT; index++) {
          const word = values.words[index];
          if (lastRecordByWord[word] === record) continue;
          lastRecordByWord[word] = record;
          wordFrequency[word]++;
          words.push(word);
        }
      }
      if (priority === NAME) nameLength[record] = words.length - wordStart[record];
    }
    wordStart[record + 1] = words.length;
  }
  return { wordStart, words: toSharedInts(words.view()), nameLength };
}
