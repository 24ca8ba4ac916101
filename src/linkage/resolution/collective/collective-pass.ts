import type { Mlp } from '../../../compute/models/mlp/network.js';
import { WasmMlp } from '../../../compute/models/mlp/wasm.js';
import { createPairInterner, findInternedPair, internPair } from '../../../compute/numeric/pair-interner.js';
import { sigmoid } from '../../../compute/numeric/sigmoid.js';
import { filterIndexes } from '../../../graph/collections/typed-arrays.js';
import { clusterRecords, NO_CONSTRAINTS, NO_LABELS } from '../../clustering/cluster-records.js';
import { concatenateLinks, gatherLinks, type RecordLinks } from '../../clustering/record-links.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import { MAX_LOG_ODDS } from '../../records/scoring-pass.js';
import { findViolatedConstraint, getValueConstraints, type ValueConstraints } from '../../task/rules.js';
import type { LinkageSources } from '../../task/sources.js';
import { ClusteredEdges, type ProvisionalClusters } from './clustered-edges.js';
import { type CollectiveContext, CollectiveFeatureExtractor } from './collective-features.js';
import { EdgeComparator } from './edge-comparator.js';
import { blockByNeighbours } from './neighbour-blocking.js';
import { NodeClasses } from './node-classes.js';
import { selectNodeEdges } from './node-edges.js';
import type { IndexedGraph, NodePairs } from './node-pairs.js';
import { buildNodeTexts } from './node-texts.js';
import { OMISSION, TextComparator, UNRELATED } from './text-comparator.js';

interface PassInput extends IndexedGraph {
  readonly constraints: ValueConstraints;
  /** The links that rules force. They have no score. */
  readonly certainLinks: RecordLinks;
}

const THRESHOLDS = { probable: 0.5, possible: 0.2 };
const MIN_PROBABILITY = sigmoid(-MAX_LOG_ODDS);
/** A less probable pair is scored again only if its names are similar or its neighbours overlap. */
const MIN_ACTIVE_PROBABILITY = 0.004;
/** The overlap from which such a pair is scored, without and with a word that its names share. */
const MIN_ACTIVE_OVERLAPS = { unrelatedNames: 0.9, otherNames: 0.3 };
/** Nodes are indexed by a hash of their ids, so the first pairs are an unbiased sample. */
const MAX_MATCH_SAMPLE_SIZE = 20_000;
const ROWS_PER_BATCH = 256;

/** The candidate pairs within one graph before a scoring pass. Each pass builds on the clusters of the previous one. */
export class CollectivePass {
  readonly context: CollectiveContext;
  /** The pairs that this pass scores. */
  readonly activePairs: Int32Array;

  /** @param scored The pairs of the previous pass, with its scores. */
  private constructor(
    private readonly input: PassInput,
    scored: NodePairs,
  ) {
    const clusteredEdges = new ClusteredEdges(input.edges, this.findClusters(scored), sampleMatches(scored));
    const pairs = this.addCandidates(scored, clusteredEdges);
    const { left, right, nameLevels, probability } = pairs;
    const comparator = new EdgeComparator(clusteredEdges);
    const overlaps = probability.map((_, pair) => comparator.measureOverlap(left[pair], right[pair]));
    this.context = { graph: input, pairs, clusteredEdges, overlaps };
    this.activePairs = filterIndexes(left.length, (pair) => {
      const minOverlap = MIN_ACTIVE_OVERLAPS[nameLevels[pair] === UNRELATED ? 'unrelatedNames' : 'otherNames'];
      const isPromising = nameLevels[pair] >= OMISSION || overlaps[pair] >= minOverlap;
      return (
        (isPromising || probability[pair] >= MIN_ACTIVE_PROBABILITY) &&
        !input.classes.areDisjoint(left[pair], right[pair])
      );
    });
  }

