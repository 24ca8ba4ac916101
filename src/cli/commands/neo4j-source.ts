import { addErrorPrefix, InputError } from '../../common/errors.js';
import type { Connection } from '../../common/neo4j-connection.js';
import { readNeo4jGraph } from '../../formats/read-graph.js';
import type { KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import type { Side } from '../../graph/model/side.js';
import { printWarning } from '../io/console.js';
import type { Neo4jFlags } from '../options/side-options.js';
import type { NodeFlags } from '../options/source-options.js';

/** The names by which the user refers to one graph of a command. */
interface GraphNames {
  /** In messages, such as `The left graph`. */
  readonly title: string;
  /** Such as `--left-`. */
  readonly flagPrefix: string;
  /** Such as `LEFT_NEO4J`. */
  readonly variablePrefix: string;
}

/** Reads the graph of `side` from Neo4j. Returns undefined if that side has no labels flag, and so is in files. */
export function readSideFromNeo4j(
  side: Side,
  flags: Neo4jFlags & { readonly quiet?: boolean },
): Promise<KnowledgeGraph | undefined> {
  const nodeFlags = {
    labels: flags[`${side}Labels`],
    neo4j: flags[`${side}Neo4j`],
    database: flags[`${side}Database`],
    idProperty: flags[`${side}IdProperty`],
    idsByLabel: flags[`${side}IdsByLabel`],
  };
  const names = { title: `The ${side} graph`, flagPrefix: `--${side}-`, variablePrefix: `${side.toUpperCase()}_NEO4J` };
  return readNodes(nodeFlags, names, flags.quiet);
}

/** Like `readSideFromNeo4j`, for the source of a resolution at `index`. */
export function readSourceFromNeo4j(
  index: number,
  flags: NodeFlags,
  isQuiet?: boolean,
): Promise<KnowledgeGraph | undefined> {
  const names = { title: `Source ${index + 1}`, flagPrefix: '--', variablePrefix: `SOURCE${index + 1}_NEO4J` };
  return readNodes(flags, names, isQuiet);
}

async function readNodes(flags: NodeFlags, names: GraphNames, isQuiet = false): Promise<KnowledgeGraph | undefined> {
  const { labels, idProperty, idsByLabel } = flags;
  if (!labels) return undefined;
  const connection = resolveConnection(flags, names);
  const { graph, report } = await readNeo4jGraph({ connection, labels, idProperty, idsByLabel }).catch(
    (error: unknown) => {
      throw addErrorPrefix(names.title, error);
    },
  );
  const [{ idColumn, warnings }] = report.files;
  if (!isQuiet) console.error(`${names.title} has its ids from ${String(idColumn)}.`);
  for (const warning of warnings) printWarning(warning);
  return graph;
}

/** Flags take precedence over the graph's variables, such as LEFT_NEO4J_DATABASE, and those over NEO4J_*. */
function resolveConnection(flags: NodeFlags, { flagPrefix, variablePrefix: prefix }: GraphNames): Connection {
  const { env } = process;
  const getVariable = (name: string): string | undefined => env[`${prefix}_${name}`] ?? env[`NEO4J_${name}`];

  const uri = flags.neo4j ?? env.NEO4J_URI;
  if (!uri) throw new InputError(`${flagPrefix}labels needs a URI, in ${flagPrefix}neo4j or NEO4J_URI`);
  if (uri.includes('@'))
    throw new InputError(`Give the user and password in ${prefix}_USERNAME and ${prefix}_PASSWORD, not in the URI`);

  // NEO4J_PASSWORD belongs to NEO4J_URI, and must not be sent to another server.
  const allowsDefaultPassword = !env.NEO4J_URI || uri === env.NEO4J_URI;
  const password = allowsDefaultPassword ? getVariable('PASSWORD') : env[`${prefix}_PASSWORD`];
  if (password === undefined) {
    const hint = allowsDefaultPassword ? ' or NEO4J_PASSWORD' : '. NEO4J_PASSWORD is only for the server in NEO4J_URI';
    throw new InputError(`${flagPrefix}labels needs a password, in ${prefix}_PASSWORD${hint}`);
  }

  const database = flags.database ?? (getVariable('DATABASE') || undefined);
  return { uri, username: getVariable('USERNAME') || 'neo4j', password, database };
}
