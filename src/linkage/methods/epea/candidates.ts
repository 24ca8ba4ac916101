import { InputError } from '../../../common/errors.js';
import type { Random } from '../../../compute/numeric/random.js';
import { toSharedInts } from '../../../graph/collections/typed-arrays.js';
import type { TermSets } from '../../indexes/vocabulary.js';
import { createPairTable, type EntityPair, type PairTable } from '../../pairs/pair-table.js';
import type { Anchors } from '../../task/anchors.js';
import type { LinkageTask } from '../../task/linkage-task.js';
import { isPairAllowed } from '../../task/rules.js';
import type { Calibrator } from '../calibration/calibrator.js';
import type { NormalizedValues } from './normalized-values.js';
import { findSimilarSets, type SearchOptions, type SimilarPairs } from './minhash.js';
import { buildAttributeNgramSets, buildNameNgramSets, buildSeedNeighbourhoods } from './representations.js';

/** Limits nodeCount × dimensions, because training holds many copies of the node embeddings in memory. */
const MAX_EMBEDDING_CELLS = 2 ** 26;
export const SIZE_LIMIT_REMEDY = 'Lower mostCandidates, raise jaccardThreshold, or try soft-pcg';

/** Section 3.1: generates the PCG's nodes, by pairing each left entity with similar entities in each representation. */
export function findCandidates(
  task: LinkageTask,
  valueTables: readonly NormalizedValues[],
  { trainingPairs, anchors }: Pick<Calibrator, 'trainingPairs' | 'anchors'>,
  random: Random,
): PairTable {
  const { left, right } = task.sources;
  const { representations, seedsOnly, dimensions } = task.options.epea;
  const searchOptions = createSearchOptions(task, anchors);
  const candidateTables: SimilarPairs[] = [];
  const addCandidates = ([leftSets, rightSets]: readonly TermSets[]): void => {
    candidateTables.push(findSimilarSets(leftSets, rightSets, searchOptions, random));
  };

  const usesNames = representations.includes('names');
  if (usesNames) addCandidates(valueTables.map(buildNameNgramSets));
  // If all values are names, the attribute sets equal the name sets.
  if (representations.includes('attributes') && !(usesNames && valueTables.every(hasOnlyNames)))
    addCandidates(valueTables.map(buildAttributeNgramSets));
  if (representations.includes('seeds')) {
    const alignedPairs = seedsOnly ? trainingPairs : candidateTables.reduce(addMutualBestMatches, trainingPairs);
    addCandidates([
      buildSeedNeighbourhoods(left.adjacency, alignedPairs, 0),
      buildSeedNeighbourhoods(right.adjacency, alignedPairs, 1),
    ]);
  }

  const nodes = mergePairTables([...candidateTables, createNegativePairs(trainingPairs, left.graph.entities.length)]);
  if (nodes.right.length * dimensions <= MAX_EMBEDDING_CELLS) return nodes;
  const limit = `its limit of ${Math.floor(MAX_EMBEDDING_CELLS / dimensions)} for ${dimensions} dimensions`;
  throw new InputError(`epea found ${nodes.right.length} candidates, more than ${limit}. ${SIZE_LIMIT_REMEDY}`);
}

function createSearchOptions(
  { sources: { left, right }, rules, options }: LinkageTask,
  anchors: Anchors,
): SearchOptions {
  // An unlabelled entity gets no anchored candidates, and out-of-scope entities are paired only with each other.
  const eligibilityMasks = [0, 1].map((isLeftAnchored) =>
    [0, 1].map((isLeftOutOfScope) =>
      Float32Array.from(right.isOutOfScope, (isRightOutOfScope, rightIndex) =>
        Number(isRightOutOfScope === isLeftOutOfScope && isLeftAnchored >= anchors.isRightAnchored[rightIndex]),
      ),
    ),
  );
  return {
    threshold: options.epea.jaccardThreshold,
    maxCandidateCount: options.epea.mostCandidates,
    getEligibilityMask: (leftIndex) =>
      eligibilityMasks[anchors.isLeftAnchored[leftIndex]][left.isOutOfScope[leftIndex]],
    isAllowed: (leftIndex, rightIndex) => isPairAllowed(rules, leftIndex, rightIndex),
  };
}

function hasOnlyNames({ nameCount, text }: NormalizedValues): boolean {
  return nameCount.reduce((sum, count) => sum + count, 0) === text.length;
}

/** Adds the pairs of unaligned entities that are each other's unique most similar entity. */
function addMutualBestMatches(
  alignedPairs: readonly EntityPair[],
  { start, right, similarity }: SimilarPairs,
): readonly EntityPair[] {
  const [alignedLeft, alignedRight] = [0, 1].map((side) => new Set(alignedPairs.map((pair) => pair[side])));
  const bestByRightIndex = new Map<number, { leftIndex: number; similarity: number; isTied: boolean }>();
  for (let leftIndex = 0; leftIndex + 1 < start.length; leftIndex++) {
    const [rowStart, rowEnd] = [start[leftIndex], start[leftIndex + 1]];
    if (rowStart === rowEnd || alignedLeft.has(leftIndex) || alignedRight.has(right[rowStart])) continue;
    const topSimilarity = similarity[rowStart];
    const competingSimilarity = bestByRightIndex.get(right[rowStart])?.similarity ?? 0;
    if (topSimilarity < competingSimilarity) continue;
    const isTied =
      topSimilarity === competingSimilarity || (rowStart + 1 < rowEnd && topSimilarity === similarity[rowStart + 1]);
    bestByRightIndex.set(right[rowStart], { leftIndex, similarity: topSimilarity, isTied });
  }
  const mutualBestPairs = [...bestByRightIndex]
    .filter(([, { isTied }]) => !isTied)
    .map(([rightIndex, { leftIndex }]): EntityPair => [leftIndex, rightIndex]);
  return [...alignedPairs, ...mutualBestPairs];
}

/**
 * Pairs each seed with the right entity of the next, so that it has a negative example even if no names are similar.
 */
function createNegativePairs(seeds: readonly EntityPair[], leftCount: number): PairTable {
  return createPairTable(
    seeds.map(([leftIndex], seedIndex) => [leftIndex, seeds[(seedIndex + 1) % seeds.length][1]]),
    leftCount,
  );
}

function mergePairTables(tables: readonly PairTable[]): PairTable {
  const [start, right]: number[][] = [[0], []];
  for (let leftIndex = 0; leftIndex + 1 < tables[0].start.length; leftIndex++) {
    const row = new Set(
      tables.flatMap((table) => [...table.right.subarray(table.start[leftIndex], table.start[leftIndex + 1])]),
    );
    start.push(right.push(...row));
  }
  return { start: toSharedInts(start), right: toSharedInts(right) };
}
