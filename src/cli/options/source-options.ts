// The flags that exist once for each source of a resolution. They apply to the source that they follow.
import { Command, Option } from 'commander';
import { InputError } from '../../common/errors.js';
import { GRAPH_FORMAT_NAMES } from '../../formats/graph-formats.js';
import type { ReadOptions } from '../../formats/read-graph.js';

/** The flags that select the nodes of one graph in Neo4j. */
export interface NodeFlags {
  readonly labels?: string[];
  readonly neo4j?: string;
  readonly database?: string;
  readonly idProperty?: string[];
  readonly idsByLabel?: boolean;
}

/** A source has either `source` or `labels`. */
export interface SourceFlags extends Omit<ReadOptions, 'onProgress'>, NodeFlags {
  /** Its files. */
  readonly source?: string[];
  readonly sourceName?: string;
  readonly duplicateFree?: boolean;
}

/** Matches the arguments that start a source. */
const SOURCE_START = /^--(source|labels)(=|$)/;

/** Creates `--source`, and the flags of a source that are not options for reading it. */
export function createSourceOptions(): Option[] {
  return [
    new Option('--source <file...>', 'the files of one source; repeat it for each source'),
    new Option('--source-name <name>', "its name; default: its first file's base name"),
    new Option('--duplicate-free', 'it has at most one record of each real thing'),
  ];
}

/** Creates the flags that control how files are parsed. */
export function createReadOptions(): Option[] {
  return [
    new Option('--format <name>', 'the format, if the file names do not determine it').choices(GRAPH_FORMAT_NAMES),
    new Option('--id-column <name>', 'the id column of a table'),
    new Option('--sheet <name>', 'the sheet of a workbook (default: the first), or the path of an array in JSON'),
    new Option('--base-iri <iri>', 'the base for relative IRIs'),
    new Option('--encoding <name>', 'the encoding of files that are not UTF-8, such as windows-1252'),
  ];
}

export function addSourceOptions(command: Command): Command {
  command.optionsGroup('Sources. An option applies to the source that it follows, or before the first source to all:');
  for (const option of [...createSourceOptions(), ...createReadOptions()]) command.addOption(option);
  return command
    .optionsGroup('A source in Neo4j, with the password in NEO4J_PASSWORD, or SOURCE2_NEO4J_PASSWORD for the second:')
    .option('--labels <label...>', 'instead of --source, read a source from the nodes with any of these labels')
    .option('--neo4j <uri>', 'such as bolt://localhost:7687; default: NEO4J_URI')
    .option('--database <name>', "default: NEO4J_DATABASE, or the user's home database")
    .option('--id-property <name...>', 'default: a unique property, or one named id, uri or iri')
    .option('--ids-by-label', 'prefix each id with its label, as in Person/1 and Company/1');
}

/**
 * Returns the flags of each source. Commander merges the values of a repeated flag, so each source's arguments are
 * parsed again separately.
 * @param args The arguments of a command, which commander has validated.
 */
export function parseSourceFlags(args: readonly string[]): SourceFlags[] {
  const segments: string[][] = [[]];
  for (const argument of args) {
    if (SOURCE_START.test(argument)) segments.push([]);
    segments[segments.length - 1].push(argument);
  }
  const [sharedFlags, ...sources] = segments.map((segment) => {
    const parser = addSourceOptions(new Command());
    parser.parseOptions(segment);
    return parser.opts<SourceFlags>();
  });
  if (sharedFlags.sourceName !== undefined)
    throw new InputError('--source-name must follow the --source that it names');
  return sources.map((flags) => ({ ...sharedFlags, ...flags }));
}