  /**
   * @param sources From `preprocessSelfJoin`.
   * @param literalLinks The pairs as scored by their literals alone, and those that rules force.
   */
  static createFirst(sources: LinkageSources, literalLinks: RecordLinks): CollectivePass {
    const selectLinks = (isCertain: boolean): RecordLinks =>
      gatherLinks(
        literalLinks,
        filterIndexes(literalLinks.left.length, (row) => (literalLinks.probability[row] === 1) === isCertain),
      );
    const source = sources.left;
    const [classes, texts] = [new NodeClasses(source.graph), buildNodeTexts(sources)];
    const [constraints, certainLinks] = [getValueConstraints(sources), selectLinks(true)];
    const { left, right, probability } = selectLinks(false);
    const comparator = new TextComparator(texts);
    const isDisjoint = (pair: number): boolean => classes.areDisjoint(left[pair], right[pair]);
    return new CollectivePass(
      { source, classes, texts, edges: selectNodeEdges(source), constraints, certainLinks },
      {
        left,
        right,
        nameLevels: Uint8Array.from(left, (node, pair) =>
          isDisjoint(pair) ? UNRELATED : comparator.compareNames(node, right[pair]),
        ),
        literalLogOdds: Float32Array.from(probability, (p) => Math.log(p / (1 - p))),
        probability: Float32Array.from(probability, (p, pair) => (isDisjoint(pair) ? MIN_PROBABILITY : p)),
      },
    );
  }

  /** Returns the pairs with their new scores. */
  scorePairs(network: Mlp): NodePairs {
    const { activePairs, context } = this;
    const mlp = new WasmMlp(network, ROWS_PER_BATCH);
    const extractor = new CollectiveFeatureExtractor(context, mlp.quantizedInputs);
    const probability = context.pairs.probability.slice();
    for (let from = 0; from < activePairs.length; from += ROWS_PER_BATCH) {
      const batch = activePairs.subarray(from, from + ROWS_PER_BATCH);
      batch.forEach((pair, row) => extractor.extractFeatures(pair, row));
      mlp.dequantizeInputs(batch.length);
      const logits = mlp.computeLogits(batch.length);
      batch.forEach((pair, row) => (probability[pair] = sigmoid(Math.min(MAX_LOG_ODDS, logits[row]))));
    }
    return { ...context.pairs, probability };
  }

  createNext(scored: NodePairs): CollectivePass {
    return new CollectivePass(this.input, scored);
  }

  /** Returns the forced links, followed by `scored`. */
  toLinks({ left, right, probability }: NodePairs): RecordLinks {
    return concatenateLinks([this.input.certainLinks, { left, right, probability: new Float64Array(probability) }]);
  }

  private findClusters(scored: NodePairs): ProvisionalClusters {
    const recordCount = this.input.source.graph.entities.length;
    const input = { recordCount, links: this.toLinks(scored), constraints: NO_CONSTRAINTS, labels: NO_LABELS };
    return {
      probable: clusterRecords({ ...input, threshold: THRESHOLDS.probable }).clusterIndexes,
      possible: clusterRecords({ ...input, threshold: THRESHOLDS.possible }).clusterIndexes,
    };
  }

  private addCandidates(scored: NodePairs, clusteredEdges: ClusteredEdges): NodePairs {
    const { texts, classes, constraints } = this.input;
    const pairs = createPairInterner();
    scored.left.forEach((node, pair) => internPair(pairs, node, scored.right[pair]));
    blockByNeighbours(clusteredEdges, texts, (node, otherNode) => {
      const [left, right] = [Math.min(node, otherNode), Math.max(node, otherNode)];
      if (findInternedPair(pairs, left, right) >= 0 || classes.areDisjoint(left, right)) return;
      if (!findViolatedConstraint(constraints, left, right)) internPair(pairs, left, right);
    });
    const [left, right] = [pairs.first.slice(0, pairs.size), pairs.second.slice(0, pairs.size)];
    const comparator = new TextComparator(texts);
    const nameLevels = new Uint8Array(pairs.size).map((_, pair) =>
      pair < scored.left.length ? scored.nameLevels[pair] : comparator.compareNames(left[pair], right[pair]),
    );
    const probability = new Float32Array(pairs.size).fill(MIN_PROBABILITY);
    probability.set(scored.probability);
    return { ...scored, left, right, nameLevels, probability };
  }
}

function sampleMatches({ left, right, probability }: NodePairs): EntityPair[] {
  const matches = filterIndexes(left.length, (pair) => probability[pair] > THRESHOLDS.probable);
  return Array.from(matches.subarray(0, MAX_MATCH_SAMPLE_SIZE), (pair) => [left[pair], right[pair]]);
}
