import { getDegree } from '../../graph/adjacency.js';
import { findPairIndex } from '../pairs/pair-table.js';
import { EdgeCompatibility } from '../pcg/edge-compatibility.js';
import { PcgNeighbourFinder } from '../pcg/neighbour-finder.js';
import { MATCHED_COUNT_SMOOTHING, type PcgState } from '../pcg/pcg-state.js';
import { type FeatureDefinition, type FeatureGroup, RowFeatureExtractor } from './feature-extractor.js';

/** A shared neighbour is a neighbour of the pair in the PCG. It counts with its probability. */
const DEFINITIONS: readonly FeatureDefinition[] = [
  { name: 'sharedNeighbours', priorWeight: 0.3, description: 'Number of shared neighbours' },
  { name: 'fittingRoles', description: 'Shared neighbours, weighted by rarity and by all aligned relations' },
  { name: 'overlap', priorWeight: 1.5, description: 'Cosine of the matched neighbourhoods, weighted by rarity' },
  { name: 'fittingOverlap', priorWeight: 1, description: 'The same cosine, also weighted by relation strength' },
  { name: 'certainNeighbours', priorWeight: 1.3, description: 'Rare, aligned neighbours with probability near 1' },
  { name: 'singlingOut', priorWeight: 1.4, description: 'Summed specificity of the shared edges' },
  { name: 'bestSinglingOut', priorWeight: -0.5, description: 'Highest specificity of a shared edge' },
  { name: 'surprise', priorWeight: 0.3, description: 'Summed log-likelihood ratio of the shared neighbours' },
  { name: 'independentSurprise', priorWeight: 1.3, description: "The same sum without the pair's own feedback" },
  { name: 'leftFulfilled', priorWeight: -0.5, description: 'Aligned shared neighbours relative to leftExpected' },
  { name: 'rightFulfilled', priorWeight: -0.5, description: 'Aligned shared neighbours relative to rightExpected' },
  { name: 'leftUnshared', priorWeight: 0.3, description: 'Matched left neighbours that are not shared' },
  { name: 'rightUnshared', priorWeight: 0.3, description: 'Matched right neighbours that are not shared' },
  { name: 'leftMissed', priorWeight: -1.1, description: 'Unshared left neighbours that a match would share' },
  { name: 'rightMissed', priorWeight: -1.1, description: 'Unshared right neighbours that a match would share' },
  { name: 'leftExpected', priorWeight: -0.5, description: 'Left neighbours that a match is expected to share' },
  { name: 'rightExpected', priorWeight: -0.5, description: 'Right neighbours that a match is expected to share' },
  { name: 'leftDegree', description: 'Number of neighbours of the left entity' },
  { name: 'rightDegree', description: 'Number of neighbours of the right entity' },
  { name: 'degreeGap', description: 'Difference of the degrees relative to the smaller one' },
];

/** The evidence of a pair's neighbours in the PCG, weighted by how well the relations to them are aligned. */
export const NEIGHBOUR_FEATURES: FeatureGroup = {
  listFeatures: ({ hasStructure }) => (hasStructure ? DEFINITIONS : []),
  createExtractor: ({ pcg }) => new NeighbourFeatureExtractor(pcg),
};

/** The factor by which a certain pair is assumed to have raised the odds of each of its neighbours. */
const FEEDBACK_ODDS_FACTOR = 20;

class NeighbourFeatureExtractor extends RowFeatureExtractor {
  private readonly finder: PcgNeighbourFinder;
  private readonly compatibility: EdgeCompatibility;
  private leftEntity = 0;

  constructor(private readonly pcg: PcgState) {
    super();
    const { left, right } = pcg.graphs;
    this.finder = new PcgNeighbourFinder(left, right, pcg.probabilities);
    this.compatibility = new EdgeCompatibility(left, right, pcg.relationAlignment);
  }

  protected setLeftEntity(leftEntity: number): void {
    this.leftEntity = leftEntity;
    this.finder.setLeftEntity(leftEntity);
  }

