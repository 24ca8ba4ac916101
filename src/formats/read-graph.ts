import { GraphBuilder } from '../graph/graph-builder.js';
import type { KnowledgeGraph } from '../graph/model/knowledge-graph.js';
import { detectGraphFormat, GRAPH_FORMATS, type GraphFormat } from './graph-formats.js';
import type { ReaderOptions } from './io/graph-file.js';
import { withFileContext } from './io/parse-error.js';
import { buildReadReport, FileReporter, type GraphWithReport } from './io/read-report.js';
import { getFileSize, readText, type Source, toSource } from './io/source.js';
import type { Neo4jSource } from './neo4j/database/source.js';
import type { KeyedTable, GraphReaderContext } from './table/keys/keyed-table.js';

export interface ReadOptions extends ReaderOptions {
  /** The format of all the files. By default it is detected from each file's name and content. */
  readonly format?: GraphFormat;
  /** Called with the bytes read so far and the total size of the files, both as they are on disk. */
  readonly onProgress?: (bytesRead: number, bytesTotal: number) => void;
}

export interface WarningOptions {
  /** Called with each warning about dropped or ambiguous data. The default is `process.emitWarning`. */
  readonly onWarning?: (warning: string) => void;
}

/** Reads files into one graph. Each file's extension selects its format, and may be followed by `.gz`. */
export async function readGraph(
  files: readonly (string | Source)[],
  options: ReadOptions & WarningOptions = {},
): Promise<KnowledgeGraph> {
  const { onWarning = (warning: string): void => process.emitWarning(warning) } = options;
  const { graph, reporters } = await readFiles(files, options);
  for (const warning of reporters.flatMap((reporter) => reporter.buildReport().warnings)) onWarning(warning);
  return graph;
}

/** `readGraph`, with a report on each file. The warnings are returned in the report, and not emitted. */
export async function readGraphWithReport(
  files: readonly (string | Source)[],
  options: ReadOptions = {},
): Promise<GraphWithReport> {
  const { graph, reporters } = await readFiles(files, options);
  return { graph, report: buildReadReport(graph, reporters) };
}

/** Reads the nodes with the given labels, and the relationships between them, in a read-only transaction. */
export async function readNeo4jGraph(source: Neo4jSource): Promise<GraphWithReport> {
  // Loaded lazily: the driver takes longer to load than a small job on files takes to run.
  return (await import('./neo4j/database/read-database.js')).readDatabaseGraph(source);
}

async function readFiles(
  files: readonly (string | Source)[],
  options: ReadOptions,
): Promise<{ graph: KnowledgeGraph; reporters: FileReporter[] }> {
  const sources = files.map(toSource).sort((a, b) => a.name.localeCompare(b.name, 'en'));
  const sourceFormats = sources.map((source) => detectGraphFormat(source, options.format));
  const reporters = sources.map(({ name }, index) => new FileReporter(name, sourceFormats[index]));
  const sizes = await Promise.all(sources.map(getFileSize));
  const totalBytes = sizes.reduce((sum, size) => sum + size, 0);
  const builder = new GraphBuilder();
  const queuedTables: KeyedTable[] = [];
  let completedBytes = 0;
  for (const [index, source] of sources.entries()) {
    const reportProgress = (bytes: number): void =>
      options.onProgress?.(completedBytes + Math.min(bytes, sizes[index]), totalBytes);
    const file: GraphReaderContext = {
      options,
      builder,
      sources,
      sourceFormats,
      source,
      byteCount: sizes[index],
      idScope: sources.length > 1 ? `${index + 1}.` : '',
      reporter: reporters[index],
      queuedTables,
      reportProgress,
      openText: () => readText(source, options, reportProgress),
    };
    file.reporter.trackDuplicates(builder);
    await withFileContext(source, () => GRAPH_FORMATS[sourceFormats[index]].read(file));
    reportProgress(sizes[index]);
    completedBytes += sizes[index];
  }
  if (queuedTables.length > 0) await (await import('./table/add-tables.js')).addQueuedTables(queuedTables.splice(0));
  const allSources = toSource(sources.map(({ name }) => name).join(', ') || 'No file was given');
  return withFileContext(allSources, () => {
    const graph = builder.build();
    if (graph.entities.length === 0) throw new Error('the graph is empty');
    return Promise.resolve({ graph, reporters });
  });
}
