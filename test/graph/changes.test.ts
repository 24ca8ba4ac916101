import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareGraphs } from '../../src/graph/changes.js';
import { GraphBuilder } from '../../src/graph/graph-builder.js';
import type { KnowledgeGraph } from '../../src/graph/model/knowledge-graph.js';

const entity = fc.constantFrom('a', 'b', 'c', 'd', 'e');
const statements = fc.uniqueArray(
  fc.oneof(
    fc.tuple(entity, fc.constantFrom('p', 'q'), entity).map((parts) => parts.join(' ')),
    fc.tuple(entity, fc.constantFrom('1', '2')).map((parts) => parts.join(' ')),
  ),
);

function parseGraph(lines: string[]) {
  const builder = new GraphBuilder();
  for (const [subject, middle, object] of lines.map((line) => line.split(' '))) {
    if (object) builder.addTriple(subject, middle, object);
    else builder.addLiteral(subject, 'value', middle);
  }
  return builder.build();
}

function formatTriples({ entities, relations, triples }: KnowledgeGraph, rows: Int32Array) {
  const { subject, relation, object } = triples;
  return [...rows].map((row) => `${entities[subject[row]]} ${relations[relation[row]]} ${entities[object[row]]}`);
}

test('the changes between two graphs are the statements that only one has, and their entities', () => {
  fc.assert(
    fc.property(statements, statements, (old, current) => {
      const [before, after] = [parseGraph(old), parseGraph(current)];
      const { triples, literals, changed, newIndexes } = compareGraphs(before, after);
      const removed = old.filter((statement) => !current.includes(statement));
      const added = current.filter((statement) => !old.includes(statement));
      const isTriple = (statement: string) => statement.length === 5;

      expect(formatTriples(before, triples.removed).sort()).toEqual(removed.filter(isTriple).sort());
      expect(formatTriples(after, triples.added).sort()).toEqual(added.filter(isTriple).sort());
      expect(literals.removed).toBe(removed.length - triples.removed.length);
      expect(literals.added).toBe(added.length - triples.added.length);
      expect([...changed]).toEqual(after.entities.map((id) => Number([...removed, ...added].join().includes(id))));
      expect([...newIndexes]).toEqual(before.entities.map((id) => after.entities.indexOf(id)));
    }),
    { numRuns: 300 },
  );
});
