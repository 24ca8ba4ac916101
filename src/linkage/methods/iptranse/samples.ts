import type { Samples } from '../../../compute/models/transe/model.js';
import type { Random } from '../../../compute/numeric/random.js';
import { decodeRelation, isIncoming } from '../../../graph/model/directed-relation.js';
import type { Triples } from '../../../graph/model/knowledge-graph.js';
import type { TableLayout } from './embedding-space.js';
import type { Paths } from './paths.js';
import type { PseudoLabel } from './pseudo-labels.js';

/** One graph's triples and paths. */
export interface TrainingGraph {
  readonly triples: Triples;
  readonly paths: Paths | undefined;
  /** As in `SharedRelations`. */
  readonly directedRelations: Int32Array;
}

/** The head, relation, tail and weight of a sample are adjacent 32-bit fields. */
const FIELD_COUNT = 4;

/** Samples in random order, by the inside-out Fisher-Yates shuffle. */
class ShuffledSamples {
  private readonly rows: Int32Array;
  private readonly weights: Float32Array;
  private count = 0;

  constructor(
    capacity: number,
    private readonly random: Random,
  ) {
    this.rows = new Int32Array(FIELD_COUNT * capacity);
    this.weights = new Float32Array(this.rows.buffer);
  }

  add(head: number, relation: number, tail: number, weight: number): void {
    const { rows } = this;
    const lastOffset = FIELD_COUNT * this.count++;
    const swapOffset = FIELD_COUNT * this.random.nextInt(this.count);
    for (let field = 0; field < FIELD_COUNT; field++) rows[lastOffset + field] = rows[swapOffset + field];
    rows[swapOffset] = head;
    rows[swapOffset + 1] = relation;
    rows[swapOffset + 2] = tail;
    this.weights[swapOffset + 3] = weight;
  }

  /** Returns the fewest batches that hold all samples, of nearly equal size. */
  splitIntoBatches(maxBatchSize: number): Samples[] {
    const batchCount = Math.ceil(this.count / maxBatchSize);
    return Array.from({ length: batchCount }, (_, batch) => {
      const [from, to] = [batch, batch + 1].map((end) => Math.floor((end * this.count) / batchCount));
      const [head, relation, tail, weight] = [0, 1, 2, 3].map((field) => {
        const column = new Int32Array(to - from);
        for (let sample = from; sample < to; sample++) column[sample - from] = this.rows[FIELD_COUNT * sample + field];
        return column;
      });
      return { head, relation, tail, weight: new Float32Array(weight.buffer) };
    });
  }
}

/**
 * Builds the terms of equations 3, 7 and 14. In equation 14, a softly aligned entity also replaces its partner in the
 * partner's triples.
 * @returns The batches of the left triples, of the right triples, and of the paths.
 */
export function buildSampleBatches(
  graphs: readonly TrainingGraph[],
  { rowIndexes }: TableLayout,
  softPairs: readonly PseudoLabel[],
  maxBatchSize: number,
  random: Random,
): Samples[][] {
  const tripleCount = graphs.reduce((sum, { triples }) => sum + triples.subject.length, 0);
  const pathSamples = new ShuffledSamples(graphs[0].paths ? tripleCount : 0, random);
  const tripleSamples = graphs.map(({ triples: { subject, relation, object }, paths, directedRelations }, side) => {
    const graphSamples = new ShuffledSamples((softPairs.length > 0 ? 3 : 1) * subject.length, random);
    const rows = rowIndexes[side];
    const partnerRows = new Int32Array(rows.length);
    const reliability = new Float32Array(rows.length);
    for (const { pair, reliability: weight } of softPairs) {
      partnerRows[pair[side]] = rowIndexes[1 - side][pair[1 - side]];
      reliability[pair[side]] = weight;
    }
    const relationRows = directedRelations.map((directedRelation) => rowIndexes[2][decodeRelation(directedRelation)]);
    for (let triple = 0; triple < subject.length; triple++) {
      const isInverse = isIncoming(directedRelations[relation[triple]]);
      const h = isInverse ? object[triple] : subject[triple];
      const t = isInverse ? subject[triple] : object[triple];
      const r = relationRows[relation[triple]];
      graphSamples.add(rows[h], r, rows[t], 1);
      if (reliability[h] > 0) graphSamples.add(partnerRows[h], r, rows[t], reliability[h]);
      if (reliability[t] > 0) graphSamples.add(rows[h], r, partnerRows[t], reliability[t]);

      if (!paths || paths.first[triple] < 0) continue;
      const first = paths.first[triple];
      const second = paths.second[triple];
      // A sum of vectors cannot express a path in which only some relations are inverted.
      if (isIncoming(directedRelations[first]) !== isInverse || isIncoming(directedRelations[second]) !== isInverse)
        continue;
      pathSamples.add(relationRows[first], relationRows[second], r, 1 + reliability[h] + reliability[t]);
    }
    return graphSamples;
  });
  return [...tripleSamples, pathSamples].map((samples) => samples.splitIntoBatches(maxBatchSize));
}
