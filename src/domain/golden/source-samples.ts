// The samples from which the columns of golden records are inferred. The library and the server take the same ones.
import { groupBy } from '../../common/group-by.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import type { LinkedLiterals } from '../fusion/part-attributes.js';

/** Entities are ordered by a hash of their ids, so the first ones are a uniform sample. */
export const SAMPLED_RECORD_COUNT = 1000;
const MAX_LINKS_PER_SOURCE_PAIR = 200;
const MAX_SAMPLED_LINK_COUNT = 10_000;
const MIN_SAMPLED_PROBABILITY = 0.5;

export interface SourceSample {
  readonly name: string;
  /** All of the source's attributes and relations, not only those of the sample. */
  readonly attributes: readonly string[];
  readonly relations: readonly string[];
  /** The literals of its first `SAMPLED_RECORD_COUNT` entities. */
  readonly literals: readonly (readonly Literal[])[];
}

/** Two source indexes. */
export interface SourcePair {
  readonly leftSource: number;
  readonly rightSource: number;
}

export interface LinkSample extends SourcePair, LinkedLiterals {}

export function encodeSourcePair({ leftSource, rightSource }: SourcePair): string {
  return `${leftSource} ${rightSource}`;
}

/** Returns the rows of evenly spaced probable links between each two sources. */
export function sampleLinkRows(probabilities: ArrayLike<number>, getSources: (row: number) => SourcePair): number[] {
  const rows: number[] = [];
  for (let row = 0; row < probabilities.length; row++) {
    if (probabilities[row] < MIN_SAMPLED_PROBABILITY) continue;
    const { leftSource, rightSource } = getSources(row);
    if (leftSource !== rightSource) rows.push(row);
  }
  const rowsBySourcePair = groupBy(rows, (row) => encodeSourcePair(getSources(row)));
  const sampleSize = Math.min(MAX_LINKS_PER_SOURCE_PAIR, MAX_SAMPLED_LINK_COUNT / rowsBySourcePair.size);
  return [...rowsBySourcePair.values()].flatMap((pairRows) => {
    const stride = Math.ceil(pairRows.length / sampleSize);
    return pairRows.filter((_, index) => index % stride === 0);
  });
}
