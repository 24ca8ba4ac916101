import { EventEmitter } from 'node:events';
import { Parser, type ParserOptions, type Token } from 'n3';
import { checkNestingDepth } from '../io/reading-limits.js';
import { DEFAULT_GRAPH, type Quad, type Term } from './terms.js';

/**
 * A synchronous, incremental N3 parser that tracks its position in the document through N3's `onToken` callback. That
 * lets a caller parse some statements itself, and limits the nesting depth.
 */
export class N3StreamParser {
  /** The line that parsing has reached, for errors that do not come from N3. */
  line = 1;
  /** The graph of the next statement. Undefined unless the text so far ends with a complete statement and a line break. */
  nextStatementGraph: Term | undefined;
  /** N3 parses each chunk as it is emitted, so its errors are thrown by `write` and `end`. */
  private readonly input = new EventEmitter();
  private skippedLineCount = 0;
  private nestingDepth = 0;
  private isAfterFullStop = false;
  private isInGraphBlock = false;
  private lastQuadGraph: Term | undefined;

  constructor(options: ParserOptions, onQuad: (quad: Quad) => void, onPrefix: (prefix: string, iri: string) => void) {
    const callbacks = {
      onQuad: (error: Error | null, quad: unknown): void => {
        if (error) throw error;
        if (!quad) return;
        this.lastQuadGraph = (quad as Quad).graph;
        onQuad(quad as Quad);
      },
      onPrefix: (prefix: string, iri: { value: string }): void => onPrefix(prefix, iri.value),
      onToken: (token: Token): void => this.trackToken(token),
    };
    new Parser(options).parse(this.input, callbacks);
  }

  write(text: string): void {
    // N3 gets a line break for each skipped line, so that its errors have the correct line number.
    const paddedText = '\n'.repeat(this.skippedLineCount) + text;
    this.skippedLineCount = 0;
    this.nextStatementGraph = undefined;
    if (!this.parseText(paddedText) || !text.endsWith('\n')) return;
    this.nextStatementGraph = this.isInGraphBlock ? this.lastQuadGraph : DEFAULT_GRAPH;
    this.line++;
  }

  /** Accounts for one line that the caller has parsed itself. Allowed only while `nextStatementGraph` is defined. */
  skipLine(): void {
    this.skippedLineCount++;
    this.line++;
  }

  end(): void {
    this.input.emit('end');
  }

  /** Returns whether the last token that `text` completes is the full stop of a top-level statement. */
  private parseText(text: string): boolean {
    this.isAfterFullStop = false;
    this.input.emit('data', text);
    return this.isAfterFullStop;
  }

  private trackToken({ type, line }: Token): void {
    this.line = line;
    this.isAfterFullStop = type === '.' && this.nestingDepth === 0;
    switch (type) {
      case '[':
      case '(':
      case '<<':
      case '<<(':
      case '{|':
        checkNestingDepth(++this.nestingDepth);
        break;
      case ']':
      case ')':
      case '>>':
      case ')>>':
      case '|}':
        this.nestingDepth--;
        break;
      case '{':
      case '}':
        this.isInGraphBlock = type === '{';
        this.lastQuadGraph = undefined;
    }
  }
}
