// Runs `kgfuse align` and other aligners in turn on one data set, and prints their time, memory and accuracy.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError } from 'commander';
import { evaluateFiles } from '../src/cli/commands/evaluate.js';
import { InputError } from '../src/common/errors.js';
import { resolvePackageFile } from '../src/common/package-file.js';
import { type Case, type FileSelection, getGoldFiles, selectCase } from './support/data-directory.js';
import { type Cost, quoteShellWords } from './support/measure-command.js';
import { PEER_OPTION, runTool, type Tool } from './support/peers.js';
import { formatMarkdownTable } from './support/tables.js';

interface Result extends Cost {
  readonly hits1: number;
  readonly f1: number;
}

interface Options extends FileSelection {
  readonly peer?: Tool[];
  readonly incompleteGold?: boolean;
  readonly runs: number;
}

function parseRunCount(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 up.');
}

function createKgfuseTool({ isSeeded }: Case): Tool {
  const program = quoteShellWords([process.execPath, fileURLToPath(resolvePackageFile('dist/cli/main.js'))]);
  const seeds = isSeeded ? '--seeds {seeds}' : '';
  return { name: 'kgfuse', command: `${program} align --left {left} --right {right} ${seeds} --top 10 --out {out}` };
}

async function runOnce(tool: Tool, data: Case, { incompleteGold }: Options): Promise<Result> {
  const tempDirectory = await mkdtemp(join(tmpdir(), 'kgfuse-benchmark-'));
  try {
    const { links, cost } = await runTool(tool, data, tempDirectory);
    const { ranking, matches } = await evaluateFiles({ links, ...getGoldFiles(data), incompleteGold });
    return { ...cost, hits1: ranking.hits[1], f1: matches.f1 };
  } finally {
    await rm(tempDirectory, { recursive: true });
  }
}

/** Returns the run of median time, or undefined if `tool` fails, so that the other tools still run. */
async function findMedianRun(tool: Tool, data: Case, options: Options): Promise<Result | undefined> {
  const results: Result[] = [];
  try {
    for (let run = 1; run <= options.runs; run++) {
      console.error(`Running ${tool.name}, ${run} of ${options.runs}`);
      results.push(await runOnce(tool, data, options));
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(`error: ${tool.name}: ${error.message}`);
    process.exitCode = 1;
    return undefined;
  }
  return results.sort((a, b) => a.seconds - b.seconds)[results.length >> 1];
}

function formatCells(result: Result | undefined, kgfuseResult: Result | undefined): string[] {
  if (!result) return ['failed', '', '', '', ''];
  const { seconds, megabytes, hits1, f1 } = result;
  return [
    `${seconds.toFixed(2)} s`,
    megabytes === undefined ? 'unknown' : `${megabytes.toFixed(0)} MB`,
    kgfuseResult ? `${(seconds / kgfuseResult.seconds).toFixed(1)}×` : '',
    hits1.toFixed(3),
    f1.toFixed(3),
  ];
}

async function compareTools(directory: string, options: Options) {
  const data = await selectCase(directory, options);
  const tools = [createKgfuseTool(data), ...(options.peer ?? [])];
  const results: (Result | undefined)[] = [];
  for (const tool of tools) results.push(await findMedianRun(tool, data, options));
  const header = ['Tool', 'Wall time', 'Peak memory', 'Time ÷ kgfuse', 'Hits@1', 'F1'];
  const rows = tools.map(({ name }, index) => [name, ...formatCells(results[index], results[0])]);
  console.log(formatMarkdownTable(header, rows));
}

const program = new Command('npm run bench --')
  .argument('<directory>', 'holds left.*, right.*, seeds.tsv and test.tsv')
  .option(
    '--files <extension...>',
    'read left.<extension> and right.<extension>; needed where a side has several files',
  )
  .option('--left-files <extension...>', 'further files of the left side alone')
  .option('--right-files <extension...>', 'further files of the right side alone')
  .option('--no-seeds', 'give no tool the seeds, and score them as test links')
  .option('--incomplete-gold', 'judge a match only if one of its ends has a gold link')
  .option(...PEER_OPTION)
  .option('--runs <n>', 'run each tool n times, and show the run of median time', parseRunCount, 1)
  .action(compareTools);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  program.error(`error: ${error.message}`);
}
