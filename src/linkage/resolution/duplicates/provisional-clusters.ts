import { Random } from '../../../compute/numeric/random.js';
import { sigmoid } from '../../../compute/numeric/sigmoid.js';
import { toSharedInts } from '../../../graph/collections/typed-arrays.js';
import { mergeByLinkage } from '../../clustering/average-linkage.js';
import { NO_CONSTRAINTS } from '../../clustering/cluster-records.js';
import { ConstrainedUnionFind } from '../../clustering/constrained-union-find.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import type { RecordPairs } from '../../records/record-pairs.js';
import { groupRecords, type RecordGroups } from './duplicate-search.js';

export interface ProvisionalClusters {
  readonly clusters: RecordGroups;
  /**
   * Random pairs across each merge of two clusters. Blocking finds the most similar pairs, such as those of a record
   * that has only a first name, and these show whether the other records agree too.
   */
  readonly controlPairs: readonly EntityPair[];
}

export const PROVISIONAL_THRESHOLD = 0.5;
const CONTROL_PAIRS_PER_RECORD = 2;
const MAX_CONTROL_PAIRS_PER_MERGE = 30;

export function findProvisionalClusters(pairs: RecordPairs, logOdds: Float32Array): ProvisionalClusters {
  const links = { ...pairs, probability: new Float64Array(logOdds).map(sigmoid) };
  const unionFind = new ConstrainedUnionFind(pairs.recordCounts.left, NO_CONSTRAINTS);
  const random = new Random(1);
  const controlPairs: EntityPair[] = [];
  for (const { row, smallerSize, largerSize } of mergeByLinkage(links, unionFind, PROVISIONAL_THRESHOLD)) {
    if (smallerSize === 1) continue;
    const members = unionFind.getMembers(links.left[row]);
    for (let count = Math.min(MAX_CONTROL_PAIRS_PER_MERGE, CONTROL_PAIRS_PER_RECORD * smallerSize); count > 0; count--)
      controlPairs.push([members[random.nextInt(largerSize)], members[largerSize + random.nextInt(smallerSize)]]);
  }
  return { clusters: groupRecords(toSharedInts(unionFind.numberClusters().clusterIndexes)), controlPairs };
}
