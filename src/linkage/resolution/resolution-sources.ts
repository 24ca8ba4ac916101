import { InputError } from '../../common/errors.js';
import { findLowerBound } from '../../graph/collections/typed-arrays.js';
import type { KnowledgeGraph } from '../../graph/model/knowledge-graph.js';

export interface ResolutionSource {
  /** Identifies the source in messages and outputs. */
  readonly name: string;
  readonly graph: KnowledgeGraph;
  /** Whether it has at most one record of each real thing. Only a confirmed pair then joins two of its records. */
  readonly isDuplicateFree?: boolean;
}

export const MAX_SOURCE_COUNT = 64;

export function checkSourceCount(sourceCount: number): void {
  if (sourceCount < 1 || sourceCount > MAX_SOURCE_COUNT)
    throw new InputError(`A resolution needs 1 to ${MAX_SOURCE_COUNT} sources, but has ${sourceCount}`);
}

/** Returns the record index of each source's first entity, followed by the number of records. */
export function computeSourceOffsets(sources: readonly ResolutionSource[]): Int32Array {
  checkSourceCount(sources.length);
  const offsets = new Int32Array(sources.length + 1);
  sources.forEach(({ graph }, index) => (offsets[index + 1] = offsets[index] + graph.entities.length));
  return offsets;
}

/** Returns the index of the source of `record`. */
export function findSourceIndex(sourceOffsets: Int32Array, record: number): number {
  return findLowerBound(sourceOffsets, 0, sourceOffsets.length, record + 1) - 1;
}
