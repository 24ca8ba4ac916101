import { formatDelimitedCell } from '../../io/delimited-cell.js';
import type { LinkSet, LinkWriter } from '../link-writer.js';

const HEADER = ['left', 'right', 'probability', 'match', 'origin'];
const DECISION_HEADER = ['verdict', 'author', 'createdAt'] as const;
const SOURCE_HEADER = ['left_source', 'right_source'];
/** Without it, Excel decodes a CSV file in the system's legacy code page. */
const BYTE_ORDER_MARK = '\uFEFF';

export function createTableWriter(
  delimiter: '\t' | ',',
  { isCurated, hasSources, extraColumns = [] }: LinkSet,
): LinkWriter {
  const formatCell = (value: string | null | undefined): string => formatDelimitedCell(value ?? '', delimiter);
  const header = [
    ...HEADER,
    ...(isCurated ? DECISION_HEADER : []),
    ...(hasSources ? SOURCE_HEADER : []),
    ...extraColumns.flatMap(({ names }) => names),
  ];
  return {
    formatHeader: () => `${delimiter === ',' ? BYTE_ORDER_MARK : ''}${header.map(formatCell).join(delimiter)}\n`,
    formatRow: (row) => {
      const cells = [formatCell(row.left), formatCell(row.right), row.probability, row.match, formatCell(row.origin)];
      if (isCurated) cells.push(...DECISION_HEADER.map((name) => formatCell(row[name])));
      if (hasSources) cells.push(formatCell(row.leftSource), formatCell(row.rightSource));
      for (const columns of extraColumns) for (const text of columns.cellsOf(row)) cells.push(formatCell(text));
      return `${cells.join(delimiter)}\n`;
    },
  };
}

export function createJsonLinesWriter({ isCurated }: LinkSet): LinkWriter {
  return {
    formatHeader: () => '',
    formatRow: ({
      left,
      right,
      probability,
      match,
      origin,
      verdict = null,
      author,
      createdAt,
      leftSource,
      rightSource,
    }) => {
      const fields = isCurated
        ? { left, right, probability, match, origin, verdict, author, createdAt, leftSource, rightSource }
        : { left, right, probability, match, origin };
      return `${JSON.stringify(fields)}\n`;
    },
  };
}
