import { getOrCreate } from '../../../common/memoize.js';
import { findDecimalCommaColumns } from '../../../graph/text/decimal-separators.js';
import { readQuantity } from '../../../graph/text/quantity.js';
import type { TableCells } from '../table-cells.js';

export interface CellNumber {
  readonly column: number;
  readonly value: number;
  readonly text: string;
}

/** Accounting notation for a negative amount. */
const PARENTHESIZED = /^\((.*)\)$/;
const decimalCommaColumnsByTable = new WeakMap<TableCells, ReadonlySet<number>>();

/** Parses the `cells` that contain a number, which may be followed by a unit, as in `3 people`. */
export function parseNumbers(
  table: TableCells,
  cells: readonly (readonly [column: number, text: string])[],
): CellNumber[] {
  return cells.flatMap(([column, text]) => {
    const value = parseAmount(table, column, text.replace(/(?<=\d) \p{L}+$/u, ''));
    return value === undefined ? [] : { column, value, text };
  });
}

/** Parses `text` as a number, with the decimal separator that `column` uses. */
export function parseAmount(table: TableCells, column: number, text: string): number | undefined {
  const separator = /[.,]/.test(text) && hasDecimalCommas(table, column) ? ',' : '.';
  if (separator === '.' && Number.isFinite(Number(text))) return Number(text);
  const negated = PARENTHESIZED.exec(text)?.[1];
  const quantity = readQuantity(negated ?? text, separator);
  if (quantity?.kind !== 'number') return undefined;
  return negated === undefined ? quantity.value : -quantity.value;
}

function hasDecimalCommas(table: TableCells, column: number): boolean {
  return getOrCreate(decimalCommaColumnsByTable, table, () =>
    findDecimalCommaColumns<number>((visit) =>
      table.values.forEach((value, cell) => visit(table.columns.at(cell), value)),
    ),
  ).has(column);
}
