import { getOrCreate } from '../../../common/memoize.js';
import type { Side } from '../../../graph/model/side.js';
import type { ColumnType } from '../../task/column-types.js';
import type { LinkageSource, LinkageSources } from '../../task/sources.js';
import { collectColumns, type Column, type ColumnTable } from './column.js';
import { inferColumnTypes } from './infer-types.js';
import { isMissing, normalizeValues } from './normalize-values.js';
import { findSplitColumns, type SplitColumn } from './split-columns.js';
import { normalizeText } from './words/text.js';

/** The values of one source in the canonical form of their column's type. */
export interface NormalizedColumns {
  /** By attribute. */
  readonly types: ReadonlyMap<string, ColumnType>;
  /**
   * By entity and literal index. A missing value, a placeholder, or a part that was joined into another literal is ''.
   * - `date`: `1968-07-16`, `1968-07` or `1968`.
   * - `number` and `quantity`: a JavaScript number. A quantity is in the base unit of its dimension.
   * - `coordinates`: `latitude,longitude` in decimal degrees.
   * - All other types, and any value that does not parse: words of `[a-z0-9]`, separated by single spaces.
   */
  readonly values: readonly (readonly string[])[];
  /** The attributes of each value that is split over several columns, such as a latitude and a longitude. */
  readonly splitAttributes: readonly (readonly string[])[];
}

/** By left and right source. Sources are immutable, and several stages need the result. */
const resultsBySources = new WeakMap<LinkageSource, WeakMap<LinkageSource, Record<Side, NormalizedColumns>>>();

/** Infers the type of each column that has no declared type, and normalizes all values, once for each pair of sources. */
export function normalizeColumns({ left, right }: Pick<LinkageSources, Side>): Record<Side, NormalizedColumns> {
  const results = getOrCreate(resultsBySources, left, () => new WeakMap());
  return getOrCreate(results, right, () => {
    const [normalizedLeft, normalizedRight = normalizedLeft] = normalizeSources([...new Set([left, right])]);
    return { left: normalizedLeft, right: normalizedRight };
  });
}

function normalizeSources(sources: readonly LinkageSource[]): NormalizedColumns[] {
  const tables = sources.map(collectColumns);
  const columns = tables.flatMap((table) => table.columns);
  const splitColumns = tables.map((table) => findSplitColumns(table.columns));
  const partTypes = new Map(splitColumns.flat().flatMap(({ type, parts }) => parts.map((part) => [part, type])));
  const declaredTypes = columns.flatMap((column) =>
    column.declaredType ? [[column, column.declaredType] as const] : [],
  );
  const types = inferColumnTypes(columns, new Map([...declaredTypes, ...partTypes]));
  const canonicalValues = normalizeValues(new Map([...types].filter(([column]) => !partTypes.has(column))));
  return sources.map((source, side) => {
    const table = tables[side];
    const values = mapLiterals(source, table, (column) => canonicalValues.get(column));
    for (const splitColumn of splitColumns[side]) joinParts(source, splitColumn, values);
    const sourceColumns = table.columns.filter(({ attribute }) => source.attributes.has(attribute));
    return {
      types: new Map(sourceColumns.map((column) => [column.attribute, types.get(column) ?? 'text'])),
      values,
      splitAttributes: splitColumns[side].map(({ parts }) => parts.map(({ attribute }) => attribute)),
    };
  });
}

/** By entity and literal index: the element of `getValues(column)` at the literal's value index, or ''. */
function mapLiterals(
  { graph }: LinkageSource,
  { columns, columnIndexes, valueIndexes }: ColumnTable,
  getValues: (column: Column) => readonly string[] | undefined,
): string[][] {
  const valuesByColumn = columns.map(getValues);
  let position = -1;
  const getNextValue = (): string => valuesByColumn[columnIndexes[++position]]?.[valueIndexes[position]] ?? '';
  return graph.literals.map((literals) => literals.map(getNextValue));
}

/** Writes each entity's joined value to its first part in `values`. Parts that do not form a value become its words. */
function joinParts({ graph }: LinkageSource, { parts, joinRows }: SplitColumn, values: string[][]): void {
  const literalIndexes = graph.literals.map((literals) =>
    parts.map((part) => literals.findIndex(({ attribute }) => attribute === part.attribute)),
  );
  const rows = literalIndexes.map((indexes, entity) =>
    indexes.map((index) => {
      const value = index < 0 ? '' : graph.literals[entity][index].value.trim();
      return isMissing(value) ? '' : value;
    }),
  );
  joinRows(rows).forEach((joinedValue, entity) => {
    const index = literalIndexes[entity].find((literalIndex) => literalIndex >= 0);
    if (index !== undefined) values[entity][index] = joinedValue ?? normalizeText(rows[entity].join(' '));
  });
}
