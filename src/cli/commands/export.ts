import { InputError } from '../../common/errors.js';
import { buildExportPath, EXPORT_FILES, type ExportFile, isFusedGraph } from '../../services/exports/export-files.js';
import { ServerClient } from '../client/server-client.js';
import { openOutput } from '../io/output.js';
import type { ExportFlags } from '../options/client-commands.js';
import { onStopSignal } from '../process/stop-signals.js';

/** @param idOrName Identifies the alignment. It may be undefined if the server has only one. */
export async function runExportCommand(idOrName: string | undefined, flags: ExportFlags): Promise<void> {
  const { out, rejections, goldenSources, include = [] } = flags;
  const isGzipped = /\.gz$/i.test(out ?? '');
  const file = findExportFile(out ?? 'links.tsv');
  if (rejections && !file.hasLinks) throw new InputError('--rejections applies only to links');
  if (goldenSources && file.content !== 'golden')
    throw new InputError('--golden-sources applies only to golden records: --out must end like golden.csv');
  if (include.length > 0 && !isFusedGraph(file))
    throw new InputError('--include applies only to the fused graph: --out must end in .nq or .zip');
  const writeOutput = await openOutput(out, []);
  const server = new ServerClient(flags.server);
  const { id, name } = await server.findResource('alignment', idOrName);
  const includedAlignments = await Promise.all(include.map((included) => server.findResource('alignment', included)));
  const includedAlignmentIds = includedAlignments.map((alignment) => alignment.id);
  const response = await server.sendRequest(
    buildExportPath(id, file, {
      isGzipped,
      withRejections: rejections,
      withSources: goldenSources,
      includedAlignmentIds,
    }),
  );

  // Failing the stream deletes the incomplete file.
  onStopSignal(() => response.destroy(new InputError('The export was interrupted')), { once: true });
  async function* readBody(): AsyncGenerator<Uint8Array> {
    try {
      yield* response;
    } catch (error) {
      if (error instanceof InputError) throw error;
      const consequence = out === undefined ? 'the output is incomplete' : `${out} was not written`;
      throw new InputError(`The download failed, so ${consequence}. The server log may have the cause`, 'UNAVAILABLE');
    }
  }
  await writeOutput(readBody(), { isCompressed: isGzipped });
  if (out !== undefined) console.error(`Wrote ${file.name} of ${id} (${name}) to ${out}`);
}

function findExportFile(path: string): ExportFile {
  const uncompressedPath = path.toLowerCase().replace(/\.gz$/, '');
  const file = EXPORT_FILES.find(({ suffix }) => uncompressedPath.endsWith(suffix));
  if (file) return file;
  const suffixes = EXPORT_FILES.map(({ suffix }) => suffix).join(', ');
  throw new InputError(`${path}: unknown export. The name must end in one of ${suffixes}, with or without .gz`);
}
