import type { KnowledgeGraph } from './model/knowledge-graph.js';
import { getLocalName, isTypeRelation } from './text/names.js';

/** Returns the subject and object of each `rdf:type` triple, or its equivalent. */
export function listTypeAssertions(graph: KnowledgeGraph): [entity: number, type: number][] {
  return listRelatedPairs(graph, isTypeRelation);
}

/** Returns the subject and object of each triple whose relation satisfies `predicate`. */
export function listRelatedPairs(
  { relations, triples }: KnowledgeGraph,
  predicate: (relation: string) => boolean,
): [number, number][] {
  const isSelected = relations.map(predicate);
  const pairs: [number, number][] = [];
  if (!isSelected.includes(true)) return pairs;
  for (let i = 0; i < triples.relation.length; i++)
    if (isSelected[triples.relation[i]]) pairs.push([triples.subject[i], triples.object[i]]);
  return pairs;
}

export function listSubclassAssertions(graph: KnowledgeGraph): [subclass: number, superclass: number][] {
  return listRelatedPairs(graph, isSubclassRelation);
}

export function isSubclassRelation(relation: string): boolean {
  return /^(subClassOf|P279)$/.test(getLocalName(relation));
}
