import { iterateRanges } from '../../common/batches.js';
import { detectTableFormat, encodeTable } from '../../formats/flat-table.js';
import { findExportedDecisions } from '../../storage/repositories/decisions.js';
import { exportCrosswalk, exportGoldenTable } from './export-cluster-tables.js';
import { type ExportContext, loadPairSourceNames } from './export-context.js';
import type { ExportFile } from './export-files.js';
import { exportLinks } from './export-links.js';
import { exportNeo4jArchive } from './export-neo4j-archive.js';
import { exportQuads } from './export-quads.js';
import { FusedGraph } from './fused-graph.js';

const DECISIONS_PER_READ = 1000;

/** Yields all decisions as JSON Lines. The log is append-only, so `decisionCount` defines the snapshot. */
async function* exportHistory(context: ExportContext): AsyncGenerator<string> {
  const { database, alignment } = context;
  const sourceNames = await loadPairSourceNames(context);
  for await (const slice of iterateRanges(alignment.decisionCount, DECISIONS_PER_READ)) {
    const decisions = await findExportedDecisions(database, alignment.id, slice, sourceNames);
    yield decisions.map((decision) => `${JSON.stringify(decision)}\n`).join('');
  }
}

/** Takes the snapshot that an export will contain, and returns its content, which is generated lazily. */
export async function openExport(
  { name, content }: ExportFile,
  context: ExportContext,
): Promise<AsyncIterable<string | Uint8Array>> {
  switch (content) {
    case 'history':
      return exportHistory(context);
    case 'golden':
      return encodeTable(await exportGoldenTable(context), detectTableFormat(name));
    case 'crosswalk':
      return encodeTable(await exportCrosswalk(context), detectTableFormat(name));
    case 'quads':
      return exportQuads(await FusedGraph.load(context), context.alignment);
    case 'archive':
      return exportNeo4jArchive(await FusedGraph.load(context));
    default:
      return exportLinks(context, content);
  }
}
