// The flags that exist once for the left graph and once for the right graph.
import { type Command, Option } from 'commander';
import { GRAPH_FORMAT_NAMES, type GraphFormat } from '../../formats/graph-formats.js';
import type { ReadOptions } from '../../formats/read-graph.js';
import { type Side, SIDES } from '../../graph/model/side.js';

/** The flag `--left-<name>` and its counterpart `--right-<name>`. */
type PerSide<Name extends string, Value> = Readonly<Partial<Record<`${Side}${Name}`, Value>>>;

export type SideFlags = PerSide<'Sheet' | 'IdColumn' | 'Encoding', string> &
  PerSide<'Format', GraphFormat> & { readonly seedsEncoding?: string };

export type Neo4jFlags = PerSide<'Neo4j' | 'Database', string> &
  PerSide<'Labels' | 'IdProperty', string[]> &
  PerSide<'IdsByLabel', boolean>;

/** Creates the flags that control how each side's files and the seeds are parsed. */
export function createSideOptions(): Option[] {
  const optionFactories: ((side: Side) => Option)[] = [
    (side) =>
      new Option(
        `--${side}-format <name>`,
        `the format of the ${side} files, if their names do not determine it`,
      ).choices(GRAPH_FORMAT_NAMES),
    (side) =>
      new Option(
        `--${side}-sheet <name>`,
        `the sheet of a ${side} workbook (default: the first), or the path of an array in JSON`,
      ),
    (side) => new Option(`--${side}-id-column <name>`, `the id column of the ${side} table`),
    (side) =>
      new Option(`--${side}-encoding <name>`, `the encoding of the ${side} files if not UTF-8, such as windows-1252`),
  ];
  return [
    ...optionFactories.flatMap((createOption) => SIDES.map(createOption)),
    new Option('--seeds-encoding <name>', 'the encoding of the seed file if not UTF-8'),
  ];
}

/** Returns the parser options of `side`. Its own flags take precedence over those for both sides. */
export function getReadOptions(side: Side, flags: SideFlags & ReadOptions): ReadOptions {
  return {
    format: flags[`${side}Format`] ?? flags.format,
    encoding: flags[`${side}Encoding`],
    idColumn: flags[`${side}IdColumn`] ?? flags.idColumn,
    sheet: flags[`${side}Sheet`] ?? flags.sheet,
  };
}

/** Adds the flags that read either graph from Neo4j instead of files. */
export function addNeo4jOptions(command: Command): Command {
  command.optionsGroup('From Neo4j, with the password in LEFT_NEO4J_PASSWORD, RIGHT_NEO4J_PASSWORD or NEO4J_PASSWORD:');
  for (const side of SIDES) {
    const options = [
      new Option(`--${side}-labels <label...>`, `read the ${side} graph from the nodes with any of these labels`),
      new Option(`--${side}-neo4j <uri>`, 'such as bolt://localhost:7687; default: NEO4J_URI'),
      new Option(`--${side}-database <name>`, "default: NEO4J_DATABASE, or the user's home database"),
      new Option(`--${side}-id-property <name...>`, 'default: a unique property, or one named id, uri or iri'),
      new Option(`--${side}-ids-by-label`, 'prefix each id with its label, as in Person/1 and Company/1'),
    ];
    for (const option of options) command.addOption(option.conflicts([side, 'folder']));
  }
  return command;
}
