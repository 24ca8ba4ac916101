// Measures the tables of docs/benchmarks/papers.md, and writes each between its two marks on that page.
import { fileURLToPath } from 'node:url';
import { Argument, Command } from 'commander';
import { resolvePackageFile } from '../../src/common/package-file.js';
import { createSectionWriter } from '../support/tables.js';
import { measureEpea, measureEpeaCandidates, measureEpeaSeedFractions } from './epea.js';
import { measureCompletion, measureIptranse } from './iptranse.js';

const PAGE = fileURLToPath(resolvePackageFile('docs/benchmarks/papers.md'));
const TABLES: Record<string, (data: string, name: string) => Promise<string>> = {
  'epea-attributes': (data) => measureEpea(data, ['dbp15k-zh-en-attributes']),
  epea: (data) => measureEpea(data, ['dbp15k-zh-en', 'dbp15k-fr-en', 'dwy100k-names', 'dblp-acm']),
  candidates: measureEpeaCandidates,
  'seed-shares': measureEpeaSeedFractions,
  'dfb237-1': measureIptranse,
  'dfb237-2': measureIptranse,
  'dfb237-3': measureIptranse,
  completion: measureCompletion,
};

const [data, ...tableNames] = new Command('npm run bench:papers --')
  .argument('<directory>', 'holds a directory for each data set')
  .addArgument(new Argument('[table...]', 'all by default').choices(Object.keys(TABLES)))
  .parse().args;

for (const name of tableNames.length > 0 ? tableNames : Object.keys(TABLES)) {
  const write = await createSectionWriter(PAGE, name);
  const table = await TABLES[name](data, name);
  await write(table);
  console.log(table);
}
