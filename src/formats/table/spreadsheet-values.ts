import { foldLetters } from '../../graph/text/fold.js';
import { type FileReporter, REPORT_REASONS } from '../io/read-report.js';
import type { TableCells } from './table-cells.js';

/** The error values of Excel, Google Sheets and LibreOffice, as a CSV export spells them in the common UI languages. */
const ERROR_VALUES = new Set(
  [
    '#DIV/0! #N/A #NAME? #NULL! #NUM! #REF! #VALUE! #ERROR! #GETTING_DATA',
    '#SPILL! #CALC! #FIELD! #BLOCKED! #BUSY! #CONNECT! #EXTERNAL! #PYTHON! #TIMEOUT! #UNKNOWN!',
    '#NV #WERT! #BEZUG! #ZAHL! #ÜBERLAUF!', // German
    '#NOM? #NUL! #NOMBRE! #VALEUR!', // French
    '#¡DIV/0! #N/D #¿NOMBRE? #¡NULO! #¡NUM! #¡REF! #¡VALOR!', // Spanish
    '#NOME? #NULO! #NÚM! #VALOR! #NULLO! #RIF! #VALORE!', // Portuguese, Italian
    '#DEEL/0! #DELING.DOOR.0! #N/B #NAAM? #LEEG! #GETAL! #VERW! #WAARDE!', // Dutch
    '#ДЕЛ/0! #Н/Д #ИМЯ? #ПУСТО! #ЧИСЛО! #ССЫЛКА! #ЗНАЧ!', // Russian
  ].flatMap((values) => values.split(' ')),
);
/** LibreOffice's numbered errors, and the hash signs of a value that does not fit its column. */
const ERROR_PATTERN = /^(Err:5\d\d|#{4,})$/;

export const ERROR_CELL_REASON = 'cells that hold an error';

/** Whether the trimmed `cell` is a spreadsheet error value, which is treated as a missing value. */
export function isErrorValue(cell: string): boolean {
  return (cell.startsWith('#') || cell.startsWith('Err:')) && (ERROR_VALUES.has(cell) || ERROR_PATTERN.test(cell));
}

/** Reports the trimmed `cell` as skipped if it is an error value, and returns whether it is. */
export function reportIfErrorValue(cell: string, line: number, columnName: string, reporter: FileReporter): boolean {
  if (!isErrorValue(cell)) return false;
  reporter.recordAtLine(ERROR_CELL_REASON, line, [`${cell} in ${columnName}`]);
  return true;
}

const DATE_HEADER = /\b(born|died|dob|birth(day|date)?|date|\w*datum|fecha)\b/;
/** Spreadsheet date serials from 1927 to 2091. Smaller numbers could be years. */
const DATE_SERIAL = /^[1-6]\d{4}(\.\d+)?$/;
const SAMPLE_ROW_COUNT = 100;

/**
 * Reports date columns that contain date serials, which a spreadsheet exports for dates that have lost their format.
 * They are not converted, because the file does not record the epoch: Excel has two, and SAS and Stata have another.
 */
export function reportDateSerials(table: TableCells, reporter: FileReporter): void {
  const rows = [...Array(Math.min(table.rowCount, SAMPLE_ROW_COUNT)).keys()];
  for (const [column, name] of table.header.entries()) {
    if (!DATE_HEADER.test(foldLetters(name))) continue;
    const filledRows = rows.filter((row) => table.getValue(row, column) !== '');
    if (filledRows.length === 0 || !filledRows.every((row) => DATE_SERIAL.test(table.getValue(row, column)))) continue;
    const [row] = filledRows;
    reporter.recordAtLine(REPORT_REASONS.dateSerials, table.lines.at(row), [
      `${table.getValue(row, column)} in ${name}`,
    ]);
  }
}
