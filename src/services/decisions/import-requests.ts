import type { AlignmentScope, NewAlignment } from '../../domain/model/alignment.js';
import type { Source } from '../../formats/io/source.js';
import type { LinkSources } from '../../formats/links/link-records.js';
import type { Side } from '../../graph/model/side.js';

/** Two source ids. */
export type SeedPair = Readonly<Record<Side, string>> & LinkSources;

export interface SeedImportRequest extends Omit<NewAlignment, 'name'> {
  /** A seed file, which may be a decision history, or pairs of source ids. */
  readonly seeds: Source | readonly SeedPair[];
  readonly encoding?: string;
  /** The external metadata file of an SSSOM seed file. */
  readonly metadata?: Source;
}

export type AlignmentImportRequest = NewAlignment & SeedImportRequest;

export interface SeedPreview {
  readonly seedCount: number;
  /** The number of decisions other than seeds. */
  readonly decisionCount: number;
  readonly warnings: readonly string[];
}

/** By graph index: the source ids that a decision history refers to, and that no version of that graph has had. */
export type MissingIds = readonly (readonly string[])[];

export interface DecisionImportRequest extends AlignmentScope, Pick<SeedImportRequest, 'encoding' | 'metadata'> {
  readonly file: Source;
  /** Whether to import predicted matches as confirmed. */
  readonly confirmMatches: boolean;
}
