// The flags of the commands that need neither a server nor a store.
import { type Command, Option } from 'commander';
import type { EvaluateOptions } from '../../evaluation/evaluate.js';
import { PROTOCOLS } from '../../evaluation/ranking.js';
import type { TextOptions } from '../../formats/io/source.js';
import { DEFAULT_OPTIONS, type LinkageOptions } from '../../linkage/task/options/linkage-options.js';
import type { PropertyOptions } from '../../linkage/task/options/property-options.js';
import { createIntegerParser, parsePositiveIntegers } from './argument-parsers.js';
import {
  addMethodOptions,
  createCommonFlag,
  createModelFlag,
  createPropertyOptions,
  createRulesFlag,
  type MethodFlags,
} from './method-options.js';
import { addNeo4jOptions, createSideOptions, type Neo4jFlags, type SideFlags } from './side-options.js';
import { addSourceOptions } from './source-options.js';

export interface AlignFlags extends Omit<LinkageOptions, 'rules'>, MethodFlags, Neo4jFlags, SideFlags {
  readonly left?: string[];
  readonly right?: string[];
  readonly folder?: string;
  readonly seeds?: string;
  readonly rules?: string;
  readonly model?: string;
  readonly saveModel?: string;
  readonly top?: number;
  readonly out?: string;
  readonly explain?: string;
  /** Left and right ids, alternating. */
  readonly why?: string[];
  readonly correspondences?: string;
  readonly embeddings?: string;
  readonly testTriples?: string[];
  readonly quiet?: boolean;
}

/** The flags of each source are parsed separately, by `parseSourceFlags`. */
export interface ResolveFlags
  extends Pick<LinkageOptions, 'threshold' | 'device' | 'randomSeed' | 'threads'>, Partial<PropertyOptions> {
  readonly out?: string;
  readonly golden?: string;
  readonly goldenSources?: boolean;
  readonly survivorship?: string;
  readonly previous?: string;
  readonly previousEncoding?: string;
  readonly events?: string;
  readonly questions?: string;
  readonly questionCount: number;
  /** Pairs of records, each an id or `SOURCE:ID`. */
  readonly why?: string[];
  readonly seeds?: string;
  readonly seedsEncoding?: string;
  readonly rules?: string;
  readonly model?: string;
  readonly quiet?: boolean;
}

export interface EvaluateFlags extends TextOptions, Omit<EvaluateOptions, 'links' | 'gold' | 'seeds'> {
  readonly links?: string;
  readonly clusters?: string;
  readonly gold?: readonly string[];
  readonly folder?: string;
  readonly seeds?: string;
  readonly json?: boolean;
}

/** The flags of `evaluate` that do not apply to clusters. */
const LINK_FLAGS = ['links', 'folder', 'seeds', 'protocol', 'incompleteGold', 'hitsAt'];

const RESOLVE_EXAMPLES = `
Examples:
  kgfuse resolve --source customers.csv --out crosswalk.csv --golden golden.csv
  kgfuse resolve --source crm.csv --source billing.csv --duplicate-free --previous crosswalk.csv --out crosswalk.csv`;

export function defineAlignCommand(program: Command): Command {
  const directoryOption = new Option('--folder <dir>', 'an OpenEA or DBP15K directory with both graphs and the seeds');
  const command = program
    .command('align')
    .description('align two graphs from files or Neo4j, without a server')
    .option('--left <file...>', 'the left graph: RDF, tables, triple lists or neo4j-admin CSV, optionally gzipped')
    .option('--right <file...>', 'the right graph')
    .addOption(directoryOption.conflicts(['left', 'right']))
    .option('--seeds <file>', 'known links: two columns of ids, owl:sameAs, SSSOM, the Alignment format, or an export')
    .addOption(createRulesFlag())
    .addOption(createModelFlag())
    .option('--save-model <file>', 'also write the trained model, as JSON')
    .addOption(createCommonFlag('method').default(DEFAULT_OPTIONS.method))
    .option('--top <n>', "also list each left entity's n best candidates", createIntegerParser(1000))
    .option('--out <file>', 'write the links to a .tsv, .csv, .jsonl, .nt, .sssom.tsv or .rdf file; add .gz to gzip')
    .option('--explain <file>', 'also write each link with its explanation, as JSON Lines')
    .option('--why <id...>', 'print why a left and a right id match or do not, for any number of such pairs')
    .option('--correspondences <file>', 'also write which relations, attributes and classes correspond, as JSON Lines')
    .addOption(createCommonFlag('cardinality'))
    .addOption(createCommonFlag('manyToOne'));
  for (const option of [...createRunOptions(), ...createSideOptions()]) command.addOption(option);
  return addMethodOptions(addNeo4jOptions(command))
    .optionsGroup('With iptranse:')
    .option('--embeddings <file>', 'also write the embedding of each entity and relation, as JSON Lines')
    .option('--test-triples <file...>', 'also evaluate graph completion on these held-out triples of the left graph');
}

