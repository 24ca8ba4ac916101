import type { KnowledgeGraph, Literal } from '../../../graph/model/knowledge-graph.js';
import { isSynonymProperty } from '../../../graph/text/synonyms.js';
import { DERIVED_ATTRIBUTES } from '../../task/derived-attributes.js';
import { OBO_IN_OWL, RDF, RDFS, SKOS_XL } from './vocabulary.js';

/** A node that only holds one name or definition of another entity, as in oboInOwl and SKOS-XL. */
export interface AnnotationNode {
  readonly owner: number;
  readonly node: number;
  /** The attribute that the owner has the node's text under. */
  readonly attribute: string;
}

const TEXT_ATTRIBUTES = new Set([`${RDFS}label`, `${RDF}value`, `${SKOS_XL}literalForm`]);

export function findAnnotationNodes({ relations, triples, literals }: KnowledgeGraph): AnnotationNode[] {
  const attributes = relations.map(getDerivedAttribute);
  if (attributes.every((attribute) => attribute === undefined)) return [];
  // A synonym relation may also join two entities. Those have relations other than their type.
  const hasRelations = new Uint8Array(literals.length);
  triples.relation.forEach((relation, row) => {
    if (relations[relation] !== `${RDF}type`) hasRelations[triples.subject[row]] = 1;
  });
  const annotationNodes: AnnotationNode[] = [];
  triples.relation.forEach((relation, row) => {
    const [attribute, node] = [attributes[relation], triples.object[row]];
    const isAlwaysAnnotation = [OBO_IN_OWL, SKOS_XL].some((namespace) => relations[relation].startsWith(namespace));
    if (attribute !== undefined && (isAlwaysAnnotation || !hasRelations[node]))
      annotationNodes.push({ owner: triples.subject[row], node, attribute });
  });
  return annotationNodes;
}

function getDerivedAttribute(relation: string): string | undefined {
  if (relation === `${SKOS_XL}prefLabel`) return DERIVED_ATTRIBUTES.name;
  if (relation === `${OBO_IN_OWL}hasDefinition`) return DERIVED_ATTRIBUTES.definition;
  return isSynonymProperty(relation) ? DERIVED_ATTRIBUTES.synonym : undefined;
}

/**
 * Appends the text of each of `annotationNodes` to the literals of its owner. The node's own literal is emptied, so
 * that the node does not compete with its owner in blocking, and literal indexes stay valid.
 */
export function inlineAnnotationNodes(
  graph: KnowledgeGraph,
  annotationNodes: readonly AnnotationNode[],
): KnowledgeGraph {
  if (annotationNodes.length === 0) return graph;
  const literals = [...graph.literals];
  const isText = ({ attribute }: Literal): boolean => TEXT_ATTRIBUTES.has(attribute);
  for (const { node } of annotationNodes)
    literals[node] = graph.literals[node].map((literal) => (isText(literal) ? { ...literal, value: '' } : literal));
  // The literals of one attribute must be adjacent.
  for (const derivedAttribute of Object.values(DERIVED_ATTRIBUTES)) {
    for (const { owner, node, attribute } of annotationNodes) {
      if (attribute !== derivedAttribute) continue;
      const texts = graph.literals[node].filter(isText).map((literal) => ({ ...literal, attribute }));
      literals[owner] = literals[owner].concat(texts);
    }
  }
  return { ...graph, literals };
}
