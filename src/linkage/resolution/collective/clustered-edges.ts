import { createPairInterner, findInternedPair, internPair } from '../../../compute/numeric/pair-interner.js';
import { gather } from '../../../graph/collections/typed-arrays.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import type { NodeEdges } from './node-edges.js';

/** By node: its provisional cluster. */
export interface ProvisionalClusters {
  readonly probable: Int32Array;
  /** The clusters at a much lower threshold. Two neighbours in one of these do not conflict. */
  readonly possible: Int32Array;
}

/** Two relations are counterparts from this strength on. */
const MIN_COUNTERPART_STRENGTH = 0.4;
/** The weight of a relation's functionality in its agreement rate, in edges. */
const PRIOR_EDGE_COUNT = 4;
/** The agreement rate that is assumed of a functional relation. */
const PRIOR_AGREEMENT_RATE = 0.8;

/** The edges of a graph whose neighbours are replaced by their clusters, and what the matches show of its relations. */
export class ClusteredEdges {
  /** By edge: the cluster of its neighbour. */
  readonly probableClusters: Int32Array;
  readonly possibleClusters: Int32Array;
  /** By edge: the number of edges with its relation to its neighbour's probable cluster. */
  readonly siblingCounts: Int32Array;
  /** By directed relation: another one by which matches reach the same neighbours, or else itself. */
  readonly counterparts: Int32Array;
  /** By directed relation: how often a match that also has the relation, or its counterpart, shares the neighbour. */
  readonly agreementRates: Float32Array;
  private readonly relationPairs = createPairInterner();
  private readonly strengths: number[] = [];
  /** By directed relation: the `stamp` of the last node that had it. */
  private readonly relationStamps: Int32Array;
  private stamp = 0;

  /** @param matches A sample of the probable pairs. */
  constructor(
    readonly edges: NodeEdges,
    readonly clusters: ProvisionalClusters,
    matches: readonly EntityPair[],
  ) {
    this.probableClusters = gather(clusters.probable, edges.neighbours);
    this.possibleClusters = gather(clusters.possible, edges.neighbours);
    this.siblingCounts = this.countSiblings();
    this.relationStamps = new Int32Array(edges.functionalities.length);
    const directedMatches = matches.flatMap(([left, right]): EntityPair[] => [
      [left, right],
      [right, left],
    ]);
    this.counterparts = this.alignRelations(directedMatches);
    this.agreementRates = this.measureAgreement(directedMatches);
  }

  /** Returns how well two directed relations correspond, from 0 to 1. */
  getStrength(relation: number, otherRelation: number): number {
    if (relation === otherRelation) return 1;
    const pair = findInternedPair(this.relationPairs, relation, otherRelation);
    return pair < 0 ? 0 : this.strengths[pair];
  }

  /** Makes `node` the one that `isComparable` refers to. */
  setOtherNode(node: number): void {
    const { start, relations } = this.edges;
    this.stamp++;
    for (let edge = start[node]; edge < start[node + 1]; edge++) this.relationStamps[relations[edge]] = this.stamp;
  }

  /** Whether the other node has `relation` or its counterpart. */
  isComparable(relation: number): boolean {
    const { relationStamps, stamp } = this;
    return relationStamps[relation] === stamp || relationStamps[this.counterparts[relation]] === stamp;
  }

  /** Returns the edge of `node` into the possible cluster of `edge` that corresponds best to `edge`, or -1. */
  findCounterpartEdge(edge: number, node: number): number {
    const { start, relations } = this.edges;
    const { possibleClusters, probableClusters } = this;
    const cluster = possibleClusters[edge];
    let bestEdge = -1;
    let bestScore = -1;
    for (let other = start[node]; other < start[node + 1]; other++) {
      if (possibleClusters[other] !== cluster) continue;
      const isProbable = probableClusters[other] === probableClusters[edge];
      const score = this.getStrength(relations[edge], relations[other]) + Number(isProbable);
      if (score <= bestScore) continue;
      bestEdge = other;
      bestScore = score;
    }
    return bestEdge;
  }

  private countSiblings(): Int32Array {
    const { relations, siblingCounts } = this.edges;
    const groups = createPairInterner();
    const groupIndexes = relations.map((relation, edge) => internPair(groups, relation, this.probableClusters[edge]));
    const sizes = new Int32Array(groups.size);
    for (const group of groupIndexes) sizes[group]++;
    // `sizes` lacks the edges that hubs have dropped.
    return groupIndexes.map((group, edge) => Math.max(sizes[group], siblingCounts[edge]));
  }

  /** Fills `strengths`, and returns the counterparts. */
  private alignRelations(matches: readonly EntityPair[]): Int32Array {
    const { start, relations, functionalities } = this.edges;
    const { relationPairs, strengths } = this;
    const sharedCounts = new Int32Array(functionalities.length);
    const cooccurrences = createPairInterner();
    const counts: number[] = [];
    for (const [node, otherNode] of matches) {
      for (let edge = start[node]; edge < start[node + 1]; edge++) {
        const other = this.findCounterpartEdge(edge, otherNode);
        if (other < 0) continue;
        sharedCounts[relations[edge]]++;
        if (relations[other] === relations[edge]) continue;
        const pair = internPair(cooccurrences, relations[edge], relations[other]);
        counts[pair] = (counts[pair] ?? 0) + 1;
      }
    }
    const counterparts = sharedCounts.map((_, relation) => relation);
    const bestStrengths = new Float32Array(counterparts.length).fill(MIN_COUNTERPART_STRENGTH);
    counts.forEach((count, pair) => {
      const [relation, other] = [cooccurrences.first[pair], cooccurrences.second[pair]];
      const strength = Math.min(1, count / (Math.min(sharedCounts[relation], sharedCounts[other]) + 1));
      strengths[internPair(relationPairs, relation, other)] = strength;
      if (strength >= bestStrengths[relation]) [bestStrengths[relation], counterparts[relation]] = [strength, other];
    });
    return counterparts;
  }

  private measureAgreement(matches: readonly EntityPair[]): Float32Array {
    const { start, relations, functionalities } = this.edges;
    const edgeCounts = functionalities.map(() => PRIOR_EDGE_COUNT);
    const sharedCounts = functionalities.map(
      (functionality) => PRIOR_EDGE_COUNT * PRIOR_AGREEMENT_RATE * functionality,
    );
    for (const [node, otherNode] of matches) {
      this.setOtherNode(otherNode);
      for (let edge = start[node]; edge < start[node + 1]; edge++) {
        if (!this.isComparable(relations[edge])) continue;
        edgeCounts[relations[edge]]++;
        if (this.findCounterpartEdge(edge, otherNode) >= 0) sharedCounts[relations[edge]]++;
      }
    }
    return sharedCounts.map((sharedCount, relation) => sharedCount / edgeCounts[relation]);
  }
}
