import type { TableFormat } from '../../formats/flat-table.js';
import type { LinkFormat } from '../../formats/link-formats.js';

type ClusterTable = 'golden' | 'crosswalk';

export interface ExportFile {
  readonly name: string;
  /** The suffix of an output file name that selects this export. */
  readonly suffix: string;
  readonly mediaType: string;
  readonly description: string;
  readonly content: LinkFormat | 'history' | 'quads' | 'archive' | ClusterTable;
  readonly hasLinks: boolean;
}

const TSV = 'text/tab-separated-values; charset=utf-8';
const CSV = 'text/csv; charset=utf-8';
const JSON_LINES = 'application/jsonl';

const TABLE_FILE_TYPES: Record<TableFormat, [mediaType: string, description: string]> = {
  csv: [CSV, 'CSV for spreadsheets'],
  tsv: [TSV, 'TSV for programs'],
  jsonl: [JSON_LINES, 'JSON Lines'],
  parquet: ['application/vnd.apache.parquet', 'Parquet'],
};

function createTableFiles(content: ClusterTable, contentDescription: string): ExportFile[] {
  return Object.entries(TABLE_FILE_TYPES).map(([format, [mediaType, formatDescription]]) => {
    const name = `${content}.${format}`;
    const description = `${contentDescription}, as ${formatDescription}.`;
    return { name, suffix: name, mediaType, description, content, hasLinks: false };
  });
}

function createLinkFile(format: LinkFormat, mediaType: string, formatDescription: string): ExportFile {
  const description = `The links, as ${formatDescription}.`;
  return { name: `links.${format}`, suffix: `.${format}`, mediaType, description, content: format, hasLinks: true };
}

/** The exports of every alignment. A suffix precedes any shorter suffix that it ends with. */
export const EXPORT_FILES: readonly ExportFile[] = [
  {
    name: 'decisions.jsonl',
    suffix: 'decisions.jsonl',
    mediaType: JSON_LINES,
    description: 'All decisions with their history, which can seed a new alignment without loss.',
    content: 'history',
    hasLinks: false,
  },
  ...createTableFiles('golden', 'One golden record for each cluster'),
  ...createTableFiles('crosswalk', 'The cluster of each record'),
  createLinkFile('sssom.tsv', TSV, 'SSSOM'),
  createLinkFile('tsv', TSV, 'TSV for programs'),
  createLinkFile('csv', CSV, 'CSV for spreadsheets'),
  createLinkFile('jsonl', JSON_LINES, 'JSON Lines'),
  createLinkFile('nt', 'application/n-triples', 'owl:sameAs in N-Triples'),
  createLinkFile('rdf', 'application/rdf+xml', 'the Alignment format'),
  {
    name: 'fused.nq',
    suffix: '.nq',
    mediaType: 'application/n-quads',
    description: 'The fused graph as N-Quads, with a named graph for each source.',
    content: 'quads',
    hasLinks: false,
  },
  {
    name: 'fused.neo4j.zip',
    suffix: '.zip',
    mediaType: 'application/zip',
    description: "The fused graph as neo4j-admin's CSV files of nodes and relationships.",
    content: 'archive',
    hasLinks: false,
  },
];

export interface ExportOptions {
  readonly isGzipped?: boolean;
  /** Applies only to links. */
  readonly withRejections?: boolean;
  /** Applies only to golden records. */
  readonly withSources?: boolean;
  /** Global ids, such as `Alignment:4`. Applies only to the fused graph. */
  readonly includedAlignmentIds?: readonly string[];
}

export function isFusedGraph({ content }: ExportFile): boolean {
  return content === 'quads' || content === 'archive';
}

/** Builds the URL path and query of an export, with those `options` that apply to `file`. */
export function buildExportPath(alignmentId: string, file: ExportFile, options: ExportOptions): string {
  const { isGzipped, withRejections, withSources, includedAlignmentIds = [] } = options;
  const query = new URLSearchParams();
  if (withRejections && file.hasLinks) query.set('rejections', 'true');
  if (withSources && file.content === 'golden') query.set('sources', 'true');
  if (isFusedGraph(file)) for (const id of includedAlignmentIds) query.append('include', id);
  return `/export/${alignmentId}/${file.name}${isGzipped ? '.gz' : ''}${query.size > 0 ? `?${String(query)}` : ''}`;
}
