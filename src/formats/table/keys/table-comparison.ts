import { isNameAttribute } from '../../../graph/text/names.js';
import { isNamePart } from '../../../graph/text/person-names.js';
import {
  areSerialIds,
  isCounterHeader,
  parseSerialNumber,
  startsAtFirstRow,
} from '../../../graph/text/serial-numbers.js';
import { groupValuesByAttribute } from '../table-cells.js';
import { getEntityKind, getIdHeader, isForeignKey, type KeyedTable, refersToTable } from './keyed-table.js';
import { haveNamesOfDifferentKinds, haveRelatedNames } from './table-names.js';

/** `assumedSame` and `assumedDifferent` are based only on the ids and the file names, and cause a warning. */
export type TableRelation = 'same' | 'different' | 'assumedSame' | 'assumedDifferent';

export interface TableComparison {
  readonly tables: readonly [earlier: KeyedTable, later: KeyedTable];
  readonly relation: TableRelation;
  /** A serial id that both tables have. */
  readonly commonId: string | undefined;
}

const MAX_COMPARED_ROWS = 1000;
const MIN_COUNTER_DENSITY = 0.8;

/**
 * Compares each pair of tables with serial ids. Tables without a common id can be partitions of one table, but never
 * conflict.
 */
export function compareTables(tables: readonly KeyedTable[]): TableComparison[] {
  const serialTables = tables.length > 1 ? tables.filter(hasSerialIds) : [];
  return serialTables.flatMap((later, index) =>
    serialTables.slice(0, index).flatMap((earlier): TableComparison[] => {
      const commonIds = findCommonIds(earlier, later);
      if (commonIds.length === 0 && !haveSameColumns(earlier, later)) return [];
      const relation =
        commonIds.length > 0
          ? classifyOverlappingTables(earlier, later, commonIds)
          : classifyDisjointTables(earlier, later);
      return [{ tables: [earlier, later], relation, commonId: commonIds.at(0) }];
    }),
  );
}

function hasSerialIds(table: KeyedTable): boolean {
  return table.idColumn >= 0 && !table.ids[0].includes(':') && areSerialIds(getIdHeader(table), table.ids);
}

function findCommonIds(first: KeyedTable, second: KeyedTable): string[] {
  const [smaller, larger] = [first, second].sort((a, b) => a.ids.length - b.ids.length);
  return [...smaller.rowsById.keys()].filter((id) => larger.rowsById.has(id));
}

function haveSameColumns(first: KeyedTable, second: KeyedTable): boolean {
  const [firstColumns, secondColumns] = [first, second].map(({ cells }) => cells.header.toSorted().join('\0'));
  return firstColumns === secondColumns;
}

/** For tables with the same columns and no common id. */
function classifyDisjointTables(first: KeyedTable, second: KeyedTable): TableRelation {
  return haveRelatedNames(first, second) || getKeyKind(first) !== '' ? 'same' : 'different';
}

/** The strongest evidence decides: the headers of the id columns, foreign keys, common columns, then the ids. */
function classifyOverlappingTables(first: KeyedTable, second: KeyedTable, commonIds: readonly string[]): TableRelation {
  const [firstKind, secondKind] = [first, second].map(getKeyKind);
  if (firstKind !== '' && firstKind === secondKind) return 'same';
  const orderings = [
    [first, second],
    [second, first],
  ];
  if (orderings.some(([table, target]) => hasForeignKeyTo(table, target))) return 'different';
  if (
    orderings.some(
      ([table, target]) =>
        getKeyKind(table) !== '' && getKeyKind(target) === '' && refersToTable(getIdHeader(table), target),
    )
  )
    return 'same';

  const { comparedCount, conflictCount } = compareCommonRows(first, second, commonIds);
  if (firstKind !== '' && secondKind !== '')
    return comparedCount > 0 && conflictCount === 0 && haveNameColumns(first, second) ? 'same' : 'different';
  // A few conflicting rows are errors in the partitions of one table, and are reported when the rows are added.
  if (2 * conflictCount > comparedCount)
    return isRestartedCounter(first, second, commonIds) && !haveEqualNames(first, second, commonIds)
      ? 'different'
      : 'same';
  if (comparedCount > 0 && (haveNameColumns(first, second) || haveSameColumns(first, second))) return 'same';
  if (conflictCount > 0) return 'different';

  const [smaller, larger] = [first, second].sort((a, b) => a.rowsById.size - b.rowsById.size);
  const areIdsNumeric = /^\d/.test(commonIds[0]);
  if (areIdsNumeric && haveNamesOfDifferentKinds(first, second, commonIds.length === larger.rowsById.size))
    return 'assumedDifferent';
  if (haveRelatedNames(first, second)) return 'assumedSame';
  if (haveNameColumns(first, second)) return 'assumedDifferent';
  const isSubset = commonIds.length === smaller.rowsById.size;
  // Two independent counters have the same count only by chance, and a counter has no wide gaps.
  const isColumnSet = isSubset && (commonIds.length === larger.rowsById.size || !isDense(commonIds));
  return isColumnSet || !areIdsNumeric ? 'assumedSame' : 'assumedDifferent';
}

