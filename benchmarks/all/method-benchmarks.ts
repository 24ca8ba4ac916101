import { parseWithBaseline } from './baseline-parsers.js';
import type { Benchmark } from './benchmark.js';
import { runKgfuse, runNode } from './commands.js';
import { uploadAndReview } from './first-pair.js';
import { getGraphPair, getTempPath } from './inputs.js';
import { deleteAll, getAlignedServer, getServer } from './server-fixture.js';
import { type Fixture, memoizeByScope } from './setup.js';
import { writeBaselineGraphs, writeBaselinePcg } from './storage-baselines.js';
import { measureMs } from './timing.js';

const SLOW_METHODS = ['epea', 'iptranse'];
/** They also need ten seeds. */
const SLOW_SIZES = { sizeDivisor: 10, minSize: 50 };

/** Runs in a new process, as the command line does. `callMs` excludes Node's start-up and the import. */
async function measureLibrary(fixture: Fixture, method: string) {
  const options = JSON.stringify({ ...(await getGraphPair(fixture)).files, method });
  const script = `import { align, writeLinks } from 'kgfuse';
    const start = performance.now();
    await writeLinks(${JSON.stringify(await getTempPath(fixture, 'by-library.tsv'))}, (await align(${options})).links());
    process.stdout.write(String(performance.now() - start));`;
  let callMs = 0;
  const processMs = await measureMs(async () => (callMs = Number(await runNode(script))));
  return { callMs, processMs };
}

async function measureCommand(fixture: Fixture, method: string) {
  const { left, right, seeds } = (await getGraphPair(fixture)).files;
  const files = [
    '--left',
    ...left,
    '--right',
    ...right,
    '--seeds',
    seeds,
    '--out',
    await getTempPath(fixture, 'by-command.tsv'),
  ];
  return measureMs(() => runKgfuse('align', '--method', method, ...files));
}

/** A slow method's alignment is deleted at once, since no other benchmark uses it. */
async function measureServerSteps(fixture: Fixture, method: string) {
  if (!SLOW_METHODS.includes(method)) return (await getAlignedServer(fixture)).elapsedMs;
  const { client } = await getServer(fixture);
  const uploaded = await uploadAndReview(client, (await getGraphPair(fixture)).files, method.toUpperCase());
  await deleteAll(client, uploaded);
  return uploaded.elapsedMs;
}

function createBenchmarks(method: string): Benchmark[] {
  const library = memoizeByScope((fixture: Fixture) => measureLibrary(fixture, method));
  const command = memoizeByScope((fixture: Fixture) => measureCommand(fixture, method));
  const steps = memoizeByScope((fixture: Fixture) => measureServerSteps(fixture, method));
  const benchmarks: Benchmark[] = [
    {
      name: `${method}: the library`,
      baseline: 'N3.js, only parsing the files',
      async measure(fixture) {
        const { left, right } = (await getGraphPair(fixture)).files;
        return {
          kgfuse: (await library(fixture)).callMs,
          baseline: await measureMs(() => parseWithBaseline([...left, ...right])),
        };
      },
    },
    {
      name: `${method}: the command line`,
      baseline: 'A script that calls the library',
      measure: async (fixture) => ({ kgfuse: await command(fixture), baseline: (await library(fixture)).processMs }),
    },
    {
      name: `${method}: GraphQL, \`startRun\` to first reviewable pair`,
      baseline: 'The command line',
      async measure(fixture) {
        const { created, firstPair } = await steps(fixture);
        return { kgfuse: firstPair - created, baseline: await command(fixture) };
      },
    },
  ];
  if (SLOW_METHODS.includes(method)) return benchmarks.map((benchmark) => ({ ...benchmark, ...SLOW_SIZES }));
  return [...benchmarks, ...createFirstRunBenchmarks(command)];
}

/** The remaining steps of the default method on the server. */
function createFirstRunBenchmarks(command: (fixture: Fixture) => Promise<number>): Benchmark[] {
  return [
    {
      name: 'Upload to first reviewable pair',
      baseline: 'The command line',
      measure: async (fixture) => ({
        kgfuse: (await getAlignedServer(fixture)).elapsedMs.firstPair,
        baseline: await command(fixture),
      }),
    },
    {
      name: 'Uploading both graphs',
      baseline: 'An UNWIND loop',
      measure: async (fixture) => ({
        kgfuse: (await getAlignedServer(fixture)).elapsedMs.uploaded,
        baseline: (await writeBaselineGraphs(fixture)).time,
      }),
    },
    {
      name: "All storing: the upload, the run's results, and the wait for complete projections",
      baseline: 'UNWIND loops',
      async measure(fixture) {
        const { elapsedMs, projectionMs } = await getAlignedServer(fixture);
        const baseline = (await writeBaselineGraphs(fixture)).time + (await writeBaselinePcg(fixture)).time;
        return { kgfuse: elapsedMs.uploaded + elapsedMs.SUCCEEDED - elapsedMs.STORING_PAIRS + projectionMs, baseline };
      },
    },
    {
      name: "Storing a run's pairs and PCG, and any nodes that the upload left",
      baseline: 'An UNWIND loop',
      async measure(fixture) {
        const { elapsedMs } = await getAlignedServer(fixture);
        return {
          kgfuse: elapsedMs.SUCCEEDED - elapsedMs.STORING_PAIRS,
          baseline: (await writeBaselinePcg(fixture)).time,
        };
      },
    },
  ];
}

export const METHOD_BENCHMARKS = ['soft-pcg', ...SLOW_METHODS].flatMap(createBenchmarks);
