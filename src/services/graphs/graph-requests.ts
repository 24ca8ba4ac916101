import type { ChangeCounts } from '../../domain/model/graph-record.js';
import type { ReadReport } from '../../formats/io/read-report.js';
import type { Source } from '../../formats/io/source.js';
import type { Neo4jSource } from '../../formats/neo4j/database/source.js';
import type { ReadOptions } from '../../formats/read-graph.js';
import type { EntityChange } from '../../storage/arrays/version-diff.js';

/** Where a graph is read from: `files`, or else the nodes of the source Neo4j that have one of `options.labels`. */
export interface GraphSource {
  readonly files: readonly Source[];
  readonly options?: Omit<ReadOptions & Partial<Neo4jSource>, 'onProgress' | 'connection'>;
}

export interface GraphImportRequest extends GraphSource {
  readonly name: string;
}

export interface GraphRefreshRequest extends GraphSource {
  /** The id of the graph to refresh. */
  readonly graph: number;
  /** Whether to skip refresh validation. */
  readonly force: boolean;
}

export interface ImportPreviewRequest extends GraphSource {
  /** The id of the graph to compare with, to preview a refresh. */
  readonly graph?: number;
}

/** The maximum number of example entities that a preview lists for each kind of change. */
export const EXAMPLES_PER_CHANGE = 10;

/** What an import or a refresh would do. */
export interface GraphImportPreview {
  readonly report: ReadReport;
  /** Only for a refresh. */
  readonly changes?: ChangeCounts & { readonly examples: Record<EntityChange, readonly string[]> };
  /** The reasons why the refresh would require `force`. */
  readonly refreshWarnings: readonly string[];
}

export const IMPORT_STEPS = ['waiting', 'reading', 'storing'] as const;

export interface ImportProgress {
  readonly step: (typeof IMPORT_STEPS)[number];
  /** The completed fraction of `step`, from 0 to 1. */
  readonly share: number;
}

export interface ImportListener {
  readonly onProgress?: (progress: ImportProgress) => void;
}

/** What a graph job sends to its parent process. */
export type GraphJobMessage =
  | { readonly type: 'progress'; readonly progress: ImportProgress }
  /** The new version is current. The job may still be updating the graph projection. */
  | { readonly type: 'versionCommitted' };
