import { type IdPair, indexEntities, type KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import { foldText } from '../../graph/text/fold.js';
import { romaniseText } from '../../graph/text/romanise.js';
import { buildTokenIndex } from '../indexes/token-index.js';
import { findUnambiguousHits } from '../indexes/token-search.js';
import { Vocabulary } from '../indexes/vocabulary.js';
import type { EntityPair } from '../pairs/pair-table.js';

/** Entities are numbered by a hash of their ids, so the first are an unbiased sample. */
const SAMPLE_SIZE = 2000;
const MIN_COSINE = 0.5;

/**
 * A sample of pairs that are probable matches without `excludedAttributes` (one set for each graph), against which
 * those attributes can be tested: `knownLinks`, and the entities whose other values select each other unambiguously.
 */
export function findSupportedPairs(
  graphs: readonly KnowledgeGraph[],
  excludedAttributes: readonly ReadonlySet<string>[],
  knownLinks: readonly IdPair[],
): EntityPair[] {
  // A known link replaces the text match of its left entity.
  return [...new Map([...findTextMatches(graphs, excludedAttributes), ...sampleKnownPairs(graphs, knownLinks)])];
}

function findTextMatches(
  graphs: readonly KnowledgeGraph[],
  excludedAttributes: readonly ReadonlySet<string>[],
): EntityPair[] {
  const vocabulary = new Vocabulary();
  const [left, right] = graphs.map(({ literals }, side) =>
    vocabulary.collectTermSets(literals.length, (entity) => {
      for (const { attribute, value } of literals[entity])
        if (!excludedAttributes[side].has(attribute)) vocabulary.addWords(romaniseText(foldText(value)));
    }),
  );
  const isLeftSmaller = left.start.length <= right.start.length;
  const index = isLeftSmaller
    ? buildTokenIndex(left, right, vocabulary.size)
    : buildTokenIndex(right, left, vocabulary.size);
  const hits = findUnambiguousHits(index, SAMPLE_SIZE).filter(({ cosine }) => cosine >= MIN_COSINE);
  const hitCounts = new Map<number, number>();
  for (const { rightEntity } of hits) hitCounts.set(rightEntity, (hitCounts.get(rightEntity) ?? 0) + 1);
  return hits
    .filter(({ rightEntity }) => hitCounts.get(rightEntity) === 1)
    .map(({ leftEntity, rightEntity }) => (isLeftSmaller ? [leftEntity, rightEntity] : [rightEntity, leftEntity]));
}

function sampleKnownPairs(graphs: readonly KnowledgeGraph[], knownLinks: readonly IdPair[]): EntityPair[] {
  if (knownLinks.length === 0) return [];
  const [leftIndexes, rightIndexes] = graphs.map(indexEntities);
  return knownLinks
    .map(([leftId, rightId]): EntityPair => [leftIndexes.get(leftId) ?? -1, rightIndexes.get(rightId) ?? -1])
    .filter((pair) => !pair.includes(-1))
    .sort((a, b) => a[0] - b[0] || a[1] - b[1])
    .slice(0, SAMPLE_SIZE);
}
