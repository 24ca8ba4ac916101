import { type FeatureWriter, nameRanges } from '../../records/feature-writer.js';
import { computeRarity } from '../../records/record-tables.js';
import type { ClusteredEdges } from './clustered-edges.js';

export const EDGE_FEATURES = nameRanges('edges', [
  'count',
  'comparableFraction',
  'sharedFraction',
  'sharedComparableFraction',
  'sharedRarity',
  'specificity',
  'maxSpecificity',
  'possibleRarity',
  'unalignedRarity',
  'functionalAgreement',
  'conflict',
  'maxConflict',
  'maxFunctionalConflict',
  'toOtherCluster',
]);

/** How the edges of one node agree with those of another. An edge is **shared** if both lead to one probable cluster. */
class EdgeSummary {
  count = 0;
  /** The edges whose relation the other node has too. */
  comparableCount = 0;
  /** These four sum over the shared edges, each weighted by how well its two relations correspond. */
  sharedCount = 0;
  sharedRarity = 0;
  /** The inverse of the number of other nodes that have the edge. */
  specificity = 0;
  functionalAgreement = 0;
  maxSpecificity = 0;
  /** Of the edges that lead to one possible cluster only. */
  possibleRarity = 0;
  /** Of the shared edges whose relations do not correspond. */
  unalignedRarity = 0;
  /** Over the comparable edges that are not shared: how surprising that is for a match. */
  conflict = 0;
  maxConflict = 0;
  maxFunctionalConflict = 0;
  /** 1 if an edge leads to the other node's cluster. */
  toOtherCluster = 0;

  constructor(private readonly clusteredEdges: ClusteredEdges) {}

  summarize(node: number, otherNode: number): void {
    const { clusteredEdges } = this;
    const { edges, probableClusters, agreementRates } = clusteredEdges;
    const { probable } = clusteredEdges.clusters;
    this.count = edges.start[node + 1] - edges.start[node];
    this.comparableCount = this.sharedCount = this.sharedRarity = this.specificity = this.maxSpecificity = 0;
    this.functionalAgreement = this.possibleRarity = this.unalignedRarity = this.toOtherCluster = 0;
    this.conflict = this.maxConflict = this.maxFunctionalConflict = 0;
    clusteredEdges.setOtherNode(otherNode);
    for (let edge = edges.start[node]; edge < edges.start[node + 1]; edge++) {
      const relation = edges.relations[edge];
      if (probableClusters[edge] === probable[otherNode]) this.toOtherCluster = 1;
      const isComparable = clusteredEdges.isComparable(relation);
      this.comparableCount += Number(isComparable);
      const otherEdge = clusteredEdges.findCounterpartEdge(edge, otherNode);
      if (otherEdge >= 0) this.addAgreement(edge, otherEdge);
      else if (isComparable) {
        this.conflict -= Math.log(1 - agreementRates[relation]);
        this.maxConflict = Math.max(this.maxConflict, agreementRates[relation]);
        this.maxFunctionalConflict = Math.max(this.maxFunctionalConflict, edges.functionalities[relation]);
      }
    }
  }

  private addAgreement(edge: number, otherEdge: number): void {
    const { clusteredEdges } = this;
    const { edges, probableClusters, siblingCounts } = clusteredEdges;
    const relation = edges.relations[edge];
    const isSameRelation = relation === edges.relations[otherEdge];
    const otherCount = Math.max(1, Math.max(siblingCounts[edge], siblingCounts[otherEdge]) - Number(isSameRelation));
    const rarity = Math.max(0, computeRarity(otherCount, edges.start.length));
    if (probableClusters[edge] !== probableClusters[otherEdge]) {
      this.possibleRarity += rarity;
      return;
    }
    const strength = clusteredEdges.getStrength(relation, edges.relations[otherEdge]);
    this.sharedCount += strength;
    this.sharedRarity += strength * rarity;
    this.unalignedRarity += (1 - strength) * rarity;
    this.specificity += strength / otherCount;
    this.maxSpecificity = Math.max(this.maxSpecificity, strength / otherCount);
    this.functionalAgreement += strength * rarity * edges.functionalities[relation] ** 2;
  }
}

/** Compares the neighbourhoods of two nodes. */
export class EdgeComparator {
  private readonly left: EdgeSummary;
  private readonly right: EdgeSummary;

  constructor(clusteredEdges: ClusteredEdges) {
    [this.left, this.right] = [new EdgeSummary(clusteredEdges), new EdgeSummary(clusteredEdges)];
  }

  /** Returns the summed rarity of the shared edges. Possibly shared and unaligned ones count half. */
  measureOverlap(leftNode: number, rightNode: number): number {
    const { left } = this;
    left.summarize(leftNode, rightNode);
    return left.sharedRarity + (left.possibleRarity + left.unalignedRarity) / 2;
  }

  /** Writes `EDGE_FEATURES`. */
  writeFeatures(leftNode: number, rightNode: number, writer: FeatureWriter): void {
    const { left, right } = this;
    left.summarize(leftNode, rightNode);
    right.summarize(rightNode, leftNode);
    const divide = (count: number, total: number): number => count / Math.max(1, total);
    writer.writeMagnitudeRange(left.count, right.count, 3);
    writer.writeRange(divide(left.comparableCount, left.count), divide(right.comparableCount, right.count));
    writer.writeRange(divide(left.sharedCount, left.count), divide(right.sharedCount, right.count));
    writer.writeRange(divide(left.sharedCount, left.comparableCount), divide(right.sharedCount, right.comparableCount));
    writer.writeMagnitudeRange(left.sharedRarity, right.sharedRarity, 1);
    writer.writeMagnitudeRange(left.specificity, right.specificity, 0.5);
    writer.writeMagnitudeRange(left.maxSpecificity, right.maxSpecificity, 0.3);
    writer.writeMagnitudeRange(left.possibleRarity, right.possibleRarity, 1);
    writer.writeMagnitudeRange(left.unalignedRarity, right.unalignedRarity, 1);
    writer.writeMagnitudeRange(left.functionalAgreement, right.functionalAgreement, 1);
    writer.writeMagnitudeRange(left.conflict, right.conflict, 2);
    writer.writeRange(left.maxConflict, right.maxConflict);
    writer.writeRange(left.maxFunctionalConflict, right.maxFunctionalConflict);
    writer.writeRange(left.toOtherCluster, right.toOtherCluster);
  }
}
