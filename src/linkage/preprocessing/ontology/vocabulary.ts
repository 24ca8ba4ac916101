export const RDF = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#';
export const RDFS = 'http://www.w3.org/2000/01/rdf-schema#';
export const OWL = 'http://www.w3.org/2002/07/owl#';
export const SKOS = 'http://www.w3.org/2004/02/skos/core#';
export const SKOS_XL = 'http://www.w3.org/2008/05/skos-xl#';
export const OBO_IN_OWL = 'http://www.geneontology.org/formats/oboInOwl#';
const XSD = 'http://www.w3.org/2001/XMLSchema#';
const SWRL = 'http://www.w3.org/2003/11/swrl#';

const BUILT_IN_NAMESPACES = [RDF, RDFS, OWL, SKOS, SKOS_XL, OBO_IN_OWL, XSD, SWRL];

/** Whether `iri` is a term of a language in which ontologies are written. */
export function isBuiltInIri(iri: string): boolean {
  return BUILT_IN_NAMESPACES.some((namespace) => iri.startsWith(namespace));
}

export function isBlankNode(id: string): boolean {
  return id.startsWith('_:');
}
