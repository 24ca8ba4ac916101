import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { log } from '../../common/log.js';
import { createTwoGraphScope } from '../../domain/model/alignment.js';
import { DEFAULT_OPTIONS } from '../../linkage/task/options/linkage-options.js';
import { createUploadDirectory, removeUploadDirectory } from '../../services/requests/uploads.js';
import type { Services } from '../../services/services.js';
import { findAlignments } from '../../storage/repositories/alignments.js';
import { findGraphs, listGraphIds } from '../../storage/repositories/graphs.js';
import { hasEnded } from '../../storage/repositories/run-record.js';
import { findRunsOfAlignments } from '../../storage/repositories/runs.js';

const LEFT_GRAPH_NAME = 'Demo: countries-list (MIT)';
const RIGHT_GRAPH_NAME = 'Demo: world-countries (ODbL)';
const ALIGNMENT_NAME = 'Demo: countries of the world';

/** Imports and aligns the demo graphs, unless the store has other graphs. Skips the steps that are already done. */
export async function loadDemo(
  { database, eventLog, alignmentService, graphService, runService }: Services,
  signal: AbortSignal,
): Promise<void> {
  const graphs = await findGraphs(database, await listGraphIds(database));
  const existingAlignment = (await findAlignments(database)).at(0);
  if (graphs.some(({ name }) => name !== LEFT_GRAPH_NAME && name !== RIGHT_GRAPH_NAME)) return;
  if (existingAlignment && (await findRunsOfAlignments(database, [existingAlignment.id])).length > 0) return;

  log.info('Loading and aligning the demo…');
  const { buildCountriesListTriples, buildWorldCountriesTriples } = await import('./demo-graphs.js');
  const findOrImportGraph = async (name: string, buildTriples: () => string): Promise<number> =>
    graphs.find((graph) => graph.name === name)?.id ?? importTriples(name, buildTriples(), graphService);
  const left = await findOrImportGraph(LEFT_GRAPH_NAME, buildCountriesListTriples);
  const right = await findOrImportGraph(RIGHT_GRAPH_NAME, buildWorldCountriesTriples);
  const alignmentId =
    existingAlignment?.id ??
    (await alignmentService.importAlignment({
      name: ALIGNMENT_NAME,
      ...createTwoGraphScope(left, right),
      cardinalityOption: 'one-to-one',
      seeds: [],
    }));
  const { method, randomSeed } = DEFAULT_OPTIONS;
  const run = await runService.startRun(alignmentId, { method, randomSeed, options: '{}' });
  for await (const event of eventLog.follow(alignmentId, run.firstEvent, signal)) {
    if (event.kind === 'progress' && hasEnded(event.status)) return;
  }
}

/** Writes `triples` to a temporary file, because the import job reads from disk. Returns the graph's id. */
async function importTriples(name: string, triples: string, graphService: Services['graphService']): Promise<number> {
  const directory = await createUploadDirectory();
  const file = { name: 'demo.nt', path: join(directory, 'demo.nt') };
  try {
    await writeFile(file.path, triples);
    return await graphService.importGraph({ name, files: [file] });
  } finally {
    await removeUploadDirectory(directory);
  }
}
