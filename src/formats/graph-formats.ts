import { basename } from 'node:path';
import { InputError } from '../common/errors.js';
import { getFormatExtension, stripGzipExtension } from './io/file-extensions.js';
import { peekStream } from './io/peek.js';
import type { Source } from './io/source.js';
import type { TurtleSyntax } from './rdf/turtle.js';
import type { GraphReaderContext } from './table/keys/keyed-table.js';

/** Adds the contents of one file to `file.builder`, and reports skipped data to `file.reporter`. */
type GraphReader = (file: GraphReaderContext) => Promise<void>;

interface GraphFormatDefinition {
  /** The extensions that select the format, in lower case and without `.gz`. */
  readonly extensions: readonly string[];
  /** File names that select the format, without their directory and `.gz`. */
  readonly fileNamePattern?: RegExp;
  /** Links and translations can be read from any RDF format too. */
  readonly isRdf?: true;
  /** The format is selected only by the file name, and is not a value of the `format` option. */
  readonly isDetectedOnly?: true;
  readonly read: GraphReader;
}

/**
 * The registry of graph file formats, from which the library and the command line derive their choices.
 *
 * To add a format:
 * 1. Write its reader. A tabular one passes its rows to `readTable`.
 * 2. Add an entry here, and remove its extension from the unsupported ones below.
 * 3. Describe it in `server/graphql/schema/graphs/import-source.ts`, run `npm run schema`, and give it a label in
 * `web/features/create-alignment/import-options-form.tsx`. Type checking fails until both have it.
 *
 * Readers are imported lazily, because the parser libraries together take longer to load than a small job takes to run.
 */
export const GRAPH_FORMATS = {
  'n-triples': { extensions: ['.nt'], isRdf: true, read: createTurtleReader('N-Triples') },
  'n-quads': { extensions: ['.nq'], isRdf: true, read: createTurtleReader('N-Quads') },
  turtle: { extensions: ['.ttl'], isRdf: true, read: createTurtleReader('Turtle') },
  trig: { extensions: ['.trig'], isRdf: true, read: createTurtleReader('TriG') },
  'rdf-xml': {
    extensions: ['.rdf', '.xml'],
    isRdf: true,
    read: async (file): Promise<void> => (await import('./rdf/rdf-xml.js')).readRdfXml(file),
  },
  owl: { extensions: ['.owl'], isRdf: true, isDetectedOnly: true, read: readOwlFile },
  'json-ld': {
    extensions: ['.jsonld'],
    isRdf: true,
    read: async (file): Promise<void> => (await import('./rdf/json-ld.js')).readJsonLd(file),
  },
  obo: { extensions: ['.obo'], read: async (file): Promise<void> => (await import('./obo/read-obo.js')).readObo(file) },
  delimited: { extensions: ['.csv', '.tsv', '.txt'], isDetectedOnly: true, read: readDelimitedFile },
  table: { extensions: [], read: readDelimitedFile },
  xlsx: {
    extensions: ['.xlsx'],
    read: async (file): Promise<void> => (await import('./table/xlsx/read-workbook.js')).readXlsx(file),
  },
  'json-lines': {
    extensions: ['.jsonl', '.ndjson'],
    read: async (file): Promise<void> => (await import('./table/json/read-json-rows.js')).readJsonRows(file),
  },
  json: { extensions: ['.json'], isDetectedOnly: true, read: readJsonFile },
  triples: { extensions: [], read: readDelimitedFile },
  'neo4j-admin': { extensions: [], read: readDelimitedFile },
  openea: {
    extensions: [],
    fileNamePattern: /^(rel|attr)_triples_[12]$/,
    isDetectedOnly: true,
    read: async (file): Promise<void> => (await import('./datasets/benchmark-graph.js')).readOpenEa(file),
  },
  dbp15k: {
    extensions: [],
    fileNamePattern: /^(ent_ids|rel_ids|triples)_[12]$/,
    isDetectedOnly: true,
    read: async (file): Promise<void> => (await import('./datasets/benchmark-graph.js')).readDbp15k(file),
  },
} satisfies Record<string, GraphFormatDefinition>;

type RegisteredFormat = keyof typeof GRAPH_FORMATS;

/** A value of the `format` option. */
export type GraphFormat = {
  [Name in RegisteredFormat]: (typeof GRAPH_FORMATS)[Name] extends { isDetectedOnly: true } ? never : Name;
}[RegisteredFormat];

