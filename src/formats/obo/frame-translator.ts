import { createLiteral, RDF_TYPE, Term, XSD } from '../rdf/terms.js';
import type { Clause, Frame } from './clauses.js';
import type { Resource } from './owl-writer.js';
import { readPropertyValue, type TranslationContext } from './translate-header.js';
import type { Qualifiers, ValueScanner } from './value-scanner.js';
import {
  getAnnotationProperty,
  LEGACY_TAGS,
  OBO_IN_OWL,
  OWL,
  PROPERTY_CHARACTERISTICS,
  RDFS,
  SYNONYM_PROPERTIES,
  SYNONYM_SCOPES,
} from './vocabulary.js';

export const FRAME_TYPES = ['Term', 'Typedef', 'Instance'];

/** By frame type, the predicates of the tags whose value is the id of a class. */
const CLASS_PREDICATES: Partial<Record<string, ReadonlyMap<string, string>>> = {
  Term: new Map([
    ['is_a', `${RDFS}subClassOf`],
    ['equivalent_to', `${OWL}equivalentClass`],
    ['disjoint_from', `${OWL}disjointWith`],
  ]),
  Typedef: new Map([
    ['domain', `${RDFS}domain`],
    ['range', `${RDFS}range`],
  ]),
  Instance: new Map([['instance_of', RDF_TYPE]]),
};
/** The predicates of a typedef's tags whose value is the id of a relation. */
const RELATION_PREDICATES = new Map([
  ['is_a', `${RDFS}subPropertyOf`],
  ['intersection_of', `${RDFS}subPropertyOf`],
  ['equivalent_to', `${OWL}equivalentProperty`],
  ['disjoint_from', `${OWL}propertyDisjointWith`],
  ['inverse_of', `${OWL}inverseOf`],
]);
const BOOLEAN_TAG = /^(builtin|is_(obsolete|anonymous|cyclic|anti_symmetric|metadata_tag|class_level))$/;

/** Translates the clauses of one term, typedef or instance to OWL. */
export class FrameTranslator {
  private readonly iri: string;
  /** The operands of a term's `intersection_of` and `union_of` clauses, each of which form one axiom. */
  private readonly operands = { intersectionOf: new Array<Resource>(), unionOf: new Array<Resource>() };
  private hasNamespace = false;

  constructor(
    private readonly frame: Frame,
    private readonly context: TranslationContext,
  ) {
    const { declarations } = context;
    this.iri = frame.type === 'Typedef' ? declarations.resolveRelationId(frame.id) : declarations.resolveId(frame.id);
  }

  addClause(clause: Clause): void {
    const { type } = this.frame;
    const classPredicate = CLASS_PREDICATES[type]?.get(clause.tag);
    if (classPredicate) return this.addClassAxiom(classPredicate, clause);
    if (type === 'Term' && this.addOperand(clause)) return;
    if (type === 'Typedef' && this.addPropertyAxiom(clause)) return;
    if (clause.tag === 'relationship') return this.addRelationship(clause);
    this.addAnnotation(LEGACY_TAGS.get(clause.tag) ?? clause.tag, clause.value);
  }

  /** Must be called after the last clause. */
  finish(): void {
    const { declarations, writer } = this.context;
    if (!this.hasNamespace) this.addText('namespace', declarations.defaultNamespace ?? '');
    for (const [operator, operands] of Object.entries(this.operands)) {
      if (operands.length > 0)
        this.addStatement(`${OWL}equivalentClass`, writer.addClassCombination(this.iri, operator, operands));
    }
  }

  private addDeclaration(): void {
    const { declarations, writer } = this.context;
    const { type, id } = this.frame;
    this.addText('id', id);
    if (type === 'Term') return void writer.declareClass(this.iri);
    if (type === 'Instance') return this.addStatement(RDF_TYPE, `${OWL}NamedIndividual`);
    this.addStatement(RDF_TYPE, OWL + (declarations.metadataTags.has(id) ? 'AnnotationProperty' : 'ObjectProperty'));
    if (declarations.isShorthand(id)) this.addStatement(`${OBO_IN_OWL}shorthand`, createLiteral(id));
  }

  private addClassAxiom(predicate: string, { value, line }: Clause): void {
    const classId = value.readId();
    if (!this.skipIfConditional(value.readQualifiers(), line)) this.addStatement(predicate, this.resolveClass(classId));
  }

  /** Returns whether `tag` is `intersection_of` or `union_of`. */
  private addOperand({ tag, value }: Clause): boolean {
    if (tag !== 'intersection_of' && tag !== 'union_of') return false;
    const [id, fillerId, qualifiers] = [value.readId(), value.readOptionalId(), value.readQualifiers()];
    this.operands[tag === 'union_of' ? 'unionOf' : 'intersectionOf'].push(
      fillerId === undefined ? this.resolveClass(id) : this.addRestriction(tag, id, fillerId, qualifiers),
    );
    return true;
  }

