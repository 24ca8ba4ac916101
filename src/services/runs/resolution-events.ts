import type { AlignmentScope } from '../../domain/model/alignment.js';
import { getRecordEntity } from '../../domain/model/record-id.js';
import { compareRows } from '../../graph/changes.js';
import { filterIndexes, groupByKey } from '../../graph/collections/typed-arrays.js';
import type { RecordClusters } from '../../linkage/clustering/cluster-records.js';
import { gatherLinks, type RecordLinks } from '../../linkage/clustering/record-links.js';
import {
  type AlignmentEvent,
  type MergesEvent,
  PAIRS_PER_EVENT,
  type StreamedCluster,
  type StreamedPair,
} from '../../storage/repositories/events.js';
import { createPairEvents } from './pair-events.js';
import type { RecordIndexMap } from './record-index-map.js';

/** Describes each round of a resolution by its differences from the previous one. */
export class ResolutionEventTracker {
  /** The links within a cluster, in the latest round. */
  private matches: RecordLinks = { left: new Int32Array(), right: new Int32Array(), probability: new Float64Array() };
  /** By record index, in the latest round. */
  private clusterIndexes: Int32Array;

  constructor(
    private readonly runId: number,
    private readonly alignment: AlignmentScope,
    private readonly indexMap: RecordIndexMap,
  ) {
    this.clusterIndexes = indexMap.recordIds.map((_, record) => record);
  }

  get matchCount(): number {
    return this.matches.left.length;
  }

  /** Returns the events of a round, which becomes the latest. */
  trackRound(round: number, { links, clusters }: { links: RecordLinks; clusters: RecordClusters }): AlignmentEvent[] {
    const { clusterIndexes } = clusters;
    const isMatch = (row: number): boolean => clusterIndexes[links.left[row]] === clusterIndexes[links.right[row]];
    const matches = gatherLinks(links, filterIndexes(links.left.length, isMatch));
    const { added, removed } = compareRows([this.matches.left, this.matches.right], [matches.left, matches.right]);
    const events = [
      ...createPairEvents(this.runId, round, {
        aligned: this.describePairs(gatherLinks(matches, added)),
        withdrawn: this.describePairs(gatherLinks(this.matches, removed)),
      }),
      ...this.createMergeEvents(round, clusters),
    ];
    [this.matches, this.clusterIndexes] = [matches, clusterIndexes];
    return events;
  }

  private describePairs(links: RecordLinks): StreamedPair[] {
    const { alignment, indexMap } = this;
    const { leftId, rightId } = indexMap.getPairIds(links);
    return Array.from(links.probability, (probability, row) => ({
      left: indexMap.getSourceId(leftId[row]),
      right: indexMap.getSourceId(rightId[row]),
      graphs: [getRecordEntity(alignment, leftId[row]).graph, getRecordEntity(alignment, rightId[row]).graph],
      probability,
    }));
  }

  private createMergeEvents(round: number, { clusterCount, clusterIndexes }: RecordClusters): MergesEvent[] {
    const { start, items } = groupByKey(clusterIndexes, clusterCount);
    const batches: StreamedCluster[][] = [];
    let memberCount = Infinity;
    for (let cluster = 0; cluster < clusterCount; cluster++) {
      const records = items.subarray(start[cluster], start[cluster + 1]);
      if (records.every((record) => this.clusterIndexes[record] === this.clusterIndexes[records[0]])) continue;
      const members = Array.from(records.subarray(0, PAIRS_PER_EVENT), (record) => this.indexMap.recordIds[record]);
      memberCount += members.length;
      if (memberCount > PAIRS_PER_EVENT) {
        batches.push([]);
        memberCount = members.length;
      }
      batches[batches.length - 1].push({ size: records.length, members });
    }
    return batches.map((clusters) => ({ kind: 'merges', run: this.runId, round, clusters }));
  }
}
