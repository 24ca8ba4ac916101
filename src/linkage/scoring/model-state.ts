// The keys in this file are those of saved models.

/** A trained model, as JSON. A later run can start from its weights. */
export interface ModelState {
  readonly version: 1;
  /** The names of the model's inputs, in the order in which `weights` refers to them. */
  readonly features: readonly string[];
  readonly weights: readonly number[];
  /** Only soft-pcg has it. */
  readonly memo?: RunFingerprint;
}

/** A summary of a run's input, by which a later run decides whether and how it can start warm. */
export interface RunFingerprint {
  /** The options that affect the probabilities, as JSON. */
  readonly settings: string;
  /** The size of each kind of input when the scorer was trained. */
  readonly trainedOn: readonly number[];
  /** The fraction of entities that changed, summed over the warm starts since the scorer was trained. */
  readonly turnover: number;
  /** By hash bucket of entities: a checksum of their negative labels, which are rejected pairs and "no counterpart". */
  readonly refusals: Readonly<Partial<Record<number, number>>>;
  /** The hashes of the suspect seeds. */
  readonly suspects: readonly number[];
}
