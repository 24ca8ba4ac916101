import { posix } from 'node:path';
import { SaxesParser } from '@rubensworks/saxes';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { getErrorMessage } from '../../../common/errors.js';
import { createLimitError } from '../../../graph/collections/size-limits.js';
import {
  BufferLimit,
  checkNestingDepth,
  createExpansionError,
  EXPANSION_ALLOWANCE_BYTES,
  MAX_EXPANSION_RATIO,
  MAX_ROW_LENGTH,
} from '../../io/reading-limits.js';
import { decodeText, describeFileError, isGzipped, readBytes, type Source } from '../../io/source.js';

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Receives the elements of an XML part, by local name. `onCloseTag` also gets the text since the previous tag. */
export interface XmlVisitor {
  onOpenTag(name: string, attributes: Attributes): void;
  onCloseTag?(name: string, text: string): void;
}

const MAX_PART_COUNT = 10_000;
/** A zip file is read from its end, so a gzipped one must be decompressed into memory. */
const MAX_GZIPPED_WORKBOOK_BYTES = 256_000_000;

/** A workbook's zip archive of XML parts. */
export class XlsxArchive {
  private constructor(
    private readonly zip: ZipFile,
    private readonly parts: ReadonlyMap<string, Entry>,
  ) {}

  static async open(source: Source): Promise<XlsxArchive> {
    const options = { autoClose: false };
    const zipPromise = isGzipped(source)
      ? yauzl.fromBufferPromise(await gunzipToBuffer(source), options)
      : yauzl.openPromise(source.path, options);
    const zip = await zipPromise.catch((cause: unknown) => {
      const message = 'invalid, truncated or password-protected xlsx file. Save it again as xlsx or CSV';
      throw new Error((cause as NodeJS.ErrnoException).errno ? describeFileError(cause) : message, { cause });
    });
    try {
      if (zip.entryCount > MAX_PART_COUNT) throw createLimitError(MAX_PART_COUNT, 'parts in the workbook');
      const parts = new Map<string, Entry>();
      for await (const entry of zip.eachEntry()) parts.set(entry.fileName.toLowerCase(), entry);
      return new XlsxArchive(zip, parts);
    } catch (error) {
      zip.close();
      throw error;
    }
  }

  /** Parses the part at `path` into `visitor`, and yields the fraction that has been read after each chunk. */
  async *streamPart(path: string, visitor: XmlVisitor): AsyncGenerator<number> {
    const entry = this.parts.get(path.toLowerCase());
    if (!entry) throw new Error(`not an xlsx workbook: it has no ${path}`);
    // yauzl enforces the declared sizes, so they can be checked in advance.
    if (entry.uncompressedSize > EXPANSION_ALLOWANCE_BYTES + MAX_EXPANSION_RATIO * entry.compressedSize) {
      throw createExpansionError(`its part ${path} expands`);
    }
    const bufferLimit = new BufferLimit('cell', MAX_ROW_LENGTH);
    const parser = createXmlParser(visitor, bufferLimit);
    let readLength = 0;
    try {
      for await (const chunk of decodeText(await this.zip.openReadStreamPromise(entry), {})) {
        bufferLimit.add(chunk.length);
        parser.write(chunk);
        yield (readLength += chunk.length) / entry.uncompressedSize;
      }
      parser.close();
    } catch (cause) {
      throw new Error(`in ${path}: ${getErrorMessage(cause)}`, { cause });
    }
  }

  async readPart(path: string, visitor: XmlVisitor): Promise<void> {
    const chunks = this.streamPart(path, visitor);
    while (!(await chunks.next()).done);
  }

  /** Lists the parts that the part at `path` refers to. The empty path denotes the package itself. */
  async readRelationships(path: string): Promise<{ id: string; type: string; path: string }[]> {
    const relationships: { id: string; type: string; path: string }[] = [];
    const directory = posix.dirname(path);
    await this.readPart(posix.join(directory, '_rels', `${posix.basename(path)}.rels`), {
      onOpenTag: (name, { Id = '', Type = '', Target = '' }) => {
        if (name !== 'Relationship') return;
        relationships.push({
          id: Id,
          type: posix.basename(Type),
          path: posix.resolve('/', directory, Target).slice(1),
        });
      },
    });
    return relationships;
  }

  close(): void {
    this.zip.close();
  }
}

function createXmlParser(visitor: XmlVisitor, bufferLimit: BufferLimit): SaxesParser {
  const parser = new SaxesParser();
  const getLocalName = (name: string): string => name.slice(name.indexOf(':') + 1);
  let [text, depth, isInString] = ['', 0, false];
  parser.on('opentag', ({ name, attributes }) => {
    const localName = getLocalName(name);
    checkNestingDepth(++depth);
    text = '';
    isInString ||= localName === 'si' || localName === 'is';
    visitor.onOpenTag(localName, attributes);
  });
  parser.on('text', (chunk) => (text += chunk));
  parser.on('cdata', (chunk) => (text += chunk));
  parser.on('closetag', ({ name }) => {
    const localName = getLocalName(name);
    depth--;
    // The runs of a rich text count towards one limit.
    isInString &&= localName !== 'si' && localName !== 'is';
    if (!isInString) bufferLimit.reset();
    visitor.onCloseTag?.(localName, text);
    text = '';
  });
  return parser;
}

async function gunzipToBuffer(source: Source): Promise<Buffer> {
  const chunks = [];
  let size = 0;
  for await (const bytes of readBytes(source)) {
    if ((size += bytes.length) > MAX_GZIPPED_WORKBOOK_BYTES)
      throw createLimitError(MAX_GZIPPED_WORKBOOK_BYTES, 'bytes in a gzipped workbook');
    chunks.push(bytes);
  }
  return Buffer.concat(chunks);
}
