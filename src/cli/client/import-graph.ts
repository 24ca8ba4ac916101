import { basename } from 'node:path';
import { formatEnumName } from '../../common/enum-name.js';
import { readGraphWithReport } from '../../formats/read-graph.js';
import type { ImportFlags } from '../options/client-commands.js';
import { CHANGES_SELECTION, type ImportResult, printImportResult, REPORT_SELECTION } from './import-report.js';
import type { ImportSession } from './import-session.js';
import type { Mutation } from './multipart.js';
import type { NamedResource } from './server-client.js';

type ImportedGraph = NamedResource & { readonly version: ImportResult & { readonly number: number } };

const GRAPH_FRAGMENT = `... on Graph { id name version { number ${REPORT_SELECTION} ${CHANGES_SELECTION} } }`;
const PREVIEW_FRAGMENT = `... on ImportPreview { doubts ${REPORT_SELECTION} ${CHANGES_SELECTION} }`;
const VERSION_QUERY = 'query ($id: ID!) { graph(id: $id) { version { number } } }';

/**
 * Imports or refreshes one graph, and prints its import report. Returns its id, or undefined for a dry run.
 * @param step Distinguishes the two graphs of one command in the session.
 */
export async function importGraph(
  session: ImportSession,
  files: string[],
  flags: ImportFlags,
  step = 'graph',
): Promise<string | undefined> {
  const { server } = session;
  const graphId = flags.refresh === undefined ? undefined : (await server.findResource('graph', flags.refresh)).id;
  const title = files.length > 0 ? basename(files[0]) : (flags.labels?.join(', ') ?? graphId ?? '');
  const sendWithSource = <Result>(
    name: string,
    args: Mutation['args'],
    fragment: string,
    step?: string,
  ): Promise<Result> =>
    session.sendMutation(
      { name, args: { ...args, ...buildSourceArguments(files, flags) }, fragment },
      { step, progressTitle: flags.quiet ? undefined : title },
    );
  const previewImport = (): Promise<ImportResult> =>
    sendWithSource('previewImport', { graphId: ['ID', graphId] }, PREVIEW_FRAGMENT);
  const refreshGraph = (): Promise<ImportedGraph> =>
    sendWithSource(
      'refreshGraph',
      { graphId: ['ID!', graphId], force: ['Boolean!', flags.force] },
      GRAPH_FRAGMENT,
      step,
    );
  const refreshUnlessCurrent = async (): Promise<ImportedGraph> => {
    const before = await server.query<{ version: { number: number } }>(VERSION_QUERY, { id: graphId });
    const graph = await refreshGraph();
    // An unchanged version is the replay of an interrupted command, which another refresh may have superseded.
    if (graph.version.number > before.version.number || !hasChanges(await previewImport())) return graph;
    await session.discardSteps([step]);
    return refreshGraph();
  };

  if (flags.dryRun) {
    const needsServer = graphId !== undefined || flags.labels !== undefined;
    const preview: ImportResult = await (needsServer ? previewImport() : readGraphWithReport(files, flags));
    printImportResult(`${title}: a dry run, which stored nothing`, preview);
    return undefined;
  }
  const { id, name, version } = await (graphId === undefined
    ? sendWithSource<ImportedGraph>('importGraph', { name: ['String', flags.name] }, GRAPH_FRAGMENT, step)
    : refreshUnlessCurrent());
  printImportResult(`${id}  ${name}${version.number > 1 ? `, now at version ${version.number}` : ''}`, version);
  return id;
}

function hasChanges({ changes }: ImportResult): boolean {
  return Object.values(changes ?? {}).some((count) => typeof count === 'number' && count > 0);
}

function buildSourceArguments(files: string[], flags: ImportFlags): Mutation['args'] {
  return {
    files: ['[File!]!', files],
    format: ['GraphFormat', flags.format && formatEnumName(flags.format)],
    idColumn: ['String', flags.idColumn],
    sheet: ['String', flags.sheet],
    baseIri: ['String', flags.baseIri],
    encoding: ['String', flags.encoding],
    labels: ['[String!]', flags.labels],
    idProperty: ['[String!]', flags.idProperty],
    idsByLabel: ['Boolean', flags.idsByLabel],
  };
}
