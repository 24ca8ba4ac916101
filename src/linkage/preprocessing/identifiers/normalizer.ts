/** The values of one identifier property in one graph. */
export interface IdentifierColumn {
  readonly side: number;
  readonly attribute: string;
  readonly values: readonly string[];
}

export interface NormalizedIdentifier {
  /** Only identifiers of one type can conflict. */
  readonly type: 'date' | 'phone' | 'text';
  /** Equal only for values that are certainly the same. */
  readonly exactKey: string;
  /** Two values that may be the same have one of these in common. */
  readonly compatibleKeys: readonly string[];
}

/** Returns undefined if `value` is not of the normalizer's type. */
export type Normalizer = (value: string, column: IdentifierColumn) => NormalizedIdentifier | undefined;

const TYPE_SAMPLE_SIZE = 200;

/** Whether more than half of a sample of the column's values satisfy `predicate`. */
export function isMostly({ values }: IdentifierColumn, predicate: (value: string) => boolean): boolean {
  const sample = values.slice(0, TYPE_SAMPLE_SIZE);
  return 2 * sample.filter(predicate).length > sample.length;
}
