import { groupBy } from '../../common/group-by.js';
import { getOrCreate } from '../../common/memoize.js';
import { compareText } from '../../graph/model/canonical-order.js';
import { getLocalName, isNameAttribute } from '../../graph/text/names.js';
import type { ColumnMatch } from '../../linkage/resolution/source-pair.js';
import type { PropertyMapping } from '../fusion/property-mapping.js';
import { type ColumnGroup, type GoldenColumn, groupColumns } from './column-groups.js';
import { describeSourceColumns, type SourceColumn } from './source-columns.js';
import type { LinkSample, SourceSample } from './source-samples.js';
import { unifyColumns } from './unify-columns.js';

export const CLUSTER_COLUMN = 'cluster';

/** Where the values of one attribute of one source go. */
export interface AttributeTarget {
  readonly sourceColumn: SourceColumn;
  readonly column: GoldenColumn;
  readonly group: ColumnGroup;
}

/** The columns of the golden records of some sources. */
export interface GoldenSchema {
  readonly sourceNames: readonly string[];
  /** In the order of the table: names first, then by source and header, with each whole before its parts. */
  readonly columns: readonly GoldenColumn[];
  readonly groups: readonly ColumnGroup[];
  /** By source index and attribute. */
  readonly targets: readonly ReadonlyMap<string, AttributeTarget>[];
}

/** @param links In each, `leftSource` is less than `rightSource`. */
export function inferGoldenSchema(
  sources: readonly SourceSample[],
  comparedColumns: readonly ColumnMatch[] = [],
  links: readonly LinkSample[] = [],
): GoldenSchema {
  const sourceColumns = sources.map(describeSourceColumns);
  const mapping = unifyColumns(sourceColumns, comparedColumns, links);
  const groups = groupColumns(createColumns(sourceColumns.flat(), mapping), mapping, links).sort(compareGroups);
  const targets = sources.map(() => new Map<string, AttributeTarget>());
  for (const group of groups)
    for (const column of group.columns)
      for (const sourceColumn of column.sourceColumns)
        targets[sourceColumn.source].set(sourceColumn.attribute, { sourceColumn, column, group });
  const columns = groups.flatMap((group) => group.columns);
  return { sourceNames: sources.map(({ name }) => name), columns, groups, targets };
}

/**
 * Returns a function that returns `name`, with a suffix such as `_2` if an earlier call or `takenNames` has it. Case is
 * ignored, as it is by SQL.
 */
export function createNameAllocator(takenNames: readonly string[]): (name: string) => string {
  const usedNames = new Set(takenNames.map((name) => name.toLowerCase()));
  return (name) => {
    let uniqueName = name;
    for (let count = 2; usedNames.has(uniqueName.toLowerCase()); count++) uniqueName = `${name}_${count}`;
    usedNames.add(uniqueName.toLowerCase());
    return uniqueName;
  };
}

/** A column is named after the first source that has it. An IRI is shortened to its local name if that is unique. */
function createColumns(sourceColumns: readonly SourceColumn[], mapping: PropertyMapping): GoldenColumn[] {
  const columnsByProperty = groupBy(sourceColumns, ({ attribute, source }) =>
    mapping.getProperty({ name: attribute, isOutgoing: true }, source),
  );
  const localNameCounts = new Map<string, { count: number }>();
  for (const { name } of columnsByProperty.keys())
    getOrCreate(localNameCounts, getLocalName(name), () => ({ count: 0 })).count++;
  const allocateName = createNameAllocator([CLUSTER_COLUMN]);
  return [...columnsByProperty].map(([{ name }, members]) => ({
    name: allocateName(localNameCounts.get(getLocalName(name))?.count === 1 ? getLocalName(name) : name),
    sourceColumns: members,
  }));
}

function compareGroups(a: ColumnGroup, b: ColumnGroup): number {
  const hasName = ({ columns }: ColumnGroup): boolean => columns.some(({ name }) => isNameAttribute(name));
  const [first, second] = [a.columns[0], b.columns[0]];
  return (
    Number(hasName(b)) - Number(hasName(a)) ||
    first.sourceColumns[0].source - second.sourceColumns[0].source ||
    compareText(first.name, second.name)
  );
}
