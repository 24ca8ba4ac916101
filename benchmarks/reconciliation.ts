// Reconciles each row of a case's left table against its right one, as OpenRefine would, and scores the results.
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { readGraph } from '../src/formats/read-graph.js';
import { readLinks } from '../src/formats/read-links.js';
import { getLabels } from '../src/graph/text/names.js';
import { MAX_QUERIES_PER_BATCH } from '../src/server/routes/reconciliation/request-parser.js';
import { Client } from '../test/support/client.js';
import { launchCli } from '../test/support/command.js';
import { formatMarkdownTable } from './support/tables.js';

const { positionals: cases, values } = parseArgs({
  allowPositionals: true,
  // Tuning looks only at the rows of seeds.tsv.
  options: { rows: { type: 'string', default: 'test' } },
});

async function reconcileAll(url: string, queries: [id: string, query: object][]) {
  const results = new Map<string, { id: string; match: boolean }[]>();
  for (let offset = 0; offset < queries.length; offset += MAX_QUERIES_PER_BATCH) {
    const batch = queries.slice(offset, offset + MAX_QUERIES_PER_BATCH);
    const body = new URLSearchParams({ queries: JSON.stringify({ ...batch.map(([, query]) => query) }) });
    const response = await fetch(url, { method: 'POST', body });
    if (!response.ok) throw new Error(await response.text());
    const resultsByKey: any = await response.json();
    batch.forEach(([id], key) => results.set(id, resultsByKey[key].result));
  }
  return results;
}

async function* measureCase(client: Client, directory: string) {
  const [left, right] = await Promise.all(['left.csv', 'right.csv'].map((file) => readGraph([join(directory, file)])));
  const graph = await client.importGraph(new File([await readFile(join(directory, 'right.csv'))], 'right.csv'));
  const { reconciliationUrl } = await client.get(`{ graph(id: "${graph}") { reconciliationUrl } }`);
  const readNamedLinks = async (name: string) => (await readLinks(join(directory, `${name}.tsv`), {})).links;
  const gold = new Map<string, string[]>();
  for (const link of await readNamedLinks(values.rows))
    gold.set(link.left, [...(gold.get(link.left) ?? []), link.right]);
  const seeded = new Set((await readNamedLinks('seeds')).map((link) => link.left));
  // Rows without a counterpart are queried too, since a match for one is a false positive.
  const isQueried = (id: string) => gold.has(id) || (values.rows === 'test' && !seeded.has(id));
  const sharedAttributes = new Set(right.literals.flat().map(({ attribute }) => attribute));

  for (const withProperties of [false, true]) {
    const queries = left.entities.flatMap((id, entity): [string, object][] => {
      const [query = ''] = getLabels(left.literals[entity]).labels;
      const others = left.literals[entity].filter(
        ({ attribute, value }) => sharedAttributes.has(attribute) && value !== query,
      );
      const properties = withProperties ? others.map(({ attribute, value }) => ({ pid: attribute, v: value })) : [];
      return isQueried(id) ? [[id, { query, properties }]] : [];
    });
    const start = performance.now();
    const results = [...(await reconcileAll(reconciliationUrl, queries))];
    const seconds = (performance.now() - start) / 1000;
    const countHits = (rows: typeof results, count: number) =>
      rows.filter(([id, candidates]) =>
        candidates.slice(0, count).some((candidate) => gold.get(id)?.includes(candidate.id)),
      ).length;
    const matched = results.filter(([, candidates]) => candidates.at(0)?.match);
    const fractions = [1, 5].map((count) => countHits(results, count) / gold.size);
    fractions.push(countHits(matched, 1) / matched.length, countHits(matched, 1) / gold.size);
    yield [
      `${basename(directory)}, ${withProperties ? 'with properties' : 'names alone'}`,
      String(queries.length),
      ...fractions.map((fraction) => fraction.toFixed(3)),
      (queries.length / seconds).toFixed(0),
    ];
  }
}

const directory = await mkdtemp(join(tmpdir(), 'kgfuse-benchmark-'));
const server = launchCli(['serve', '--port', '0', '--data-dir', directory], { NEO4J_URI: process.env.NEO4J_URI ?? '' });
process.on('SIGINT', server.pressCtrlC);
try {
  const client = new Client(await server.waitForUrl());
  const rows: string[][] = [];
  for (const caseDirectory of cases) for await (const row of measureCase(client, caseDirectory)) rows.push(row);
  const header = ['Case', 'Queries', 'Hits@1', 'Hits@5', 'Match precision', 'Match recall', 'Queries a second'];
  console.log(formatMarkdownTable(header, rows));
} finally {
  server.pressCtrlC();
  await server.ended;
  await rm(directory, { recursive: true });
}
