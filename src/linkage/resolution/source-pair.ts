import type { Side } from '../../graph/model/side.js';
import type { RecordLinks } from '../clustering/record-links.js';
import type { LinkageSources } from '../task/sources.js';

/** The indexes of two sources, the lesser on the left. They are equal for the pairs within one source. */
export type SourcePair = Readonly<Record<Side, number>>;

/** The scored pairs of two sources, or of one source with itself. */
export interface SourcePairResult {
  /** By entity index in each source. */
  readonly links: RecordLinks;
  /** The preprocessed sources, with their rules. */
  readonly sources: LinkageSources;
  /** The attributes of two different sources that hold the same information. */
  readonly comparedColumns: readonly Readonly<Record<Side, string>>[];
}

/** Reports the provisional links after one of `rounds` rounds. They are built only on request. */
export type RoundListener = (rounds: number, candidates: number, getLinks: () => RecordLinks) => Promise<void>;

/** Only a rule gives a link probability 1, which makes clustering apply it first. */
export const MAX_PREDICTED_PROBABILITY = 0.999999;

/** Two columns of different sources that hold the same information. A whole may match several parts. */
export interface ColumnMatch {
  readonly leftSource: number;
  readonly rightSource: number;
  readonly left: string;
  readonly right: string;
}