  protected writeFeatures(rightEntity: number, values: Float32Array, offset: number): void {
    const { leftEntity, finder, compatibility } = this;
    const { graphs, probabilities, neighbourhoods } = this.pcg;
    const { left, right } = neighbourhoods;
    const ownPair = findPairIndex(probabilities, leftEntity, rightEntity);
    const feedback = ownPair < 0 ? 0 : FEEDBACK_ODDS_FACTOR * probabilities.probability[ownPair];
    let sharedCount = 0;
    let alignedCount = 0;
    let rareCount = 0;
    let rareAlignedCount = 0;
    let rareRelationCount = 0;
    let certainCount = 0;
    let specificitySum = 0;
    let maxSpecificity = 0;
    let logRatioSum = 0;
    let independentLogRatioSum = 0;
    let leftReliableCount = 0;
    let rightReliableCount = 0;

    for (let index = finder.findNeighbours(rightEntity) - 1; index >= 0; index--) {
      const leftLink = finder.leftLinks[index];
      const rightLink = finder.rightLinks[index];
      compatibility.compareLinks(leftLink, rightLink);
      const { maxStrength, totalStrength, specificity, logRatio } = compatibility;
      const p = probabilities.probability[finder.pairIndexes[index]];
      const leftRarity = graphs.left.rarity[graphs.left.neighbours[leftLink]];
      const rightRarity = graphs.right.rarity[graphs.right.neighbours[rightLink]];
      const weight = p * leftRarity * rightRarity;
      sharedCount += p;
      alignedCount += p * maxStrength;
      rareCount += weight;
      rareAlignedCount += weight * maxStrength;
      rareRelationCount += weight * Math.sqrt(totalStrength);
      certainCount += weight * maxStrength * p * p * p;
      specificitySum += p * specificity;
      maxSpecificity = Math.max(maxSpecificity, p * specificity);
      logRatioSum += p * logRatio;
      // The neighbour may be probable only because of this pair, so that factor is divided out of its odds.
      independentLogRatioSum += (p / (p + (1 - p) * (1 + feedback * maxStrength))) * logRatio;
      leftReliableCount += p * left.linkCounterpartRate[leftLink] * left.linkCounterpartRate[leftLink];
      rightReliableCount += p * right.linkCounterpartRate[rightLink] * right.linkCounterpartRate[rightLink];
    }

    const leftNorm = left.rareMatchedCount[leftEntity] + MATCHED_COUNT_SMOOTHING;
    const rightNorm = right.rareMatchedCount[rightEntity] + MATCHED_COUNT_SMOOTHING;
    const cosineScale = 4 / Math.sqrt(leftNorm * rightNorm);
    const leftDegree = getDegree(graphs.left, leftEntity);
    const rightDegree = getDegree(graphs.right, rightEntity);
    // In the order of DEFINITIONS. The constant factors scale typical values to about 1.
    values[offset++] = sharedCount;
    values[offset++] = 3 * rareRelationCount;
    values[offset++] = cosineScale * rareCount;
    values[offset++] = cosineScale * rareAlignedCount;
    values[offset++] = 3 * certainCount;
    values[offset++] = 30 * specificitySum;
    values[offset++] = 4 * maxSpecificity;
    values[offset++] = logRatioSum / 8;
    values[offset++] = independentLogRatioSum / 4;
    values[offset++] = (3 * alignedCount) / (left.expectedSharedCount[leftEntity] + 1);
    values[offset++] = (3 * alignedCount) / (right.expectedSharedCount[rightEntity] + 1);
    values[offset++] = Math.max(0, left.matchedCount[leftEntity] - sharedCount);
    values[offset++] = Math.max(0, right.matchedCount[rightEntity] - sharedCount);
    values[offset++] = Math.max(0, left.reliableSharedCount[leftEntity] - leftReliableCount);
    values[offset++] = Math.max(0, right.reliableSharedCount[rightEntity] - rightReliableCount);
    values[offset++] = left.expectedSharedCount[leftEntity];
    values[offset++] = right.expectedSharedCount[rightEntity];
    values[offset++] = leftDegree / 4;
    values[offset++] = rightDegree / 4;
    values[offset] = Math.abs(leftDegree - rightDegree) / (1 + Math.min(leftDegree, rightDegree));
  }
}
