import type { Cardinality } from './cardinality.js';
import type { LabelledPairs } from './labels.js';
import type { ResolvedOptions } from './options/linkage-options.js';
import type { LinkageRules } from './rules.js';
import type { LinkageSources } from './sources.js';

/** The input of every method: what to link, and what is known or required of the result. All of it is immutable. */
export interface LinkageTask {
  readonly sources: LinkageSources;
  readonly cardinality: Cardinality;
  /** Whether `cardinality` is only an initial estimate from the labels, which a method may replace with its own. */
  readonly isCardinalityEstimated: boolean;
  readonly labels: LabelledPairs;
  readonly rules: LinkageRules;
  /** Read `cardinality` instead of the option that it is decoded from. */
  readonly options: Omit<ResolvedOptions, 'cardinality'>;
}
