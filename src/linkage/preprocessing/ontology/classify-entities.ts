import { allocateShared } from '../../../graph/collections/typed-arrays.js';
import type { KnowledgeGraph } from '../../../graph/model/knowledge-graph.js';
import { listRelatedPairs } from '../../../graph/type-assertions.js';
import { ANY_KIND, ENTITY_KINDS } from '../../task/entity-kinds.js';
import { isBuiltInIri, OWL, RDF, RDFS, SKOS } from './vocabulary.js';

const { individual, objectProperty, dataProperty, annotationProperty } = ENTITY_KINDS;
const ANY_PROPERTY = objectProperty | dataProperty | annotationProperty;
/** A concept is formally an individual, but thesauri are aligned with ontologies too. */
const CONCEPT = ENTITY_KINDS.class | individual;
const OBJECT_PROPERTY_TYPES = ['Object', 'Transitive', 'Symmetric', 'Asymmetric', 'Reflexive', 'Irreflexive'];

const KINDS_BY_TYPE = new Map<string, number>([
  [`${OWL}Class`, ENTITY_KINDS.class],
  [`${RDFS}Class`, ENTITY_KINDS.class],
  [`${SKOS}Concept`, CONCEPT],
  [`${OWL}NamedIndividual`, individual],
  [`${OWL}DatatypeProperty`, dataProperty],
  [`${OWL}AnnotationProperty`, annotationProperty],
  ...OBJECT_PROPERTY_TYPES.map((type): [string, number] => [`${OWL}${type}Property`, objectProperty]),
]);
const GENERIC_PROPERTY_TYPES = new Set([
  `${RDF}Property`,
  `${OWL}FunctionalProperty`,
  `${OWL}InverseFunctionalProperty`,
]);
/** The kinds of both entities of a triple. */
const KINDS_BY_RELATION = new Map<string, number>([
  [`${RDFS}subClassOf`, ENTITY_KINDS.class],
  [`${RDFS}subPropertyOf`, ANY_PROPERTY],
  [`${SKOS}broader`, CONCEPT],
  [`${SKOS}narrower`, CONCEPT],
]);

/** Returns, by entity, its mask of `ENTITY_KINDS`: the declared kinds, or else those that its triples imply. */
export function classifyEntities(graph: KnowledgeGraph): Uint8Array {
  const { entities } = graph;
  const kinds = allocateShared<Uint8Array>(Uint8Array, entities.length);
  const typeAssertions = listRelatedPairs(graph, (relation) => relation === `${RDF}type`);
  for (const [entity, type] of typeAssertions) kinds[entity] |= KINDS_BY_TYPE.get(entities[type]) ?? 0;
  for (const [entity, type] of typeAssertions)
    if (GENERIC_PROPERTY_TYPES.has(entities[type])) kinds[entity] ||= ANY_PROPERTY;
  for (const [impliedBy, kind] of KINDS_BY_RELATION)
    for (const entity of listRelatedPairs(graph, (relation) => relation === impliedBy).flat()) kinds[entity] ||= kind;
  // A graph without classes does not distinguish them from individuals, so its entities may match either.
  if (kinds.includes(ENTITY_KINDS.class))
    for (const [entity, type] of typeAssertions) if (!isBuiltInIri(entities[type])) kinds[entity] ||= individual;
  for (let entity = 0; entity < kinds.length; entity++) kinds[entity] ||= ANY_KIND;
  return kinds;
}
