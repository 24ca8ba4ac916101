import { getLocalName } from './names.js';

/**
 * The local names of synonym properties: those of SKOS, oboInOwl, EFO, schema.org, Dublin Core, GeoNames and DBpedia,
 * and the numbered ones of IAO, OBI and NCIt. A broad or narrow synonym names another concept, so it is not one.
 */
const SYNONYM_PROPERTY =
  /^((alt|hidden)_?label|(has_?)?(exact_?|related_?)?synonyms?|alternat(e|ive)_?(name|term|label)?|alias|IAO_000011[18]|OBI_(9991118|0001847)|P90|FULL_SYN)$/i;
/** Wikidata numbers its properties as NCIt does. */
const WIKIDATA_NAMESPACE = 'http://www.wikidata.org/';

/** Whether `property` is the IRI of a property whose values are alternative names. A column header is not an IRI. */
export function isSynonymProperty(property: string): boolean {
  const localName = getLocalName(property);
  return localName !== property && SYNONYM_PROPERTY.test(localName) && !property.startsWith(WIKIDATA_NAMESPACE);
}
