import { getOrCreate } from '../../common/memoize.js';
import { Random } from '../../compute/numeric/random.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import { getLocalName } from '../../graph/text/names.js';
import type { EntityPair } from '../pairs/pair-table.js';
import type { ColumnCorrespondence } from '../task/column-types.js';
import type { RecordTable, RecordTables } from './record-tables.js';
import { type Metric, measureDistance } from './value-dictionary.js';

/** A left and a right column that are compared with each other. */
export interface ColumnPair extends Readonly<Record<Side, number>> {
  readonly metric: Metric;
  /** The side whose column holds only a part of the other, as a surname does of a full name. */
  readonly partSide: Side | undefined;
  /** For a metric other than `words`: the distances below which `DISTANCE_QUANTILES` of random pairs lie. */
  readonly distanceLimits: readonly number[];
}

export const DISTANCE_QUANTILES = [0.001, 0.004, 0.015, 0.05, 0.15, 0.4];
/** More matches do not align the columns better. */
export const MAX_ALIGNMENT_SAMPLE_SIZE = 600;
const RANDOM_PAIR_COUNT = 3000;
const MIN_BASELINE_SIZE = 50;
const MAX_COLUMN_PAIR_COUNT = 32;
/** By how much more of its words a column must be covered in matches than in random pairs to be compared. */
const MIN_COVERAGE = 0.03;
/** To that is added this over the square root of the sample size, which chance alone may give. */
const CHANCE_COVERAGE = 0.6;
/** A column that is not its counterpart's best needs this much. */
const MIN_SECONDARY_COVERAGE = 0.35;
/** A column is a part of another if it covers less than this fraction of what it has covered. */
const MAX_PART_RATIO = 0.68;
/** Added to the coverage of two columns with the same header. */
const SAME_HEADER_BONUS = 0.25;
/** A distance counts as coverage if random pairs are closer only at this quantile. */
const CLOSE_QUANTILE_INDEX = 3;
/** Limits the search among the columns of wide tables. */
const MAX_METRIC_COLUMN_COUNT = 12;

/** For a left and a right column: the mean fraction of each that the other has too. */
interface Coverage extends Record<Side, number> {
  readonly columns: Readonly<Record<Side, number>>;
}

/** Returns seeded random pairs other than `matches`, which would be a large part of them in tiny tables. */
export function sampleRandomPairs({ left, right }: RecordTables, matches: readonly EntityPair[]): EntityPair[] {
  const random = new Random(1);
  const isSelfJoin = left === right;
  const getKey = ([a, b]: EntityPair): number =>
    isSelfJoin && a > b ? b * right.recordCount + a : a * right.recordCount + b;
  const matchKeys = new Set(matches.map(getKey));
  return Array.from({ length: Math.min(RANDOM_PAIR_COUNT, left.recordCount * right.recordCount) }, (): EntityPair => [
    random.nextInt(left.recordCount),
    random.nextInt(right.recordCount),
  ]).filter((pair) => !matchKeys.has(getKey(pair)) && !(isSelfJoin && pair[0] === pair[1]));
}

/** Finds the columns that agree in `matches` more than in random pairs. A column of `declared` is compared only so. */
export function alignColumns(
  tables: RecordTables,
  matches: readonly EntityPair[],
  declared: readonly ColumnCorrespondence[] = [],
): ColumnPair[] {
  const randomPairs = sampleRandomPairs(tables, matches);
  const createPair = (left: number, right: number, partSide?: Side): ColumnPair => {
    const leftMetric = tables.left.columns[left].metric;
    const metric = leftMetric === tables.right.columns[right].metric ? leftMetric : 'words';
    const distances = metric === 'words' ? [] : listDistances(tables, { left, right }, metric, randomPairs);
    return { left, right, metric, partSide, distanceLimits: getDistanceLimits(distances) };
  };
  const declaredPairs = declared.flatMap((correspondence) => {
    const [left, right] = SIDES.map((side) => findColumns(tables[side], correspondence[side]));
    const partSide = left.length === right.length ? undefined : left.length > right.length ? 'left' : 'right';
    return partSide === undefined
      ? left.map((column, index) => createPair(column, right[index]))
      : left.flatMap((leftColumn) => right.map((rightColumn) => createPair(leftColumn, rightColumn, partSide)));
  });
  const coverages = estimateCoverages(tables, matches, randomPairs).filter(
    ({ columns }) =>
      (tables.left !== tables.right || columns.left === columns.right) &&
      declaredPairs.every(({ left, right }) => left !== columns.left && right !== columns.right),
  );
  const inferredPairs = selectCoverages(coverages, matches.length).map(({ columns, left, right }) => {
    const partSide = right < MAX_PART_RATIO * left ? 'left' : left < MAX_PART_RATIO * right ? 'right' : undefined;
    return createPair(columns.left, columns.right, partSide);
  });
  return [...declaredPairs, ...inferredPairs.slice(0, MAX_COLUMN_PAIR_COUNT)];
}

