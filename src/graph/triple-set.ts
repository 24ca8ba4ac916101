import { groupByKey, type Groups } from './collections/typed-arrays.js';
import type { Triples } from './model/knowledge-graph.js';

export type TriplePart = 'head' | 'relation' | 'tail';
type TriplePattern = Partial<Readonly<Record<TriplePart, number>>>;

/** An index of triples by any two of their parts. */
export class TripleSet {
  private readonly bySubject: Groups;
  private readonly byObject: Groups;

  constructor(private readonly triples: Triples) {
    const groupByEntity = (entities: Int32Array): Groups =>
      groupByKey(
        entities,
        entities.reduce((max, entity) => Math.max(max, entity + 1), 0),
      );
    [this.bySubject, this.byObject] = [groupByEntity(triples.subject), groupByEntity(triples.object)];
  }

  /** Returns the missing part of each triple that matches the two given parts. */
  findCompletions({ head, relation, tail }: TriplePattern): number[] {
    const { subject, relation: relations, object } = this.triples;
    const [{ start, items }, entity] = head === undefined ? [this.byObject, tail as number] : [this.bySubject, head];
    const [other, expected] = relation === undefined ? [object, tail] : [relations, relation];
    const missing = head === undefined ? subject : relation === undefined ? relations : object;
    const completions: number[] = [];
    for (let index = start[entity]; index < start[entity + 1]; index++)
      if (other[items[index]] === expected) completions.push(missing[items[index]]);
    return completions;
  }
}
