import { readGraph, readNeo4jGraph } from '../../dist/index.js';
import { selectResult } from '../../test/support/client.js';
import { getParserName, parseWithBaseline } from './baseline-parsers.js';
import type { Benchmark } from './benchmark.js';
import { runEmptyNode, runKgfuse } from './commands.js';
import { readAsFile } from './first-pair.js';
import { GRAPH_FILES } from './graph-files.js';
import { getGraphPair, writeTempFile } from './inputs.js';
import { getServer, SOURCE_LABELS } from './server-fixture.js';
import { type Fixture, memoizeByScope } from './setup.js';
import { measureInterleaved, measureMs } from './timing.js';

/** Storing is the same for all formats, and "Uploading both graphs" has it at full size. */
const UPLOAD_SIZE_DIVISOR = 10;
/** Any parser reads JSON-LD ten times more slowly than the rest. */
const READ_SIZE_DIVISORS: Record<string, number> = { 'JSON-LD': 10 };

async function writeFiles(fixture: Fixture, format: string) {
  const paths = [];
  for (const [name, generateChunks] of Object.entries(GRAPH_FILES[format]))
    paths.push(await writeTempFile(fixture, name, generateChunks(fixture.entityCount)));
  return paths;
}

/** Returns the duration of `importGraph`. The graph is then deleted, outside the measurement. */
async function measureImport(fixture: Fixture, importGraph: () => Promise<string>) {
  let graph = '';
  const time = await measureMs(async () => (graph = await importGraph()));
  await (await getServer(fixture)).client.delete(graph);
  return time;
}

async function measureUpload(fixture: Fixture, paths: string[]) {
  const { client } = await getServer(fixture);
  return measureImport(fixture, async () => client.importGraph(...(await Promise.all(paths.map(readAsFile)))));
}

function createBenchmarks(format: string): Benchmark[] {
  const parser = getParserName(Object.keys(GRAPH_FILES[format])[0]);
  return [
    {
      name: `Reading ${format}`,
      baseline: parser,
      sizeDivisor: READ_SIZE_DIVISORS[format],
      async measure(fixture) {
        const paths = await writeFiles(fixture, format);
        return measureInterleaved(
          () => readGraph(paths),
          () => parseWithBaseline(paths),
        );
      },
    },
    {
      name: `Uploading ${format}`,
      baseline: `${parser}, and an UNWIND loop`,
      sizeDivisor: UPLOAD_SIZE_DIVISOR,
      async measure(fixture) {
        const paths = await writeFiles(fixture, format);
        const write = (await getServer(fixture)).baselineNeo4j.prepareGraphWriter(await readGraph(paths));
        return {
          kgfuse: await measureUpload(fixture, paths),
          baseline: await measureMs(() => parseWithBaseline(paths).then(write)),
        };
      },
    },
  ];
}

let sourceCount = 0;

/** A foreign graph in the server's database, with the baselines for reading and writing it. */
const getSourceGraph = memoizeByScope(async (fixture: Fixture) => {
  const { baselineNeo4j } = await getServer(fixture);
  const label = SOURCE_LABELS[sourceCount++];
  const writeMs = await measureMs(baselineNeo4j.prepareGraphWriter((await getGraphPair(fixture)).left, label));
  const read = async () => {
    await baselineNeo4j.run(`MATCH (n:${label}) RETURN properties(n)`);
    await baselineNeo4j.run(`MATCH (a:${label})-[r]->(b:${label}) RETURN a.id, type(r), b.id`);
  };
  return {
    source: { connection: baselineNeo4j.connection, labels: [label], idProperty: 'id' },
    read,
    writeMs,
  };
});

const OTHER_IMPORT_BENCHMARKS: Benchmark[] = [
  {
    name: 'Reading from Neo4j',
    baseline: 'The driver',
    async measure(fixture) {
      const { source, read } = await getSourceGraph(fixture);
      return measureInterleaved(() => readNeo4jGraph(source), read);
    },
  },
  {
    name: 'Importing from Neo4j',
    baseline: 'The driver, and an UNWIND loop',
    async measure(fixture) {
      const [{ client }, { source, read, writeMs }] = [await getServer(fixture), await getSourceGraph(fixture)];
      const mutation = `mutation { importGraph(labels: "${source.labels[0]}", idProperty: "id") ${selectResult('Graph')} }`;
      const kgfuse = await measureImport(fixture, async () => (await client.get(mutation)).id);
      return { kgfuse, baseline: (await measureMs(read)) + writeMs };
    },
  },
  {
    name: '`kgfuse import`',
    baseline: '`node -e 0`, and the upload',
    async measure(fixture) {
      const [{ client }, paths] = [await getServer(fixture), await writeFiles(fixture, 'N-Triples')];
      const command = async () => String(/Graph:\d+/.exec(await runKgfuse('import', ...paths, '--server', client.url)));
      return {
        kgfuse: await measureImport(fixture, command),
        baseline: (await measureMs(runEmptyNode)) + (await measureUpload(fixture, paths)),
      };
    },
  },
];

export const IMPORT_BENCHMARKS: Benchmark[] = [
  ...Object.keys(GRAPH_FILES).flatMap(createBenchmarks),
  ...OTHER_IMPORT_BENCHMARKS.map((benchmark) => ({ ...benchmark, sizeDivisor: UPLOAD_SIZE_DIVISOR })),
];
