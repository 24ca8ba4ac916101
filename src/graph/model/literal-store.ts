import { IntList } from '../collections/int-list.js';
import { Interner } from '../collections/interner.js';
import { compareLiterals, sortRange } from './canonical-order.js';
import { isSameLiteral, type Literal } from './knowledge-graph.js';

const NONE = -1;

/** The literals of a graph under construction, by entity. Attributes, languages and datatypes are interned. */
export class LiteralStore {
  private readonly terms = new Interner('attributes, languages and datatypes');
  private readonly literals: Literal[] = [];
  /**
   * A linked list for each entity: the index of its last literal, and for each literal the index of the previous one.
   */
  private readonly lastIndexes = new IntList();
  private readonly previousIndexes = new IntList();
  private readonly indexBuffer = new IntList();

  get length(): number {
    return this.literals.length;
  }

  add(entity: number, attribute: string, value: string, language: string, datatype: string): void {
    const { terms, lastIndexes } = this;
    while (lastIndexes.length <= entity) lastIndexes.push(NONE);
    this.previousIndexes.push(lastIndexes.at(entity));
    lastIndexes.set(entity, this.literals.length);
    this.literals.push({
      attribute: terms.deduplicate(attribute),
      value,
      language: terms.deduplicate(language),
      datatype: terms.deduplicate(datatype),
    });
  }

  /**
   * Returns the distinct literals of `entity`, sorted.
   * @param onDuplicate Called for each literal that equals an earlier one, with its insertion index.
   */
  getDistinct(entity: number, onDuplicate?: (entity: number, literal: Literal, index: number) => void): Literal[] {
    const { literals, indexBuffer, lastIndexes, previousIndexes } = this;
    indexBuffer.length = 0;
    for (
      let index = entity < lastIndexes.length ? lastIndexes.at(entity) : NONE;
      index !== NONE;
      index = previousIndexes.at(index)
    )
      indexBuffer.push(index);
    if (indexBuffer.length === 0) return [];
    sortRange(indexBuffer.items, 0, indexBuffer.length, this.compare);
    // Preallocated, because a grown array keeps spare capacity, which adds up over millions of entities.
    const distinct = new Array<Literal>(indexBuffer.length);
    let count = 0;
    for (let i = 0; i < indexBuffer.length; i++) {
      const literal = literals[indexBuffer.at(i)];
      if (count > 0 && isSameLiteral(literal, distinct[count - 1])) onDuplicate?.(entity, literal, indexBuffer.at(i));
      else distinct[count++] = literal;
    }
    return count < distinct.length ? distinct.slice(0, count) : distinct;
  }

  private readonly compare = (a: number, b: number): number =>
    compareLiterals(this.literals[a], this.literals[b]) || a - b;
}
