import { readFile, writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import { InputError } from '../../src/common/errors.js';

/** Formats `value` with three significant digits, or from 100 as an integer. */
export function formatNumber(value: number) {
  return value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}

export function printTable(caption: string, header: string[], rows: (string | number)[][]) {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? formatNumber(cell) : cell)));
  console.log(`${caption}\n\n${formatMarkdownTable(header, cells)}\n`);
}

/** Returns a function that replaces the text between `<!-- name -->` and `<!-- /name -->` in the file `page`. */
export async function createSectionWriter(page: string, name: string) {
  const marked = new RegExp(`(?<=<!-- ${name} -->).*(?=<!-- /${name} -->)`, 's');
  if (!marked.test(await readFile(page, 'utf8')))
    throw new InputError(`${page} lacks the marks <!-- ${name} --> and <!-- /${name} -->`);
  return async (text: string) => {
    const content = (await readFile(page, 'utf8')).replace(marked, () => `\n\n${text}\n\n`);
    await writeFile(page, await format(content, { ...(await resolveConfig(page)), filepath: page }));
  };
}

/** The first column is aligned left, and the others right. */
export function formatMarkdownTable(header: readonly string[], rows: readonly (readonly string[])[]) {
  const rule = header.map((_, column) => (column === 0 ? '---' : '--:'));
  return [header, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
