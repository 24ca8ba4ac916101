import { getTableName, type KeyedTable } from './keyed-table.js';
import type { TableComparison } from './table-comparison.js';

/** Tables in which an id denotes the same entity: the horizontal and vertical partitions of one logical table. */
export interface IdSpace {
  readonly tables: readonly KeyedTable[];
  /** The prefix of each entity id, such as `orders/`. Empty unless another id space has some of the same ids. */
  readonly prefix: string;
}

/** Groups the tables that describe the same entities, but never two in which one id denotes different entities. */
export function groupIntoIdSpaces(tables: readonly KeyedTable[], comparisons: readonly TableComparison[]): IdSpace[] {
  const conflicts = comparisons.filter(
    ({ relation, commonId }) => commonId !== undefined && (relation === 'different' || relation === 'assumedDifferent'),
  );
  const groups = new Map(tables.map((table) => [table, [table]]));
  // Tables with common ids first: concatenating two parts matters less than joining the columns of one row.
  const joins = [
    ...comparisons.filter(({ relation, commonId }) => relation === 'same' && commonId !== undefined),
    ...comparisons.filter(({ relation, commonId }) => relation === 'same' && commonId === undefined),
    ...comparisons.filter(({ relation }) => relation === 'assumedSame'),
  ];
  for (const join of joins) {
    const mergedTables = new Set(join.tables.flatMap((table) => groups.get(table) ?? []));
    if (conflicts.some((conflict) => conflict.tables.every((table) => mergedTables.has(table)))) continue;
    const group = tables.filter((table) => mergedTables.has(table));
    for (const table of group) groups.set(table, group);
  }
  const collidingTables = new Set(
    comparisons.flatMap(({ tables: pair, commonId }) =>
      commonId !== undefined && groups.get(pair[0]) !== groups.get(pair[1]) ? pair : [],
    ),
  );
  const distinctGroups = [...new Set(groups.values())];
  const names = distinctGroups.map(([first]) => getTableName(first));
  return distinctGroups.map((group, index) => {
    if (!group.some((table) => collidingTables.has(table))) return { tables: group, prefix: '' };
    const duplicateNameCount = names.slice(0, index).filter((name) => name === names[index]).length;
    return { tables: group, prefix: `${names[index]}${duplicateNameCount > 0 ? `~${duplicateNameCount + 1}` : ''}/` };
  });
}
