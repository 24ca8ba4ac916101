/** One record's values in canonical format, by field name. It may have fields that no column shows. */
export type Fields = Readonly<Record<string, string>>;

export type Mutation = (fields: Fields) => Fields;

/** Selects a field's noise and formats. Dates are ISO 8601, phones are ten digits, and quantities are in g or ml. */
export type FieldKind =
  | 'given'
  | 'family'
  | 'organization'
  | 'street'
  | 'text'
  | 'category'
  | 'code'
  | 'number'
  | 'date'
  | 'phone'
  | 'quantity'
  | 'coordinate';

/** A kind of entity, with the vocabulary and the columns of one task. */
export interface Domain {
  /** The fields that both tables show, in column order. */
  readonly kinds: Readonly<Record<string, FieldKind>>;
  readonly nameFields: readonly string[];
  readonly createRecord: () => Fields;
  /** Each returns a different entity that resembles its argument. */
  readonly lookalikes: readonly Mutation[];
  /** Whether a record has several names. Changing only one of them would not make it a different entity. */
  readonly hasSynonyms?: boolean;
  /** Columns that a table may have instead of the listed fields. */
  readonly joins?: Readonly<Record<string, readonly string[]>>;
  /** Variation between any two records of one entity, at any noise rate. */
  readonly addDrift?: Mutation;
  /** Changes to an entity over time, such as a new address. They are applied as noise. */
  readonly updates?: readonly Mutation[];
}

export function selectFields(fields: Fields, names: readonly string[]): Fields {
  return Object.fromEntries(names.map((name) => [name, fields[name]]));
}
