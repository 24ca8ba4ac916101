import {
  type ParsedElementInfo,
  Tokenizer,
  TokenizerError,
  TokenParser,
  TokenParserError,
  TokenType,
} from '@streamparser/json';
import { getErrorMessage } from '../../common/errors.js';
import { addLineToError } from './parse-error.js';
import { BufferLimit, checkNestingDepth, MAX_STATEMENT_LENGTH } from './reading-limits.js';

/**
 * One part of a streamed JSON document: an `item` of a root array, a `node` of the root's `@graph`, the root's
 * `@context`, or the `rest` of the root, which comes last.
 */
export interface JsonPart {
  readonly kind: 'item' | 'node' | 'context' | 'rest';
  readonly value: unknown;
  /** The line on which the value ends. */
  readonly line: number;
}

/** Converts the source text of a JSON number, so that no digits need be lost. */
type NumberParser = (text: string) => unknown;

const SYNTAX_HINTS: readonly (readonly [pattern: RegExp, hint: string])[] = [
  [/[:,[]\s*-?(NaN|Infinity)\b/, 'JSON has no NaN or Infinity. Replace it with null'],
  [/(^|\s)\/[/*]|^\s*#/, 'JSON allows no comments. Remove the comment'],
  [/^\s*```/, 'JSON allows no Markdown code fence. Remove this line'],
  [/,\s*[\]}]|^\s*[\]}]/, 'JSON allows no comma before a closing bracket. Remove it if there is one'],
];

class LosslessTokenizer extends Tokenizer {
  constructor(private readonly numberParser: NumberParser) {
    super();
  }

  protected override parseNumber(text: string): number {
    return this.numberParser(text) as number;
  }
}

/** Called with each object key and its line. */
type KeyListener = (key: string, line: number) => void;

/** Splits a JSON document into parts, so that only a few of its nodes are in memory at a time. */
export function streamJsonParts(
  text: AsyncIterable<string>,
  numberParser: NumberParser,
  onKey?: KeyListener,
): AsyncGenerator<JsonPart> {
  const selectPart = ({ value, key, parent, stack }: ParsedElementInfo, line: number): JsonPart | undefined => {
    if (stack.length === 0) return { kind: 'rest', value, line };
    if (stack.length === 1 && key === '@context') return { kind: 'context', value, line };
    if (!Array.isArray(parent)) return undefined;
    if (stack.length === 1) return { kind: 'item', value: parent.pop(), line };
    return stack.length === 2 && stack[1].key === '@graph' ? { kind: 'node', value: parent.pop(), line } : undefined;
  };
  return parseJsonStream(text, numberParser, selectPart, onKey);
}

/** Calls `select` with each completed value, innermost first, and yields its results other than undefined. */
export async function* parseJsonStream<Result>(
  text: AsyncIterable<string>,
  numberParser: NumberParser,
  select: (element: ParsedElementInfo, line: number) => Result | undefined,
  onKey?: KeyListener,
): AsyncGenerator<Result> {
  const [tokenizer, parser] = [new LosslessTokenizer(numberParser), new TokenParser()];
  const bufferLimit = new BufferLimit('node', MAX_STATEMENT_LENGTH);
  const results: Result[] = [];
  let [line, depth] = [1, 0];
  let currentText = '';
  let previousToken: unknown;
  tokenizer.onToken = (token): void => {
    if (token.token === TokenType.LEFT_BRACE || token.token === TokenType.LEFT_BRACKET) checkNestingDepth(++depth);
    if (token.token === TokenType.RIGHT_BRACE || token.token === TokenType.RIGHT_BRACKET) depth--;
    if (parser.isEnded) throw new Error('unexpected text after the end of the document');
    parser.write(token);
    if (token.token === TokenType.COLON) onKey?.(previousToken as string, line);
    previousToken = token.value;
  };
  parser.onValue = (element): void => {
    const result = select(element, line);
    if (result === undefined) return;
    results.push(result);
    bufferLimit.reset();
  };
  try {
    for await (const chunk of text) {
      bufferLimit.add(chunk.length);
      // Write line by line, since the tokenizer does not track line numbers.
      for (const lineText of chunk.split(/(?<=\n)/)) {
        currentText = lineText;
        tokenizer.write(lineText);
        if (lineText.endsWith('\n')) line++;
      }
      yield* results.splice(0);
    }
    if (!parser.isEnded) throw new Error('the document is truncated');
  } catch (error) {
    const isSyntaxError = error instanceof TokenizerError || error instanceof TokenParserError;
    const hint = isSyntaxError ? findSyntaxHint(currentText) : undefined;
    throw addLineToError(
      line,
      hint === undefined ? error : new Error(`${getErrorMessage(error)}. ${hint}`, { cause: error }),
    );
  }
}

/** Returns advice for a `line` with a syntax error, if it uses a common extension of JSON. */
export function findSyntaxHint(line: string): string | undefined {
  const syntax = line.replace(/"[^"\\]*(?:\\.[^"\\]*)*(?:"|$)/g, '""');
  return SYNTAX_HINTS.find(([pattern]) => pattern.test(syntax))?.[1];
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
