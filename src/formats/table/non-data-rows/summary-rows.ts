import { isCounterHeader } from '../../../graph/text/serial-numbers.js';
import { isTypedValue } from '../cell-types.js';
import type { TableCells } from '../table-cells.js';
import { type CellNumber, parseAmount, parseNumbers } from './cell-numbers.js';
import { parseSummaryLabel, type SummaryLabel } from './summary-labels.js';

/** A row that appears to aggregate other rows. It is a summary row only if its numbers are correct. */
interface SummaryCandidate {
  /** Undefined for a row that has only numbers. */
  readonly label?: SummaryLabel;
  readonly numbers: readonly CellNumber[];
  /** Whether it has text that no neighbouring row has, as the company in `Total,Paris,3` does. */
  readonly hasOwnText: boolean;
  /** Whether its label or its empty cells distinguish it from a data row that repeats the number beside it. */
  readonly isDistinct: boolean;
  /** How many rows it must aggregate, since any row may repeat the number of the one beside it. */
  readonly minRowCount: number;
}

/** Running totals of the data rows visited so far. The arrays are parallel to the list of summed columns. */
interface RunningTotals {
  rowCount: number;
  readonly sums: number[];
  readonly counts: number[];
}

export interface SummaryRows {
  /** Rows with a correct sum, average or count. */
  readonly verified: Set<number>;
  /** Rows that have the label and shape of a summary row, but no correct number. */
  readonly unverified: Set<number>;
}

/** A label may follow the cells that name its group. */
const MAX_LABEL_INDEX = 2;
const MAX_SUMMED_COLUMNS = 16;
/** How many earlier candidates a summary may span, unless it spans the whole table. */
const MAX_SPANNED_GROUPS = 50;
/** Smaller sums match by chance too often to outweigh a row's own text. */
const MIN_SIGNIFICANT_SUM = 10;
/** A smaller sum matches by chance too often to outweigh the other numbers of a row that has no empty cell. */
const MIN_DECISIVE_SUM = 100;
const SUM_TOLERANCE = 0.005;
/** A trailer's count may include the header and the trailer itself. */
const MAX_CONTROL_ROWS = 2;

/** Finds totals, subtotals, averages and row counts anywhere in `table`, in time linear in its size. */
export function findSummaryRows(table: TableCells, excludedRows: ReadonlySet<number>): SummaryRows {
  const candidates = new Map<number, SummaryCandidate>();
  for (let row = 0; row < table.rowCount; row++) {
    const candidate = excludedRows.has(row) ? undefined : parseCandidate(table, row);
    if (candidate) candidates.set(row, candidate);
  }
  const verified = new Set<number>();
  // A summary is below or above its rows. The third pass finds a grand total below groups whose subtotals are above.
  for (const direction of ['down', 'up', 'down'] as const)
    if (verified.size < candidates.size) verifyCandidates(table, candidates, direction, excludedRows, verified);
  const isSuspect = ([row, { label, hasOwnText, isDistinct }]: [number, SummaryCandidate]): boolean =>
    !verified.has(row) && label !== undefined && !hasOwnText && (label.form !== 'qualified' || isDistinct);
  return { verified, unverified: new Set([...candidates].filter(isSuspect).map(([row]) => row)) };
}

function parseCandidate(table: TableCells, row: number): SummaryCandidate | undefined {
  const [start, end] = [table.getRowStart(row), table.getRowStart(row + 1)];
  for (let index = 0; index <= MAX_LABEL_INDEX && start + index < end; index++) {
    const label = parseSummaryLabel(table.values[start + index]);
    if (label) return parseLabelledRow(table, row, index, label);
  }
  if (start === end || table.columns.at(start) === 0 || !isTypedValue(table.values[start])) return undefined;
  if (!isSparseRow(table, row)) return undefined;
  const numbers = parseNumbers(table, table.getRowCells(row));
  return numbers.length === end - start ? { numbers, hasOwnText: false, isDistinct: false, minRowCount: 2 } : undefined;
}

