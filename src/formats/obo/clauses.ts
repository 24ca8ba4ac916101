import { forEachLine } from '../io/lines.js';
import { MAX_ROW_LENGTH } from '../io/reading-limits.js';
import { ValueScanner } from './value-scanner.js';

/** A stanza of an OBO document, such as `[Term]`, or the header. */
export interface Frame {
  /** The name between the brackets, or `HEADER_FRAME_TYPE`. */
  readonly type: string;
  /** Empty for the header. */
  readonly id: string;
}

/** One `tag: value` line. */
export interface Clause {
  /** The same object for all clauses of a frame. */
  readonly frame: Frame;
  readonly tag: string;
  readonly value: ValueScanner;
  readonly line: number;
}

export const HEADER_FRAME_TYPE = '';

const FRAME_START = /^\[([^\]]+)\]\s*(?:!.*)?$/s;
const TAG = /^([^\s\p{Cc}:<"{]+)\s*:/u;
const MAX_QUOTED_LINE_LENGTH = 60;

/** Calls `visit` with each clause of an OBO document. The first clause of each frame other than the header is `id`. */
export async function forEachClause(text: AsyncIterable<string>, visit: (clause: Clause) => void): Promise<void> {
  let frame: Frame = { type: HEADER_FRAME_TYPE, id: '' };
  let lastLine = 0;
  const checkFrameHasId = (): void => {
    if (frame.type !== HEADER_FRAME_TYPE && frame.id === '')
      throw new Error(`the [${frame.type}] on line ${lastLine} must be followed by its id, as in "id: GO:0008150"`);
  };
  await forEachLogicalLine(text, (content, line) => {
    const frameType = FRAME_START.exec(content)?.[1];
    const tagMatch = frameType === undefined ? TAG.exec(content) : undefined;
    if (tagMatch === null)
      throw new Error(
        `expected "tag: value" or a frame such as [Term], not "${content.slice(0, MAX_QUOTED_LINE_LENGTH)}"`,
      );
    if (tagMatch?.[1] !== 'id') checkFrameHasId();
    lastLine = line;
    if (!tagMatch) return void (frame = { type: frameType ?? '', id: '' });
    const [tag, valueText] = [tagMatch[1], content.slice(tagMatch[0].length)];
    if (tag === 'id') {
      if (frame.type === HEADER_FRAME_TYPE || frame.id !== '')
        throw new Error('an id must directly follow [Term], [Typedef] or [Instance]');
      const idValue = new ValueScanner(tag, valueText);
      frame = { type: frame.type, id: idValue.readId() };
      idValue.readQualifiers();
    }
    visit({ frame, tag, value: new ValueScanner(tag, valueText), line });
  });
  checkFrameHasId();
}

/** Omits comment lines, and joins a line that ends in an unescaped backslash with the next, as OBO 1.2 allows. */
async function forEachLogicalLine(
  text: AsyncIterable<string>,
  visit: (content: string, line: number) => void,
): Promise<void> {
  let [continuedText, continuedLine] = ['', 0];
  await forEachLine(text, (lineText, line) => {
    if (continuedText !== '' && line > continuedLine + 1) {
      visit(continuedText.trim(), continuedLine);
      continuedText = '';
    }
    if (continuedText === '' && lineText.trimStart().startsWith('!')) return;
    const content = continuedText + lineText;
    if (content.length > MAX_ROW_LENGTH)
      throw new Error(`a clause may have up to ${MAX_ROW_LENGTH.toLocaleString('en')} characters`);
    [continuedText, continuedLine] = [endsWithEscape(lineText) ? continuedText + lineText.slice(0, -1) : '', line];
    if (continuedText === '') visit(content.trim(), line);
  });
  if (continuedText !== '') throw new Error(`line ${continuedLine}: the file ends in a backslash`);
}

function endsWithEscape(text: string): boolean {
  let backslashCount = 0;
  while (text[text.length - 1 - backslashCount] === '\\') backslashCount++;
  return backslashCount % 2 === 1;
}
