// The IRIs of the OBO-to-OWL mapping: https://owlcollab.github.io/oboformat/doc/obo-syntax.html, section 5.
import { XSD } from '../rdf/terms.js';

export const OBO = 'http://purl.obolibrary.org/obo/';
export const OBO_IN_OWL = 'http://www.geneontology.org/formats/oboInOwl#';
export const OWL = 'http://www.w3.org/2002/07/owl#';
export const RDF = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#';
export const RDFS = 'http://www.w3.org/2000/01/rdf-schema#';

/** The id spaces that need no `idspace` clause. */
export const BUILT_IN_ID_SPACES = { oboInOwl: OBO_IN_OWL, owl: OWL, rdf: RDF, rdfs: RDFS, xsd: XSD };

/** The tags of OBO 1.0 that OBO 1.2 still allows, with their replacements. */
export const LEGACY_TAGS = new Map([
  ['xref_analog', 'xref'],
  ['xref_unk', 'xref'],
  ['xref_unknown', 'xref'],
  ['use_term', 'consider'],
]);

export const SYNONYM_PROPERTIES = new Map([
  ['EXACT', `${OBO_IN_OWL}hasExactSynonym`],
  ['BROAD', `${OBO_IN_OWL}hasBroadSynonym`],
  ['NARROW', `${OBO_IN_OWL}hasNarrowSynonym`],
  ['RELATED', `${OBO_IN_OWL}hasRelatedSynonym`],
]);

/** The default scope of each tag that declares a synonym. */
export const SYNONYM_SCOPES = new Map([
  ['synonym', 'RELATED'],
  ...Array.from(SYNONYM_PROPERTIES.keys(), (scope) => [`${scope.toLowerCase()}_synonym`, scope] as const),
]);

/** The types that a typedef gets if one of these tags is true. */
export const PROPERTY_CHARACTERISTICS = new Map([
  ['is_transitive', `${OWL}TransitiveProperty`],
  ['is_symmetric', `${OWL}SymmetricProperty`],
  ['is_asymmetric', `${OWL}AsymmetricProperty`],
  ['is_reflexive', `${OWL}ReflexiveProperty`],
  ['is_functional', `${OWL}FunctionalProperty`],
  ['is_inverse_functional', `${OWL}InverseFunctionalProperty`],
]);

const ANNOTATION_PROPERTIES = new Map([
  ['name', `${RDFS}label`],
  ['comment', `${RDFS}comment`],
  ['remark', `${RDFS}comment`],
  ['is_obsolete', `${OWL}deprecated`],
  ['def', `${OBO}IAO_0000115`],
  ['expand_expression_to', `${OBO}IAO_0000424`],
  ['expand_assertion_to', `${OBO}IAO_0000425`],
  ['is_anti_symmetric', `${OBO}IAO_0000427`],
  ['replaced_by', `${OBO}IAO_0100001`],
  ['alt_id', `${OBO_IN_OWL}hasAlternativeId`],
  ['format-version', `${OBO_IN_OWL}hasOBOFormatVersion`],
  ['namespace', `${OBO_IN_OWL}hasOBONamespace`],
  ['subset', `${OBO_IN_OWL}inSubset`],
  ['xref', `${OBO_IN_OWL}hasDbXref`],
]);

/** Returns the annotation property of `tag`. A tag without one of its own is a local name in `oboInOwl`. */
export function getAnnotationProperty(tag: string): string {
  return ANNOTATION_PROPERTIES.get(tag) ?? OBO_IN_OWL + tag;
}
