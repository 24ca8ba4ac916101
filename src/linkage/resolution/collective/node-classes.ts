import { groupBy } from '../../../common/group-by.js';
import { createPairInterner, findInternedPair, internPair } from '../../../compute/numeric/pair-interner.js';
import type { KnowledgeGraph } from '../../../graph/model/knowledge-graph.js';
import { getLocalName } from '../../../graph/text/names.js';
import { listSubclassAssertions, listTypeAssertions } from '../../../graph/type-assertions.js';

/** These two bound the cost of a node with many classes, and of a deep hierarchy. */
const MAX_CLASSES_PER_NODE = 12;
const MAX_ANCESTOR_COUNT = 50;

/**
 * Tells which nodes of a graph cannot be the same, by the rarest class of each. So a class that all nodes have says
 * nothing. Two classes are disjoint unless a node has both, one is a subclass of the other, or their namespaces differ.
 */
export class NodeClasses {
  /** By node: the entity index of its rarest class, or -1. */
  readonly rarestClasses: Int32Array;
  private readonly overlappingClasses = createPairInterner();
  /** By class. */
  private readonly namespaces = new Map<number, string>();

  constructor(graph: KnowledgeGraph) {
    const assertions = listTypeAssertions(graph);
    const instanceCounts = new Int32Array(graph.entities.length);
    for (const [, type] of assertions) instanceCounts[type]++;
    this.rarestClasses = new Int32Array(graph.entities.length).fill(-1);
    for (const [node, nodeAssertions] of groupBy(assertions, ([entity]) => entity)) {
      const classes = nodeAssertions
        .map(([, type]) => type)
        .sort((a, b) => instanceCounts[a] - instanceCounts[b] || a - b)
        .slice(0, MAX_CLASSES_PER_NODE);
      this.rarestClasses[node] = classes[0];
      for (const first of classes) for (const second of classes) internPair(this.overlappingClasses, first, second);
    }

    const superclasses = groupBy(listSubclassAssertions(graph), ([subclass]) => subclass);
    for (const type of new Set(assertions.map(([, assertedType]) => assertedType))) {
      const id = graph.entities[type];
      this.namespaces.set(type, id.slice(0, id.length - getLocalName(id).length));
      const ancestors = new Set([type]);
      // Iterating over a Set also visits the elements added during the loop.
      for (const ancestor of ancestors) {
        internPair(this.overlappingClasses, type, ancestor);
        internPair(this.overlappingClasses, ancestor, type);
        if (ancestors.size < MAX_ANCESTOR_COUNT)
          for (const [, superclass] of superclasses.get(ancestor) ?? []) ancestors.add(superclass);
      }
    }
  }

  areDisjoint(leftNode: number, rightNode: number): boolean {
    const left = this.rarestClasses[leftNode];
    const right = this.rarestClasses[rightNode];
    if (left === right || left < 0 || right < 0) return false;
    return (
      this.namespaces.get(left) === this.namespaces.get(right) &&
      findInternedPair(this.overlappingClasses, left, right) < 0
    );
  }
}
