// Times each device that works here: a training step of each model, and each method from files to links.
import { createWriteStream } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { evaluateFiles } from '../src/cli/commands/evaluate.js';
import { resolvePackageFile } from '../src/common/package-file.js';
import { type Device, DEVICES } from '../src/compute/devices/device.js';
import { buildAttentionGraph } from '../src/compute/models/node-ranking/attention-graph.js';
import { createGnn } from '../src/compute/models/node-ranking/gnn.js';
import { initializeWeights } from '../src/compute/models/node-ranking/model.js';
import { measureThroughput } from '../src/compute/models/transe/microbenchmark.js';
import { Random } from '../src/compute/numeric/random.js';
import { runSelfTest } from '../src/compute/self-test.js';
import { generateGraphPair, generateNTripleLines } from '../test/support/graphs.js';
import { measureShellCommand, quoteShellWords } from './support/measure-command.js';
import { formatMarkdownTable } from './support/tables.js';

const program = new Command('npm run bench:devices --')
  .option('--data <directory>', 'align dfb237-1 and dbp15k-zh-en from this directory, and not generated graphs')
  .option('--scale <factor>', 'of what is generated', Number, 1)
  .parse();
const { data, scale } = program.opts<{ data?: string; scale: number }>();

/** Draws `count` integers below `bound`, skewed to model the hubs of a real graph. */
function drawSkewed(random: Random, count: number, bound: number) {
  return new Int32Array(count).map(() => Math.floor(bound * random.next() ** 3));
}

/** The first call, which compiles the shaders, is not measured. */
async function measureSecondsPerCall(work: () => Promise<unknown>, callCount: number) {
  await work();
  const start = performance.now();
  for (let call = 0; call < callCount; call++) await work();
  return (performance.now() - start) / 1000 / callCount;
}

async function measureAttentionStep(device: Device) {
  const [random, nodes, edges, width] = [new Random(1), 300_000 * scale, 1_000_000 * scale, 16];
  const drawUniform = (count: number) => new Int32Array(count).map(() => random.nextInt(nodes));
  const graph = buildAttentionGraph(
    { source: drawUniform(edges), target: drawSkewed(random, edges, nodes), type: drawSkewed(random, edges, 30_000) },
    nodes,
  );
  const features = { width, values: new Float32Array(nodes * width).map(() => random.nextNormal()) };
  const gnn = await createGnn(
    graph,
    features,
    { positiveNodes: drawUniform(nodes / 3), negativeNodes: drawUniform(nodes / 3), margin: 4 },
    device,
  );
  const weights = initializeWeights(gnn.shapes, random);
  return { seconds: await measureSecondsPerCall(() => gnn.objective(weights, []), 5).finally(gnn.dispose) };
}

const tempDirectory = await mkdtemp(join(tmpdir(), 'kgfuse-benchmark-'));

async function generateInputs() {
  const { left, right, links } = generateGraphPair({
    size: 20_000 * scale,
    hasNames: true,
    triplesPerEntity: 12,
    relationCount: 200,
  });
  for (const [side, graph] of Object.entries({ left, right }))
    await pipeline(generateNTripleLines(graph), createWriteStream(join(tempDirectory, `${side}.nt`)));
  const lines = links.map((link) => `${link.join('\t')}\n`);
  await writeFile(join(tempDirectory, 'seeds.tsv'), lines.splice(0, 0.3 * links.length));
  await writeFile(join(tempDirectory, 'test.tsv'), lines);
}

function createRunBenchmark(method: string, set: string, leftFiles: string[], rightFiles = leftFiles) {
  return async ({ name }: Device) => {
    const getPath = (file: string) => join(data ? join(data, set) : tempDirectory, file);
    const getSidePaths = (side: string, files: string[]) =>
      (data ? files.map((file) => `${file}.nt.gz`) : ['nt']).map((file) => getPath(`${side}.${file}`));
    const [links, seeds] = [join(tempDirectory, 'links.tsv'), getPath('seeds.tsv')];
    const input = [
      '--left',
      ...getSidePaths('left', leftFiles),
      '--right',
      ...getSidePaths('right', rightFiles),
      '--seeds',
      seeds,
    ];
    const command = [process.execPath, fileURLToPath(resolvePackageFile('dist/cli/main.js')), 'align', ...input];
    const { seconds } = measureShellCommand(
      quoteShellWords([...command, '--method', method, '--device', name, '--top', '1', '--out', links]),
      tempDirectory,
    );
    return { seconds, hits1: (await evaluateFiles({ links, seeds, gold: [getPath('test.tsv')] })).ranking.hits[1] };
  };
}

const NAMED_GRAPH_FILES: [string[], string[]] = [
  ['relations', 'translated-names'],
  ['relations', 'names'],
];
const JOBS: Record<string, (device: Device) => Promise<{ seconds: number; hits1?: number }>> = {
  'TransE, a million triples': async (device) => ({
    seconds: 1e6 / (await measureThroughput(device, 500_000 * scale, 60)),
  }),
  'A step of the attention network': measureAttentionStep,
  iptranse: createRunBenchmark('iptranse', 'dfb237-1', ['relations']),
  epea: createRunBenchmark('epea', 'dbp15k-zh-en', ...NAMED_GRAPH_FILES),
  'soft-pcg': createRunBenchmark('soft-pcg', 'dbp15k-zh-en', ...NAMED_GRAPH_FILES),
};

try {
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`);
  const devices: Device[] = [];
  for (const device of Object.values(DEVICES).reverse()) {
    const { works, detail } = await runSelfTest(device);
    console.log(`${device.name}: ${works ? '' : 'left out, as '}${detail}`);
    if (works) devices.push(device);
  }
  if (!data) await generateInputs();
  const rows: string[][] = [];
  for (const [job, run] of Object.entries(JOBS)) {
    const results: Awaited<ReturnType<typeof run>>[] = [];
    for (const device of devices) results.push(await run(device));
    const cells = results.map(({ seconds, hits1 }, index) => [
      seconds < 1 ? `${(1000 * seconds).toPrecision(3)} ms` : `${seconds.toFixed(1)} s`,
      ...(index > 0 ? [`${(results[0].seconds / seconds).toFixed(1)}×`] : []),
      ...(hits1 === undefined ? [] : [`Hits@1 ${hits1.toFixed(3)}`]),
    ]);
    rows.push([job, ...cells.map((cell) => cell.join(', '))]);
  }
  console.log(formatMarkdownTable(['Job', ...devices.map(({ name }) => name)], rows));
} finally {
  await rm(tempDirectory, { recursive: true });
}
