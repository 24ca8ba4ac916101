import { gather, type Groups, groupByKey, toSharedInts } from '../../../graph/collections/typed-arrays.js';
import { listRelatedPairs } from '../../../graph/type-assertions.js';
import { isBlankNode, OWL, RDF, RDFS, SKOS } from '../../preprocessing/ontology/vocabulary.js';
import type { LinkageSource } from '../../task/sources.js';

/** The relatives of each in-scope entity. */
export interface Hierarchy {
  /**
   * Of a class: its superclasses and the fillers of its restrictions, such as the whole that it is part of. Of a
   * property: its superproperties and its domain. Of an individual: its types.
   */
  readonly parents: Groups;
  readonly children: Groups;
  /** Of a property. They are kept apart from its domain, so that it differs from its inverse. */
  readonly ranges: Groups;
}

type EntityTuple = readonly number[];

/** These are followed through blank nodes. */
const PARENT_RELATIONS = new Set([
  ...['subClassOf', 'subPropertyOf', 'domain'].map((name) => RDFS + name),
  ...['equivalentClass', 'someValuesFrom', 'intersectionOf'].map((name) => OWL + name),
  ...['type', 'first', 'rest'].map((name) => RDF + name),
  `${SKOS}broader`,
]);
/** Bounds the work for an entity whose blank nodes are shared by many others. */
const MAX_VISITED_NODES = 200;

export function buildHierarchy(source: LinkageSource): Hierarchy {
  const { graph } = source;
  const entityCount = graph.entities.length;
  const listPairs = (iri: string): EntityTuple[] => listRelatedPairs(graph, (relation) => relation === iri);
  const edges = [
    ...listRelatedPairs(graph, (relation) => PARENT_RELATIONS.has(relation)),
    ...listPairs(`${SKOS}narrower`).map((pair) => pair.toReversed()),
  ];
  const childParentPairs = contractBlankNodes(source, groupPairs(edges, entityCount));
  const parentChildPairs = childParentPairs.map((pair) => pair.toReversed());
  return {
    parents: groupPairs(childParentPairs, entityCount),
    children: groupPairs(parentChildPairs, entityCount),
    ranges: groupPairs(contractBlankNodes(source, groupPairs(listPairs(`${RDFS}range`), entityCount)), entityCount),
  };
}

/** Returns the pairs of in-scope entities that `edges` join, directly or through blank nodes. */
function contractBlankNodes({ graph, isOutOfScope }: LinkageSource, { start, items }: Groups): EntityTuple[] {
  const pairs: EntityTuple[] = [];
  for (let entity = 0; entity < graph.entities.length; entity++) {
    if (isOutOfScope[entity]) continue;
    const reached = new Set([entity]);
    // Iterating over a Set also visits the elements added during the loop.
    for (const node of reached) {
      if (node !== entity && !isOutOfScope[node]) pairs.push([entity, node]);
      else if (node === entity || isBlankNode(graph.entities[node]))
        for (let index = start[node]; index < start[node + 1] && reached.size < MAX_VISITED_NODES; index++)
          reached.add(items[index]);
    }
  }
  return pairs;
}

function groupPairs(pairs: readonly EntityTuple[], keyCount: number): Groups {
  const { start, items } = groupByKey(toSharedInts(pairs.map(([key]) => key)), keyCount);
  const values = pairs.map(([, value]) => value);
  return { start, items: gather(values, items) };
}
