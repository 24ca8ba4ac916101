import type { GraphFile } from '../io/graph-file.js';
import { addLineToError } from '../io/parse-error.js';
import { BufferLimit, MAX_STATEMENT_LENGTH } from '../io/reading-limits.js';
import { type FastPath, LineFastPath, TurtleFastPath } from './fast-paths.js';
import { N3StreamParser } from './n3-stream-parser.js';
import { RdfSink } from './sink.js';
import type { Quad } from './terms.js';

export type TurtleSyntax = 'N-Triples' | 'N-Quads' | 'Turtle' | 'TriG';

/** The probable end of a statement. It may also be within a comment or a multi-line literal. */
const FULL_STOP = /\.\r?\n/g;

/** Reads Turtle or one of its relatives. A fast path parses the simple statements, and N3 all other text. */
export async function readTurtle(file: GraphFile, syntax: TurtleSyntax): Promise<void> {
  const sink = new RdfSink(file);
  // N3 rescans an unfinished token only when its buffer has doubled, hence the tolerance.
  const bufferLimit = new BufferLimit('statement', MAX_STATEMENT_LENGTH, MAX_STATEMENT_LENGTH);
  const addQuad = (quad: Quad): void => {
    bufferLimit.reset();
    sink.addQuad(quad);
  };
  const fastPath: FastPath =
    syntax === 'N-Triples' || syntax === 'N-Quads' ? new LineFastPath(syntax, addQuad) : new TurtleFastPath(addQuad);
  const parser = new N3StreamParser(
    { format: syntax, baseIRI: sink.baseIri, blankNodePrefix: '_:', factory: sink.factory },
    addQuad,
    (prefix, iri) => {
      fastPath.declarePrefix?.(prefix, iri);
      file.builder.addPrefix(prefix, iri);
    },
  );
  try {
    for await (const chunk of file.openText()) {
      bufferLimit.add(chunk.length);
      sink.expansionLimit.recordInput(chunk.length);
      parseChunk(chunk, fastPath, parser);
    }
    parser.end();
  } catch (error) {
    // N3's own errors have a `context`, and their messages contain the line.
    if (!(error instanceof Error && 'context' in error)) throw addLineToError(parser.line, error);
    if (syntax === 'N-Triples' && /^(Invalid IRI|Unexpected "(@|PREFIX|BASE))/i.test(error.message)) {
      error.message += ' N-Triples has no prefixes and no relative IRIs. To allow them, name the format turtle';
    }
    throw error;
  }
}

/** Tries `fastPath` at each statement boundary. Where it does not apply, `parser` gets the text up to the next one. */
function parseChunk(chunk: string, fastPath: FastPath, parser: N3StreamParser): void {
  for (let start = 0; start < chunk.length;) {
    const graph = parser.nextStatementGraph;
    let end = graph ? fastPath.parseStatement(chunk, start, graph) : start;
    if (end > start) {
      for (let offset = start; offset < end; offset = chunk.indexOf('\n', offset) + 1) parser.skipLine();
    } else {
      FULL_STOP.lastIndex = start;
      end = FULL_STOP.test(chunk) ? FULL_STOP.lastIndex : chunk.length;
      parser.write(chunk.slice(start, end));
    }
    start = end;
  }
}
