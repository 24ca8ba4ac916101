import type { Adjacency } from '../../graph/adjacency.js';
import { findLowerBound } from '../../graph/collections/typed-arrays.js';
import type { PairTable } from '../pairs/pair-table.js';

/** Above this many neighbours of the right entity per entry, a binary search for each entry is faster than a scan. */
const BINARY_SEARCH_RATIO = 8;

/**
 * Finds the neighbours of a pair (a, a') in the pair-wise connectivity graph (PCG): the pairs (b, b') of a table where
 * b is adjacent to a and b' to a'. Call `setLeftEntity` once, then `findNeighbours` for any number of right entities.
 *
 * A **link** is an index into `Adjacency.neighbours`. It stands for all edges between an entity and one neighbour.
 */
export class PcgNeighbourFinder {
  /** By result of the last `findNeighbours`: the index of (b, b') in the table, and the links to b and to b'. */
  readonly pairIndexes: Int32Array;
  readonly leftLinks: Int32Array;
  readonly rightLinks: Int32Array;

  // An entry is a pair of a neighbour of the left entity. The entries with the same right entity form a linked list.
  // Entries are numbered from 1, so that 0 can end a list.
  private readonly firstEntryByRight: Int32Array;
  private readonly nextEntry: Int32Array;
  private readonly entryPair: Int32Array;
  private readonly entryLink: Int32Array;
  private entryCount = 0;

  constructor(
    private readonly left: Adjacency,
    private readonly right: Adjacency,
    private readonly table: PairTable,
  ) {
    const allocate = (): Int32Array => new Int32Array(table.right.length + 1);
    [this.pairIndexes, this.leftLinks, this.rightLinks] = [allocate(), allocate(), allocate()];
    [this.nextEntry, this.entryPair, this.entryLink] = [allocate(), allocate(), allocate()];
    this.firstEntryByRight = new Int32Array(right.entityCount);
  }

  setLeftEntity(leftEntity: number): void {
    const { firstEntryByRight, nextEntry, entryPair, entryLink } = this;
    const { neighbourStart, neighbours } = this.left;
    const { start, right } = this.table;
    for (let entry = 1; entry <= this.entryCount; entry++) firstEntryByRight[right[entryPair[entry]]] = 0;
    let entry = 0;
    for (let link = neighbourStart[leftEntity]; link < neighbourStart[leftEntity + 1]; link++) {
      const neighbour = neighbours[link];
      for (let pair = start[neighbour]; pair < start[neighbour + 1]; pair++) {
        entryPair[++entry] = pair;
        entryLink[entry] = link;
        nextEntry[entry] = firstEntryByRight[right[pair]];
        firstEntryByRight[right[pair]] = entry;
      }
    }
    this.entryCount = entry;
  }

  /** Fills `pairIndexes`, `leftLinks` and `rightLinks`, and returns the number of results. */
  findNeighbours(rightEntity: number): number {
    const { firstEntryByRight, nextEntry, entryCount } = this;
    const { neighbourStart, neighbours } = this.right;
    const from = neighbourStart[rightEntity];
    const to = neighbourStart[rightEntity + 1];
    let resultCount = 0;
    if (to - from <= BINARY_SEARCH_RATIO * entryCount) {
      for (let link = from; link < to; link++) {
        for (let entry = firstEntryByRight[neighbours[link]]; entry !== 0; entry = nextEntry[entry])
          this.setResult(resultCount++, entry, link);
      }
    } else {
      for (let entry = 1; entry <= entryCount; entry++) {
        const neighbour = this.table.right[this.entryPair[entry]];
        const link = findLowerBound(neighbours, from, to, neighbour);
        if (link < to && neighbours[link] === neighbour) this.setResult(resultCount++, entry, link);
      }
    }
    return resultCount;
  }

  private setResult(index: number, entry: number, rightLink: number): void {
    this.pairIndexes[index] = this.entryPair[entry];
    this.leftLinks[index] = this.entryLink[entry];
    this.rightLinks[index] = rightLink;
  }
}
