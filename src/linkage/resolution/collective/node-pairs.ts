import type { LinkageSource } from '../../task/sources.js';
import type { NodeClasses } from './node-classes.js';
import type { NodeEdges } from './node-edges.js';
import type { NodeTexts } from './node-texts.js';

/** What all passes over one graph share. */
export interface IndexedGraph {
  readonly source: LinkageSource;
  readonly classes: NodeClasses;
  readonly texts: NodeTexts;
  readonly edges: NodeEdges;
}

/** The candidate pairs within a graph, with the lesser node on the left. A pass appends to those of the previous one. */
export interface NodePairs {
  readonly left: Int32Array;
  readonly right: Int32Array;
  /** By pair: an index into `NAME_LEVELS`. */
  readonly nameLevels: Uint8Array;
  /** The scores by literals alone. Only the first pairs have one. */
  readonly literalLogOdds: Float32Array;
  /** By pair: its score from the previous pass. */
  readonly probability: Float32Array;
}