/** Returns the first cell of `record` in `column`, or -1. */
export function findCell({ cellStart, cellColumn }: RecordTable, record: number, column: number): number {
  for (let cell = cellStart[record]; cell < cellStart[record + 1]; cell++) if (cellColumn[cell] === column) return cell;
  return -1;
}

function findColumns({ columns }: RecordTable, attributes: readonly string[]): number[] {
  return attributes
    .map((name) => columns.findIndex(({ attribute }) => attribute === name))
    .filter((index) => index >= 0);
}

/** Greedily pairs columns one to one, and then adds each remaining column that is well covered by another. */
function selectCoverages(coverages: readonly Coverage[], sampleSize: number): Coverage[] {
  const minPrimaryCoverage = Math.min(SAME_HEADER_BONUS / 2, MIN_COVERAGE + CHANCE_COVERAGE / Math.sqrt(sampleSize));
  const pairedColumns = { left: new Set<number>(), right: new Set<number>() };
  const selected: Coverage[] = [];
  const select = (coverage: Coverage): void => {
    selected.push(coverage);
    for (const side of SIDES) pairedColumns[side].add(coverage.columns[side]);
  };
  for (const coverage of coverages.toSorted((a, b) => b.left + b.right - a.left - a.right)) {
    const freeSides = SIDES.filter((side) => !pairedColumns[side].has(coverage.columns[side]));
    const minCoverage = freeSides.length === SIDES.length ? minPrimaryCoverage : MIN_SECONDARY_COVERAGE;
    if (freeSides.some((side) => coverage[side] >= minCoverage)) select(coverage);
  }
  return selected;
}

function estimateCoverages(
  tables: RecordTables,
  matches: readonly EntityPair[],
  randomPairs: readonly EntityPair[],
): Coverage[] {
  const coverages = new Map<number, Coverage>();
  const addCoverage = (leftColumn: number, rightColumn: number, left: number, right: number): void => {
    const coverage = getOrCreate(coverages, leftColumn * tables.right.columns.length + rightColumn, () => ({
      columns: { left: leftColumn, right: rightColumn },
      left: 0,
      right: 0,
    }));
    coverage.left += left;
    coverage.right += right;
  };
  addWordCoverages(tables, matches, 1, addCoverage);
  addWordCoverages(tables, randomPairs.slice(0, Math.max(matches.length, MIN_BASELINE_SIZE)), -1, addCoverage);

  const [leftColumns, rightColumns] = SIDES.map((side) => [...tables[side].columns.entries()]);
  const getHeader = (attribute: string): string => getLocalName(attribute).toLowerCase();
  const rightColumnByHeader = new Map(rightColumns.map(([column, { attribute }]) => [getHeader(attribute), column]));
  for (const [leftColumn, { attribute }] of leftColumns) {
    const rightColumn = rightColumnByHeader.get(getHeader(attribute));
    if (rightColumn !== undefined) addCoverage(leftColumn, rightColumn, SAME_HEADER_BONUS, SAME_HEADER_BONUS);
  }
  for (const metric of ['number', 'date', 'coordinates'] as const) {
    const [leftIndexes, rightIndexes] = [leftColumns, rightColumns].map((columns) =>
      columns.flatMap(([index, column]) => (column.metric === metric ? index : [])).slice(0, MAX_METRIC_COLUMN_COUNT),
    );
    for (const left of leftIndexes) {
      for (const right of rightIndexes) {
        const closeness = measureCloseness(tables, { left, right }, metric, matches, randomPairs.slice(0, 500));
        addCoverage(left, right, closeness, closeness);
      }
    }
  }
  return [...coverages.values()];
}