const DEFINITIONS = Object.entries(GRAPH_FORMATS) as [RegisteredFormat, GraphFormatDefinition][];

export const GRAPH_FORMAT_NAMES: readonly GraphFormat[] = DEFINITIONS.flatMap(([name, { isDetectedOnly }]) =>
  isDetectedOnly ? [] : (name as GraphFormat),
);

export const RDF_EXTENSIONS = DEFINITIONS.flatMap(([, { isRdf, extensions }]) => (isRdf ? extensions : []));

/** Well-known extensions that no reader supports, each with a remedy. */
const UNSUPPORTED_FORMATS: readonly (readonly [extension: RegExp, message: string])[] = [
  [/^\.(bz2|zst|xz|lz4|br)$/, 'gzip is the only supported compression. Decompress the file first'],
  [/^\.(zip|7z|rar|tar|tgz)$/, 'archives are not supported. Extract it and pass the files in it'],
  [/^\.(xls|xlsb|ods|numbers)$/, 'this spreadsheet format is not supported. Save it as .xlsx or CSV'],
  [/^\.(parquet|feather|arrow|orc|avro)$/, 'this binary format is not supported. Export it as CSV or JSON Lines'],
  [/^\.geojson$/, 'GeoJSON geometries are not supported. To read the features as rows, pass the format json-lines'],
];

/** The number of characters from which a syntax is detected. */
const SAMPLE_LENGTH = 1 << 16;

/** Returns `requestedFormat` if it is given, or else the format that the file's name selects. Throws if there is none. */
export function detectGraphFormat({ name }: Source, requestedFormat: GraphFormat | undefined): RegisteredFormat {
  const formatList = GRAPH_FORMAT_NAMES.join(', ');
  if (requestedFormat !== undefined) {
    if (GRAPH_FORMAT_NAMES.includes(requestedFormat)) return requestedFormat;
    throw new InputError(`There is no format "${requestedFormat}". The formats are: ${formatList}`);
  }
  const [fileName, extension] = [basename(stripGzipExtension(name)), getFormatExtension(name)];
  const detected = DEFINITIONS.find(
    ([, { extensions, fileNamePattern }]) => extensions.includes(extension) || fileNamePattern?.test(fileName),
  );
  if (detected) return detected[0];
  const unsupported = UNSUPPORTED_FORMATS.find(([pattern]) => pattern.test(extension));
  if (unsupported) throw new InputError(`${name}: ${unsupported[1]}`);
  const extensionList = DEFINITIONS.flatMap(([, { extensions }]) => extensions).join(', ');
  throw new InputError(
    `${name}: unknown format. The name must end in one of ${extensionList}, with or without .gz, or the format option must be one of ${formatList}`,
  );
}

function createTurtleReader(syntax: TurtleSyntax): GraphReader {
  return async (file) => (await import('./rdf/turtle.js')).readTurtle(file, syntax);
}

async function readDelimitedFile(file: GraphReaderContext): Promise<void> {
  return (await import('./read-delimited-graph.js')).readDelimitedGraph(file);
}

/** Ontology editors save every syntax as `.owl`. */
function readOwlFile(file: GraphReaderContext): Promise<void> {
  return readByContent(file, (sample) => {
    // Turtle may also start with "<", but an IRI contains no space.
    if (/^\s*<([?!]|[^\s>]+\s)/.test(sample)) return 'rdf-xml';
    if (/^format-version:/m.test(sample)) return 'obo';
    if (/^(Prefix|Ontology)[(:]/m.test(sample)) {
      throw new Error("this is OWL's functional or Manchester syntax. Save it as RDF/XML or Turtle");
    }
    return /^\s*(\{|\[\s*\{)/.test(sample) ? 'json-ld' : 'turtle';
  });
}

function readJsonFile(file: GraphReaderContext): Promise<void> {
  return readByContent(file, (sample) => (/"@(context|graph|id)"\s*:/.test(sample) ? 'json-ld' : 'json-lines'));
}

/** Reads `file` in the format that `detectFormat` returns for its first `SAMPLE_LENGTH` characters. */
async function readByContent(file: GraphReaderContext, detectFormat: (sample: string) => GraphFormat): Promise<void> {
  const { peeked, stream } = await peekStream(file.openText(), SAMPLE_LENGTH);
  try {
    const format = detectFormat(peeked.join(''));
    file.reporter.format = format;
    await GRAPH_FORMATS[format].read({ ...file, openText: () => stream });
  } finally {
    await stream.return?.();
  }
}
