import { createPairInterner, internPair } from '../../../compute/numeric/pair-interner.js';
import { sigmoid } from '../../../compute/numeric/sigmoid.js';
import { SIDES } from '../../../graph/model/side.js';
import { FeatureWriter, nameRanges, padFeatures, prefixNames } from '../../records/feature-writer.js';
import { findTopPairs, getCompetingScore, type TopPairs } from '../../records/record-pairs.js';
import { MAX_LOG_ODDS, type PairFeatureSource } from '../../records/scoring-pass.js';
import type { ClusteredEdges } from './clustered-edges.js';
import { EDGE_FEATURES, EdgeComparator } from './edge-comparator.js';
import { areAdjacent } from './node-edges.js';
import type { IndexedGraph, NodePairs } from './node-pairs.js';
import { NAME_LEVELS, OMISSION, TEXT_FEATURES, TextComparator, VARIANT } from './text-comparator.js';

export const COLLECTIVE_FEATURES = padFeatures([
  ...TEXT_FEATURES,
  ...EDGE_FEATURES,
  ...prefixNames('pair', ['hasLiteralScore', 'literalScore', 'literalProbability', 'isAdjacent', 'isSameClass']),
  ...nameRanges('competition', ['probability', 'overlapMargin', 'similarNameCount', 'clusterSize']),
  ...prefixNames('clusters', ['otherLinkCount', 'otherLinkProbability']),
  ...prefixNames('graph', ['size', 'matchedFraction', 'variantFraction']),
  ...prefixNames('nameLevel', ['pairsPerNode', 'probability', 'overlapFraction', 'adjacentFraction']),
]);

/** A pass's candidate pairs, with what the previous pass's clusters imply. */
export interface CollectiveContext {
  readonly graph: IndexedGraph;
  readonly pairs: NodePairs;
  readonly clusteredEdges: ClusteredEdges;
  /** By pair: the result of `measureOverlap`. */
  readonly overlaps: Float32Array;
}

/** Totals over a group of pairs. */
class PairTotals {
  readonly counts: Int32Array;
  readonly probabilities: Float64Array;

  /** @param groups By pair. */
  constructor(
    readonly groups: ArrayLike<number>,
    groupCount: number,
    probability: Float32Array,
  ) {
    [this.counts, this.probabilities] = [new Int32Array(groupCount), new Float64Array(groupCount)];
    for (let pair = 0; pair < groups.length; pair++) {
      this.counts[groups[pair]]++;
      this.probabilities[groups[pair]] += probability[pair];
    }
  }
}

/** Describes a pair by its texts and neighbours, by its competitors, and by how common duplicates are in its graph. */
export class CollectiveFeatureExtractor implements PairFeatureSource {
  private readonly writer: FeatureWriter;
  private readonly textComparator: TextComparator;
  private readonly edgeComparator: EdgeComparator;
  private readonly topByProbability: TopPairs;
  /** By pair: its overlap if its names are similar, and otherwise 0. */
  private readonly namedOverlaps: Float32Array;
  private readonly topByOverlap: TopPairs;
  /** By node: the number of its candidates with a similar name. */
  private readonly similarNameCounts: Int32Array;
  private readonly clusterSizes: Int32Array;
  private readonly byClusterPair: PairTotals;
  private readonly byNameLevel: PairTotals;
  /** By name level: the number of pairs with a shared neighbour, and with an edge between them. */
  private readonly overlapCounts = new Int32Array(NAME_LEVELS.length);
  private readonly adjacentCounts = new Int32Array(NAME_LEVELS.length);
  private readonly matchedFraction: number;
  private readonly variantFraction: number;

