/** Identifies a record among the sources of a resolution. */
export interface RecordReference {
  /** The name of its source. */
  readonly source: string;
  /** Its id in that source. */
  readonly id: string;
}

/** Like `RecordReference`, but `source` may be omitted if only one source has the id. */
export interface PartialRecordReference {
  readonly source?: string;
  readonly id: string;
}

/** A row of a crosswalk or of a gold standard: a record and the id of its cluster. */
export interface ClusterAssignment extends PartialRecordReference {
  readonly cluster: string;
}

/** Names a record in a message. */
export function describeRecord({ source, id }: PartialRecordReference): string {
  return source === undefined ? `"${id}"` : `"${id}" of ${source}`;
}
