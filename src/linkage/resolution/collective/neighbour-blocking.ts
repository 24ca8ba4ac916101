import { createPairInterner, internPair } from '../../../compute/numeric/pair-interner.js';
import { IntList } from '../../../graph/collections/int-list.js';
import { expandRowIndexes, gather, groupByKey } from '../../../graph/collections/typed-arrays.js';
import { SparseAccumulator } from '../../indexes/sparse-accumulator.js';
import type { ClusteredEdges } from './clustered-edges.js';
import type { NodeTexts } from './node-texts.js';

const HITS_PER_NODE = 5;
const MIN_RELATIVE_SCORE = 0.25;
/** A key of more nodes selects none of them. With the limit on edges, it makes blocking linear despite hubs. */
const MAX_BLOCK_SIZE = 24;
/** Each of a node's rarest edges is combined with each of the first words of its name. */
const MAX_COMBINED_EDGE_COUNT = 4;
const MAX_COMBINED_WORD_COUNT = 4;
const NONE = -1;

/**
 * Calls `onPair` for each node and the few others that share the most blocking keys with it. A key is a neighbour's
 * cluster, the acronym of a name, or a cluster together with a word of the name, which is selective even for a hub.
 */
export function blockByNeighbours(
  clusteredEdges: ClusteredEdges,
  texts: NodeTexts,
  onPair: (node: number, otherNode: number) => void,
): void {
  const { start, keys, keyCount } = collectKeys(clusteredEdges, texts);
  const nodeCount = start.length - 1;
  const blocks = groupByKey(keys, keyCount);
  const blockNodes = gather(expandRowIndexes(start), blocks.items);
  const accumulator = new SparseAccumulator(nodeCount, HITS_PER_NODE);
  const scales = new Float32Array(nodeCount).fill(1);
  for (let node = 0; node < nodeCount; node++) {
    for (let index = start[node]; index < start[node + 1]; index++) {
      const [from, to] = [blocks.start[keys[index]], blocks.start[keys[index] + 1]];
      if (to - from > 1 && to - from <= MAX_BLOCK_SIZE) accumulator.addAll(blockNodes, from, to, 1 / (to - from));
    }
    scales[node] = 0;
    for (const hit of accumulator.extractTop(scales, MIN_RELATIVE_SCORE)) onPair(node, hit);
    scales[node] = 1;
  }
}

/** Returns the distinct keys of each node, in compressed sparse row form. */
function collectKeys(
  { edges, possibleClusters }: ClusteredEdges,
  { textStart, wordStart, words, acronyms }: NodeTexts,
): { start: Int32Array; keys: Int32Array; keyCount: number } {
  const interner = createPairInterner();
  const start = new Int32Array(edges.start.length);
  const [keys, lastNodeByKey] = [new IntList(), new IntList()];
  const addKey = (node: number, cluster: number, word: number): void => {
    const key = internPair(interner, cluster, word);
    if (key === lastNodeByKey.length) lastNodeByKey.push(NONE);
    if (lastNodeByKey.at(key) !== node) keys.push(key);
    lastNodeByKey.set(key, node);
  };
  acronyms.forEach((acronym, node) => {
    for (let edge = edges.start[node]; edge < edges.start[node + 1]; edge++) {
      addKey(node, possibleClusters[edge], NONE);
      if (acronym === NONE || edge >= edges.start[node] + MAX_COMBINED_EDGE_COUNT) continue;
      addKey(node, possibleClusters[edge], acronym);
      const from = wordStart[textStart[node] + 1];
      for (let index = from; index < Math.min(wordStart[textStart[node] + 2], from + MAX_COMBINED_WORD_COUNT); index++)
        addKey(node, possibleClusters[edge], words[index]);
    }
    if (acronym !== NONE) addKey(node, NONE, acronym);
    start[node + 1] = keys.length;
  });
  return { start, keys: keys.view(), keyCount: interner.size };
}
