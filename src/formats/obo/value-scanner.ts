export type Qualifiers = ReadonlyMap<string, string>;

const STRING_CONTENT = String.raw`[^"\\]*(?:\\.[^"\\]*)*`;
const SPACE = /\s*/y;
const ID = /(?:[^\s\\!{"[]|\\.)(?:[^\s\\!{]|\\.)*/sy;
const QUOTED_STRING = new RegExp(`"(${STRING_CONTENT})"`, 'sy');
/** A brace is text unless it opens a qualifier: many chemical names have unescaped braces. */
const UNQUOTED_STRING = /(?:[^\\!{]+|\\.|\{(?!\s*[\w:/#.-]+\s*=))*/sy;
const XREF = /(?:[^\\!{"]+|\\.|\{(?!\s*[\w:/#.-]+\s*=))*/sy;
/** OBO 1.2 allows a value without quotes. */
const QUALIFIER = new RegExp(String.raw`([^\s=,{}]+)\s*=\s*(?:"(${STRING_CONTENT})"|([^",}]*))\s*,?`, 'sy');
const [QUALIFIERS_START, QUALIFIERS_END, LINE_END] = [/\{/y, /\}/y, /!|$/y];
/** The last bracket closes the list, since published xrefs often contain unescaped ones. */
const XREF_LIST = /\[.*\]/sy;
const ESCAPES: Partial<Record<string, string>> = { n: '\n', t: '\t', W: ' ' };
const NO_QUALIFIERS: Qualifiers = new Map();
const MAX_QUOTED_TEXT_LENGTH = 40;

/** Reads the parts of a clause's value from left to right. Each method throws if a required part is missing. */
export class ValueScanner {
  private offset = 0;

  /** @param tag The tag of the clause, for error messages. */
  constructor(
    private readonly tag: string,
    private readonly text: string,
  ) {}

  readOptionalId(): string | undefined {
    const match = this.scan(ID);
    return match ? unescapeText(match[0]) : undefined;
  }

  readId(): string {
    return this.readOptionalId() ?? this.throwExpected('an id');
  }

  readBoolean(): boolean {
    return (this.scan(/(true|false)\b/iy) ?? this.throwExpected('true or false'))[1].toLowerCase() === 'true';
  }

  readOptionalQuotedString(): string | undefined {
    const match = this.scan(QUOTED_STRING);
    if (!match && this.text[this.offset] === '"') this.throwExpected('a closing quote');
    return match ? unescapeText(match[1]) : undefined;
  }

  readQuotedString(): string {
    return this.readOptionalQuotedString() ?? this.throwExpected('text in double quotes');
  }

  /** Reads up to the qualifiers or the comment. */
  readUnquotedString(): string {
    return unescapeText(this.scan(UNQUOTED_STRING)?.[0].trimEnd() ?? '');
  }

  /** Reads an xref up to its description. Contrary to the grammar, many published xrefs contain spaces. */
  readXref(): string {
    return unescapeText(this.scan(XREF)?.[0].trimEnd() ?? '');
  }

  /** Skips the references of a definition or a synonym. Text in their place indicates an unescaped quote. */
  skipXrefList(): void {
    if (!this.scan(XREF_LIST)) this.readQualifiers();
  }

  /** Reads the trailing `{name="value", …}`, if any, after which only a comment may follow. */
  readQualifiers(): Qualifiers {
    const qualifiers = this.scan(QUALIFIERS_START) ? this.readQualifierList() : NO_QUALIFIERS;
    if (!this.scan(LINE_END)) this.throwExpected('the end of the line');
    return qualifiers;
  }

  private readQualifierList(): Qualifiers {
    const qualifiers = new Map<string, string>();
    while (!this.scan(QUALIFIERS_END)) {
      const match = this.scan(QUALIFIER) ?? this.throwExpected('name="value" or a closing brace');
      qualifiers.set(match[1], unescapeText(match.at(2) ?? match[3].trim()));
    }
    return qualifiers;
  }

  /** Skips whitespace, and consumes the match of the sticky `pattern` if there is one. */
  private scan(pattern: RegExp): RegExpExecArray | null {
    SPACE.lastIndex = this.offset;
    SPACE.test(this.text);
    pattern.lastIndex = this.offset = SPACE.lastIndex;
    const match = pattern.exec(this.text);
    if (match) this.offset = pattern.lastIndex;
    return match;
  }

  private throwExpected(expected: string): never {
    const rest = this.text.slice(this.offset, this.offset + MAX_QUOTED_TEXT_LENGTH);
    throw new Error(`${this.tag}: expected ${expected}, at ${rest === '' ? 'the end of the line' : `'${rest}'`}`);
  }
}

function unescapeText(text: string): string {
  return text.includes('\\')
    ? text.replace(/\\(.)/gs, (_, character: string) => ESCAPES[character] ?? character)
    : text;
}
