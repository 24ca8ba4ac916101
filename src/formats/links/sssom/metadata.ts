import { existsSync } from 'node:fs';
import { getErrorMessage } from '../../../common/errors.js';
import { LINE_BREAK } from '../../io/lines.js';
import { withFileContext } from '../../io/parse-error.js';
import { peekStream } from '../../io/peek.js';
import { readText, type Source, toSource } from '../../io/source.js';
import { NAMESPACES } from '../iris.js';
import type { LinkOptions } from '../link-records.js';

const MAX_HEADER_LENGTH = 1_000_000;
/**
 * The commented lines at the top of a file. A spreadsheet may have quoted a line or padded it with empty cells, and a
 * code fence may precede them.
 */
const HEADER = /^(?:(?:"?#.*|```.*|[ \t;,]*)(?:\r\n|\r|\n))*/;
const SSSOM_COLUMNS = /^(?=.*\b(subject|object)[_ ]?id\b).*\b(predicate[_ ]?id|mapping[_ ]?justification)\b/im;
const TABLE_EXTENSION = /\.[ct]sv(\.gz)?$/i;

/**
 * Splits SSSOM text into its YAML `header` and the `rest`. For any other text, `header` is undefined and `rest` is the
 * complete text.
 */
export async function splitSssomHeader(
  text: AsyncIterableIterator<string>,
): Promise<{ header?: string; rest: AsyncIterableIterator<string> }> {
  const { peeked, stream } = await peekStream(text, MAX_HEADER_LENGTH + 1);
  const sample = peeked.join('');
  async function* streamFrom(offset: number): AsyncGenerator<string> {
    for await (const chunk of stream) {
      if (offset < chunk.length) yield chunk.slice(Math.max(offset, 0));
      offset -= chunk.length;
    }
  }
  const header = HEADER.exec(sample)?.[0] ?? '';
  const isSssom = SSSOM_COLUMNS.test(sample.slice(header.length, header.length + 4000));
  if (!isSssom && sample.length > MAX_HEADER_LENGTH && header.length > MAX_HEADER_LENGTH / 2)
    throw new Error(`a header may have up to ${MAX_HEADER_LENGTH} characters`);
  return isSssom ? { header, rest: streamFrom(header.length) } : { rest: stream };
}

export interface SssomMetadata {
  readonly prefixes: ReadonlyMap<string, string>;
  readonly mappingTool?: string;
}

/** Merges the built-in prefixes, an external YAML file and the embedded `header`, in increasing order of precedence. */
export async function readSssomMetadata(header: string, source: Source, options: LinkOptions): Promise<SssomMetadata> {
  const embedded = await parseMetadata(extractYaml(header));
  const file = options.metadata ?? (embedded.prefixes.size === 0 ? findSssomMetadataFile(source) : undefined);
  const external = file && (await withFileContext(file, () => readMetadataFile(file, options)));
  return {
    prefixes: new Map([...Object.entries(NAMESPACES), ...(external?.prefixes ?? []), ...embedded.prefixes]),
    mappingTool: embedded.mappingTool ?? external?.mappingTool,
  };
}

function extractYaml(header: string): string {
  const unquote = (line: string): string => (line.startsWith('"') ? line.slice(1, -1).replaceAll('""', '"') : line);
  return header
    .split(LINE_BREAK)
    .map((line) => unquote(line.replace(/(?<![\t;, ])[\t;, ]+$/, '')).replace(/^#|^```.*|^[\t;, ]+$/, ''))
    .join('\n');
}

/**
 * Finds the .yml or .yaml file with the table's base name. The temporary path of an upload has no extension, so it
 * never has one.
 */
export function findSssomMetadataFile({ path }: Source): Source | undefined {
  if (!TABLE_EXTENSION.test(path)) return undefined;
  return ['.yml', '.yaml']
    .map((extension) => toSource(path.replace(TABLE_EXTENSION, extension)))
    .find((file) => existsSync(file.path));
}

async function readMetadataFile(metadata: Source, options: LinkOptions): Promise<SssomMetadata> {
  let yaml = '';
  for await (const chunk of readText(metadata, options)) {
    yaml += chunk;
    if (yaml.length > MAX_HEADER_LENGTH) throw new Error(`it may have up to ${MAX_HEADER_LENGTH} characters`);
  }
  return parseMetadata(yaml);
}

async function parseMetadata(yaml: string): Promise<SssomMetadata> {
  const { parse } = await import('yaml');
  let metadata: { curie_map?: object; mapping_tool?: string } | null;
  try {
    // The failsafe schema reads every scalar as a string, so that a prefix may be NO or 007.
    metadata = parse(yaml, { schema: 'failsafe', logLevel: 'error' }) as typeof metadata;
  } catch (error) {
    throw new Error(`the metadata is not valid YAML: ${getErrorMessage(error).replace(/:\n.*/s, '')}`, {
      cause: error,
    });
  }
  const prefixes = Object.entries(metadata?.curie_map ?? {}) as [string, unknown][];
  if (typeof metadata?.curie_map !== 'string' && prefixes.every(([, iri]) => typeof iri === 'string'))
    return { prefixes: new Map(prefixes as [string, string][]), mappingTool: metadata?.mapping_tool };
  throw new Error('its curie_map must give each prefix an IRI, on a line of its own that is indented');
}
