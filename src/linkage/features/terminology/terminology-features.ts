import type { Groups } from '../../../graph/collections/typed-arrays.js';
import { findPairIndex, type MatchProbabilities } from '../../pairs/pair-table.js';
import { type FeatureDefinition, type FeatureGroup, RowFeatureExtractor } from '../feature-extractor.js';
import { NameMatcher } from './name-matcher.js';
import type { Terminologies } from './terminology.js';
import { measureDifferences, type WordDifferences } from './word-differences.js';

/**
 * The names are the most similar pair of the two terms. The weights are not trained. That of a shared value just
 * outweighs unrelated names.
 */
const DEFINITIONS: readonly FeatureDefinition[] = [
  { name: 'name.similarity', priorWeight: 2, description: 'A convex function of the similarity of the names' },
  { name: 'name.equalLabels', priorWeight: 0.75, description: '1 if the names are labels with the same words' },
  { name: 'name.rarity', priorWeight: 1.75, description: 'Inverse document frequency of the rarest shared word' },
  { name: 'name.unexplained', priorWeight: -1.75, description: 'Weight of the unexplained words, in the worse name' },
  { name: 'name.substitutions', priorWeight: -2.5, description: 'Number of words that are replaced by others' },
  { name: 'name.codeSubstitutions', priorWeight: -3, description: 'Number of codes that are replaced by others' },
  { name: 'name.codeOmissions', priorWeight: -1, description: 'Number of codes that the other name lacks' },
  { name: 'sharedParents', priorWeight: 1, description: 'Number of parents and ranges that match' },
  { name: 'sharedChildren', priorWeight: 1, description: 'Number of children that match' },
  { name: 'sharedValue', priorWeight: 16, description: '1 if only these two terms have some value' },
];

/** For terms whose names have no word in common. */
const UNRELATED: WordDifferences = { wordCount: 1, codeCount: 0, unexplainedWeight: 1, maxSharedWeight: 0 };

/** The agreement of two terms' most similar names, and of their positions in the hierarchies. */
export const TERMINOLOGY_FEATURES: FeatureGroup = {
  listFeatures: ({ terminologies }) => (terminologies ? DEFINITIONS : []),
  createExtractor: ({ input: { terminologies }, pcg }) =>
    terminologies && new TerminologyFeatureExtractor(terminologies, pcg.probabilities),
};

class TerminologyFeatureExtractor extends RowFeatureExtractor {
  private readonly names: NameMatcher;
  private readonly parents: RelativeMatcher;
  private readonly ranges: RelativeMatcher;
  private readonly children: RelativeMatcher;

  constructor(
    private readonly terminologies: Terminologies,
    probabilities: MatchProbabilities,
  ) {
    super();
    const { left, right } = terminologies;
    this.names = new NameMatcher(terminologies);
    this.parents = new RelativeMatcher(left.parents, right.parents, probabilities);
    this.ranges = new RelativeMatcher(left.ranges, right.ranges, probabilities);
    this.children = new RelativeMatcher(left.children, right.children, probabilities);
  }

  protected setLeftEntity(leftEntity: number): void {
    for (const matcher of [this.names, this.parents, this.ranges, this.children]) matcher.setLeftEntity(leftEntity);
  }

  protected writeFeatures(rightEntity: number, values: Float32Array, offset: number): void {
    const { terminologies, names } = this;
    const similarity = names.findBestNames(rightEntity);
    const left = similarity > 0 ? measureDifferences(terminologies, names.left, names.right) : UNRELATED;
    const right = similarity > 0 ? measureDifferences(terminologies, names.right, names.left) : UNRELATED;
    // In the order of DEFINITIONS. The scorer takes ln(1 + value), so it is linear in the similarity.
    // The squares make a partly explained word cost far less than an unexplained one.
    values[offset++] = Math.expm1(2 * similarity);
    values[offset++] = Number(similarity === 1);
    values[offset++] = terminologies.maxIdf * Math.min(left.maxSharedWeight, right.maxSharedWeight);
    values[offset++] = 6 * Math.max(left.unexplainedWeight, right.unexplainedWeight) ** 2;
    values[offset++] = 2 * Math.min(left.wordCount, right.wordCount) ** 2;
    values[offset++] = Math.min(left.codeCount, right.codeCount);
    values[offset++] = Math.max(left.codeCount, right.codeCount);
    values[offset++] = this.parents.countShared(rightEntity) + this.ranges.countShared(rightEntity);
    values[offset++] = this.children.countShared(rightEntity);
    values[offset] = Number(findPairIndex(terminologies.sharedValuePairs, names.left.entity, rightEntity) >= 0);
  }
}

/** Counts the relatives (parents, or children) of a left term whose matches are relatives of a right term. */
class RelativeMatcher {
  private readonly probabilityByRight = new Map<number, number>();

  constructor(
    private readonly left: Groups,
    private readonly right: Groups,
    private readonly probabilities: MatchProbabilities,
  ) {}

  setLeftEntity(leftEntity: number): void {
    const { left, probabilityByRight } = this;
    const { start, right, probability } = this.probabilities;
    probabilityByRight.clear();
    for (let index = left.start[leftEntity]; index < left.start[leftEntity + 1]; index++) {
      for (let pair = start[left.items[index]]; pair < start[left.items[index] + 1]; pair++)
        probabilityByRight.set(right[pair], (probabilityByRight.get(right[pair]) ?? 0) + probability[pair]);
    }
  }

  countShared(rightEntity: number): number {
    const { start, items } = this.right;
    let count = 0;
    for (let index = start[rightEntity]; index < start[rightEntity + 1]; index++)
      count += this.probabilityByRight.get(items[index]) ?? 0;
    return count;
  }
}
