import TinyQueue from 'tinyqueue';
import { groupByKey, type Groups } from '../../graph/collections/typed-arrays.js';
import type { ConstrainedUnionFind } from './constrained-union-find.js';
import { findComponents, type RecordLinks } from './record-links.js';

/** All links between two clusters. */
interface Connection {
  probabilitySum: number;
  linkCount: number;
  /** The row of the most probable link, and of several the first. */
  bestRow: number;
  /** False once its clusters are merged or kept apart, or it is added to another connection. */
  isOpen: boolean;
}

interface QueueEntry {
  readonly connection: Connection;
  readonly linkage: number;
  readonly bestRow: number;
}

/** A merge of two clusters. */
export interface Merge {
  /** The most probable link between them. */
  readonly row: number;
  readonly linkage: number;
  readonly linkCount: number;
  readonly smallerSize: number;
  readonly largerSize: number;
}

/** For each record of the smaller of two clusters, unless both are single records. */
const MIN_LINKS_PER_RECORD = 1.5;

/**
 * Returns the mean probability of the links between two clusters. Blocking compares only some of their pairs, so the
 * others are left out of the mean. But clusters must have a number of links that grows with their size, and a missing
 * one counts as 0, so that one bad link cannot join them.
 */
export function computeLinkage(probabilitySum: number, linkCount: number, sizeA: number, sizeB: number): number {
  const minLinkCount = Math.min(sizeA, sizeB) * (Math.max(sizeA, sizeB) > 1 ? MIN_LINKS_PER_RECORD : 1);
  return probabilitySum / Math.max(linkCount, minLinkCount);
}

/**
 * Agglomerative clustering on a sparse graph: merges the two clusters with the highest `computeLinkage` while that is
 * above `threshold`, and yields each merge.
 * @param unionFind Holds the initial clusters, and receives the merges.
 */
export function* mergeByLinkage(
  links: RecordLinks,
  unionFind: ConstrainedUnionFind,
  threshold: number,
): Generator<Merge> {
  const averageLinkage = new AverageLinkage(links, unionFind, threshold);
  const { start, items } = groupRowsByComponent(links, unionFind, threshold);
  for (let component = 0; component < unionFind.entityCount; component++)
    if (start[component] < start[component + 1])
      yield* averageLinkage.mergeClusters(items.subarray(start[component], start[component + 1]));
}

/** Omits the rows between components, which can never merge. */
function groupRowsByComponent(links: RecordLinks, unionFind: ConstrainedUnionFind, threshold: number): Groups {
  const [left, right] = [links.left, links.right].map((records) => records.map((record) => unionFind.findRoot(record)));
  const components = findComponents(
    unionFind.entityCount,
    { left, right },
    (row) => links.probability[row] > threshold,
  );
  const getComponent = (root: number, row: number): number =>
    components[root] === components[right[row]] ? components[root] : -1;
  return groupByKey(left.map(getComponent), unionFind.entityCount);
}

class AverageLinkage {
  /** By root record: the connection to each adjacent cluster, by its root. */
  private readonly connections: (Map<number, Connection> | undefined)[];
  private readonly queue = new TinyQueue<QueueEntry>([], (a, b) => b.linkage - a.linkage || a.bestRow - b.bestRow);

  constructor(
    private readonly links: RecordLinks,
    private readonly unionFind: ConstrainedUnionFind,
    private readonly threshold: number,
  ) {
    this.connections = new Array<undefined>(unionFind.entityCount).fill(undefined);
  }

  /** @param rows The links of one component. */
  *mergeClusters(rows: Iterable<number>): Generator<Merge> {
    const { links, unionFind } = this;
    for (const row of rows) {
      const connection = { probabilitySum: links.probability[row], linkCount: 1, bestRow: row, isOpen: true };
      this.addConnection(unionFind.findRoot(links.left[row]), unionFind.findRoot(links.right[row]), connection);
    }
    for (let entry; (entry = this.queue.pop());) {
      const { connection } = entry;
      if (!connection.isOpen) continue;
      // A linkage falls when one of its clusters grows, which leaves its entry too early in the queue.
      if (this.measureLinkage(connection) !== entry.linkage || connection.bestRow !== entry.bestRow) {
        this.enqueue(connection);
        continue;
      }
      connection.isOpen = false;
      const { bestRow: row, linkCount } = connection;
      const roots = [unionFind.findRoot(links.left[row]), unionFind.findRoot(links.right[row])];
      const [smallerSize, largerSize] = roots.map((root) => unionFind.getSize(root)).sort((a, b) => a - b);
      if (unionFind.merge(roots[0], roots[1], false) !== undefined) continue;
      const root = unionFind.findRoot(roots[0]);
      this.moveConnections(root === roots[0] ? roots[1] : roots[0], root);
      yield { row, linkage: entry.linkage, linkCount, smallerSize, largerSize };
    }
  }

  private moveConnections(oldRoot: number, newRoot: number): void {
    for (const [neighbour, connection] of this.connections[oldRoot] ?? []) {
      this.connections[neighbour]?.delete(oldRoot);
      this.addConnection(newRoot, neighbour, connection);
    }
    this.connections[oldRoot] = undefined;
  }

  private addConnection(rootA: number, rootB: number, connection: Connection): void {
    if (rootA === rootB) return;
    const existing = this.connections[rootA]?.get(rootB);
    if (existing) {
      const { probability } = this.links;
      const order = probability[existing.bestRow] - probability[connection.bestRow];
      if ((order || connection.bestRow - existing.bestRow) < 0) existing.bestRow = connection.bestRow;
      existing.probabilitySum += connection.probabilitySum;
      existing.linkCount += connection.linkCount;
      connection.isOpen = false;
    } else {
      (this.connections[rootA] ??= new Map()).set(rootB, connection);
      (this.connections[rootB] ??= new Map()).set(rootA, connection);
    }
    this.enqueue(existing ?? connection);
  }

  private enqueue(connection: Connection): void {
    const linkage = this.measureLinkage(connection);
    if (linkage > this.threshold) this.queue.push({ connection, linkage, bestRow: connection.bestRow });
  }

  private measureLinkage({ probabilitySum, linkCount, bestRow }: Connection): number {
    const { links, unionFind } = this;
    const leftSize = unionFind.getSize(links.left[bestRow]);
    return computeLinkage(probabilitySum, linkCount, leftSize, unionFind.getSize(links.right[bestRow]));
  }
}
