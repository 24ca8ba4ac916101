import { readLinks } from '../../dist/index.js';
import { EXPORT_FILES } from '../../src/services/exports/export-files.js';
import { fetchExport } from '../../test/support/exports.js';
import { getParserName, parseWithBaseline } from './baseline-parsers.js';
import { getWriterName, prepareBaselineWriter } from './baseline-writers.js';
import type { Benchmark } from './benchmark.js';
import { runEmptyNode, runKgfuse } from './commands.js';
import { getTempPath, writeTempFile } from './inputs.js';
import { type AlignedServer, getAlignedServer, sendEmptyRequest } from './server-fixture.js';
import { type Fixture, memoizeByScope } from './setup.js';
import { measureInterleaved, measureMedian, measureMs } from './timing.js';

async function downloadExport({ client, alignment }: AlignedServer, name: string) {
  const response = await fetchExport(client, alignment, name);
  if (!response.ok) throw new Error(await response.text());
  return Buffer.from(await response.arrayBuffer());
}

/** Benchmarks the export `name`, and also reading it if it holds links or decisions. */
function createBenchmarks(name: string): Benchmark[] {
  const getFirstExport = memoizeByScope(async (fixture: Fixture) => {
    const aligned = await getAlignedServer(fixture);
    const start = performance.now();
    const bytes = await downloadExport(aligned, name);
    return { aligned, time: performance.now() - start, path: await writeTempFile(fixture, name, [bytes]) };
  });
  const exportBenchmark: Benchmark = {
    name: `Exporting ${name}`,
    baseline: `${getWriterName(name)}, and an empty request`,
    async measure(fixture) {
      const { aligned, time, path } = await getFirstExport(fixture);
      const write = await prepareBaselineWriter(path);
      return measureMedian(async (trial) => ({
        kgfuse: trial === 0 ? time : await measureMs(() => downloadExport(aligned, name)),
        baseline: await measureMs(() => sendEmptyRequest(aligned).then(write)),
      }));
    },
  };
  if (name.startsWith('fused')) return [exportBenchmark];
  const readBenchmark: Benchmark = {
    name: `Reading ${name}`,
    baseline: getParserName(name),
    async measure(fixture) {
      const { path } = await getFirstExport(fixture);
      return measureInterleaved(
        () => readLinks(path),
        () => parseWithBaseline([path]),
      );
    },
  };
  return [exportBenchmark, readBenchmark];
}

export const EXPORT_BENCHMARKS: Benchmark[] = [
  ...EXPORT_FILES.filter(({ content }) => content !== 'golden' && content !== 'crosswalk').flatMap(({ name }) =>
    createBenchmarks(name),
  ),
  {
    name: '`kgfuse export` of links.tsv',
    baseline: '`node -e 0`, and the download',
    async measure(fixture) {
      const aligned = await getAlignedServer(fixture);
      const args = [
        aligned.alignment,
        '--server',
        aligned.client.url,
        '--out',
        await getTempPath(fixture, 'exported.tsv'),
      ];
      return measureInterleaved(
        () => runKgfuse('export', ...args),
        () => runEmptyNode().then(() => downloadExport(aligned, 'links.tsv')),
      );
    },
  },
];
