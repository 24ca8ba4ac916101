import { filterIndexes, gather, invertPermutation, sortRowIndexes } from './collections/typed-arrays.js';
import { findNameIndexes, isSameLiteral, type KnowledgeGraph, type Literal } from './model/knowledge-graph.js';

/** The difference between the rows of two tables. */
export interface RowChanges {
  /** By old row index: the new index, or -1 if the row was removed. */
  readonly newIndexes: Int32Array;
  readonly removed: Int32Array;
  readonly added: Int32Array;
}

/** The difference between two versions of a graph. */
export interface GraphChanges {
  /** By old entity index: the new index, or -1 if the entity was deleted. */
  readonly newIndexes: Int32Array;
  /** By new entity index: the old index, or -1 if the entity was added. */
  readonly oldIndexes: Int32Array;
  /** By new entity index: 1 if the entity was added, or its literals or its incoming or outgoing triples differ. */
  readonly changed: Uint8Array;
  /** New indexes of the entities that are in both versions, with different literals. */
  readonly literalsChanged: Int32Array;
  readonly triples: RowChanges;
  readonly literals: { readonly removed: number; readonly added: number };
}

export function compareGraphs(before: KnowledgeGraph, after: KnowledgeGraph): GraphChanges {
  const newIndexes = findNameIndexes(before.entities, after.entities);
  const oldIndexes = invertPermutation(newIndexes, after.entities.length);
  const { subject, relation, object } = before.triples;
  const [subjects, objects] = [gather(newIndexes, subject), gather(newIndexes, object)];
  const triples = compareRows(
    [subjects, gather(findNameIndexes(before.relations, after.relations), relation), objects],
    [after.triples.subject, after.triples.relation, after.triples.object],
  );

  const changed = Uint8Array.from(oldIndexes, (oldIndex) => Number(oldIndex < 0));
  for (const row of triples.removed)
    for (const entity of [subjects[row], objects[row]]) if (entity >= 0) changed[entity] = 1;
  for (const row of triples.added) changed[after.triples.subject[row]] = changed[after.triples.object[row]] = 1;

  const literals = { removed: 0, added: 0 };
  newIndexes.forEach((entity, oldIndex) => entity < 0 && (literals.removed += before.literals[oldIndex].length));
  const literalsChanged = filterIndexes(oldIndexes.length, (entity) => {
    const [oldLiterals, newLiterals] = [
      oldIndexes[entity] < 0 ? [] : before.literals[oldIndexes[entity]],
      after.literals[entity],
    ];
    const keptCount = countCommonLiterals(oldLiterals, newLiterals);
    literals.removed += oldLiterals.length - keptCount;
    literals.added += newLiterals.length - keptCount;
    return oldIndexes[entity] >= 0 && keptCount < Math.max(oldLiterals.length, newLiterals.length);
  });
  for (const entity of literalsChanged) changed[entity] = 1;
  return { newIndexes, oldIndexes, changed, literalsChanged, triples, literals };
}

/**
 * Compares two tables, each a list of columns with distinct rows. A row of `before` that contains -1 counts as removed.
 */
export function compareRows(before: readonly Int32Array[], after: readonly Int32Array[]): RowChanges {
  const [beforeCount, afterCount] = [before[0].length, after[0].length];
  let keyCount = 1;
  const joined = before.map((column, index) => {
    const concatenated = new Int32Array(beforeCount + afterCount);
    concatenated.set(column);
    concatenated.set(after[index], beforeCount);
    for (let row = 0; row < concatenated.length; row++) keyCount = Math.max(keyCount, ++concatenated[row] + 1);
    return concatenated;
  });
  // The sort is stable, so a row of `after` directly follows the equal row of `before`.
  const order = sortRowIndexes(joined, keyCount);
  const [newIndexes, isKept] = [new Int32Array(beforeCount).fill(-1), new Uint8Array(afterCount)];
  for (let index = 1; index < order.length; index++) {
    const [first, second] = [order[index - 1], order[index]];
    if (first < beforeCount && second >= beforeCount && joined.every((column) => column[first] === column[second]))
      isKept[(newIndexes[first] = second - beforeCount)] = 1;
  }
  return {
    newIndexes,
    removed: filterIndexes(beforeCount, (row) => newIndexes[row] < 0),
    added: filterIndexes(afterCount, (row) => isKept[row] === 0),
  };
}

function countCommonLiterals(literals: readonly Literal[], otherLiterals: readonly Literal[]): number {
  if (
    literals.length === otherLiterals.length &&
    literals.every((literal, index) => isSameLiteral(literal, otherLiterals[index]))
  )
    return literals.length;
  const encodeLiteral = (literal: Literal): string =>
    JSON.stringify([literal.attribute, literal.value, literal.language, literal.datatype]);
  const keys = new Set(literals.map(encodeLiteral));
  return otherLiterals.filter((literal) => keys.has(encodeLiteral(literal))).length;
}
