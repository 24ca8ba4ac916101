import { InputError } from '../common/errors.js';
import { getOrCreate } from '../common/memoize.js';
import { type ClusterAssignment, describeRecord, type PartialRecordReference } from './model/record-reference.js';

/** Finds the index of a record in a list, by its id and, where that is ambiguous, its source. */
export class RecordLookup {
  /** By source and id. */
  private readonly indexes = new Map<string | undefined, Map<string, number>>();

  /** If `records` has a record several times, the last index is used. */
  constructor(records: readonly PartialRecordReference[]) {
    records.forEach(({ source, id }, index) => getOrCreate(this.indexes, source, () => new Map()).set(id, index));
  }

  get sourceNames(): string[] {
    return [...this.indexes.keys()].filter((source) => source !== undefined);
  }

  /** Returns the sources that have a record `id`. */
  listSources(id: string): (string | undefined)[] {
    return [...this.indexes].flatMap(([source, indexes]) => (indexes.has(id) ? [source] : []));
  }

  /** Returns the source that has a record `id`, if there is one. Throws an `InputError` if there are several. */
  findSource(id: string): string | undefined {
    const sources = this.listSources(id);
    if (sources.length <= 1) return sources[0];
    throw new InputError(`the id "${id}" needs a source, since ${sources.join(' and ')} each have it`);
  }

  /** Returns undefined for an unknown record. A record without a source is looked up by `findSource`. */
  findIndex({ source, id }: PartialRecordReference): number | undefined {
    return this.indexes.get(source ?? this.findSource(id))?.get(id);
  }

  /** Like `findIndex`, but it throws NOT_FOUND for an unknown record. */
  getIndex(record: PartialRecordReference): number {
    const index = this.findIndex(record);
    if (index !== undefined) return index;
    const sourceList = this.sourceNames.join(', ');
    throw new InputError(`There is no record ${describeRecord(record)}. The sources are: ${sourceList}`, 'NOT_FOUND');
  }
}

/** Returns `assignments` with each record once. Throws an `InputError` if a record is in two clusters. */
export function deduplicateAssignments<Row extends ClusterAssignment>(assignments: readonly Row[]): Row[] {
  const lookup = new RecordLookup(assignments);
  return assignments.filter((row, index) => {
    const lastIndex = lookup.getIndex(row);
    const { cluster } = assignments[lastIndex];
    if (cluster === row.cluster) return lastIndex === index;
    throw new InputError(`the record ${describeRecord(row)} is in two clusters, "${row.cluster}" and "${cluster}"`);
  });
}
