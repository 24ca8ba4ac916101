import type { Side } from '../../graph/model/side.js';
import type { RecordTables } from './record-tables.js';

/** Compares two records of the same source, to tell whether two competing candidates are duplicates of each other. */
export class RecordOverlap {
  /** For the last comparison: the weight of the shared words over that of the larger and of the smaller record. */
  similarity = 0;
  containment = 0;
  /** The same as `similarity`, for the words of the names. */
  nameSimilarity = 0;
  /** By word: the `stamp` of the last first record that had it. */
  private readonly stamps: Int32Array;
  private stamp = 0;

  constructor(private readonly tables: RecordTables) {
    this.stamps = new Int32Array(tables.wordWeight.length);
  }

  compareRecords(side: Side, a: number, b: number): this {
    const { stamps } = this;
    const { wordWeight } = this.tables;
    const { wordStart, words, nameLength } = this.tables[side];
    const stamp = ++this.stamp;
    let aWeight = Number.EPSILON;
    let aNameWeight = 0;
    for (let index = wordStart[a]; index < wordStart[a + 1]; index++) {
      stamps[words[index]] = stamp;
      aWeight += wordWeight[words[index]];
      if (index < wordStart[a] + nameLength[a]) aNameWeight = aWeight;
    }
    let bWeight = Number.EPSILON;
    let bNameWeight = Number.EPSILON;
    let sharedWeight = 0;
    let sharedNameWeight = 0;
    for (let index = wordStart[b]; index < wordStart[b + 1]; index++) {
      bWeight += wordWeight[words[index]];
      if (stamps[words[index]] === stamp) sharedWeight += wordWeight[words[index]];
      if (index >= wordStart[b] + nameLength[b]) continue;
      bNameWeight = bWeight;
      sharedNameWeight = sharedWeight;
    }
    this.similarity = sharedWeight / Math.max(aWeight, bWeight);
    this.containment = sharedWeight / Math.min(aWeight, bWeight);
    this.nameSimilarity = sharedNameWeight / Math.max(aNameWeight, bNameWeight);
    return this;
  }
}
