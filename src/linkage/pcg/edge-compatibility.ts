import { type Adjacency, getDegree } from '../../graph/adjacency.js';
import { getRelationStrength, type RelationAlignment } from './relation-alignment.js';

/** The likelihood ratio of a shared neighbour with reliability 1. */
const MAX_LIKELIHOOD_RATIO = 1000;
/** The reliability of a shared neighbour of degree 1 whose relations are not aligned. */
const BASE_RELIABILITY = 0.02;

/**
 * Returns the log-likelihood ratio that a shared neighbour contributes to a pair.
 * @param reliability 1 if the neighbour identifies the pair uniquely, by relations that always correspond.
 */
export function computeNeighbourLogRatio(reliability: number): number {
  return Math.log(1 + MAX_LIKELIHOOD_RATIO * reliability);
}

/** Compares the edges of a left link with those of a right link. The fields hold the result of the last comparison. */
export class EdgeCompatibility {
  /** The highest strength of a pair of their directed relations, and those relations. */
  maxStrength = 0;
  leftRelation = 0;
  rightRelation = 0;
  /** The sum of the strengths of all pairs of their directed relations. */
  totalStrength = 0;
  /** The highest product of a strength and the `edgeSpecificity` of both edges. */
  specificity = 0;
  /** The log of how much more likely a match is than a non-match to have these links to a shared neighbour. */
  logRatio = 0;

  constructor(
    private readonly left: Adjacency,
    private readonly right: Adjacency,
    private readonly relationAlignment: RelationAlignment,
  ) {}

  /** Each link is an index into the `neighbours` of its graph. */
  compareLinks(leftLink: number, rightLink: number): void {
    const { left, right, relationAlignment } = this;
    let maxStrength = -1;
    let totalStrength = 0;
    let specificity = 0;
    for (let leftEdge = left.edgeStart[leftLink]; leftEdge < left.edgeStart[leftLink + 1]; leftEdge++) {
      for (let rightEdge = right.edgeStart[rightLink]; rightEdge < right.edgeStart[rightLink + 1]; rightEdge++) {
        const strength = getRelationStrength(
          relationAlignment,
          left.edgeRelation[leftEdge],
          right.edgeRelation[rightEdge],
        );
        totalStrength += strength;
        specificity = Math.max(
          specificity,
          strength * left.edgeSpecificity[leftEdge] * right.edgeSpecificity[rightEdge],
        );
        if (strength <= maxStrength) continue;
        maxStrength = strength;
        this.leftRelation = left.edgeRelation[leftEdge];
        this.rightRelation = right.edgeRelation[rightEdge];
      }
    }
    this.maxStrength = maxStrength;
    this.totalStrength = totalStrength;
    this.specificity = specificity;
    const neighbourDegree = getDegree(right, right.neighbours[rightLink]);
    this.logRatio = computeNeighbourLogRatio(specificity * maxStrength + BASE_RELIABILITY / neighbourDegree);
  }
}
