export const FUSION_STRATEGIES = ['keep-all', 'prefer', 'majority'] as const;

/** Determines how the conflicts of a property are resolved. */
export interface FusionRule {
  /** An IRI, a local name or a column header. The empty string denotes the default rule. */
  readonly property: string;
  readonly strategy: (typeof FUSION_STRATEGIES)[number];
  /** For the strategy `prefer`: graph ids, in descending order of preference. */
  readonly graphs: readonly number[];
}
