import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readGraphWithReport, type ReadOptions } from '../../src/formats/read-graph.js';
import type { KnowledgeGraph } from '../../src/graph/model/knowledge-graph.js';
import { createTempDirectory } from './files.js';
import { listTriples } from './graphs.js';

type Files = Record<string, string | Uint8Array>;

export function writeTempFiles(files: Files) {
  const directory = createTempDirectory();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

/** Writes `files` to a temporary directory, and reads them as one graph. */
export async function readFiles(files: Files, options?: ReadOptions) {
  const directory = writeTempFiles(files);
  const sources = Object.keys(files).map((name) => ({ name, path: join(directory, name) }));
  const { graph, report } = await readGraphWithReport(sources, options);
  const skipped = report.files
    .flatMap((file) => file.skipped)
    .map(({ reason, count, example }) => [reason, count, example]);
  return { graph, report, skipped, statements: listStatements(graph) };
}

/** A line for each triple and value, sorted. A datatype is given by its last part. */
export function listStatements(graph: KnowledgeGraph) {
  const values = graph.literals.flatMap((literals, entity) =>
    literals.map(({ attribute, value, language, datatype }) => {
      const tag = language ? `@${language}` : datatype && `^^${datatype.split('#').at(-1)}`;
      return `${graph.entities[entity]} ${attribute} "${value}"${tag}`;
    }),
  );
  return [...listTriples(graph).map((triple) => triple.join(' ')), ...values].sort();
}
