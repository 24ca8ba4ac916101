import { groupByKey, type Groups } from '../../../graph/collections/typed-arrays.js';
import { sortRange } from '../../../graph/model/canonical-order.js';
import type { RecordLinks } from '../../clustering/record-links.js';

/** A link, from the perspective of one of its records. */
export interface ScoredLink {
  /** The other record. */
  readonly record: number;
  readonly probability: number;
}

/** The links of each record, whichever side it is on. */
export class LinkIndex {
  /** The link in row r has the ends 2r and 2r + 1, so that `end ^ 1` is the other end. */
  private readonly recordByEnd: Int32Array;
  private readonly endsByRecord: Groups;
  private readonly probability: Float64Array;

  constructor(recordCount: number, { left, right, probability }: RecordLinks) {
    this.recordByEnd = new Int32Array(2 * left.length).map((_, end) => (end & 1 ? right : left)[end >> 1]);
    this.endsByRecord = groupByKey(this.recordByEnd, recordCount);
    this.probability = probability;
    const { start, items } = this.endsByRecord;
    for (let record = 0; record < recordCount; record++)
      sortRange(items, start[record], start[record + 1], (a, b) => this.compareEnds(a, b));
  }

  /** Returns the links of `record` by descending probability. */
  listLinks(record: number): ScoredLink[] {
    const { start, items } = this.endsByRecord;
    const links: ScoredLink[] = [];
    for (let index = start[record]; index < start[record + 1]; index++)
      links.push({ record: this.recordByEnd[items[index] ^ 1], probability: this.probability[items[index] >> 1] });
    return links;
  }

  private compareEnds(a: number, b: number): number {
    return this.probability[b >> 1] - this.probability[a >> 1] || this.recordByEnd[a ^ 1] - this.recordByEnd[b ^ 1];
  }
}
