export const NAMESPACES = {
  owl: 'http://www.w3.org/2002/07/owl#',
  rdf: 'http://www.w3.org/1999/02/22-rdf-syntax-ns#',
  rdfs: 'http://www.w3.org/2000/01/rdf-schema#',
  semapv: 'https://w3id.org/semapv/vocab/',
  skos: 'http://www.w3.org/2004/02/skos/core#',
  sssom: 'https://w3id.org/sssom/',
};
export const ALIGNMENT_NAMESPACE = 'http://knowledgeweb.semanticweb.org/heterogeneity/alignment';
export const SAME_AS = `${NAMESPACES.owl}sameAs`;
export const DIFFERENT_FROM = `${NAMESPACES.owl}differentFrom`;
export const KGFUSE_NAMESPACE = 'urn:kgfuse:';
/** Marks a predicted link: as a comment after an N-Triples statement, and as a property of an Alignment format cell. */
export const PREDICTION_MARKER = 'kgfuse:predicted';
/** Marks a curator's `skos:closeMatch` in the same way, since an unmarked one may be a cautious exact match. */
export const CURATION_MARKER = 'kgfuse:curated';

/** An IRI that N-Triples, XML and SSSOM can all represent unchanged. */
const IRI = /^[a-z][a-z\d+.-]*:[^\s\p{Cc}\p{Cs}<>"{}|^`\\\uFFFE\uFFFF]+$/iu;
const URI = /^(?!.*%(?![\da-f]{2}))[\w.~!$&'()*+,;=:@/?%-]+(#[\w.~!$&'()*+,;=:@/?%-]*)?$/i;
/** Parsers normalize `a/../b` to `b`. */
const DOT_SEGMENT = /[/:]\.\.?(?:[/?#]|$)/;
const MINTED_IRI = /^urn:kgfuse:(left|right|graph|author)(?:-\d+)?:([^:]*)$/;

function isIri(id: string): boolean {
  return IRI.test(id) && !DOT_SEGMENT.test(id);
}

/**
 * Returns `id` if it is an IRI. Any other id, such as that of a row or a blank node, becomes `urn:kgfuse:<scope>:<id>`.
 */
export function toIri(id: string, scope: string): string {
  return isIri(id) && !id.startsWith(KGFUSE_NAMESPACE) ? id : mintIri(id, scope);
}

/**
 * Like `toIri`, for SSSOM, whose tools drop a mapping unless its ids are URIs. If `isEncoded`, percent-decoding `uri`
 * restores the IRI.
 */
export function toUri(id: string, scope: string): { uri: string; isEncoded: boolean } {
  const iri = toIri(id, scope);
  if (URI.test(iri)) return { uri: iri, isEncoded: false };
  const uri = encodeURI(iri);
  return URI.test(uri) && !iri.includes('%') ? { uri, isEncoded: true } : { uri: mintIri(id, scope), isEncoded: false };
}

function mintIri(id: string, scope: string): string {
  // The round trip through a buffer replaces lone surrogates, which `encodeURIComponent` rejects.
  const encoded = encodeURIComponent(Buffer.from(id).toString());
  return `${KGFUSE_NAMESPACE}${scope}:${/^\.+$/.test(id) ? id.replaceAll('.', '%2E') : encoded}`;
}

/** The inverse of `mintIri`: returns the id, and the scope without its graph number. Undefined for any other IRI. */
export function parseMintedIri(iri: string): { id: string; scope: string } | undefined {
  const parts = MINTED_IRI.exec(iri);
  try {
    return parts ? { scope: parts[1], id: decodeURIComponent(parts[2]) } : undefined;
  } catch {
    return undefined;
  }
}
