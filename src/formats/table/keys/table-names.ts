import { splitWords } from '../../../graph/text/fold.js';
import { isTypedValue } from '../cell-types.js';
import { getEntityKind, getTableName, type KeyedTable } from './keyed-table.js';

const PLURAL_NOUN = /^(\p{L}{2,}[^\Wsui]s|people|staff)$/u;
/** Plurals that name a group of columns or a data source, and no kind of entity. */
const COLUMN_GROUP_NOUNS = new Set(
  `details attributes attrs properties props extras features fields columns values stats statistics metrics demographics
  profiles contacts addresses emails phones numbers names aliases labels descriptions notes dates births locations
  coordinates scores settings preferences records rows results nodes entities`.split(/\s+/),
);

/**
 * Whether the file names are related, as people.csv and people-contact.csv are. A file named after one of its columns,
 * or with a single letter, is related to any other.
 */
export function haveRelatedNames(first: KeyedTable, second: KeyedTable): boolean {
  const [firstKind, secondKind] = [first, second].map((table) =>
    getEntityKind(getTableName(table).split(/[\s._-]/)[0]),
  );
  const hasOwnKind = (table: KeyedTable, kind: string): boolean => kind.length > 1 && findColumnOfKind(table, kind) < 0;
  return firstKind === secondKind || !hasOwnKind(first, firstKind) || !hasOwnKind(second, secondKind);
}

/**
 * Whether the file names are the plurals of different kinds of entity, as customers.csv and shop_orders.csv are. If
 * `haveSameIds`, a name that extends the other, as customer_balances.csv does, is a group of columns.
 */
export function haveNamesOfDifferentKinds(first: KeyedTable, second: KeyedTable, haveSameIds: boolean): boolean {
  const kinds = [first, second].map(findPluralKind);
  if (kinds.includes(undefined) || kinds[0] === kinds[1]) return false;
  const mentionsOtherKind = (table: KeyedTable, index: number): boolean =>
    splitWords(getTableName(table)).some((word) => getEntityKind(word) === kinds[1 - index]);
  return !(haveSameIds && [first, second].some(mentionsOtherKind));
}

/** The kind of entity whose plural ends the file name. Undefined for a file of one attribute, such as salaries.csv. */
function findPluralKind(table: KeyedTable): string | undefined {
  const noun = splitWords(getTableName(table)).at(-1) ?? '';
  if (!PLURAL_NOUN.test(noun) || COLUMN_GROUP_NOUNS.has(noun)) return undefined;
  const kind = getEntityKind(noun);
  const column = findColumnOfKind(table, kind);
  if (column < 0) return kind;
  // The column `product` of products.csv contains the entities' names, and `order_no` of orders.csv their keys.
  const { cells } = table;
  const containsNames = cells.header.length > 2 && !cells.getColumnValues(column).some(isTypedValue);
  return containsNames || splitWords(cells.header[column]).length > 1 ? kind : undefined;
}

/** The index of the column, other than the id column, whose header names `kind`, or -1. */
function findColumnOfKind({ cells, idColumn }: KeyedTable, kind: string): number {
  return cells.header.findIndex((header, column) => column !== idColumn && getEntityKind(header) === kind);
}
