/** Sums positive amounts by entity. Selecting the top entities and clearing cost O(entities with a nonzero sum). */
export class SparseAccumulator {
  private readonly sums: Float32Array;
  private readonly nonzeroEntities: Int32Array;
  private nonzeroCount = 0;
  private readonly topEntities: Int32Array;
  private readonly topScores: Float32Array;

  /** @param topCount The maximum number of entities that `extractTop` returns. */
  constructor(entityCount: number, topCount: number) {
    this.sums = new Float32Array(entityCount);
    this.nonzeroEntities = new Int32Array(entityCount + 1);
    this.topEntities = new Int32Array(topCount);
    this.topScores = new Float32Array(topCount);
  }

  /** Adds `amount` to the sum of each of `entities[from..to)`. */
  addAll(entities: Int32Array, from: number, to: number, amount: number): void {
    const { sums, nonzeroEntities } = this;
    let { nonzeroCount } = this;
    for (let index = from; index < to; index++) {
      const entity = entities[index];
      const sum = sums[entity];
      // Branchless, because the processor cannot predict whether an entity is new.
      nonzeroEntities[nonzeroCount] = entity;
      nonzeroCount += +(sum === 0);
      sums[entity] = sum + amount;
    }
    this.nonzeroCount = nonzeroCount;
  }

  /**
   * Returns the entities with the highest scores, best first, and clears the sums. The next call overwrites the result.
   * @param scale By entity: the factor that converts its sum to its score. An entity with factor 0 is never returned.
   * @param minRelativeScore Entities with a score below this fraction of the best score are dropped.
   */
  extractTop(scale: Float32Array, minRelativeScore: number): Int32Array {
    const { sums, nonzeroEntities, topEntities, topScores } = this;
    const topCount = topEntities.length;
    let count = 0;
    let threshold = 0;
    for (let index = 0; index < this.nonzeroCount; index++) {
      const entity = nonzeroEntities[index];
      const score = Math.fround(sums[entity] * scale[entity]);
      sums[entity] = 0;
      if (score <= threshold) continue;
      let rank = count < topCount ? count++ : count - 1;
      for (; rank > 0 && topScores[rank - 1] < score; rank--) {
        topEntities[rank] = topEntities[rank - 1];
        topScores[rank] = topScores[rank - 1];
      }
      topEntities[rank] = entity;
      topScores[rank] = score;
      threshold = Math.max(minRelativeScore * topScores[0], count === topCount ? topScores[count - 1] : 0);
    }
    this.nonzeroCount = 0;
    while (count > 0 && topScores[count - 1] < threshold) count--;
    return topEntities.subarray(0, count);
  }
}
