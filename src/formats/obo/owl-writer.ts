import { createHash } from 'node:crypto';
import { detachString } from '../../graph/collections/interner.js';
import type { RdfSink } from '../rdf/sink.js';
import { createNamedNode, DEFAULT_GRAPH, RDF_TYPE, Term, XSD } from '../rdf/terms.js';
import type { Qualifiers } from './value-scanner.js';
import { OWL, RDF } from './vocabulary.js';

/** A term, or an IRI. */
export type Resource = Term | string;
type Property = readonly [predicate: string, object: Resource];

const BLANK_NODE_LABEL_LENGTH = 20;
const CARDINALITY_PROPERTIES = Object.entries({
  cardinality: `${OWL}qualifiedCardinality`,
  minCardinality: `${OWL}minQualifiedCardinality`,
  maxCardinality: `${OWL}maxQualifiedCardinality`,
});

/** Writes OWL axioms and class expressions as RDF statements. */
export class OwlWriter {
  private readonly declaredClasses = new Set<string>();

  constructor(private readonly sink: RdfSink) {}

  addStatement(subject: Resource, predicate: string, object: Resource): void {
    this.sink.addQuad({
      termType: 'Quad',
      subject: toTerm(subject),
      predicate: createNamedNode(predicate),
      object: toTerm(object),
      graph: DEFAULT_GRAPH,
    });
  }

  /** Types `iri` as `owl:Class` once, and returns it. */
  declareClass(iri: string): string {
    if (this.declaredClasses.has(iri) || iri.startsWith(OWL)) return iri;
    this.declaredClasses.add(detachString(iri));
    this.addStatement(iri, RDF_TYPE, `${OWL}Class`);
    return iri;
  }

  /** Returns the head of an RDF list of `members`, which belongs to the axiom that `axiomKey` identifies. */
  addList(axiomKey: string, members: readonly Resource[]): Resource {
    return members.reduceRight<Resource>(
      (rest, first) => this.addBlankNode(axiomKey, [`${RDF}first`, first], [`${RDF}rest`, rest]),
      `${RDF}nil`,
    );
  }

  /** @param operator `intersectionOf` or `unionOf`. */
  addClassCombination(axiomKey: string, operator: string, members: readonly Resource[]): Resource {
    if (members.length === 1) return members[0];
    return this.addBlankNode(axiomKey, [RDF_TYPE, `${OWL}Class`], [OWL + operator, this.addList(axiomKey, members)]);
  }

  /**
   * Returns the class expression for `relation` to the class `filler`, as section 5.3 of the OBO specification defines it.
   * @param isClassLevel Whether the typedef of `relation` has `is_class_level`.
   */
  addRestriction(
    axiomKey: string,
    relation: string,
    filler: string,
    qualifiers: Qualifiers,
    isClassLevel: boolean,
  ): Resource {
    const addNode = (...properties: Property[]): Term =>
      this.addBlankNode(axiomKey, [RDF_TYPE, `${OWL}Restriction`], [`${OWL}onProperty`, relation], ...properties);
    if (qualifiers.get('cardinality') === '0' || qualifiers.get('maxCardinality') === '0') {
      const complement = this.addBlankNode(axiomKey, [RDF_TYPE, `${OWL}Class`], [`${OWL}complementOf`, filler]);
      return addNode([`${OWL}allValuesFrom`, complement]);
    }
    const restrictions = CARDINALITY_PROPERTIES.flatMap(([name, property]) => {
      const count = qualifiers.get(name);
      if (count === undefined) return [];
      if (!/^\d+$/.test(count)) throw new Error(`${name} must be a non-negative integer, not "${count}"`);
      return addNode([property, new Term('Literal', count, '', `${XSD}nonNegativeInteger`)], [`${OWL}onClass`, filler]);
    });
    if (restrictions.length === 0 && qualifiers.get('all_only') === 'true') {
      if (qualifiers.get('all_some') === 'true') restrictions.push(addNode([`${OWL}someValuesFrom`, filler]));
      restrictions.push(addNode([`${OWL}allValuesFrom`, filler]));
    }
    if (restrictions.length > 0) return this.addClassCombination(axiomKey, 'intersectionOf', restrictions);
    return addNode([OWL + (isClassLevel ? 'hasValue' : 'someValuesFrom'), filler]);
  }

  /** The label is a hash of the arguments, so that it depends neither on the order of frames nor on other frames. */
  private addBlankNode(axiomKey: string, ...properties: Property[]): Term {
    const content = [axiomKey, ...properties.map(([predicate, object]) => `${predicate} ${toTerm(object).value}`)];
    const hash = createHash('sha256').update(content.join('\n')).digest('hex');
    const node = new Term('BlankNode', hash.slice(0, BLANK_NODE_LABEL_LENGTH));
    for (const [predicate, object] of properties) this.addStatement(node, predicate, object);
    return node;
  }
}

function toTerm(resource: Resource): Term {
  return typeof resource === 'string' ? createNamedNode(resource) : resource;
}
