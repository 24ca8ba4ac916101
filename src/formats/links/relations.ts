import type { NonExactVerdict } from '../../graph/model/labels.js';
import { parseId } from '../rdf/terms.js';
import { NAMESPACES } from './iris.js';
import type { LinkRecord } from './link-records.js';

/**
 * What a relation between two entities implies about their identity.
 * - `exact`: they are the same.
 * - `different`: they are not.
 * - `broad`, `narrow`: the object is broader, or narrower, than the subject, which excludes an exact match.
 * - `related`: they are associated in the sense of SKOS, which excludes an exact match.
 * - `distinct`: another relation that excludes an exact match, such as that of an instance to its class.
 * - `subsumed`: like `distinct`, but logically compatible with an exact match.
 * - `close`: linksets use it as a cautious exact match, so it implies nothing unless a curator chose it.
 */
export type RelationKind = 'exact' | 'different' | 'broad' | 'narrow' | 'related' | 'distinct' | 'subsumed' | 'close';

/** The local name of each verdict's SKOS property. */
export const SKOS_PROPERTIES: Record<NonExactVerdict, string> = {
  BROAD: 'broadMatch',
  NARROW: 'narrowMatch',
  CLOSE: 'closeMatch',
  RELATED: 'relatedMatch',
};

const PREDICATES: Record<RelationKind, string[]> = {
  exact: ['owl:sameAs', 'owl:equivalentClass', 'owl:equivalentProperty', 'skos:exactMatch'],
  different: ['owl:differentFrom', 'owl:disjointWith', 'owl:propertyDisjointWith'],
  broad: ['skos:broadMatch', 'skos:broader'],
  narrow: ['skos:narrowMatch', 'skos:narrower'],
  related: ['skos:relatedMatch', 'skos:related'],
  distinct: [],
  subsumed: ['rdfs:subClassOf', 'rdfs:subPropertyOf'],
  close: ['skos:closeMatch'],
};
/** The symbols and class names of the Alignment format, and the short forms that tables use. */
const RELATION_NAMES: Record<RelationKind, string[]> = {
  exact: ['=', '≡', 'Equivalence', 'EquivRelation', 'exact'],
  different: ['%', '!=', '≠', 'Disjoint', 'IncompatRelation'],
  broad: ['<', 'SubsumedBy', 'SubsumedRelation', 'broad'],
  narrow: ['>', 'Subsumes', 'SubsumeRelation', 'narrow'],
  related: ['related'],
  distinct: ['><', 'HasInstance', 'InstanceOf', 'HasInstanceRelation', 'InstanceOfRelation'],
  subsumed: ['<=', '>=', '≤', '≥', '⊑', '⊒'],
  close: ['close'],
};
const JAVA_PACKAGE = /^fr\.inrialpes\.exmo\.align\.impl\.rel\./;

const KINDS = Object.keys(PREDICATES) as RelationKind[];
const KIND_BY_IRI = new Map(KINDS.flatMap((kind) => PREDICATES[kind].map((curie) => [expandCurie(curie), kind])));
const KIND_BY_NAME = new Map(
  KINDS.flatMap((kind) =>
    [...RELATION_NAMES[kind], ...PREDICATES[kind].map((curie) => curie.split(':')[1])].map((name) => [
      normalizeName(name),
      kind,
    ]),
  ),
);

function expandCurie(curie: string): string {
  return curie.replace(/^(owl|rdfs|skos):/, (_, prefix: 'owl' | 'rdfs' | 'skos') => NAMESPACES[prefix]);
}

function normalizeName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, '');
}

export function classifyPredicate(iri: string): RelationKind | undefined {
  return KIND_BY_IRI.get(iri);
}

/** `text` is a predicate as an IRI, a CURIE or a local name, or a relation of the Alignment format. */
export function classifyRelation(text: string): RelationKind | undefined {
  const name = parseId(text).replace(JAVA_PACKAGE, '');
  return classifyPredicate(expandCurie(name)) ?? KIND_BY_NAME.get(normalizeName(name));
}

/**
 * Returns the record fields for a relation of this `kind`. A relation without a verdict of its own is a rejection, with
 * its `name` in the note. Returns undefined if the relation is unknown, non-exact with a `confidence` up to 0.5, or
 * `close` without `isCurated`.
 */
export function interpretRelation(
  kind: RelationKind | undefined,
  name: string,
  { confidence = 1, isCurated = false }: { confidence?: number; isCurated?: boolean },
): Pick<LinkRecord, 'verdict' | 'note' | 'isWeakRejection'> | undefined {
  if (kind === 'exact') return { verdict: 'SAME' };
  if (kind === 'different') return { verdict: 'DIFFERENT' };
  if (kind === undefined || confidence <= 0.5) return undefined;
  if (kind === 'broad') return { verdict: 'BROAD' };
  if (kind === 'narrow') return { verdict: 'NARROW' };
  if (kind === 'related') return { verdict: 'RELATED' };
  if (kind === 'close') return isCurated ? { verdict: 'CLOSE', isWeakRejection: true } : undefined;
  return { verdict: 'DIFFERENT', note: `Not an exact match: ${name}`, isWeakRejection: kind === 'subsumed' };
}
