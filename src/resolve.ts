import { InputError, withErrorPrefix } from './common/errors.js';
import type { Survivorship } from './domain/golden/survivorship.js';
import { matchPreviousCrosswalk } from './domain/resolution/previous-crosswalk.js';
import type { Resolution, ResolutionRun } from './domain/resolution/resolution.js';
import { type RecordInput, SourceRecords } from './domain/resolution/source-records.js';
import type { CrosswalkRow } from './domain/resolution/stable-ids.js';
import { type ReadReport, REPORT_REASONS } from './formats/io/read-report.js';
import { nameSources } from './formats/source-names.js';
import type { KnowledgeGraph } from './graph/model/knowledge-graph.js';
import { type ClusterAssignment, describeRecord } from './graph/model/record-reference.js';
import type { RecordLabels } from './linkage/clustering/cluster-records.js';
import { checkSourceCount, type ResolutionSource } from './linkage/resolution/resolution-sources.js';
import type { ResolutionOptions } from './linkage/resolve-graphs.js';
import { resolveOptions } from './linkage/task/options/linkage-options.js';
import type { Rules } from './linkage/task/options/rule-options.js';
import {
  emitWarning,
  type GraphFiles,
  type GraphInput,
  loadGraphs,
  normalizeGraphInput,
  type TextFile,
  toFileWithOptions,
  withRules,
  withRulesFile,
} from './load-inputs.js';

export type { RecordInput };

interface SourceOptions {
  /** Identifies the source in outputs, rules and labels. Default: the base name of its first file. */
  readonly name?: string;
  /** Whether it has at most one record of each real thing. Only a confirmed pair then joins two of its records. */
  readonly isDuplicateFree?: boolean;
}

type SourceWithOptions = SourceOptions & (GraphFiles | { readonly graph: KnowledgeGraph });

/** A graph input, or `{ files }` or `{ graph }` with the options of a source. */
export type SourceInput = GraphInput | SourceWithOptions;

type TwoGraphOption = 'method' | 'cardinality' | 'manyToOne' | 'epea' | 'iptranse';

export interface ResolveOptions extends Omit<
  ResolutionOptions,
  TwoGraphOption | 'rules' | 'earlier' | 'duplicateModel' | 'onWarning'
> {
  /** From 1 to 64 sources. */
  readonly sources: readonly SourceInput[];
  /** A file of known matches and rejections, in any link format. They count as `confirmed` and `rejected`. */
  readonly seeds?: TextFile;
  /** Pairs that are in one cluster, in order of precedence, unless that would join a rejected pair. */
  readonly confirmed?: readonly (readonly [RecordInput, RecordInput])[];
  /** Pairs that are never in one cluster. */
  readonly rejected?: readonly (readonly [RecordInput, RecordInput])[];
  /** Column types, correspondences, and never-match and always-match rules, or a YAML or JSON file of them. */
  readonly rules?: Rules | string;
  /** The rules that select the values of golden records, or a YAML or JSON file of them. */
  readonly survivorship?: Survivorship | string;
  /** An earlier crosswalk, or a file of it, whose cluster ids are kept. */
  readonly previous?: TextFile | Iterable<ClusterAssignment>;
  /** Receives skipped data, unusable labels and ineffective rules. Default: `process.emitWarning`. */
  readonly onWarning?: (warning: string) => void;
}

type LoadedOptions = Omit<ResolveOptions, 'rules' | 'survivorship'> & {
  readonly rules?: Rules;
  readonly survivorship?: Survivorship;
  readonly onWarning: (warning: string) => void;
};

// The engine and the readers are imported lazily, because module loading takes most of the time of a small job.

/**
 * Clusters the records of one or more sources that refer to the same thing, within each source and across them.
 * Rejects with an `InputError` for invalid input, which is validated before any pair is scored.
 */
export async function resolve({
  rules,
  survivorship,
  onWarning = emitWarning,
  ...options
}: ResolveOptions): Promise<Resolution> {
  return withRules(rules, async (loadedRules) => {
    const run = (loadedSurvivorship: Survivorship | undefined): Promise<Resolution> =>
      loadAndResolve({ ...options, onWarning, rules: loadedRules, survivorship: loadedSurvivorship });
    if (typeof survivorship !== 'string') return run(survivorship);
    return withRulesFile(await (await import('./rules-file.js')).readSurvivorshipFile(survivorship), run);
  });
}

