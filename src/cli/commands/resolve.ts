import { existsSync } from 'node:fs';
import { resolve as resolvePath } from 'node:path';
import { InputError } from '../../common/errors.js';
import { groupBy } from '../../common/group-by.js';
import type { Resolution } from '../../domain/resolution/resolution.js';
import { detectTableFormat, encodeTable, type FlatTable } from '../../formats/flat-table.js';
import type { ResolutionProgress } from '../../linkage/resolve-graphs.js';
import { type RecordInput, resolve, type ResolveOptions, type SourceInput } from '../../resolve.js';
import { formatCount, printSection, printWarning } from '../io/console.js';
import { substituteEncodingFlag } from '../io/encoding-flag.js';
import { formatExplanation, parseIdPairs } from '../io/explanation-text.js';
import { openOutput } from '../io/output.js';
import { buildEventTable, buildQuestionTable } from '../io/resolution-tables.js';
import type { ResolveFlags } from '../options/local-commands.js';
import type { SourceFlags } from '../options/source-options.js';
import { readSourceFromNeo4j } from './neo4j-source.js';

type TableWriter = (table: FlatTable) => Promise<void>;

export async function runResolveCommand(sources: readonly SourceFlags[], flags: ResolveFlags): Promise<void> {
  try {
    await resolveAndWrite(sources, flags);
  } catch (error) {
    throw substituteEncodingFlag(error, {
      '--encoding after its --source': listSourceFiles(sources),
      '--seeds-encoding': flags.seeds,
      '--previous-encoding': flags.previous,
    });
  }
}

async function resolveAndWrite(sources: readonly SourceFlags[], flags: ResolveFlags): Promise<void> {
  const { out, golden, events, questions, seeds, model } = flags;
  if (sources.length === 0) throw new InputError('Give at least one --source. For Neo4j, give --labels');
  if (golden === undefined && (flags.goldenSources ?? flags.survivorship) !== undefined)
    throw new InputError('--golden-sources and --survivorship need --golden');
  const queriedPairs = parseIdPairs(flags.why ?? []);
  const printStatus = (line: string): void => {
    if (!flags.quiet) console.error(line);
  };

  const inputPaths = [...listSourceFiles(sources), seeds, flags.rules, flags.survivorship, model];
  const outputPaths = [out, golden, events, questions];
  // Only the crosswalk may replace the previous one.
  const [writeCrosswalk, writeGolden, writeEvents, writeQuestions] = await Promise.all(
    outputPaths.map((path, index) =>
      openTableOutput(path, index === 0 ? inputPaths : [...inputPaths, flags.previous, ...outputPaths.slice(0, index)]),
    ),
  );

  const previous = getPreviousFile(flags);
  const resolution = await resolve({
    ...flags,
    sources: await Promise.all(sources.map((source, index) => createSourceInput(source, index, flags.quiet))),
    seeds: seeds === undefined ? undefined : { file: seeds, encoding: flags.seedsEncoding },
    previous,
    state: model === undefined ? undefined : await (await import('../../model-file.js')).loadModel(model),
    onWarning: printWarning,
    onProgress: (progress) => printStatus(formatProgress(progress)),
  });

  if (golden !== undefined) await writeGolden(resolution.buildGoldenTable({ withSources: flags.goldenSources }));
  if (events !== undefined) await writeEvents(buildEventTable(resolution));
  if (questions !== undefined) await writeQuestions(buildQuestionTable(resolution, flags.questionCount));
  // The crosswalk is the state of the next run, so it comes last: a repetition of a killed run gives the same output.
  // Standard output has either the crosswalk or the explanations.
  if (out !== undefined || queriedPairs.length === 0) await writeCrosswalk(resolution.buildCrosswalkTable());
  for (const pair of queriedPairs) {
    const [left, right] = pair.map((text) => parseRecord(text, resolution));
    printSection(pair.join(' and '), formatExplanation(resolution.explain(left, right)));
  }
  if (previous) printStatus(formatEventCounts(resolution));
  printStatus(formatSummary(resolution));
}

/** Reads `SOURCE:ID`, or else an id alone. */
function parseRecord(text: string, { run: { records } }: Resolution): RecordInput {
  const source = records.sources.find(({ name }) => text.startsWith(`${name}:`))?.name;
  const isId = records.lookup.listSources(text).length > 0;
  return source === undefined || isId ? text : { source, id: text.slice(source.length + 1) };
}

function listSourceFiles(sources: readonly SourceFlags[]): string[] {
  return sources.flatMap(({ source }) => source ?? []);
}

/** Like `openOutput`, for a table in the format of the extension of `path`. Standard output gets TSV. */
async function openTableOutput(
  path: string | undefined,
  reservedPaths: readonly (string | undefined)[],
): Promise<TableWriter> {
  const format = path === undefined ? 'tsv' : detectTableFormat(path);
  const write = await openOutput(path, reservedPaths);
  return (table) => write(encodeTable(table, format));
}

async function createSourceInput(flags: SourceFlags, index: number, isQuiet?: boolean): Promise<SourceInput> {
  const { source: files = [], sourceName, duplicateFree: isDuplicateFree, labels, ...readOptions } = flags;
  const graph = await readSourceFromNeo4j(index, flags, isQuiet);
  if (graph) return { graph, name: sourceName ?? labels?.join(', '), isDuplicateFree };
  return { ...readOptions, files, name: sourceName, isDuplicateFree };
}

/** A command that replaces its own previous output also works the first time, when that file does not exist yet. */
function getPreviousFile({ previous, previousEncoding: encoding, out }: ResolveFlags): ResolveOptions['previous'] {
  if (previous === undefined) return undefined;
  if (out === undefined || resolvePath(out) !== resolvePath(previous) || existsSync(previous))
    return { file: previous, encoding };
  printWarning(`${previous} does not exist yet, so all cluster ids are new`);
  return undefined;
}

function formatProgress({ round, rounds, candidates, secondsLeft }: ResolutionProgress): string {
  const timeLeft = secondsLeft >= 1 ? `, about ${Math.round(secondsLeft)} s left` : '';
  return `Round ${round}/${rounds}: scored ${formatCount(candidates, 'pair')}${timeLeft}`;
}

function formatEventCounts({ events }: Resolution): string {
  const counts = Array.from(
    groupBy(events, ({ kind }) => kind),
    ([kind, { length }]) => `${length} ${kind}`,
  );
  return `Events since the previous crosswalk: ${counts.join(', ') || 'none'}.`;
}

function formatSummary({ recordCount, clusterCount, device }: Resolution): string {
  const counts = `${formatCount(recordCount, 'record')} into ${formatCount(clusterCount, 'cluster')}`;
  return `Resolved ${counts} in ${process.uptime().toFixed(1)} s, on ${device}.`;
}
