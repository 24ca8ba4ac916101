import type { Cardinality, Verdict } from '../../graph/model/labels.js';
import type { Side } from '../../graph/model/side.js';
import type { IdSets } from '../../graph/seeds.js';
import type { Source, TextOptions } from '../io/source.js';

/** The name of the source of each id of a link, among the several sources of a resolution. */
export type LinkSources = Readonly<Partial<Record<`${Side}Source`, string>>>;

/** One row or statement of a link file, in any format. A NO_COUNTERPART record has only one id. */
export interface LinkRecord extends Readonly<Record<Side, string | null>>, LinkSources {
  /** Undefined for a candidate that is neither matched nor rejected. */
  readonly verdict?: Verdict;
  /** Undefined for RDF. */
  readonly line?: number;
  readonly probability?: number;
  /** Unreviewed: kgfuse predicted the link, or its verdict or label is empty. */
  readonly isPredicted?: boolean;
  /** The link's score or justification shows that a matcher produced it. */
  readonly isAutomatic?: boolean;
  /** The SSSOM justification or reviewer shows that a curator made the mapping. */
  readonly isManual?: boolean;
  /** The confidence is 0.5 or less. */
  readonly hasLowConfidence?: boolean;
  /**
   * A rejection inferred from a relation that is compatible with a match, such as `rdfs:subClassOf` or
   * `skos:closeMatch`. A match of the same pair overrides it.
   */
  readonly isWeakRejection?: boolean;
  /** The format does not specify which id is the left one. */
  readonly isSymmetric?: boolean;
  readonly author?: string;
  readonly note?: string;
  /** An ISO 8601 time, from a history or from SSSOM's `mapping_date`. */
  readonly createdAt?: string;
  /** This and the following fields occur only in a history, with the same meaning as in a decision. */
  readonly number?: number;
  readonly batch?: number;
  readonly undoes?: number;
  readonly cardinality?: Cardinality;
}

export interface LinkRecordList {
  readonly records: LinkRecord[];
  readonly warnings: string[];
  /** The file is a decision history, in which a record may replace or undo an earlier one. */
  readonly isHistory?: boolean;
}

export interface LinkOptions extends TextOptions {
  /** The entity ids of both graphs. They help to detect a header, and to choose between spellings of an id. */
  readonly ids?: IdSets;
  /** The YAML metadata of an SSSOM file that embeds none. By default, the .yml file with the same base name. */
  readonly metadata?: Source;
}

const MAX_LISTED_REASONS = 5;

/**
 * An empty file is valid, as the export of an alignment without links, but gets a warning: a failed download looks the
 * same.
 */
export function createEmptyFileList({ name }: Source): LinkRecordList {
  return { records: [], warnings: [`${name}: the file is empty`] };
}

export function isKnownId(id: string, ids: IdSets | undefined): boolean {
  return ids !== undefined && (ids.left.has(id) || ids.right.has(id));
}

export function encodePairKey({ left, right }: Pick<LinkRecord, Side>): string {
  return JSON.stringify([left, right]);
}

/** Identifies a record in a message: by its line, or by its ids if the format has no lines. */
export function describeRecordLocation({ line, left, right }: Pick<LinkRecord, 'line' | Side>): string {
  if (line !== undefined) return `line ${line}`;
  return `the statement on ${[left, right].flatMap((id) => (id === null ? [] : `"${id}"`)).join(' and ')}`;
}

/** Counts the skipped records by reason. */
export class SkipCounter {
  private readonly counts = new Map<string, number>();

  /** Returns undefined, so that a reader can return the call in place of a record. */
  add(reason: string): undefined {
    this.counts.set(reason, (this.counts.get(reason) ?? 0) + 1);
  }

  formatWarnings({ name }: Source): string[] {
    if (this.counts.size === 0) return [];
    const counts = [...this.counts].sort((a, b) => b[1] - a[1]);
    const total = counts.reduce((sum, [, count]) => sum + count, 0);
    const listed = counts.slice(0, MAX_LISTED_REASONS).map(([reason, count]) => `${count} with ${reason}`);
    const suffix = counts.length > MAX_LISTED_REASONS ? ', and others' : '';
    return [`${name}: skipped ${total} that neither match nor reject two entities: ${listed.join(', ')}${suffix}`];
  }
}