async function loadAndResolve(loadedOptions: LoadedOptions): Promise<Resolution> {
  const { sources: inputs, seeds, confirmed, rejected, previous, survivorship, ...options } = loadedOptions;
  const { onWarning } = options;
  const sources = await loadSources(inputs, resolveOptions(options).threads, onWarning);
  const records = new SourceRecords(sources);
  const labels = await loadLabels({ seeds, confirmed, rejected }, records, onWarning);
  const previousRows = await loadPreviousCrosswalk(previous, records, onWarning);
  if (survivorship) (await import('./domain/golden/golden-table.js')).checkSurvivorship(sources, survivorship);

  const result = await (await import('./linkage/resolve-graphs.js')).resolveGraphs(sources, labels, options);
  const run = { records, labels, options, result };
  warnOfSeparatedMatches(run, onWarning);
  return new (await import('./domain/resolution/resolution.js')).Resolution(run, previousRows, survivorship);
}

async function loadSources(
  inputs: readonly SourceInput[],
  threadCount: number,
  onWarning: (warning: string) => void,
): Promise<ResolutionSource[]> {
  if (!Array.isArray(inputs)) throw new InputError("sources must be a list, such as ['customers.csv']");
  checkSourceCount(inputs.length);
  const sources = inputs.map(normalizeSourceInput);
  const names = nameSources(sources);
  const graphInputs = sources.map((source) => ('graph' in source ? source.graph : source));
  const graphs = await loadGraphs(graphInputs, threadCount, onWarning, rejectAssumedJoins);
  return graphs.map((graph, index) => ({ name: names[index], graph, isDuplicateFree: sources[index].isDuplicateFree }));
}

/** Files that number their rows independently would lose records if they were joined on those numbers. */
function rejectAssumedJoins({ files }: ReadReport): void {
  for (const { name, skipped } of files) {
    const join = skipped.find(({ reason }) => reason === REPORT_REASONS.assumedSameEntities);
    if (join)
      throw new InputError(
        `${name} has ${join.example}, but nothing else shows that those rows are the same record. Give each file as a source of its own, or join the files first`,
      );
  }
}

function normalizeSourceInput(input: SourceInput): SourceWithOptions {
  if (typeof input !== 'string' && 'graph' in input) return input;
  const normalized = normalizeGraphInput(input);
  return 'entities' in normalized ? { graph: normalized } : normalized;
}

async function loadLabels(
  { seeds, ...pairs }: Pick<ResolveOptions, 'seeds' | 'confirmed' | 'rejected'>,
  records: SourceRecords,
  onWarning: (warning: string) => void,
): Promise<RecordLabels> {
  const [confirmed, rejected] = (['confirmed', 'rejected'] as const).map((option) =>
    withErrorPrefix(option, () => (pairs[option] ?? []).map((pair) => records.getIndexPair(...pair))),
  );
  if (seeds === undefined) return { confirmed, rejected };
  const { file, ...options } = toFileWithOptions(seeds);
  const seedFile = await (
    await import('./formats/read-record-labels.js')
  ).readRecordLabels(file, records.lookup, options);
  for (const warning of seedFile.warnings) onWarning(warning);
  return { confirmed: confirmed.concat(seedFile.confirmed), rejected: rejected.concat(seedFile.rejected) };
}

async function loadPreviousCrosswalk(
  previous: ResolveOptions['previous'],
  records: SourceRecords,
  onWarning: (warning: string) => void,
): Promise<CrosswalkRow[]> {
  const matchRows = (name: string, rows: readonly ClusterAssignment[]): CrosswalkRow[] =>
    withErrorPrefix(name, () =>
      matchPreviousCrosswalk(rows, records.lookup, (warning) => onWarning(`${name}: ${warning}`)),
    );
  if (previous === undefined) return [];
  if (typeof previous !== 'string' && !('file' in previous)) return matchRows('previous', [...previous]);
  const { file, ...options } = toFileWithOptions(previous);
  return matchRows(file, await (await import('./formats/read-clusters.js')).readClusters(file, options));
}

function warnOfSeparatedMatches(
  { records, labels, result }: ResolutionRun,
  onWarning: (warning: string) => void,
): void {
  const { clusterIndexes } = result.clusters;
  const separated = labels.confirmed.filter(([left, right]) => clusterIndexes[left] !== clusterIndexes[right]);
  if (separated.length === 0) return;
  const example = separated[0].map((record) => describeRecord(records.references[record])).join(' and ');
  onWarning(`ignored ${separated.length} of the known matches, which would join a rejected pair, such as ${example}`);
}
