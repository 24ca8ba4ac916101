import { isDeepStrictEqual } from 'node:util';
import { createPairInterner, findInternedPair, internPair } from '../../compute/numeric/pair-interner.js';
import { filterIndexes } from '../../graph/collections/typed-arrays.js';
import { concatenateLinks, gatherLinks, type RecordLinks } from '../clustering/record-links.js';
import { type LinkageOptions, type ResolvedOptions, resolveOptions } from '../task/options/linkage-options.js';
import { findSourceIndex } from './resolution-sources.js';
import type { ColumnMatch, SourcePair } from './source-pair.js';

/** A resolution of previous versions of the same list of sources. */
export interface EarlierResolution {
  /** In their stored order, by current record index. A deleted record is -1. */
  readonly links: RecordLinks;
  /** By current record: 1 if it is new, or if its values or triples differ. */
  readonly changed: Uint8Array;
  readonly columnMatches: readonly ColumnMatch[];
  readonly options: LinkageOptions;
}

/** With more changed records, the statistics that the earlier probabilities rest on are outdated. */
const MAX_CHANGED_FRACTION = 0.3;
/** A pair of unchanged records keeps its earlier probability unless the new one differs by more than this. */
const PROBABILITY_TOLERANCE = 0.35;
/** A record counts as changed if it had a link of this probability to a deleted one. */
const MIN_SIGNIFICANT_PROBABILITY = 0.1;

/** Decides which links of an earlier resolution a run keeps. */
export class WarmStart {
  private constructor(
    private readonly earlier: EarlierResolution,
    private readonly sourceOffsets: Int32Array,
  ) {}

  /** Returns undefined if the run must be cold, because the options or too many records have changed. */
  static plan(earlier: EarlierResolution, sourceOffsets: Int32Array, options: ResolvedOptions): WarmStart | undefined {
    const { threshold, threads, device } = options;
    if (!isDeepStrictEqual({ ...resolveOptions(earlier.options), threshold, threads, device }, options))
      return undefined;
    const { left, right, probability } = earlier.links;
    const links = {
      left: left.map((a, row) => Math.min(a, right[row])),
      right: left.map((a, row) => Math.max(a, right[row])),
      probability,
    };
    const changed = earlier.changed.slice();
    links.right.forEach((record, row) => {
      if (links.left[row] < 0 && record >= 0 && probability[row] >= MIN_SIGNIFICANT_PROBABILITY) changed[record] = 1;
    });
    if (changed.reduce((count, flag) => count + flag, 0) > MAX_CHANGED_FRACTION * changed.length) return undefined;
    const keptRows = filterIndexes(left.length, (row) => links.left[row] >= 0);
    return new WarmStart({ ...earlier, links: gatherLinks(links, keptRows), changed }, sourceOffsets);
  }

  /** Whether neither source has a changed record, so that their pairs need no scoring. */
  isUnchanged({ left, right }: SourcePair): boolean {
    const { sourceOffsets, earlier } = this;
    return [left, right].every(
      (source) => !earlier.changed.subarray(sourceOffsets[source], sourceOffsets[source + 1]).includes(1),
    );
  }

  /** Returns the earlier links of two sources, by entity index in each. */
  getLinks(pair: SourcePair): RecordLinks {
    const { sourceOffsets } = this;
    const { links } = this.earlier;
    const isInPair = (row: number): boolean =>
      findSourceIndex(sourceOffsets, links.left[row]) === pair.left &&
      findSourceIndex(sourceOffsets, links.right[row]) === pair.right;
    const { left, right, probability } = gatherLinks(links, filterIndexes(links.left.length, isInPair));
    return {
      left: left.map((record) => record - sourceOffsets[pair.left]),
      right: right.map((record) => record - sourceOffsets[pair.right]),
      probability,
    };
  }

  getColumnMatches({ left, right }: SourcePair): ColumnMatch[] {
    return this.earlier.columnMatches.filter(
      ({ leftSource, rightSource }) => leftSource === left && rightSource === right,
    );
  }

  /**
   * Gives each pair of unchanged records its earlier link, or its absence, unless `scored` clearly contradicts that.
   * An earlier link that was no candidate this time is kept: blocking picks other pairs of a large cluster each time.
   */
  reuseLinks(scored: RecordLinks): RecordLinks {
    const { links: earlier, changed } = this.earlier;
    const earlierRows = createPairInterner();
    earlier.left.forEach((record, row) => internPair(earlierRows, record, earlier.right[row]));
    const isKept = earlier.left.map((record, row) => Number(!changed[record] && !changed[earlier.right[row]]));
    const newRows = filterIndexes(scored.left.length, (row) => {
      if (changed[scored.left[row]] || changed[scored.right[row]]) return true;
      const earlierRow = findInternedPair(earlierRows, scored.left[row], scored.right[row]);
      const [probability, earlierProbability] = [scored.probability[row], earlier.probability[earlierRow] ?? 0];
      const isForced = probability === 1 || earlierProbability === 1;
      if (!isForced && Math.abs(probability - earlierProbability) <= PROBABILITY_TOLERANCE) return false;
      if (earlierRow >= 0) isKept[earlierRow] = 0;
      return true;
    });
    const keptRows = filterIndexes(isKept.length, (row) => isKept[row] === 1);
    return concatenateLinks([gatherLinks(earlier, keptRows), gatherLinks(scored, newRows)]);
  }
}
