/** The type of a column or attribute, which selects how its values are normalized and compared. */
export const COLUMN_TYPES = [
  'text',
  'person-name',
  'organization',
  'address',
  'phone',
  'email',
  'url',
  'code',
  'date',
  'number',
  'quantity',
  'coordinates',
] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];

/** Columns that a user declares to hold the same information. Either side may split it over several columns. */
export interface ColumnCorrespondence {
  readonly left: readonly string[];
  readonly right: readonly string[];
}
