import { detachString } from '../../graph/collections/interner.js';
import { createLiteral, createNamedNode, type Quad, RDF_TYPE, type Term, XSD } from './terms.js';

/**
 * A regular-expression parser for the common statements that have no escape, blank node or comment. It is faster than
 * N3, and leaves every other statement, and so every syntax error, to N3.
 */
export interface FastPath {
  /**
   * Parses the statement at offset `start` of `text` completely, or not at all.
   * @param graph The graph of a statement that names none.
   * @returns The offset of the line after the statement, or `start` if nothing was parsed.
   */
  parseStatement(text: string, start: number, graph: Term): number;
  declarePrefix?(prefix: string, iri: string): void;
}

const ABSOLUTE_IRI = String.raw`[a-zA-Z][a-zA-Z\d+.-]*:[^\0- <>\\"{}|^${'`'}]*`;
const IRI = `<(${ABSOLUTE_IRI})>`;
const STRING = String.raw`"([^"\\\r\n]*)"`;
const LANGUAGE_TAG = String.raw`@([a-z]{1,8}(?:-[a-zA-Z\d]{1,8}){0,8})`;

const TRIPLE = String.raw`${IRI}[ \t]${IRI}[ \t](?:${IRI}|${STRING}(?:${LANGUAGE_TAG}|\^\^${IRI})?)`;
const LINE_END = String.raw`[ \t]?\.\r?\n`;
const LINE_PATTERNS = {
  'N-Triples': new RegExp(TRIPLE + LINE_END, 'y'),
  'N-Quads': new RegExp(String.raw`${TRIPLE}(?:[ \t]${IRI})?${LINE_END}`, 'y'),
};

/** Parses a line of N-Triples or N-Quads with one match. */
export class LineFastPath implements FastPath {
  private readonly linePattern: RegExp;

  constructor(
    syntax: keyof typeof LINE_PATTERNS,
    private readonly onQuad: (quad: Quad) => void,
  ) {
    this.linePattern = LINE_PATTERNS[syntax];
  }

  parseStatement(text: string, start: number, graph: Term): number {
    this.linePattern.lastIndex = start;
    const match = this.linePattern.exec(text);
    if (!match) return start;
    const [line, subject, predicate] = match;
    const [object, value = '', language, datatype, graphName] = match.slice(3) as (string | undefined)[];
    if (datatype !== undefined && requiresLanguageTag(datatype)) return start;
    this.onQuad({
      termType: 'Quad',
      subject: createNamedNode(subject),
      predicate: createNamedNode(predicate),
      object:
        object === undefined
          ? createLiteral(value, datatype === undefined ? language : createNamedNode(datatype))
          : createNamedNode(object),
      graph: graphName === undefined ? graph : createNamedNode(graphName),
    });
    return start + line.length;
  }
}

const NAME_CHARACTER = String.raw`\w\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02ff`;
/** An absolute IRI in angle brackets, or a prefixed name. */
const NAME = String.raw`<${ABSOLUTE_IRI}>|(?:[a-zA-Z][\w-]*)?:(?:[${NAME_CHARACTER}][${NAME_CHARACTER}-]*)?`;
const SPACE = String.raw`(?:[ \t\n]|\r\n)`;
const OBJECT = String.raw`(${NAME})|${STRING}(?:${LANGUAGE_TAG}|\^\^(${NAME}))?|(-?\d+(?:\.\d+)?)`;
const FULL_STOP = String.raw`\.[ \t]*\r?\n`;
const SUBJECT = new RegExp(`${SPACE}*(${NAME})(?=${SPACE})`, 'y');
/** A predicate, which is absent after a comma, then an object and its punctuation. */
const PREDICATE_OBJECT = new RegExp(
  `${SPACE}*(?:(${NAME}|a)${SPACE}+)?(?:${OBJECT})${SPACE}*(?:;${SPACE}*${FULL_STOP}|[;,]|${FULL_STOP})`,
  'y',
);
const [XSD_INTEGER, XSD_DECIMAL] = ['integer', 'decimal'].map((type) => createNamedNode(XSD + type));
const MAX_CACHED_TERMS = 10_000;

/** Parses a statement of Turtle or TriG, with its predicate and object lists. */
export class TurtleFastPath implements FastPath {
  private readonly namespaces = new Map<string, string>();
  /** Predicates and datatypes by their source text. Reusing one string for each also speeds up interning. */
  private readonly termCache = new Map<string, Term>();

  constructor(private readonly onQuad: (quad: Quad) => void) {}

  declarePrefix(prefix: string, iri: string): void {
    this.namespaces.set(prefix, iri);
    this.termCache.clear();
  }

  parseStatement(text: string, start: number, graph: Term): number {
    SUBJECT.lastIndex = start;
    const subjectName = SUBJECT.exec(text)?.[1];
    const subject = subjectName && this.resolveName(subjectName);
    if (!subject) return start;
    const quads: Quad[] = [];
    let predicate: Term | undefined;
    PREDICATE_OBJECT.lastIndex = SUBJECT.lastIndex;
    for (let separator = ';'; separator !== '\n'; separator = text[PREDICATE_OBJECT.lastIndex - 1]) {
      const match = PREDICATE_OBJECT.exec(text) as (string | undefined)[] | null;
      if (!match || (match[1] === undefined) !== (separator === ',')) return start;
      if (match[1] !== undefined) predicate = this.resolveCachedName(match[1]);
      const object = this.createObject(match);
      if (!predicate || !object) return start;
      quads.push({ termType: 'Quad', subject, predicate, object, graph });
    }
    for (const quad of quads) this.onQuad(quad);
    return PREDICATE_OBJECT.lastIndex;
  }

  private createObject([, , name, value = '', language, datatypeName, number]: (string | undefined)[]):
    Term | undefined {
    if (name !== undefined) return this.resolveName(name);
    if (number !== undefined) return createLiteral(number, number.includes('.') ? XSD_DECIMAL : XSD_INTEGER);
    if (datatypeName === undefined) return createLiteral(value, language);
    const datatype = this.resolveCachedName(datatypeName);
    return datatype && !requiresLanguageTag(datatype.value) ? createLiteral(value, datatype) : undefined;
  }

  /** Returns undefined for an undeclared prefix. */
  private resolveName(name: string): Term | undefined {
    if (name.startsWith('<')) return createNamedNode(name.slice(1, -1));
    const colonIndex = name.indexOf(':');
    const namespace = this.namespaces.get(name.slice(0, colonIndex));
    return namespace === undefined ? undefined : createNamedNode(namespace + name.slice(colonIndex + 1));
  }

  private resolveCachedName(name: string): Term | undefined {
    let term = this.termCache.get(name);
    if (term) return term;
    term = name === 'a' ? createNamedNode(RDF_TYPE) : this.resolveName(name);
    if (term && this.termCache.size < MAX_CACHED_TERMS) this.termCache.set(detachString(name), term);
    return term;
  }
}

/** `rdf:langString` and `rdf:dirLangString` are invalid as explicit datatypes, which N3 reports. */
function requiresLanguageTag(datatype: string): boolean {
  return datatype.endsWith('angString');
}
