/** How well two values agree, best first. */
export const AGREEMENTS = ['equal', 'close', 'similar', 'distant', 'different'] as const;
export type Agreement = (typeof AGREEMENTS)[number];

/** The result of a comparator: an index into `AGREEMENTS`. Stored explanations contain it. */
export type AgreementLevel = number;
export const [EQUAL, CLOSE, SIMILAR, DISTANT, DIFFERENT] = AGREEMENTS.keys();

/**
 * Returns the agreement that users are shown. The comparators tolerate noise, so `scoredAgreement` can be `equal` for
 * `5` and `5%`. `isEqual` is the result of the strict comparison by which values are fused.
 */
export function getReportedAgreement(scoredAgreement: Agreement, isEqual: boolean): Agreement {
  if (isEqual) return 'equal';
  return scoredAgreement === 'equal' ? 'close' : scoredAgreement;
}