/** A column is judged on the pairs in which it has a value, but one with few values is shrunk towards 0. */
function addWordCoverages(
  tables: RecordTables,
  pairs: readonly EntityPair[],
  sign: number,
  addCoverage: (leftColumn: number, rightColumn: number, left: number, right: number) => void,
): void {
  const [leftScales, rightScales] = SIDES.map((side, sideIndex) => {
    const { columns, cellStart, cellColumn } = tables[side];
    const counts = new Float64Array(columns.length).fill(1 + 0.02 * pairs.length);
    for (const { [sideIndex]: record } of pairs)
      for (const column of new Set(cellColumn.subarray(cellStart[record], cellStart[record + 1]))) counts[column]++;
    return counts.map((count) => sign / count);
  });
  for (const [leftRecord, rightRecord] of pairs) {
    const rightShares = getWordShares(tables, 'right', rightRecord);
    for (const [word, leftColumns] of getWordShares(tables, 'left', leftRecord)) {
      for (const [rightColumn, rightShare] of rightShares.get(word) ?? []) {
        for (const [leftColumn, leftShare] of leftColumns) {
          const scale = sign * Math.max(sign * leftScales[leftColumn], sign * rightScales[rightColumn]);
          addCoverage(leftColumn, rightColumn, leftShare * scale, rightShare * scale);
        }
      }
    }
  }
}

/** Returns, by word of a record and by column that has it, the word's fraction of the column's weight. */
function getWordShares(tables: RecordTables, side: Side, record: number): Map<number, Map<number, number>> {
  const { cellStart, cellColumn, cellValue } = tables[side];
  const { wordStart, words } = tables.values;
  const shares = new Map<number, Map<number, number>>();
  const columnWeights = new Map<number, number>();
  for (let cell = cellStart[record]; cell < cellStart[record + 1]; cell++) {
    const column = cellColumn[cell];
    for (let index = wordStart[cellValue[cell]]; index < wordStart[cellValue[cell] + 1]; index++) {
      const columns = getOrCreate(shares, words[index], () => new Map<number, number>());
      if (columns.has(column) || columns.size === MAX_METRIC_COLUMN_COUNT) continue;
      columns.set(column, tables.wordWeight[words[index]]);
      columnWeights.set(column, (columnWeights.get(column) ?? 0) + tables.wordWeight[words[index]]);
    }
  }
  for (const columns of shares.values())
    for (const [column, weight] of columns) columns.set(column, weight / (columnWeights.get(column) ?? 1));
  return shares;
}

/** Returns by how much more often `matches` are close but unequal than random pairs. Equal values share a word. */
function measureCloseness(
  tables: RecordTables,
  columns: Record<Side, number>,
  metric: Metric,
  matches: readonly EntityPair[],
  randomPairs: readonly EntityPair[],
): number {
  const limit = getDistanceLimits(listDistances(tables, columns, metric, randomPairs)).at(CLOSE_QUANTILE_INDEX) ?? 0;
  const distances = listDistances(tables, columns, metric, matches);
  const closeCount = distances.filter((distance) => distance > 0 && distance <= limit).length;
  return Math.max(0, closeCount / (distances.length + 2) - DISTANCE_QUANTILES[CLOSE_QUANTILE_INDEX]);
}

function listDistances(
  tables: RecordTables,
  columns: Record<Side, number>,
  metric: Metric,
  pairs: readonly EntityPair[],
): number[] {
  const distances: number[] = [];
  for (const [leftRecord, rightRecord] of pairs) {
    const leftCell = findCell(tables.left, leftRecord, columns.left);
    const rightCell = findCell(tables.right, rightRecord, columns.right);
    if (leftCell < 0 || rightCell < 0) continue;
    const distance = measureDistance(
      tables.values,
      metric,
      tables.left.cellValue[leftCell],
      tables.right.cellValue[rightCell],
    );
    if (!Number.isNaN(distance)) distances.push(distance);
  }
  return distances;
}

function getDistanceLimits(distances: readonly number[]): number[] {
  const sorted = Float64Array.from(distances.filter((distance) => distance > 0)).sort();
  return sorted.length > 0 ? DISTANCE_QUANTILES.map((quantile) => sorted[Math.floor(quantile * sorted.length)]) : [];
}