export function defineResolveCommand(program: Command): Command {
  const command = program
    .command('resolve')
    .description('deduplicate one source, or link and deduplicate several, without a server')
    .addHelpText('after', RESOLVE_EXAMPLES);
  addSourceOptions(command)
    .optionsGroup('Output, as .csv, .tsv, .jsonl or .parquet:')
    .option('--out <file>', 'write the crosswalk: the cluster of each record. Default: TSV on standard output')
    .option('--golden <file>', 'also write the golden records: one row for each cluster')
    .option('--golden-sources', 'add the source and the record of each golden value')
    .option('--survivorship <file>', 'the rules that select the golden values: YAML or JSON')
    .option('--questions <file>', 'also write the pairs to review. With verdicts filled in, it is a file for --seeds')
    .option('--question-count <n>', 'the maximum number of those pairs', createIntegerParser(1_000_000), 100)
    .option('--why <id...>', 'print why two records, each ID or SOURCE:ID, are in one cluster or are not')
    .optionsGroup('Stable cluster ids:')
    .option('--previous <file>', 'keep the cluster ids of this earlier crosswalk, which may be the same file as --out')
    .option('--previous-encoding <name>', 'its encoding if not UTF-8')
    .option('--events <file>', 'also write the merges, splits and membership changes since then')
    .optionsGroup('Matching:')
    .option('--seeds <file>', 'known matches and rejections, which are always obeyed')
    .option('--seeds-encoding <name>', 'its encoding if not UTF-8')
    .addOption(createRulesFlag())
    .addOption(createModelFlag());
  for (const option of createRunOptions()) command.addOption(option);
  return command;
}

/** Creates the flags that `align` and `resolve` have in common. */
function createRunOptions(): Option[] {
  return [
    createCommonFlag('threshold').argParser(parseFloat).default(DEFAULT_OPTIONS.threshold),
    createCommonFlag('device').default(DEFAULT_OPTIONS.device),
    createCommonFlag('randomSeed')
      .argParser(createIntegerParser(2 ** 31 - 1))
      .default(DEFAULT_OPTIONS.randomSeed),
    createCommonFlag('threads').argParser(createIntegerParser(64)),
    new Option('--quiet', 'suppress progress output'),
    ...createPropertyOptions(),
  ];
}

export function defineEvaluateCommand(program: Command): Command {
  return program
    .command('evaluate')
    .description('score links against gold links, or clusters against gold clusters')
    .option('--links <file>', 'the output of `align --top 10`, or two columns of ids')
    .addOption(
      new Option('--clusters <file>', 'the output of `resolve`, or the columns id and cluster').conflicts(LINK_FLAGS),
    )
    .option('--gold <file...>', 'the gold links, in any format that `align --seeds` accepts, or the gold clusters')
    .addOption(
      new Option('--folder <dir>', 'an OpenEA or DBP15K directory with the gold links and the seeds').conflicts('gold'),
    )
    .option('--seeds <file>', "the aligner's seeds, which are not scored")
    .addOption(
      new Option('--protocol <name>', 'rank among all right entities (open), or among those with a gold link (closed)')
        .choices(PROTOCOLS)
        .default('open'),
    )
    .option('--incomplete-gold', 'score a match only if one of its entities has a gold link')
    .option('--hits-at <k,...>', 'the values of k for Hits@k; default: 1,10', parsePositiveIntegers)
    .option('--encoding <name>', 'the encoding of files that are not UTF-8, such as windows-1252')
    .option('--json', 'print the metrics as JSON');
}

export function defineDoctorCommand(program: Command): Command {
  return program.command('doctor').description('test each compute device, and report why any fails');
}
