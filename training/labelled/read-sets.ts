import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { groupBy } from '../../src/common/group-by.js';
import type { Dataset, Row } from '../dataset.js';

export interface LabelledSet extends Dataset {
  /** Whether the labels are clusters over any number of sources, rather than links between two. */
  readonly isClustered: boolean;
}

/** These cases are for evaluation only. */
const EXCLUDED_DIRECTORY = 'edge-cases';
const SIDE_FILE = /^(left|right)\.csv(\.gz)?$/;
const SOURCE_FILE = /^source-\d+\.csv(\.gz)?$/;
const LINK_FILE = /^(links|seeds|test)\.tsv$/;
const CLUSTER_FILE = 'clusters.tsv';

/** Returns the sorted paths, relative to `rootDirectory`, of the directories that contain a labelled table set. */
export async function findSetDirectories(rootDirectory: string, path = ''): Promise<string[]> {
  const entries = await readdir(join(rootDirectory, path), { withFileTypes: true });
  const paths = listTableFiles(entries.map(({ name }) => name)).length > 0 ? [path] : [];
  for (const entry of entries)
    if (entry.isDirectory() && entry.name !== EXCLUDED_DIRECTORY)
      paths.push(...(await findSetDirectories(rootDirectory, join(path, entry.name))));
  return paths.sort();
}

/** The first column of each table is its id. Rows that `clusters.tsv` omits are dropped. */
export async function readLabelledSet(rootDirectory: string, path: string): Promise<LabelledSet> {
  const directory = join(rootDirectory, path);
  const fileNames = await readdir(directory);
  const readFiles = (names: string[]): Promise<Row[][]> =>
    Promise.all(names.map((name) => readRows(join(directory, name))));
  const isClustered = fileNames.includes(CLUSTER_FILE);
  const tables = await readFiles(listTableFiles(fileNames));
  const labels = (
    await readFiles(isClustered ? [CLUSTER_FILE] : fileNames.filter((name) => LINK_FILE.test(name)))
  ).flat();
  const clusters = new Map(labels.map(([id, cluster]) => [id, cluster]));
  const getEntityKey = isClustered ? (id: string) => clusters.get(id) : findComponents(labels);
  const records = tables.flatMap((table, source) =>
    table.slice(1).map(([id, ...cells]) => ({ key: getEntityKey(id, source), source, cells })),
  );
  const groups = groupBy(records, ({ key }) => key);
  groups.delete(undefined);
  const entities = Array.from(groups.values(), (group) =>
    tables.map((_, source) => group.filter((record) => record.source === source).map(({ cells }) => cells)),
  );
  return { headers: tables.map(([header]) => header.slice(1)), entities, isClustered };
}

/** Returns the tables in source order, or none if `fileNames` are not a labelled set. */
function listTableFiles(fileNames: readonly string[]): string[] {
  if (fileNames.includes(CLUSTER_FILE)) return fileNames.filter((name) => SOURCE_FILE.test(name)).sort();
  const sideFiles = fileNames.filter((name) => SIDE_FILE.test(name)).sort();
  return sideFiles.length === 2 && fileNames.some((name) => LINK_FILE.test(name)) ? sideFiles : [];
}

async function readRows(path: string): Promise<Row[]> {
  const bytes = await readFile(path);
  const dialect = path.endsWith('.tsv') ? { delimiter: '\t', quote: false } : {};
  return parse(path.endsWith('.gz') ? gunzipSync(bytes) : bytes, { ...dialect, bom: true, skip_empty_lines: true });
}

/** Returns a function from a row to the key of its connected component under `links`. */
function findComponents(links: readonly Row[]): (id: string, side: number) => string {
  const parents = new Map<string, string>();
  const findRoot = (id: string, side: number): string => {
    let key = `${side}/${id}`;
    for (let parent = parents.get(key); parent !== undefined; parent = parents.get(key)) key = parent;
    return key;
  };
  for (const [leftId, rightId] of links) {
    const [leftRoot, rightRoot] = [findRoot(leftId, 0), findRoot(rightId, 1)];
    if (leftRoot !== rightRoot) parents.set(rightRoot, leftRoot);
  }
  return findRoot;
}
