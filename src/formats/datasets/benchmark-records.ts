import { forEachLine } from '../io/lines.js';
import type { FileReporter } from '../io/read-report.js';
import { countFilledCells } from '../io/rows.js';
import { parseId } from '../rdf/terms.js';

/**
 * Calls `visit` with the cells of each line of a benchmark file, which is TSV without a header.
 * @param cellCount The number of non-empty cells that every line must have.
 * @param reporter Receives the blank lines.
 */
export async function forEachRecord(
  text: AsyncIterable<string>,
  cellCount: number,
  visit: (cells: string[]) => void,
  reporter?: FileReporter,
): Promise<void> {
  const visitLine = (line: string): void => {
    const cells = unquoteIds(line.trim().split('\t')).map(parseId);
    if (cells.length !== cellCount || cells.includes('')) throw createWidthError(cellCount, cells);
    visit(cells);
  };
  await forEachLine(text, visitLine, reporter);
}

/** Removes CSV quoting if all `ids` of a line are quoted. A single id, such as a title, may have quotes of its own. */
export function unquoteIds(ids: string[]): string[] {
  return ids.every((id) => /^".*"$/.test(id.trim()))
    ? ids.map((id) => id.trim().slice(1, -1).replaceAll('""', '"'))
    : ids;
}

export function createWidthError(cellCount: number, cells: readonly string[]): Error {
  return new Error(
    `expected ${cellCount} filled cells with tabs between them, but found ${countFilledCells(cells)}. A benchmark file has no title, header or other separator`,
  );
}

/**
 * Reads an `ent_ids` or `rel_ids` file, and returns a function that resolves a numeric id or throws.
 * @param fileName Used in error messages.
 */
export async function readIdLookup(
  text: AsyncIterable<string>,
  fileName: string,
): Promise<(numericId: string) => string> {
  const ids = new Map<string, string>();
  await forEachRecord(text, 2, ([numericId, id]) => {
    if (!/^\d+$/.test(numericId)) throw new Error(`the first cell must be an integer, not "${numericId}"`);
    if ((ids.get(numericId) ?? id) !== id) throw new Error(`the number ${numericId} is assigned to two different ids`);
    ids.set(numericId, id);
  });
  return (numericId) => {
    if (ids.size === 0) throw new Error(`${fileName} is empty`);
    const id = ids.get(numericId);
    if (id === undefined) throw new Error(`${fileName} has no number ${numericId}`);
    return id;
  };
}
