// Times TransE's training loop beside other programs', with the paper's settings.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { createEmbedder, readDataSet } from './support/data-set.js';
import { measureShellCommand } from './support/measure-command.js';
import { formatMarkdownTable } from './support/tables.js';

const RUN_COUNT = 3;

const program = new Command('npm run bench:transe --')
  .argument('<directory>', 'holds left.relations.nt.gz, right.relations.nt.gz, seeds.tsv and test.tsv')
  .option('--epochs <n>', 'the first epochs update most, and so are the slowest', Number, 30)
  .option('--peer <name=command...>', 'a shell command with {epochs}, whose last line is its triples a second')
  .parse();
const { epochs, peer: peers = [] } = program.opts<{ epochs: number; peer?: string[] }>();
const data = await readDataSet(program.args[0]);

async function runKgfuse() {
  const { train } = await createEmbedder(data, {
    device: 'cpu',
    iptranse: { preset: 'paper', embedding: 'transe', epochs },
  });
  const start = performance.now();
  await train();
  const triples = epochs * (data.left.triples.subject.length + data.right.triples.subject.length);
  return {
    speed: (1000 * triples) / (performance.now() - start),
    megabytes: process.resourceUsage().maxRSS * 1.024e-3,
  };
}

function runPeer(command: string) {
  const tempDirectory = mkdtempSync(join(tmpdir(), 'kgfuse-benchmark-'));
  try {
    const { megabytes } = measureShellCommand(
      `${command.replaceAll('{epochs}', String(epochs))} > '${tempDirectory}/speed'`,
      tempDirectory,
    );
    return { speed: Number(readFileSync(join(tempDirectory, 'speed'), 'utf8').trim().split('\n').at(-1)), megabytes };
  } finally {
    rmSync(tempDirectory, { recursive: true });
  }
}

const tools = [
  { name: 'kgfuse', run: runKgfuse },
  ...peers.map((peer) => ({ name: peer.split('=', 1)[0], run: () => runPeer(peer.slice(peer.indexOf('=') + 1)) })),
].map((tool) => ({ ...tool, results: [] as ReturnType<typeof runPeer>[] }));
for (let run = 0; run < RUN_COUNT; run++) for (const tool of tools) tool.results.push(await tool.run());
const medians = tools.map(({ results }) => results.sort((a, b) => a.speed - b.speed)[RUN_COUNT >> 1]);
const rows = medians.map(({ speed, megabytes }, index) => [
  tools[index].name,
  (speed / 1e6).toFixed(2),
  `${(medians[0].speed / speed).toFixed(1)}×`,
  megabytes === undefined ? 'unknown' : `${megabytes.toFixed(0)} MB`,
]);
console.log(formatMarkdownTable(['Tool', 'Million triples a second', 'kgfuse ÷ it', 'Peak memory'], rows));
