import type { GraphBuilder } from '../../graph/graph-builder.js';
import { countLiterals, type KnowledgeGraph, listAttributesByFrequency } from '../../graph/model/knowledge-graph.js';
import { isNameAttribute, isRowNumber } from '../../graph/text/names.js';

export interface GraphWithReport {
  readonly graph: KnowledgeGraph;
  readonly report: ReadReport;
}

/** A JSON-serializable summary of what was read from a graph's files. */
export interface ReadReport {
  readonly entityCount: number;
  readonly tripleCount: number;
  readonly literalCount: number;
  /** The attributes that provide entity labels, most frequent first. */
  readonly nameProperties: string[];
  /** Whether the graph has a table without ids, whose rows are named `row-1`, `row-2` and so on. */
  readonly hasRowNumbers: boolean;
  /** In reading order. */
  readonly files: FileReport[];
}

export interface FileReport {
  readonly name: string;
  readonly format: string;
  /** The header of the id column, or null if no column provided the ids. */
  readonly idColumn: string | null;
  readonly skipped: Skipped[];
  /** One message for each kind of data that was dropped or may be misread, with the file name and the lines. */
  readonly warnings: string[];
}

/** The number of occurrences of one `reason` for skipping or flagging data, and the first occurrence. */
export interface Skipped {
  readonly reason: string;
  readonly count: number;
  readonly example: string;
}

const MAX_EXAMPLE_LENGTH = 200;
const MAX_EXAMPLES_PER_WARNING = 100;

/** Reasons that lose no data, or only what the user excluded. Every other reason is a warning. */
const INFORMATIONAL_REASONS = new Set([
  'blank rows',
  'empty values',
  'repeated triples and values',
  'sheets that were not asked for',
  'graph names',
  'graph names of statements',
  'axioms that apply only in a context (gci_relation)',
]);

/** Reasons that several modules refer to. The texts are shown to users and stored in import reports. */
export const REPORT_REASONS = {
  furtherSheets: 'further sheets',
  formulasWithoutValue: 'formulas that were saved without a value',
  unmappedKeys: 'keys that the context gives no IRI',
  extraTripleColumns: 'columns beside the triples',
  assumedSameEntities: 'rows were merged with those of another file, though only a serial number joins them',
  assumedDifferentEntities:
    'the table was read as other entities than those of another file with the same serial numbers',
  suspectedHeader: 'a row that looks like a header was kept as data',
  suspectedFooter: 'a row that looks like a total or a note was kept as data',
  missingHeader: 'the table has no header, so its first row was kept as data',
  uncertainHeader: 'a row that looks like data was read as the header',
  singleRecord: 'the whole document was read as one record',
  dateSerials: 'a date column of day numbers was read as numbers (format it as dates and save it again)',
} as const;

/** The occurrences of one reason. */
interface ReportEntry {
  count: number;
  /** Distinct, in reading order. */
  readonly examples: Set<string>;
  /** Occurrences beyond `MAX_EXAMPLES_PER_WARNING`. */
  unlistedCount: number;
}

/** Whether `reason` describes data that was read despite an ambiguity. Such a reason is a complete clause. */
export function isKeptDataReason(reason: string): boolean {
  return /was kept|was read as|were merged/.test(reason);
}

/** The warnings of all files of a graph. */
export function listWarnings({ files }: ReadReport): string[] {
  return files.flatMap(listFileWarnings);
}

/** A report that was stored without `warnings` has only the first example of each reason. */
export function listFileWarnings({
  name,
  skipped,
  warnings,
}: Omit<FileReport, 'warnings'> & Partial<FileReport>): string[] {
  return (
    warnings ??
    skipped.flatMap(({ reason, count, example }) =>
      formatWarning(name, reason, { count, examples: new Set([example]), unlistedCount: count - 1 }),
    )
  );
}

/** No message for an informational reason, otherwise one. */
function formatWarning(fileName: string, reason: string, { count, examples, unlistedCount }: ReportEntry): string[] {
  if (INFORMATIONAL_REASONS.has(reason)) return [];
  const list = [...examples, ...(unlistedCount > 0 ? [`and ${unlistedCount} more`] : [])].join('; ');
  return [`${fileName}: ${isKeptDataReason(reason) ? `${reason}, on` : `skipped ${reason} (${count}):`} ${list}`];
}

/** Collects the format, the id column and the skipped or ambiguous data of one file, for its `FileReport`. */
export class FileReporter {
  idColumn: string | null = null;
  private readonly entries = new Map<string, ReportEntry>();

  constructor(
    private readonly name: string,
    public format: string,
  ) {}

  /** Records `count` occurrences of `reason`. `example` identifies them, by line number where the format has lines. */
  record(reason: string, example: string, count = 1): void {
    if (count <= 0) return;
    let entry = this.entries.get(reason);
    if (!entry) this.entries.set(reason, (entry = { count: 0, examples: new Set(), unlistedCount: 0 }));
    entry.count += count;
    const text = example.slice(0, MAX_EXAMPLE_LENGTH);
    if (entry.examples.size < MAX_EXAMPLES_PER_WARNING) entry.examples.add(text);
    else if (!entry.examples.has(text)) entry.unlistedCount += count;
  }

  /** Records one row, column or cell by its line number and its non-empty `cells`. */
  recordAtLine(reason: string, line: number, cells: readonly string[]): void {
    const texts = cells.map((cell) => cell.trim()).filter(Boolean);
    this.record(reason, `line ${line}: ${texts.join(', ').replace(/\s+/g, ' ')}`);
  }

  /** Records the blank lines between two consecutive non-blank lines, `lastLine` and `line`. */
  recordBlankLines(lastLine: number, line: number): void {
    if (line > lastLine + 1) this.record('blank rows', `line ${lastLine + 1}`, line - lastLine - 1);
  }

  /** Attributes the duplicate statements that `builder` receives from now on to this file. */
  trackDuplicates(builder: GraphBuilder): void {
    builder.addDuplicateListener((...terms) => this.record('repeated triples and values', terms.join(' ')));
  }

  buildReport(): FileReport {
    const { name, format, idColumn } = this;
    const entries = [...this.entries];
    return {
      name,
      format,
      idColumn,
      skipped: entries.map(([reason, { count, examples }]) => ({ reason, count, example: [...examples][0] })),
      warnings: entries.flatMap(([reason, entry]) => formatWarning(name, reason, entry)),
    };
  }
}

export function buildReadReport(graph: KnowledgeGraph, reporters: readonly FileReporter[]): ReadReport {
  return {
    entityCount: graph.entities.length,
    tripleCount: graph.triples.subject.length,
    literalCount: countLiterals(graph),
    nameProperties: listAttributesByFrequency(graph).filter(isNameAttribute),
    hasRowNumbers: graph.entities.some(isRowNumber),
    files: reporters.map((reporter) => reporter.buildReport()),
  };
}
