import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { DEVICES } from '../../src/compute/devices/device.js';
import { Random } from '../../src/compute/numeric/random.js';
import { readGraph } from '../../src/formats/read-graph.js';
import { readLinks } from '../../src/formats/read-links.js';
import type { IdPair, KnowledgeGraph } from '../../src/graph/model/knowledge-graph.js';
import { prepareRun, type RunOptions } from '../../src/linkage/align-graphs.js';
import { Embedder } from '../../src/linkage/methods/iptranse/embedder.js';
import { shareRelations } from '../../src/linkage/methods/iptranse/shared-relations.js';
import { createPairTable } from '../../src/linkage/pairs/pair-table.js';

export interface DataSet {
  left: KnowledgeGraph;
  right: KnowledgeGraph;
  seeds: IdPair[];
  test: IdPair[];
}

export async function readDataSet(
  directory: string,
  leftFiles = ['relations.nt.gz'],
  rightFiles = leftFiles,
): Promise<DataSet> {
  const readSide = (side: string, extensions: string[]) =>
    readGraph(extensions.map((extension) => join(directory, `${side}.${extension}`)));
  const readPairs = async (file: string) =>
    (await readLinks(join(directory, file))).links.map(({ left, right }): IdPair => [left, right]);
  return {
    left: await readSide('left', leftFiles),
    right: await readSide('right', rightFiles),
    // `readLinks` rejects an empty file.
    seeds: (await stat(join(directory, 'seeds.tsv'))).size > 0 ? await readPairs('seeds.tsv') : [],
    test: await readPairs('test.tsv'),
  };
}

/** IPTransE's embeddings without its alignment: all seeds share their vectors, and the right graph may be empty. */
export async function createEmbedder({ left, right, seeds }: Omit<DataSet, 'test'>, options: RunOptions) {
  const { input } = await prepareRun(left, right, { seeds }, { ...options, method: 'iptranse' });
  const relations = shareRelations(input.sources, [], createPairTable(input.labels.seeds, left.entities.length));
  const embedder = new Embedder({ ...input, device: DEVICES.cpu }, relations, undefined, new Random(1));
  const train = () => embedder.trainUntil(input.options.iptranse.epochs, { seeds: input.labels.seeds, softPairs: [] });
  return { embedder, train };
}
