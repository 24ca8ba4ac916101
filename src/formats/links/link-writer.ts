import type { PrefixDeclaration } from '../../graph/model/knowledge-graph.js';
import type { Verdict } from '../../graph/model/labels.js';
import type { Side } from '../../graph/model/side.js';
import { type Labels, selectLabel } from '../../graph/text/names.js';
import type { LinkSources } from './link-records.js';

/** A link to write. Only a NO_COUNTERPART row has a null id. */
export interface LinkRow extends Readonly<Record<Side, string | null>>, LinkSources {
  /** Replaces the `scopes` of the link set, if its rows have entities of several sources on one side. */
  readonly scopes?: LinkSet['scopes'];
  readonly probability: number;
  readonly match: boolean;
  readonly origin: string;
  /** The entities' names, for SSSOM. */
  readonly leftLabel?: string;
  readonly rightLabel?: string;
  /** This and the following fields come from the decision on the pair, if there is one. */
  readonly verdict?: Verdict;
  readonly author?: string;
  readonly createdAt?: string;
  readonly note?: string;
  readonly isManual?: boolean;
}

const PREDICTED_ORIGINS = new Set(['predicted', 'same-iri', 'same-identifier', 'suspect-seed']);

export function isPredictedOrigin(origin: string): boolean {
  return PREDICTED_ORIGINS.has(origin);
}

/** Whether the row is neither a seed nor a decision. In a curated link set, both of those have a verdict. */
export function isPrediction({ verdict, origin }: LinkRow, { isCurated }: LinkSet): boolean {
  return !verdict && (isCurated || isPredictedOrigin(origin));
}

/** Returns the value for `leftLabel` or `rightLabel`. English is preferred, as the convention of SSSOM's users. */
export function selectLinkLabel(labels: Labels): string | undefined {
  return selectLabel(labels, ['en']);
}

/** Additional columns of a link table. `cellsOf` returns one cell for each of `names`. */
export interface ExtraColumns {
  readonly names: readonly string[];
  cellsOf(row: LinkRow): string[];
}

/** The properties that all links of one output file share. */
export interface LinkSet {
  /** The scope of the IRIs that are minted for each side, as in `urn:kgfuse:<scope>:<id>`. */
  readonly scopes: Readonly<Record<Side, string>>;
  /** Whether the rows have `leftSource` and `rightSource`. */
  readonly hasSources?: boolean;
  /** Whether the rows carry decisions. */
  readonly isCurated: boolean;
  /** Whether an entity on either side may have several matches. */
  readonly allowsMultipleMatches?: boolean;
  /** The prefixes of the left graph, then those of the right one. */
  readonly prefixes?: readonly PrefixDeclaration[];
  /** Appended to the standard columns of a table. Link readers ignore them. */
  readonly extraColumns?: readonly ExtraColumns[];
}

/** Formats one file. An instance must not be reused. */
export interface LinkWriter {
  /** If defined, it must be called with every row before `formatHeader`. */
  scanRow?(row: LinkRow): void;
  formatHeader(): string;
  /** Returns the empty string for a row that the format cannot express. */
  formatRow(formatRow: LinkRow): string;
  formatFooter?(): string;
}
