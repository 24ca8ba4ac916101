// Aligns generated pairs of graphs with hubs and 30,000 relations, and shows how time and memory grow with their size.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { readLinks } from '../src/formats/read-links.js';
import { evaluate } from '../src/index.js';
import { generateGraphPair, generateNTripleLines } from '../test/support/graphs.js';
import { measureShellCommand } from './support/measure-command.js';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { named: { type: 'boolean' } } });

async function generateInputs(directory: string, size: number) {
  const { left, right, links } = generateGraphPair({
    size,
    triplesPerEntity: 6.25,
    relationCount: 30_000,
    hasNames: values.named,
  });
  const seeds = links.slice(0, 0.3 * size);
  await writeFile(join(directory, 'left.nt'), generateNTripleLines(left));
  await writeFile(join(directory, 'right.nt'), generateNTripleLines(right));
  await writeFile(join(directory, 'seeds.tsv'), seeds.map((seed) => seed.join('\t')).join('\n'));
  return { triples: left.triples.subject.length, seeds, gold: links };
}

for (const size of positionals.length > 0 ? positionals.map(Number) : [100_000, 1_000_000]) {
  const directory = await mkdtemp(join(tmpdir(), 'kgfuse-scale-'));
  try {
    const { triples, seeds, gold } = await generateInputs(directory, size);
    const files = ['left', 'right'].map((side) => `--${side} "${directory}/${side}.nt"`).join(' ');
    const out = join(directory, 'links.tsv');
    const cost = measureShellCommand(
      `node dist/cli/main.js align ${files} --seeds "${directory}/seeds.tsv" --out "${out}"`,
      directory,
    );
    const { f1 } = evaluate({ links: (await readLinks(out)).links, gold, seeds }).matches;
    console.log({ entities: size, triples, ...cost, f1 });
  } finally {
    await rm(directory, { recursive: true });
  }
}
