import type { FileReporter } from '../io/read-report.js';
import { createLiteral, createNamedNode, RDF_TYPE, type Term } from '../rdf/terms.js';
import type { Clause } from './clauses.js';
import type { Declarations } from './declarations.js';
import type { OwlWriter } from './owl-writer.js';
import type { ValueScanner } from './value-scanner.js';
import { getAnnotationProperty, OBO, OBO_IN_OWL, OWL, RDFS } from './vocabulary.js';

/** The state that the translation of all clauses of one document shares. */
export interface TranslationContext {
  readonly declarations: Declarations;
  readonly writer: OwlWriter;
  readonly reporter: FileReporter;
}

/** Translates a clause of the header. The annotations of an ontology without an `ontology` tag have no subject. */
export function translateHeaderClause({ tag, value, line }: Clause, context: TranslationContext): void {
  const { declarations, writer, reporter } = context;
  const { ontologyId = '', ontologyIri } = declarations;
  const annotateOntology = (predicate: string, object: Term | string): void => {
    if (ontologyIri !== undefined) writer.addStatement(ontologyIri, predicate, object);
  };
  const declareAnnotationProperty = (parent: string, descriptionProperty: string): void => {
    const iri = declarations.resolveId(value.readId());
    writer.addStatement(iri, RDF_TYPE, `${OWL}AnnotationProperty`);
    writer.addStatement(iri, `${RDFS}subPropertyOf`, OBO_IN_OWL + parent);
    writer.addStatement(iri, descriptionProperty, createLiteral(value.readQuotedString()));
  };
  switch (tag) {
    case 'idspace':
      return;
    case 'ontology':
      return annotateOntology(RDF_TYPE, `${OWL}Ontology`);
    case 'data-version':
      return annotateOntology(
        `${OWL}versionIRI`,
        `${OBO}${ontologyId}/${value.readUnquotedString()}/${ontologyId}.owl`,
      );
    case 'subsetdef':
      return declareAnnotationProperty('SubsetProperty', `${RDFS}comment`);
    case 'synonymtypedef':
      return declareAnnotationProperty('SynonymTypeProperty', `${RDFS}label`);
    case 'property_value':
      return annotateOntology(...readPropertyValue(value, declarations));
    case 'import':
      return reporter.recordAtLine('imports, which are not fetched', line, [value.readUnquotedString()]);
    case 'owl-axioms':
      return reporter.record('axioms in OWL syntax (owl-axioms)', `line ${line}`);
    default:
      return annotateOntology(getAnnotationProperty(tag), createLiteral(value.readUnquotedString()));
  }
}

/** Reads a relation, followed by either an id, or a literal with an optional datatype. */
export function readPropertyValue(value: ValueScanner, declarations: Declarations): [predicate: string, object: Term] {
  const predicate = declarations.resolveRelationId(value.readId());
  const quotedText = value.readOptionalQuotedString();
  const text = quotedText ?? value.readId();
  const datatype = value.readOptionalId();
  value.readQualifiers();
  if (datatype !== undefined)
    return [predicate, createLiteral(text, createNamedNode(declarations.resolveId(datatype)))];
  return [predicate, quotedText === undefined ? createNamedNode(declarations.resolveId(text)) : createLiteral(text)];
}
