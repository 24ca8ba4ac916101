import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../common/errors.js';
import type { IdPair } from '../../graph/model/knowledge-graph.js';
import { stripGzipExtension } from '../io/file-extensions.js';
import { withFileContext } from '../io/parse-error.js';
import { describeFileError, readText, toSource } from '../io/source.js';
import { forEachRecord, readIdLookup } from './benchmark-records.js';

/** The files of both graphs of a benchmark data set, and its training links. */
export interface BenchmarkFolder {
  readonly left: string[];
  readonly right: string[];
  readonly seeds: IdPair[];
}

const GRAPH_FILE_NAMES = ['rel_triples', 'attr_triples', 'ent_ids', 'rel_ids', 'triples'];
const LINK_FILE_NAMES = {
  training: ['train_links', 'sup_ent_ids', 'sup_pairs'],
  validation: ['valid_links'],
  test: ['test_links', 'ref_ent_ids', 'ref_pairs'],
};
const FOLD_DIRECTORY_PATTERN = /fold/;

/**
 * Lists the graph files of an OpenEA or DBP15K directory, and reads its training links (of the first fold) as seeds.
 */
export async function benchmarkFolder(directory: string): Promise<BenchmarkFolder> {
  const files = await listFiles(directory);
  const [left, right] = [1, 2].map((side) => GRAPH_FILE_NAMES.flatMap((name) => files.get(`${name}_${side}`) ?? []));
  if (left.length === 0 || right.length === 0) {
    throw new InputError(
      `${directory}: not a benchmark folder, which has rel_triples_1 and rel_triples_2 (OpenEA), or triples_1 and triples_2 (DBP15K)`,
    );
  }
  const seeds = await readBenchmarkLinks(directory, 'training');
  if (seeds.length === 0)
    throw new InputError(
      `${directory}: its file of training links is empty. To align without seeds, use --left and --right`,
    );
  return { left, right, seeds };
}

/**
 * Reads the links of one `split`, with DBP15K's numeric ids resolved to entity ids. Test and validation links are for
 * evaluation only. A missing validation file yields no links.
 */
export async function readBenchmarkLinks(directory: string, split: keyof typeof LINK_FILE_NAMES): Promise<IdPair[]> {
  const files = await listFiles(directory);
  const foldDirectory = [...files].find(([name]) => FOLD_DIRECTORY_PATTERN.test(name))?.[1];
  const linkFiles = foldDirectory === undefined ? files : await listFiles(join(foldDirectory, '1'));
  const file = LINK_FILE_NAMES[split].map((name) => linkFiles.get(name)).find((path) => path !== undefined);
  if (file === undefined) {
    if (split === 'validation') return [];
    throw new InputError(
      `${directory}: there are no ${split} links, in a file called ${LINK_FILE_NAMES[split].join(' or ')}`,
    );
  }
  const parseFile = <T>(path: string, parse: (text: AsyncIterable<string>) => Promise<T>): Promise<T> =>
    withFileContext(toSource(path), () => parse(readText(toSource(path), {})));
  const [getLeftId, getRightId] = await Promise.all(
    ['ent_ids_1', 'ent_ids_2'].map(async (name) => {
      const path = files.get(name);
      return path === undefined ? (id: string): string => id : parseFile(path, (text) => readIdLookup(text, name));
    }),
  );
  const links: IdPair[] = [];
  await parseFile(file, (text) =>
    forEachRecord(text, 2, ([left, right]) => links.push([getLeftId(left), getRightId(right)])),
  );
  return links;
}

/** Maps the name of each file in `directory`, without `.gz`, to its path. */
async function listFiles(directory: string): Promise<Map<string, string>> {
  try {
    return new Map((await readdir(directory)).sort().map((name) => [stripGzipExtension(name), join(directory, name)]));
  } catch (error) {
    throw new InputError(`${directory}: ${describeFileError(error)}`);
  }
}
