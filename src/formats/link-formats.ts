import { RDF_EXTENSIONS } from './graph-formats.js';
import type { Source } from './io/source.js';
import type { LinkOptions, LinkRecordList } from './links/link-records.js';
import type { LinkSet, LinkWriter } from './links/link-writer.js';
import { createAlignmentWriter, createSameAsWriter } from './links/rdf/write-rdf-links.js';
import { createSssomWriter } from './links/sssom/write-sssom.js';
import { createJsonLinesWriter, createTableWriter } from './links/table/write-link-table.js';
import { readGraph } from './read-graph.js';

export type LinkReader = (source: Source, options: LinkOptions) => Promise<LinkRecordList>;

interface LinkFormatDefinition {
  /** The extensions of the files that `read` accepts, in lower case and without `.gz`. */
  readonly inputExtensions: readonly string[];
  /** Whether the format can represent candidates that are not matches. */
  readonly supportsCandidates: boolean;
  /** Whether each entry states its relation, so that no consumer takes a broad, narrow or close match for a link. */
  readonly hasPredicates: boolean;
  readonly read: LinkReader;
  readonly createWriter: (linkSet: LinkSet) => LinkWriter;
}

/**
 * The registry of link file formats, by the extension of an output file. To add a format, write its reader and its
 * writer, and add an entry here. The first matching extension wins, so `sssom.tsv` must precede `tsv`.
 *
 * Formats that share a reader are distinguished by their content. Readers are imported lazily, as those of graphs are.
 */
export const LINK_FORMATS = {
  'sssom.tsv': {
    inputExtensions: ['.tsv'],
    supportsCandidates: false,
    hasPredicates: true,
    read: readDelimitedFile,
    createWriter: createSssomWriter,
  },
  tsv: {
    inputExtensions: ['.tsv'],
    supportsCandidates: true,
    hasPredicates: false,
    read: readDelimitedFile,
    createWriter: (linkSet): LinkWriter => createTableWriter('\t', linkSet),
  },
  csv: {
    inputExtensions: ['.csv'],
    supportsCandidates: true,
    hasPredicates: false,
    read: readDelimitedFile,
    createWriter: (linkSet): LinkWriter => createTableWriter(',', linkSet),
  },
  jsonl: {
    inputExtensions: ['.jsonl', '.ndjson'],
    supportsCandidates: true,
    hasPredicates: false,
    read: readJsonLinesFile,
    createWriter: createJsonLinesWriter,
  },
  nt: {
    inputExtensions: RDF_EXTENSIONS,
    supportsCandidates: false,
    hasPredicates: true,
    read: readRdfFile,
    createWriter: createSameAsWriter,
  },
  rdf: {
    inputExtensions: RDF_EXTENSIONS,
    supportsCandidates: false,
    hasPredicates: true,
    read: readRdfFile,
    createWriter: createAlignmentWriter,
  },
} satisfies Record<string, LinkFormatDefinition>;

export type LinkFormat = keyof typeof LINK_FORMATS;

/** Read as a table, these would fail with a misleading error about their encoding or their cells. */
const UNSUPPORTED_EXTENSION = /^\.(xls[xmb]?|ods|numbers|json|parquet|feather|arrow|zip|tar|tgz|7z|rar|bz2|xz|zst)$/;

/** Returns the reader for a file `extension` such as `.csv`. A file with an unknown extension is read as a table. */
export function getLinkReader(extension: string): LinkReader {
  const format = Object.values<LinkFormatDefinition>(LINK_FORMATS).find(({ inputExtensions }) =>
    inputExtensions.includes(extension),
  );
  if (format) return format.read;
  if (!UNSUPPORTED_EXTENSION.test(extension)) return readDelimitedFile;
  throw new Error(
    `links cannot be read from a ${extension} file. Save them as .csv, .tsv or .jsonl, with or without .gz`,
  );
}

async function readDelimitedFile(source: Source, options: LinkOptions): Promise<LinkRecordList> {
  return (await import('./links/read-delimited-links.js')).readDelimitedLinks(source, options);
}

async function readJsonLinesFile(source: Source, options: LinkOptions): Promise<LinkRecordList> {
  return (await import('./links/table/read-json-lines.js')).readJsonLinesLinks(source, options);
}

async function readRdfFile(source: Source, options: LinkOptions): Promise<LinkRecordList> {
  const { readRdfLinks } = await import('./links/rdf/read-rdf-links.js');
  return readRdfLinks(source, options, () => readGraph([source], { encoding: options.encoding }));
}