function parseLabelledRow(
  table: TableCells,
  row: number,
  labelIndex: number,
  label: SummaryLabel,
): SummaryCandidate | undefined {
  const cells = table.getRowCells(row);
  const [labelColumn, labelText] = cells[labelIndex];
  const adjacentRows = [row - 1, row + 1].filter((other) => other >= 0 && other < table.rowCount);
  const isShared = ([column, value]: [number, string]): boolean =>
    adjacentRows.some((other) => table.getValue(other, column) === value);
  // Any other cell before the label identifies a record.
  if (!cells.slice(0, labelIndex).every(isShared) || (labelIndex > 0 && label.kind === 'trailer')) return undefined;
  const followingCells = cells.slice(labelIndex + 1, labelIndex + 1 + MAX_SUMMED_COLUMNS);
  const numbers = parseNumbers(
    table,
    label.number === undefined ? followingCells : [[labelColumn, label.number], ...followingCells],
  );
  const hasOwnText = followingCells.some(
    (cell) => !isTypedValue(cell[1]) && parseNumbers(table, [cell]).length === 0 && !isShared(cell),
  );
  const isSparse = isSparseRow(table, row);
  const namesGroup =
    row > 0 &&
    table
      .getRowCells(row - 1)
      .some(([, value]) => labelText.startsWith(`${value} `) || labelText.endsWith(` ${value}`));
  const isDistinct = label.form === 'unambiguous' || isSparse || (label.form === 'qualified' && namesGroup);
  // `T`, `End` and `All` are common values, which only a row with empty cells turns into a label.
  if (/^(t|end|all)$/i.test(labelText) && !isSparse) return undefined;
  if (hasOwnText && label.form === 'qualified') return undefined;
  if (!isDistinct && numbers.some((number) => continuesCounter(table, row, number))) return undefined;
  const minRowCount = isDistinct && !hasOwnText && (label.form !== 'qualified' || namesGroup) ? 1 : 2;
  return { label, numbers, hasOwnText, isDistinct, minRowCount };
}

/** Whether `row` continues a counter column, whose 3 is both the sum of the rows 1 and 2 and a plausible count. */
function continuesCounter(table: TableCells, row: number, { column, value }: CellNumber): boolean {
  const hasValueAt = (offset: number): boolean =>
    row + offset >= 0 &&
    row + offset < table.rowCount &&
    table.getValue(row + offset, column) === String(value + offset);
  return hasValueAt(-1) && (hasValueAt(1) || (hasValueAt(-2) && isCounterHeader(table.header[column])));
}

/** Whether `row` has fewer cells than one of the rows next to it. */
function isSparseRow(table: TableCells, row: number): boolean {
  const countCells = (index: number): number =>
    index < 0 ? 0 : table.getRowStart(index + 1) - table.getRowStart(index);
  return countCells(row) < Math.max(countCells(row - 1), countCells(row + 1));
}

/** Adds to `verified` the candidates that aggregate the rows since an earlier candidate, or since the first row. */
function verifyCandidates(
  table: TableCells,
  candidates: ReadonlyMap<number, SummaryCandidate>,
  direction: 'down' | 'up',
  excludedRows: ReadonlySet<number>,
  verified: Set<number>,
): void {
  const usedColumns = new Set([...candidates.values()].flatMap(({ numbers }) => numbers.map(({ column }) => column)));
  const columns = [...usedColumns].slice(0, MAX_SUMMED_COLUMNS);
  const totals: RunningTotals = { rowCount: 0, sums: columns.map(() => 0), counts: columns.map(() => 0) };
  const copyTotals = (): RunningTotals => ({
    rowCount: totals.rowCount,
    sums: [...totals.sums],
    counts: [...totals.counts],
  });
  const groupStarts = [copyTotals()];
  for (let step = 0; step < table.rowCount; step++) {
    const row = direction === 'down' ? step : table.rowCount - 1 - step;
    if (excludedRows.has(row)) continue;
    const candidate = candidates.get(row);
    if (candidate && !verified.has(row)) {
      const isVerified = groupStarts.some(
        (start) =>
          hasCorrectAggregate(candidate, columns, start, totals) ||
          (direction === 'down' && hasCorrectCount(candidate, totals.rowCount - start.rowCount)),
      );
      if (isVerified) verified.add(row);
    }
    if (!verified.has(row)) accumulateRow(table, row, columns, totals);
    if (candidate?.label ?? verified.has(row)) groupStarts.push(copyTotals());
    if (groupStarts.length > MAX_SPANNED_GROUPS) groupStarts.splice(1, 1);
  }
}

