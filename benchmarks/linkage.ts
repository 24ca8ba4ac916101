// The accuracy of record linkage through the library, or the effect of labels on it, as Markdown tables.
import { Command } from 'commander';
import { measureAccuracy } from './linkage/accuracy.js';
import { type LinkageCase, loadCase, readCaseSpecs } from './linkage/cases.js';
import { measureReview, measureSeedCounts, REVIEW_HEADER, SEED_COUNT_HEADER } from './linkage/labels.js';
import { printTable } from './support/tables.js';

const command = new Command('npm run bench:linkage --')
  .argument('<cases>', 'a JSON file of cases, in the directory of their data sets')
  .argument('[pattern]', 'a regular expression on the names of the link/ and edge/ cases')
  .option('--models <directory>', 'contains FAMILY.json, a model trained without that family of data sets')
  .option('--labels', 'measure F1 with seeds and with review answers, on the unseeded link/ cases')
  .parse();
const [casesPath, pattern = ''] = command.args;
const { models, labels } = command.opts<{ models?: string; labels?: boolean }>();

const specs = (await readCaseSpecs(casesPath)).filter(
  ({ name, seeded }) => new RegExp(pattern).test(name) && (!labels || (name.startsWith('link/') && !seeded)),
);
if (specs.length === 0) command.error(`No case of ${casesPath} matches the pattern "${pattern}"`);

/** Prints a table with a row for each case whose name starts with `prefix`. Undefined metrics are empty cells. */
async function printCaseTable(
  caption: string,
  prefix: string,
  header: readonly string[],
  measureCase: (linkageCase: LinkageCase) => Promise<(number | undefined)[]>,
) {
  const rows: string[][] = [];
  for (const spec of specs.filter(({ name }) => name.startsWith(prefix))) {
    const linkageCase = await loadCase(spec, models);
    const cells = (await measureCase(linkageCase)).map((metric) => metric?.toFixed(3) ?? '');
    const modelCells = models === undefined ? [] : [linkageCase.options.state ? 'held out' : 'default'];
    const row = [spec.name.slice(prefix.length), ...cells, ...modelCells];
    console.error(row.join('\t'));
    rows.push(row);
  }
  if (rows.length > 0) printTable(caption, ['Case', ...header, ...(models === undefined ? [] : ['Model'])], rows);
}

if (labels) {
  await printCaseTable('F1 by the number of seeds', 'link/', SEED_COUNT_HEADER, measureSeedCounts);
  await printCaseTable('F1 after review', 'link/', REVIEW_HEADER, measureReview);
} else {
  const header = ['F1', 'Precision at 0.9', 'ECE'];
  await printCaseTable('Data sets', 'link/', header, measureAccuracy);
  await printCaseTable('Edge cases', 'edge/', header, measureAccuracy);
}
