import { addLineToError } from './parse-error.js';
import type { FileReporter } from './read-report.js';
import { BufferLimit, MAX_ROW_LENGTH } from './reading-limits.js';

export const LINE_BREAK = /\r\n|\n|\r/;

/**
 * Calls `visit` with each non-blank line and its 1-based number, and prefixes any error with that number.
 * @param reporter Receives the blank lines.
 */
export async function forEachLine(
  text: AsyncIterable<string>,
  visit: (line: string, lineNumber: number) => void,
  reporter?: FileReporter,
): Promise<void> {
  const bufferLimit = new BufferLimit('line', MAX_ROW_LENGTH);
  let [lineNumber, lastNonBlankLine] = [1, 0];
  const visitLines = (lines: readonly string[]): void => {
    for (const line of lines) {
      if (line.trim() !== '') {
        reporter?.recordBlankLines(lastNonBlankLine, lineNumber);
        lastNonBlankLine = lineNumber;
        visit(line, lineNumber);
      }
      lineNumber++;
    }
  };
  let [partialLine, endsWithCarriageReturn] = ['', false];
  try {
    for await (const rawChunk of text) {
      // A CRLF may be split between two chunks.
      const chunk: string = endsWithCarriageReturn && rawChunk.startsWith('\n') ? rawChunk.slice(1) : rawChunk;
      endsWithCarriageReturn = chunk.endsWith('\r');
      const lines = chunk.split(chunk.includes('\r') ? LINE_BREAK : '\n');
      if (lines.length > 1) bufferLimit.reset();
      lines[0] = partialLine + lines[0];
      partialLine = lines.pop() ?? '';
      visitLines(lines);
      bufferLimit.add(chunk.length);
    }
    visitLines([partialLine]);
  } catch (error) {
    throw addLineToError(lineNumber, error);
  }
}

export function countLineBreaks(cells: readonly string[]): number {
  return cells.reduce((count, cell) => count + cell.split(LINE_BREAK).length - 1, 0);
}
