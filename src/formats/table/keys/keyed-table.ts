import { basename, extname } from 'node:path';
import { splitWords } from '../../../graph/text/fold.js';
import { stripGzipExtension } from '../../io/file-extensions.js';
import type { GraphFile } from '../../io/graph-file.js';
import type { TableCells } from '../table-cells.js';

/** A table whose id column has been chosen, and whose rows are not in the graph yet. */
export interface KeyedTable {
  readonly cells: TableCells;
  readonly file: GraphFile;
  /** -1 if the ids are generated row numbers. */
  readonly idColumn: number;
  /** The id of each row. */
  readonly ids: readonly string[];
  /** The first row with each id. */
  readonly rowsById: ReadonlyMap<string, number>;
}

/** The argument of every graph reader: the file, and the state that the files of one graph share. */
export interface GraphReaderContext extends GraphFile {
  /** Shared by all files of the graph. The tables' rows are added to `builder` after the last file has been read. */
  readonly queuedTables: KeyedTable[];
}

const KEY_SUFFIX = /(^|_)(id|pk|fk|key|no|nr|num|number|ref|code|index|row|uri|iri)$/;

/** Empty if the table has no id column. */
export function getIdHeader({ cells, idColumn }: KeyedTable): string {
  return idColumn < 0 ? '' : cells.header[idColumn];
}

/** The file's name without its directory, its extension and a trailing date or part number. */
export function getTableName({ file }: KeyedTable): string {
  const fileName = stripGzipExtension(file.source.name);
  const stem = basename(fileName, extname(fileName));
  return stem.replace(/([\s._-]+part)?[\d\s._()-]+$/i, '') || stem;
}

/** The kind of entity that a header or a table name refers to: `customer` for `CustomerID` and for `customers`. */
export function getEntityKind(name: string): string {
  return stemNoun(
    splitWords(name)
      .join('_')
      .replace(KEY_SUFFIX, '')
      .replace(/^(id|pk|fk)_|(?<=\p{L}{4})id$/u, ''),
  );
}

/** Whether `header` names the rows of `table`, as `customer_id` and `billing_customer` name those of customers.csv. */
export function refersToTable(header: string, table: KeyedTable): boolean {
  const kind = getEntityKind(header);
  const tableKinds = [getIdHeader(table), getTableName(table)].map(getEntityKind);
  const endsWithWord = (text: string, word: string): boolean => `_${text}`.endsWith(`_${word}`);
  return (
    kind !== '' &&
    tableKinds.some((tableKind) => tableKind !== '' && (endsWithWord(kind, tableKind) || endsWithWord(tableKind, kind)))
  );
}

/** Returns the stem that an English noun and its plural have in common. */
function stemNoun(noun: string): string {
  return noun
    .replace(/people$/, 'person')
    .replace(/ies$/, 'y')
    .replace(/(?<=\p{L}{2})[es]+$/u, '');
}

/** A column such as `orders` contains a count, whereas `order_ids` contains references. */
const PLURAL_HEADER = /(?<!id|[su])s$/i;

/** Whether the column's header names one of `targets`, and most of its values are their ids. */
export function isForeignKey(table: KeyedTable, column: number, targets: readonly KeyedTable[]): boolean {
  const { cells, idColumn } = table;
  if (column === idColumn || PLURAL_HEADER.test(cells.header[column])) return false;
  if (!targets.some((target) => refersToTable(cells.header[column], target))) return false;
  const values = cells.getColumnValues(column).filter((value) => value !== '');
  return 2 * values.filter((value) => findReferencedId(value, targets) !== undefined).length > values.length;
}

/**
 * Returns the id in `targets` that `value` refers to. A data frame writes the key 7 as `7.0` if its column has missing
 * values.
 */
export function findReferencedId(value: string, targets: readonly KeyedTable[]): string | undefined {
  return [value, value.replace(/\.0$/, '')].find((id) => targets.some(({ rowsById }) => rowsById.has(id)));
}
