import { groupByKey } from '../../../graph/collections/typed-arrays.js';
import type { KnowledgeGraph, Literal } from '../../../graph/model/knowledge-graph.js';
import { isNameAttribute } from '../../../graph/text/names.js';
import { listRelatedPairs, listSubclassAssertions, listTypeAssertions } from '../../../graph/type-assertions.js';
import type { AnnotationNode } from './annotation-nodes.js';
import { isBlankNode, isBuiltInIri, OBO_IN_OWL, OWL, RDF, SKOS } from './vocabulary.js';

const HEADER_TYPES = new Set([`${OWL}Ontology`, `${SKOS}ConceptScheme`]);
const HEADER_RELATIONS = new Set([`${OWL}imports`, `${OWL}versionIRI`, `${OWL}priorVersion`]);
/** A deprecated term is an instance or a subclass of one of these. */
const DEPRECATED_CLASSES = new Set([`${OWL}DeprecatedClass`, `${OWL}DeprecatedProperty`, `${OBO_IN_OWL}ObsoleteClass`]);
/** The built-in types whose instances are data, not syntax. */
const DATA_TYPES = new Set([`${OWL}Thing`, `${OWL}NamedIndividual`, `${SKOS}Concept`]);

/**
 * Returns the **auxiliary** entities, which are evidence but get no match: built-in terms, ontology headers, deprecated
 * terms, annotation nodes, and the blank nodes of OWL's syntax.
 */
export function findAuxiliaryEntities(graph: KnowledgeGraph, annotationNodes: readonly AnnotationNode[]): Set<number> {
  const { entities, literals } = graph;
  const auxiliary = new Set(annotationNodes.map(({ node }) => node));
  entities.forEach((id, entity) => {
    if (isBuiltInIri(id) || literals[entity].some(isDeprecationFlag)) auxiliary.add(entity);
  });
  for (const [entity, type] of listTypeAssertions(graph)) {
    const typeId = entities[type];
    const isSyntax = isBlankNode(entities[entity]) && isBuiltInIri(typeId) && !DATA_TYPES.has(typeId);
    if (isSyntax || HEADER_TYPES.has(typeId) || DEPRECATED_CLASSES.has(typeId)) auxiliary.add(entity);
  }
  for (const [subclass, superclass] of listSubclassAssertions(graph))
    if (DEPRECATED_CLASSES.has(entities[superclass])) auxiliary.add(subclass);
  for (const [, ontology] of listRelatedPairs(graph, (relation) => HEADER_RELATIONS.has(relation)))
    auxiliary.add(ontology);
  for (const [listNode] of listRelatedPairs(graph, (relation) => relation === `${RDF}rest`)) auxiliary.add(listNode);
  return auxiliary;
}

function isDeprecationFlag({ attribute, value }: Literal): boolean {
  return attribute === `${OWL}deprecated` && /^(true|1)$/i.test(value);
}

/**
 * Returns the blank nodes that are part of the description of an entity with an IRI, such as its address. Returns none
 * if blank nodes are the graph's records, as in JSON-LD without ids: if more of them have a name than IRIs are subjects.
 */
export function findNestedBlankNodes({ entities, triples, literals }: KnowledgeGraph): number[] {
  if (!entities.some(isBlankNode)) return [];
  const { start, items } = groupByKey(triples.subject, entities.length);
  const isSubject = (entity: number): boolean => start[entity] < start[entity + 1] || literals[entity].length > 0;
  const iriSubjects = [...entities.keys()].filter((entity) => !isBlankNode(entities[entity]) && isSubject(entity));
  const namedBlankNodes = entities.filter(
    (id, entity) => isBlankNode(id) && literals[entity].some(({ attribute }) => isNameAttribute(attribute)),
  );
  if (namedBlankNodes.length > iriSubjects.length) return [];
  const reached = new Set(iriSubjects);
  // Iterating over a Set also visits the elements added during the loop.
  for (const entity of reached) {
    for (let index = start[entity]; index < start[entity + 1]; index++) {
      const object = triples.object[items[index]];
      if (isBlankNode(entities[object])) reached.add(object);
    }
  }
  return [...reached].slice(iriSubjects.length);
}
