import { type PassThrough, Readable } from 'node:stream';
import { memoize } from '../../common/memoize.js';
import { getLocalName } from '../../graph/text/names.js';
import type { FusedGraph } from './fused-graph.js';
import type { FusedNode } from './fused-node-builder.js';
import { formatEntityId, NodeColumns, reserveUniqueName } from './node-columns.js';

const RELATIONSHIP_HEADER = [':START_ID', ':END_ID', ':TYPE', 'relation:string', 'graphs:string[]'];
/** neo4j-admin fails on a row that does not fit into its read buffer. */
const DEFAULT_READ_BUFFER_BYTES = 4 * 2 ** 20;

/**
 * Yields a zip archive of neo4j-admin's node and relationship files, both from one snapshot, and of the arguments that
 * import them.
 */
export async function* exportNeo4jArchive(graph: FusedGraph): AsyncGenerator<Uint8Array> {
  const [{ ZipFile }, columns] = await Promise.all([import('yazl'), NodeColumns.scan(graph)]);
  const usedTypes = new Set<string>();
  const getRelationshipType = memoize((relation: string) => reserveUniqueName(getLocalName(relation), usedTypes));
  const getRelationshipRows = ({ members, edges }: FusedNode): string[][] =>
    edges.map(({ relation, target, graphs }) => [
      formatEntityId(members[0], 'FusedEntity'),
      formatEntityId(target, 'FusedEntity'),
      getRelationshipType(relation),
      relation,
      graphs.map((id) => `Graph:${id}`).join(columns.separator),
    ]);
  const files = {
    'import.args': [formatImportArguments(columns)],
    'nodes.csv': formatCsv(columns.getHeader(), graph.readNodes('literals'), (node) => [columns.getCells(node)]),
    'relationships.csv': formatCsv(RELATIONSHIP_HEADER, graph.readNodes('neighbours'), getRelationshipRows),
  };

  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  const inputs = Object.entries(files).map(([name, text]) => {
    // yazl reads the inputs sequentially, and does not handle their errors.
    const input = Readable.from(text, { objectMode: false }).on('error', (error) => output.destroy(error));
    zip.addReadStream(input, name, { forceZip64Format: true });
    return input;
  });
  zip.end();
  try {
    yield* output;
  } finally {
    for (const input of inputs) input.destroy();
  }
}

function formatImportArguments({ separator, maxRowBytes }: NodeColumns): string {
  const code = separator.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  // Recent versions of neo4j-admin cannot resolve a file name without a directory.
  const lines = ['--nodes=./nodes.csv', '--relationships=./relationships.csv', '--multiline-fields=true'];
  if (maxRowBytes > DEFAULT_READ_BUFFER_BYTES) lines.push(`--read-buffer-size=${2 * maxRowBytes}`);
  return `${[...lines, `--array-delimiter=U+${code}`].join('\n')}\n`;
}

async function* formatCsv(
  header: readonly string[],
  pages: AsyncIterable<FusedNode[]>,
  getRows: (node: FusedNode) => (string | undefined)[][],
): AsyncGenerator<string> {
  yield formatCsvLine(header);
  for await (const nodes of pages) yield nodes.flatMap(getRows).map(formatCsvLine).join('');
}

/** neo4j-admin reads an empty cell as a missing value, and `""` as an empty string. */
function formatCsvLine(cells: readonly (string | undefined)[]): string {
  return `${cells.map((cell) => (cell === undefined ? '' : `"${cell.replaceAll('"', '""')}"`)).join(',')}\n`;
}