/** The kind of entity that the id column's header names. Empty for a generic header such as `id`. */
function getKeyKind(table: KeyedTable): string {
  const header = getIdHeader(table);
  return isCounterHeader(header) ? '' : getEntityKind(header);
}

function hasForeignKeyTo(table: KeyedTable, target: KeyedTable): boolean {
  return table.cells.header.some(
    (_, column) => isForeignKey(table, column, [target]) && !refersToTable(table.cells.header[column], table),
  );
}

/** Counts the common ids for which both tables fill a column that `isCompared`, and those for which the values differ. */
function compareCommonRows(
  first: KeyedTable,
  second: KeyedTable,
  commonIds: readonly string[],
  isCompared: (header: string) => boolean = () => true,
): { comparedCount: number; conflictCount: number } {
  let [comparedCount, conflictCount] = [0, 0];
  for (const id of commonIds.slice(0, MAX_COMPARED_ROWS)) {
    const [firstValues, secondValues] = [first, second].map(({ cells, idColumn, rowsById }) =>
      cells
        .getRowCells(rowsById.get(id) ?? 0)
        .flatMap(([column, value]) =>
          column === idColumn || !isCompared(cells.header[column]) ? [] : { attribute: cells.header[column], value },
        ),
    );
    const valuesOfSecond = groupValuesByAttribute(secondValues);
    const agreements = firstValues.flatMap(({ attribute, value }) => valuesOfSecond?.get(attribute)?.has(value) ?? []);
    comparedCount += Number(agreements.length > 0);
    conflictCount += Number(agreements.includes(false));
  }
  return { comparedCount, conflictCount };
}

/**
 * Whether conflicting `commonIds` come from two independent counters, rather than from a duplicate in one table's
 * partitions.
 */
function isRestartedCounter(first: KeyedTable, second: KeyedTable, commonIds: readonly string[]): boolean {
  const smallerCount = Math.min(first.rowsById.size, second.rowsById.size);
  if (commonIds.length > 1 && 2 * commonIds.length > smallerCount) return true;
  return startsAtFirstRow(commonIds) || !haveRelatedNames(first, second);
}

/** Whether each table has a column for the full name of its entities, or several for its parts. */
function haveNameColumns(first: KeyedTable, second: KeyedTable): boolean {
  const isFullNameColumn = (header: string): boolean =>
    isNameAttribute(header) && !/first|last|given|family|middle|sur|nick|user|job/i.test(header);
  return [first, second].every(
    ({ cells: { header } }) => header.some(isFullNameColumn) || header.filter(isNamePart).length > 1,
  );
}

/** Whether most `commonIds` have the same name in both tables, as in two snapshots of one table. */
function haveEqualNames(first: KeyedTable, second: KeyedTable, commonIds: readonly string[]): boolean {
  const { comparedCount, conflictCount } = compareCommonRows(first, second, commonIds, isNameAttribute);
  return 2 * conflictCount < comparedCount;
}

function isDense(ids: readonly string[]): boolean {
  const numbers = Float64Array.from(ids, (id) => parseSerialNumber(id)?.number ?? 0).sort();
  return ids.length >= MIN_COUNTER_DENSITY * (numbers[ids.length - 1] - numbers[0] + 1);
}
