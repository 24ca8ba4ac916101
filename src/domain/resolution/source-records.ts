import { InputError } from '../../common/errors.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import {
  describeRecord,
  type PartialRecordReference,
  type RecordReference,
} from '../../graph/model/record-reference.js';
import { RecordLookup } from '../../graph/record-lookup.js';
import { sortIndexesNaturally } from '../../graph/text/natural-order.js';
import type { EntityPair } from '../../linkage/pairs/pair-table.js';
import {
  computeSourceOffsets,
  findSourceIndex,
  type ResolutionSource,
} from '../../linkage/resolution/resolution-sources.js';

/** A record, or its id alone if only one source has that id. */
export type RecordInput = string | PartialRecordReference;

/** The records of the sources of a resolution. */
export class SourceRecords {
  /** By record index. */
  readonly references: readonly RecordReference[];
  /** The record indexes by source, and then in the natural order of their ids. */
  readonly sortedIndexes: readonly number[];
  private readonly offsets: Int32Array;
  private cachedLookup: RecordLookup | undefined;

  constructor(readonly sources: readonly ResolutionSource[]) {
    this.offsets = computeSourceOffsets(sources);
    this.references = sources.flatMap(({ name, graph }) => graph.entities.map((id) => ({ source: name, id })));
    this.sortedIndexes = sources.flatMap(({ graph }, source) =>
      sortIndexesNaturally(graph.entities).map((entity) => this.offsets[source] + entity),
    );
  }

  get lookup(): RecordLookup {
    return (this.cachedLookup ??= new RecordLookup(this.references));
  }

  getLiterals(recordIndex: number): readonly Literal[] {
    const source = findSourceIndex(this.offsets, recordIndex);
    return this.sources[source].graph.literals[recordIndex - this.offsets[source]];
  }

  /** Throws an `InputError` if `record` is unknown or ambiguous. */
  getIndex(record: RecordInput): number {
    return this.lookup.getIndex(typeof record === 'string' ? { id: record } : record);
  }

  /** Like `getIndex`, for two records that must differ. */
  getIndexPair(left: RecordInput, right: RecordInput): EntityPair {
    const [leftIndex, rightIndex] = [this.getIndex(left), this.getIndex(right)];
    if (leftIndex !== rightIndex) return [leftIndex, rightIndex];
    throw new InputError(
      `A pair needs two different records, but has ${describeRecord(this.references[leftIndex])} twice`,
    );
  }
}
