// Times every feature through every interface at three sizes, each against its baseline or peer, and prints one table.
import { Command, InvalidArgumentError } from 'commander';
import { InputError } from '../../src/common/errors.js';
import { selectCase } from '../support/data-directory.js';
import { PEER_OPTION, type Tool } from '../support/peers.js';
import { createSectionWriter } from '../support/tables.js';
import { DECISION_BENCHMARKS } from './decision-benchmarks.js';
import { EXPORT_BENCHMARKS } from './export-benchmarks.js';
import { IMPORT_BENCHMARKS } from './import-benchmarks.js';
import { MAINTENANCE_BENCHMARKS } from './maintenance-benchmarks.js';
import { METHOD_BENCHMARKS } from './method-benchmarks.js';
import { QUERY_BENCHMARKS } from './query-benchmarks.js';
import { createRealDataBenchmarks } from './real-data-benchmarks.js';
import { formatReport } from './report.js';
import { runBenchmarks } from './run-benchmarks.js';
import { START_UP_BENCHMARKS } from './start-up-benchmarks.js';
import { SUBSCRIPTION_BENCHMARKS } from './subscription-benchmarks.js';
import { WEB_BENCHMARKS } from './web-benchmarks.js';

interface Options {
  readonly only?: string;
  readonly scale: number;
  readonly data?: string;
  readonly files: string[];
  readonly peer?: Tool[];
  readonly write?: string;
}

/** Entities per side. These keep the whole table within about ten minutes on 2 cores. */
const [TINY, USUAL] = [5, 3000];
const BENCHMARKS = [
  START_UP_BENCHMARKS,
  METHOD_BENCHMARKS,
  IMPORT_BENCHMARKS,
  EXPORT_BENCHMARKS,
  QUERY_BENCHMARKS,
  DECISION_BENCHMARKS,
  SUBSCRIPTION_BENCHMARKS,
  WEB_BENCHMARKS,
  MAINTENANCE_BENCHMARKS,
].flat();

function parseFactor(text: string) {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

async function runAll({ only = '', scale, data, files, peer = [], write }: Options) {
  if (peer.length > 0 && !data) throw new InputError('--peer needs --data');
  const writePage = write ? await createSectionWriter(write, 'timings') : undefined;
  const realDataBenchmarks = data ? createRealDataBenchmarks(await selectCase(data, { files, seeds: true }), peer) : [];
  const benchmarks = [...realDataBenchmarks, ...BENCHMARKS].filter(({ name }) => new RegExp(only, 'i').test(name));
  if (benchmarks.length === 0) throw new InputError(`No row's name matches ${only}`);

  const usual = Math.max(TINY, Math.round(USUAL * scale));
  const sizes = { tiny: TINY, usual, tenfold: 10 * usual };
  const abortController = new AbortController();
  process.on('SIGINT', () => abortController.abort());
  const table = formatReport(await runBenchmarks(benchmarks, sizes, abortController.signal), sizes);
  console.log(table);
  if (!abortController.signal.aborted) await writePage?.(table);
}

const program = new Command('npm run bench:all --')
  .option('--only <pattern>', 'the rows whose names match this regular expression')
  .option('--scale <factor>', 'multiplies the two larger sizes', parseFactor, 1)
  .option('--data <directory>', 'adds upload to first reviewable pair on its left.*, right.* and seeds.tsv')
  .option('--files <extension...>', 'of that directory, read left.<extension> and right.<extension>', [
    'relations.nt.gz',
  ])
  .option(...PEER_OPTION)
  .option('--write <file>', 'also put the table between <!-- timings --> and <!-- /timings --> on this page')
  .action(runAll);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  program.error(`error: ${error.message}`);
}