  constructor(
    private readonly context: CollectiveContext,
    bytes: Uint8ClampedArray,
  ) {
    const { graph, pairs, clusteredEdges, overlaps } = context;
    const { left, right, nameLevels, probability } = pairs;
    const { probable: clusters } = clusteredEdges.clusters;
    const nodeCount = clusters.length;
    this.writer = new FeatureWriter(bytes);
    this.textComparator = new TextComparator(graph.texts);
    this.edgeComparator = new EdgeComparator(clusteredEdges);
    const recordPairs = { left, right, recordCounts: { left: nodeCount, right: nodeCount } };
    this.topByProbability = findTopPairs(recordPairs, SIDES, probability);
    this.namedOverlaps = overlaps.map((overlap, pair) => (nameLevels[pair] >= OMISSION ? overlap : 0));
    this.topByOverlap = findTopPairs(recordPairs, SIDES, this.namedOverlaps);

    this.similarNameCounts = new Int32Array(nodeCount);
    const hasVariant = new Uint8Array(nodeCount);
    nameLevels.forEach((level, pair) => {
      this.overlapCounts[level] += Number(overlaps[pair] > 0);
      this.adjacentCounts[level] += Number(areAdjacent(graph.source.adjacency, left[pair], right[pair]));
      if (level >= VARIANT) hasVariant[left[pair]] = hasVariant[right[pair]] = 1;
      if (level >= OMISSION) for (const side of SIDES) this.similarNameCounts[pairs[side][pair]]++;
    });
    this.byNameLevel = new PairTotals(nameLevels, NAME_LEVELS.length, probability);
    this.variantFraction = hasVariant.reduce((count, flag) => count + flag, 0) / nodeCount;

    this.clusterSizes = new Int32Array(nodeCount);
    for (const cluster of clusters) this.clusterSizes[cluster]++;
    this.matchedFraction = this.clusterSizes.reduce((count, size) => count + (size > 1 ? size : 0), 0) / nodeCount;
    const clusterPairs = createPairInterner();
    const groups = left.map((node, pair) => {
      const [first, second] = [clusters[node], clusters[right[pair]]];
      return internPair(clusterPairs, Math.min(first, second), Math.max(first, second));
    });
    this.byClusterPair = new PairTotals(groups, clusterPairs.size, probability);
  }

  extractFeatures(pair: number, row: number): number {
    const { writer } = this;
    const { graph, pairs } = this.context;
    const [left, right] = [pairs.left[pair], pairs.right[pair]];
    writer.offset = row * COLLECTIVE_FEATURES.length;
    this.textComparator.writeFeatures(left, right, writer);
    this.edgeComparator.writeFeatures(left, right, writer);

    const hasLiteralScore = pair < pairs.literalLogOdds.length;
    const literalLogOdds = hasLiteralScore ? pairs.literalLogOdds[pair] : -MAX_LOG_ODDS;
    const { rarestClasses } = graph.classes;
    writer.write(Number(hasLiteralScore));
    writer.writeSigned(literalLogOdds, 4);
    writer.write(sigmoid(literalLogOdds));
    writer.write(Number(areAdjacent(graph.source.adjacency, left, right)));
    writer.write(Number(rarestClasses[left] >= 0 && rarestClasses[left] === rarestClasses[right]));
    this.writeCompetition(pair, left, right);
    this.writeGraphStatistics(pairs.nameLevels[pair]);
    return writer.offset - row * COLLECTIVE_FEATURES.length;
  }

  private writeCompetition(pair: number, left: number, right: number): void {
    const { writer, similarNameCounts, clusterSizes, byClusterPair } = this;
    const { pairs, overlaps, clusteredEdges } = this.context;
    const { probable: clusters } = clusteredEdges.clusters;
    const getProbability = (node: number): number =>
      getCompetingScore(this.topByProbability, node, pair, pairs.probability, 0);
    const getMargin = (node: number): number => {
      const competingOverlap = getCompetingScore(this.topByOverlap, node, pair, this.namedOverlaps, 0);
      return (overlaps[pair] + 0.1) / (overlaps[pair] + competingOverlap + 0.2);
    };
    writer.writeRange(getProbability(left), getProbability(right));
    writer.writeRange(getMargin(left), getMargin(right));
    writer.writeMagnitudeRange(similarNameCounts[left], similarNameCounts[right], 2);
    writer.writeMagnitudeRange(clusterSizes[clusters[left]] - 1, clusterSizes[clusters[right]] - 1, 2);
    const group = byClusterPair.groups[pair];
    const otherCount = byClusterPair.counts[group] - 1;
    writer.writeMagnitude(otherCount, 2);
    writer.write((byClusterPair.probabilities[group] - pairs.probability[pair]) / Math.max(1, otherCount));
  }

  private writeGraphStatistics(nameLevel: number): void {
    const { writer, byNameLevel } = this;
    const nodeCount = this.clusterSizes.length;
    const pairCount = byNameLevel.counts[nameLevel];
    writer.writeMagnitude(nodeCount, 100);
    writer.writeMagnitude(this.matchedFraction, 0.15);
    writer.writeMagnitude(this.variantFraction, 0.15);
    writer.writeMagnitude(pairCount / nodeCount, 0.2);
    writer.write(byNameLevel.probabilities[nameLevel] / pairCount);
    writer.write(this.overlapCounts[nameLevel] / pairCount);
    writer.writeMagnitude(this.adjacentCounts[nameLevel] / pairCount, 0.1);
  }
}
