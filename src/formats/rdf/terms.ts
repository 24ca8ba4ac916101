import type * as RDF from '@rdfjs/types';

export const RDF_TYPE = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#type';
export const XSD = 'http://www.w3.org/2001/XMLSchema#';
const XSD_STRING = `${XSD}string`;

/** An IRI, a blank node or a literal. It is cheaper to create and to read than the terms of the parser libraries. */
export class Term {
  constructor(
    readonly termType: 'NamedNode' | 'BlankNode' | 'Literal' | 'DefaultGraph',
    readonly value: string,
    readonly language = '',
    /** The datatype IRI. Empty for `xsd:string` and for language-tagged strings. */
    readonly datatype = '',
  ) {}

  /** N3 quotes this property in its error messages. */
  get id(): string {
    return this.value;
  }

  equals(other: Term | null | undefined): boolean {
    const { termType, value, language, datatype } = this;
    return (
      other?.termType === termType &&
      other.value === value &&
      other.language === language &&
      other.datatype === datatype
    );
  }
}

export interface Quad {
  readonly termType: 'Quad';
  readonly subject: Term | Quad;
  readonly predicate: Term;
  readonly object: Term | Quad;
  readonly graph: Term;
}

export const DEFAULT_GRAPH = new Term('DefaultGraph', '');

/**
 * Creates the RDF/JS data factory for one file. It numbers anonymous nodes per file, whereas the default factories
 * number them per process.
 */
export function createTermFactory(): RDF.DataFactory {
  let anonymousNodeCount = 0;
  const factory = {
    namedNode: createNamedNode,
    // A blank node label cannot contain "#", so generated labels never collide with those in the file.
    blankNode: (label?: string) => new Term('BlankNode', label ?? `#${++anonymousNodeCount}`),
    literal: createLiteral,
    defaultGraph: () => DEFAULT_GRAPH,
    quad: (subject: Term, predicate: Term, object: Term, graph?: Term): Quad => {
      return { termType: 'Quad', subject, predicate, object, graph: graph ?? DEFAULT_GRAPH };
    },
  };
  return factory as unknown as RDF.DataFactory;
}

export function createNamedNode(iri: string): Term {
  return new Term('NamedNode', iri);
}

/**
 * Creates a literal.
 * @param tag A language tag, or the term of a datatype.
 */
export function createLiteral(value: string, tag?: string | Term | { language: string }): Term {
  if (!tag) return new Term('Literal', value);
  if (tag instanceof Term) return new Term('Literal', value, '', tag.value === XSD_STRING ? '' : tag.value);
  return new Term('Literal', value, (typeof tag === 'string' ? tag : tag.language).toLowerCase());
}

/** Returns the id in `cell`: trimmed, and without the angle brackets around an IRI. */
export function parseId(cell: string): string {
  const id = cell.trim();
  return id.startsWith('<') && /^<\w+:[^<>]*>$/.test(id) ? id.slice(1, -1) : id;
}
