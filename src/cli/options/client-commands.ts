// The flags of the commands that are clients of a running server.
import { type Command, Option } from 'commander';
import type { Neo4jSource } from '../../formats/neo4j/database/source.js';
import type { ReadOptions } from '../../formats/read-graph.js';
import type { CardinalityOption } from '../../linkage/task/cardinality.js';
import type { PropertyOptions } from '../../linkage/task/options/property-options.js';
import { createCommonFlag, createModelFlag, createPropertyOptions, createRulesFlag } from './method-options.js';
import { createSideOptions, type SideFlags } from './side-options.js';
import { createReadOptions, createSourceOptions } from './source-options.js';

export interface ClientFlags {
  /** The server's URL. */
  readonly server: string;
}

type SourceFlags = Omit<ReadOptions & Partial<Neo4jSource>, 'onProgress' | 'connection'>;

export interface ImportFlags extends ClientFlags, SourceFlags, SideFlags, Partial<PropertyOptions> {
  readonly name?: string;
  readonly dryRun?: boolean;
  readonly run?: boolean;
  readonly draft?: boolean;
  readonly quiet?: boolean;
  readonly refresh?: string;
  readonly force?: boolean;
  /** The files of all sources. `parseSourceFlags` separates them. */
  readonly source?: string[];
  readonly sourceName?: string;
  readonly duplicateFree?: boolean;
  readonly left?: string[];
  readonly right?: string[];
  readonly folder?: string;
  readonly seeds?: string;
  readonly cardinality?: CardinalityOption;
  readonly manyToOne?: boolean;
  readonly rules?: string;
  readonly model?: string;
  readonly decisions?: string;
  readonly alignment?: string;
  readonly overrule?: boolean;
  readonly confirmMatches?: boolean;
}

export interface ExportFlags extends ClientFlags {
  readonly out?: string;
  readonly rejections?: boolean;
  readonly goldenSources?: boolean;
  /** The ids or names of further alignments for the fused graph. */
  readonly include?: readonly string[];
}

const SINGLE_GRAPH_FLAGS = ['labels', 'refresh'];
const TWO_GRAPH_FLAGS = ['left', 'right', 'folder', 'cardinality', 'manyToOne'];
const ALIGNMENT_FLAGS = [...TWO_GRAPH_FLAGS, 'seeds', 'rules'];

const IMPORT_EXAMPLES = `
Examples:
  kgfuse import people.csv --dry-run
  kgfuse import --left crm.xlsx --right wikidata.nt.gz --seeds known.sssom.tsv --run
  kgfuse import crm-week-2.xlsx --refresh crm.xlsx --run`;

export function defineImportCommand(program: Command): Command {
  const command = program
    .command('import')
    .description('import a graph, a new version of a graph, an alignment or decisions into a running server')
    .argument('[file...]', 'the files of one graph')
    .option('--name <name>', 'the name of the new graph or alignment')
    .option('--dry-run', 'report what was parsed and what would change, and store nothing')
    .addOption(
      new Option('--run', 'then start a run, and report the new, changed and removed links').conflicts('dryRun'),
    )
    .addOption(
      new Option('--draft', 'like --run, but the run does not become current until it is promoted')
        .implies({ run: true })
        .conflicts('dryRun'),
    )
    .option('--quiet', 'suppress progress output')
    .addOption(createServerOption())
    .addHelpText('after', IMPORT_EXAMPLES);

  command
    .optionsGroup('A new version of a graph:')
    .addOption(new Option('--refresh <graph>', 'the id or name of the graph').conflicts('name'))
    .option('--force', 'refresh even if over 20% of the graph would be lost, or its ids may identify other entities');

  command
    .optionsGroup('Two graphs and their alignment:')
    .addOption(
      new Option('--left <file...>', 'the left graph: files, or an id such as Graph:1').conflicts(SINGLE_GRAPH_FLAGS),
    )
    .addOption(new Option('--right <file...>', 'the right graph: files, or an id').conflicts(SINGLE_GRAPH_FLAGS))
    .addOption(
      new Option('--folder <dir>', 'an OpenEA or DBP15K directory').conflicts([...SINGLE_GRAPH_FLAGS, 'left', 'right']),
    )
    .option('--seeds <file>', 'known links, or a history of decisions')
    .addOption(createRulesFlag().conflicts(SINGLE_GRAPH_FLAGS))
    .addOption(createCommonFlag('cardinality'))
    .addOption(createCommonFlag('manyToOne'));
  for (const option of createSideOptions()) command.addOption(option.conflicts('decisions'));

  command.optionsGroup('Sources to resolve, each as files or an id, and followed by its input options:');
  for (const option of createSourceOptions())
    command.addOption(option.conflicts([...SINGLE_GRAPH_FLAGS, ...TWO_GRAPH_FLAGS, 'decisions']));

  command.optionsGroup("A new alignment's first run, whose options later runs inherit:");
  for (const option of [...createPropertyOptions(), createModelFlag()]) command.addOption(option);

  command
    .optionsGroup('Decisions:')
    .addOption(
      new Option('--decisions <file>', 'a file of matches and rejections').conflicts([
        ...SINGLE_GRAPH_FLAGS,
        ...ALIGNMENT_FLAGS,
        'dryRun',
      ]),
    )
    .option('--alignment <alignment>', 'the id or name of the alignment; optional if the server has only one')
    .option('--overrule', 'replace existing decisions that conflict with the file')
    .option('--confirm-matches', 'also import predicted matches as confirmed');

  command.optionsGroup('Input:');
  // One encoding for both graphs would corrupt the text of whichever is UTF-8.
  for (const option of createReadOptions())
    command.addOption(option.name() === 'encoding' ? option.conflicts(TWO_GRAPH_FLAGS) : option);
  return command
    .option(
      '--labels <label...>',
      "instead of files, read the nodes with any of these labels from the server's source Neo4j",
    )
    .option('--id-property <name...>', 'the id property of those nodes')
    .option('--ids-by-label', 'prefix each id with its label, as in Person/1 and Company/1');
}

export function defineExportCommand(program: Command): Command {
  return program
    .command('export')
    .description(
      "download an alignment's links, decisions, golden records, crosswalk or fused graph from a running server",
    )
    .argument('[alignment]', 'the id or name of the alignment; optional if the server has only one')
    .option(
      '--out <file>',
      'links: .tsv, .csv, .jsonl, .nt, .sssom.tsv or .rdf; the history: decisions.jsonl; golden records: golden.csv, .tsv, .jsonl or .parquet; the crosswalk: crosswalk.csv and so on; the fused graph: .nq or .neo4j.zip. Add .gz to gzip. Default: TSV on standard output',
    )
    .option('--rejections', 'with links, also list rejected pairs and entities that have no counterpart')
    .option('--golden-sources', 'with golden records, also give the source and the record id of each value')
    .option(
      '--include <alignments...>',
      'with the fused graph, also include the links and graphs of these alignments, by id or name',
    )
    .addOption(createServerOption());
}

export function defineDeleteCommand(program: Command): Command {
  return program
    .command('delete')
    .description('delete graphs, alignments or runs from a running server')
    .argument(
      '<id...>',
      'ids such as Run:7, Alignment:3 or Graph:1. Deleting an alignment deletes its runs and decisions',
    )
    .addOption(createServerOption());
}

function createServerOption(): Option {
  return new Option('--server <url>', 'the URL of the server; the token, if it requires one, is read from KGFUSE_TOKEN')
    .env('KGFUSE_URL')
    .default('http://localhost:4000');
}