function accumulateRow(table: TableCells, row: number, columns: readonly number[], totals: RunningTotals): void {
  totals.rowCount++;
  for (let cell = table.getRowStart(row), end = table.getRowStart(row + 1); cell < end; cell++) {
    const column = table.columns.at(cell);
    const index = columns.indexOf(column);
    const value = index < 0 ? undefined : parseAmount(table, column, table.values[cell]);
    if (value === undefined) continue;
    totals.sums[index] += value;
    totals.counts[index]++;
  }
}

/** Whether `candidate` has the sum or average of the rows between the running totals `start` and `end`. */
function hasCorrectAggregate(
  candidate: SummaryCandidate,
  columns: readonly number[],
  start: RunningTotals,
  end: RunningTotals,
): boolean {
  const { label, numbers, hasOwnText, isDistinct, minRowCount } = candidate;
  const isCorrect = ({ column, value, text }: CellNumber): boolean => {
    const index = columns.indexOf(column);
    if (index < 0) return false;
    const [sum, count] = [end.sums[index] - start.sums[index], end.counts[index] - start.counts[index]];
    if (count < minRowCount || (sum === 0 && label?.form !== 'unambiguous')) return false;
    if (hasOwnText && Math.abs(sum) < MIN_SIGNIFICANT_SUM) return false;
    if (label?.kind !== 'average') return Math.abs(sum - value) < SUM_TOLERANCE;
    const decimalCount = /[.,](\d+)\D*$/.exec(text)?.[1].length ?? 0;
    return !hasOwnText && Math.abs(sum / count - value) <= 0.5 * 10 ** -decimalCount;
  };
  if (isDistinct) return numbers.some(isCorrect);
  const correctNumbers = numbers.filter(isCorrect);
  const isRowCount = ({ value }: CellNumber): boolean => value === end.rowCount - start.rowCount;
  if (numbers.every((number) => correctNumbers.includes(number) || (label && isRowCount(number))))
    return correctNumbers.length > 0;
  // A row of totals may also have a ratio or a maximum, which is no sum.
  const hasDecisiveSum = correctNumbers.some(
    ({ value }) => !Number.isInteger(value) || Math.abs(value) >= MIN_DECISIVE_SUM,
  );
  return label !== undefined && (correctNumbers.length > 1 || (label.kind !== 'average' && hasDecisiveSum));
}

function hasCorrectCount({ label, numbers, hasOwnText, isDistinct }: SummaryCandidate, rowCount: number): boolean {
  if (!label || label.kind === 'average' || hasOwnText || rowCount === 0) return false;
  if (!isDistinct && label.number === undefined && (label.form === 'qualified' || rowCount === 1)) return false;
  const maxCount = rowCount + (label.kind === 'trailer' && isDistinct ? MAX_CONTROL_ROWS : 0);
  // In a full row such as `Total,1924,3`, a number that happens to be the count does not explain the others.
  return (isDistinct ? numbers : numbers.length === 1 ? numbers : []).some(
    ({ value }) => Number.isInteger(value) && value >= rowCount && value <= maxCount,
  );
}
