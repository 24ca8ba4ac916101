import type { SaxesParser } from '@rubensworks/saxes';
import { RdfXmlParser } from 'rdfxml-streaming-parser';
import { getFormatExtension } from '../io/file-extensions.js';
import type { GraphFile } from '../io/graph-file.js';
import { addLineToError } from '../io/parse-error.js';
import { BufferLimit, checkNestingDepth, ExpansionLimit, MAX_STATEMENT_LENGTH } from '../io/reading-limits.js';
import { RdfSink } from './sink.js';
import type { Quad } from './terms.js';
import { declareXmlEntities } from './xml-entities.js';

type Tag = Parameters<RdfXmlParser['onTag']>[0];

const { RDF } = RdfXmlParser;
const OWL = 'http://www.w3.org/2002/07/owl#';
const XHTML = 'http://www.w3.org/1999/xhtml';
/** Matches the parser's own messages, which already start with a position. */
const POSITION_PREFIX = /^(\d+:\d+:|Line \d+)/;

/** RdfXmlParser with size limits, and with fixes for input that it silently misreads. */
class StrictRdfXmlParser extends RdfXmlParser {
  readonly xmlParser = (this as unknown as { saxParser: SaxesParser }).saxParser;
  private readonly openTags = (this as unknown as { activeTagStack: { namespaces?: unknown }[] }).activeTagStack;
  private readonly bufferLimit = new BufferLimit('statement', MAX_STATEMENT_LENGTH);
  private readonly entityExpansionLimit = new ExpansionLimit('its XML entities expand it', MAX_STATEMENT_LENGTH);
  private pendingText = '';
  private depth = 0;

  /** @param mayBeOtherXml True if neither the extension nor the format option identifies the file as RDF/XML. */
  constructor(
    private readonly sink: RdfSink,
    private readonly mayBeOtherXml: boolean,
  ) {
    super({ dataFactory: sink.factory, baseIRI: sink.baseIri, trackPosition: true, validateUri: false });
    // Without an error listener, the XML parser throws its errors.
    this.xmlParser.off('error');
  }

  feed(chunk: string): void {
    this.bufferLimit.add(chunk.length);
    this.entityExpansionLimit.recordInput(chunk.length);
    this.sink.expansionLimit.recordInput(chunk.length);
    this.xmlParser.write(chunk);
  }

  override push(quad: Quad): boolean {
    this.bufferLimit.reset();
    this.sink.addQuad(quad);
    return true;
  }

  /** Fast path: the base class rebuilds every IRI character by character, even an absolute one. */
  override valueToUri(...[value, tag]: Parameters<RdfXmlParser['valueToUri']>): ReturnType<RdfXmlParser['valueToUri']> {
    return /^https?:/.test(value) && !value.includes('/.') ? this.uriToNamedNode(value) : super.valueToUri(value, tag);
  }

  /** The base class neither expands nested XML entities nor limits their expansion. */
  protected override onDoctype(doctype: string): void {
    declareXmlEntities(doctype, this.xmlParser.ENTITIES, (length) => {
      this.entityExpansionLimit.recordOutput(length);
      this.bufferLimit.add(length);
    });
  }

  /** Text arrives in chunks around CDATA sections and comments, and the base class keeps only the last chunk. */
  protected override onText(chunk: string): void {
    this.pendingText += chunk;
  }

  protected override onTag(tag: Tag): void {
    if (this.depth === 0) this.onRoot(tag);
    checkNestingDepth(++this.depth);
    for (const prefix in tag.ns) this.sink.addPrefix(prefix, tag.ns[prefix]);
    this.flushText();
    super.onTag(tag);
    // The base class would copy the namespaces into every descendant, for an option that is disabled.
    this.openTags[this.openTags.length - 1].namespaces = undefined;
  }

  protected override onCloseTag(): void {
    this.depth--;
    this.flushText();
    super.onCloseTag();
  }

  private onRoot(tag: Tag): void {
    if (tag.local.toLowerCase() === 'html' && ['', XHTML].includes(tag.uri)) {
      throw new Error('this is a web page, not RDF/XML');
    }
    if (this.mayBeOtherXml && !Object.values(tag.ns).includes(RDF)) {
      throw new Error('this is XML, but not RDF/XML: its root does not declare the RDF namespace');
    }
    if (tag.uri === RDF && tag.local === 'RDF') return;
    if (tag.uri === OWL && tag.local === 'Ontology' && !Object.values(tag.attributes).some(({ uri }) => uri === RDF)) {
      throw new Error('this is OWL/XML, which is not RDF. Save it as RDF/XML or Turtle');
    }
    // A single node needs no enclosing rdf:RDF, but without one the base class ignores the node's attributes.
    super.onTag({ ...tag, uri: RDF, local: 'RDF', attributes: {} });
  }

  private flushText(): void {
    if (this.pendingText !== '') super.onText(this.pendingText);
    this.pendingText = '';
  }
}

export async function readRdfXml(file: GraphFile): Promise<void> {
  const mayBeOtherXml = file.options.format === undefined && getFormatExtension(file.source.name) !== '.rdf';
  const parser = new StrictRdfXmlParser(new RdfSink(file), mayBeOtherXml);
  try {
    for await (const chunk of file.openText()) parser.feed(chunk);
    // Detects a truncated file.
    parser.xmlParser.close();
  } catch (error) {
    throw error instanceof Error && POSITION_PREFIX.test(error.message)
      ? error
      : addLineToError(parser.xmlParser.line, error);
  }
}
