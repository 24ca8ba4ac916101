import { deniesIdentity, isNonExactVerdict, type NonExactVerdict } from '../../../graph/model/labels.js';
import { XSD } from '../../rdf/terms.js';
import {
  ALIGNMENT_NAMESPACE,
  CURATION_MARKER,
  DIFFERENT_FROM,
  KGFUSE_NAMESPACE,
  NAMESPACES,
  PREDICTION_MARKER,
  SAME_AS,
  toIri,
} from '../iris.js';
import { isPrediction, type LinkRow, type LinkSet, type LinkWriter } from '../link-writer.js';
import { SKOS_PROPERTIES } from '../relations.js';

/** Escaped for XML. The Alignment format has no symbol for a close or related match. */
const ALIGNMENT_RELATIONS: Record<NonExactVerdict, string> = {
  BROAD: '&lt;',
  NARROW: '&gt;',
  CLOSE: NAMESPACES.skos + SKOS_PROPERTIES.CLOSE,
  RELATED: NAMESPACES.skos + SKOS_PROPERTIES.RELATED,
};

/** Undefined unless the row is a match, a non-exact match or a rejection. */
function getLinkIris(row: LinkRow, linkSet: LinkSet): [string, string] | undefined {
  const { left, right, match, verdict, scopes = linkSet.scopes } = row;
  if (left === null || right === null || !(match || deniesIdentity(verdict))) return undefined;
  return [toIri(left, scopes.left), toIri(right, scopes.right)];
}

function getMarker(row: LinkRow, linkSet: LinkSet): string | undefined {
  if (isPrediction(row, linkSet)) return PREDICTION_MARKER;
  return row.verdict === 'CLOSE' ? CURATION_MARKER : undefined;
}

function getPredicateIri({ match, verdict }: LinkRow): string {
  if (isNonExactVerdict(verdict)) return NAMESPACES.skos + SKOS_PROPERTIES[verdict];
  return match ? SAME_AS : DIFFERENT_FROM;
}

function getAlignmentRelation({ match, verdict }: LinkRow): string {
  if (isNonExactVerdict(verdict)) return ALIGNMENT_RELATIONS[verdict];
  return match ? '=' : '%';
}

/** Writes N-Triples: `owl:sameAs` for a match, SKOS for a non-exact one, and `owl:differentFrom` for a rejection. */
export function createSameAsWriter(linkSet: LinkSet): LinkWriter {
  return {
    formatHeader: () => '',
    formatRow: (row) => {
      const iris = getLinkIris(row, linkSet);
      const marker = getMarker(row, linkSet);
      const comment = marker ? ` # ${marker}` : '';
      return iris ? `<${iris[0]}> <${getPredicateIri(row)}> <${iris[1]}> .${comment}\n` : '';
    },
  };
}

/** Writes the Alignment format. Many programs read it as plain XML, so its standard elements have no prefix. */
export function createAlignmentWriter(linkSet: LinkSet): LinkWriter {
  return {
    formatHeader: () => `<?xml version="1.0" encoding="utf-8"?>
<rdf:RDF xmlns="${ALIGNMENT_NAMESPACE}#" xmlns:rdf="${NAMESPACES.rdf}" xmlns:kgfuse="${KGFUSE_NAMESPACE}">
<Alignment>
  <xml>yes</xml>
  <level>0</level>
  <type>${linkSet.allowsMultipleMatches ? '**' : '??'}</type>
`,
    formatRow: (row) => {
      // The ampersand is the only character of an IRI that XML must escape.
      const iris = getLinkIris(row, linkSet)?.map((iri) => iri.replaceAll('&', '&amp;'));
      if (!iris) return '';
      const marker = getMarker(row, linkSet);
      const markerElement = marker ? `\n      <${marker}>true</${marker}>` : '';
      return `  <map>
    <Cell>
      <entity1 rdf:resource="${iris[0]}"/>
      <entity2 rdf:resource="${iris[1]}"/>
      <relation>${getAlignmentRelation(row)}</relation>
      <measure rdf:datatype="${XSD}float">${row.match ? row.probability : 1}</measure>${markerElement}
    </Cell>
  </map>
`;
    },
    formatFooter: () => '</Alignment>\n</rdf:RDF>\n',
  };
}
