import type { GraphBuilder } from '../../graph/graph-builder.js';
import type { FileReporter } from './read-report.js';
import type { Source, TextOptions } from './source.js';

/** The user's options that readers interpret. */
export interface ReaderOptions extends TextOptions {
  /** The name of the format, if the user gave one. */
  readonly format?: string;
  /** The header of a table's id column. By default it is detected. */
  readonly idColumn?: string;
  /** The sheet of a workbook, by default the first with a table, or the path of an array of records in JSON. */
  readonly sheet?: string;
  /** The base of relative IRIs. By default `file:///`, so that ids do not depend on the file's location. */
  readonly baseIri?: string;
}

/** The argument of a graph reader: one of a graph's files, and the builder and reporter that receive its contents. */
export interface GraphFile {
  readonly source: Source;
  /** The size on disk. */
  readonly byteCount: number;
  /** All of the graph's files, including `source`, for formats in which one file refers to another. */
  readonly sources: readonly Source[];
  /** The format of each of `sources`, as the `format` option or its name selects it. */
  readonly sourceFormats: readonly string[];
  readonly options: ReaderOptions;
  readonly builder: GraphBuilder;
  /** The prefix that makes this file's blank node labels and row numbers unique within the graph. */
  readonly idScope: string;
  readonly reporter: FileReporter;
  /** Streams the decoded text, and reports progress as it is consumed. */
  openText(): AsyncIterableIterator<string>;
  /** For a reader that does not use `openText`. */
  reportProgress(bytesRead: number): void;
}