  /** Returns whether `tag` is that of a property axiom. */
  private addPropertyAxiom({ tag, value }: Clause): boolean {
    const { declarations, writer } = this.context;
    const readRelation = (): string => declarations.resolveRelationId(value.readId());
    const addChain = (...relations: string[]): void =>
      this.addStatement(`${OWL}propertyChainAxiom`, writer.addList(`${this.iri} ${relations[0]}`, relations));
    const [predicate, characteristic] = [RELATION_PREDICATES.get(tag), PROPERTY_CHARACTERISTICS.get(tag)];
    if (predicate) this.addStatement(predicate, readRelation());
    else if (tag === 'union_of') writer.addStatement(readRelation(), `${RDFS}subPropertyOf`, this.iri);
    else if (tag === 'transitive_over') addChain(this.iri, readRelation());
    else if (tag === 'holds_over_chain' || tag === 'equivalent_to_chain') addChain(readRelation(), readRelation());
    else if (!characteristic) return false;
    else if (value.readBoolean()) this.addStatement(RDF_TYPE, characteristic);
    return true;
  }

  private addRelationship({ tag, value, line }: Clause): void {
    const { declarations } = this.context;
    const [relationId, targetId, qualifiers] = [value.readId(), value.readId(), value.readQualifiers()];
    if (this.skipIfConditional(qualifiers, line)) return;
    if (this.frame.type === 'Term' && !declarations.metadataTags.has(relationId))
      this.addStatement(`${RDFS}subClassOf`, this.addRestriction(tag, relationId, targetId, qualifiers));
    else this.addStatement(declarations.resolveRelationId(relationId), declarations.resolveRelationId(targetId));
  }

  private addAnnotation(tag: string, value: ValueScanner): void {
    const { declarations } = this.context;
    const defaultScope = SYNONYM_SCOPES.get(tag);
    if (defaultScope) return this.addSynonym(value, defaultScope);
    if (BOOLEAN_TAG.test(tag)) {
      const literal = new Term('Literal', String(value.readBoolean()), '', `${XSD}boolean`);
      return this.addStatement(getAnnotationProperty(tag), literal);
    }
    switch (tag) {
      case 'id':
        return this.addDeclaration();
      case 'def':
      case 'expand_assertion_to':
      case 'expand_expression_to':
        this.addText(tag, value.readQuotedString());
        return value.skipXrefList();
      case 'xref':
        return this.addText(tag, value.readXref());
      case 'subset':
      case 'replaced_by':
      case 'consider':
        return this.addStatement(getAnnotationProperty(tag), declarations.resolveRelationId(value.readId()));
      case 'property_value':
        return this.addStatement(...readPropertyValue(value, declarations));
      default:
        this.hasNamespace ||= tag === 'namespace';
        return this.addText(tag, value.readUnquotedString());
    }
  }

  /** The scope is optional in OBO 1.2, so an id in its place may be the synonym's type. */
  private addSynonym(value: ValueScanner, defaultScope: string): void {
    const [text, scope = defaultScope, typeId] = [
      value.readQuotedString(),
      value.readOptionalId(),
      value.readOptionalId(),
    ];
    const isType = typeId === undefined && this.context.declarations.synonymTypeScopes.has(scope);
    const effectiveScope = isType ? (this.context.declarations.synonymTypeScopes.get(scope) ?? defaultScope) : scope;
    const property = SYNONYM_PROPERTIES.get(effectiveScope.toUpperCase());
    if (!property)
      throw new Error(`the scope of a synonym must be EXACT, BROAD, NARROW or RELATED, not "${effectiveScope}"`);
    value.skipXrefList();
    this.addStatement(property, createLiteral(text));
  }

  private addRestriction(tag: string, relationId: string, fillerId: string, qualifiers: Qualifiers): Resource {
    const { declarations, writer } = this.context;
    const [relation, filler] = [declarations.resolveRelationId(relationId), this.resolveClass(fillerId)];
    const isClassLevel = declarations.classLevelRelations.has(relationId);
    return writer.addRestriction(`${this.iri} ${tag}`, relation, filler, qualifiers, isClassLevel);
  }

  /** Returns whether the axiom is a general class inclusion, whose subject is an anonymous class and not this term. */
  private skipIfConditional(qualifiers: Qualifiers, line: number): boolean {
    const isConditional = qualifiers.has('gci_relation');
    if (isConditional)
      this.context.reporter.record('axioms that apply only in a context (gci_relation)', `line ${line}`);
    return isConditional;
  }

  private resolveClass(id: string): string {
    return this.context.writer.declareClass(this.context.declarations.resolveId(id));
  }

  private addText(tag: string, text: string): void {
    if (text !== '') this.addStatement(getAnnotationProperty(tag), createLiteral(text));
  }

  private addStatement(predicate: string, object: Resource): void {
    this.context.writer.addStatement(this.iri, predicate, object);
  }
}
