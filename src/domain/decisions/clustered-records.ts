import { SIDES } from '../../graph/model/side.js';
import type { ClusteredRecords, RecordLink } from '../../linkage/explanation/cluster-outcome.js';
import type { Partition } from '../model/partition.js';
import { decodeRecordId } from '../model/record-id.js';
import type { PairProjection } from './pair-projection.js';
import { getOtherRecord } from './record-labels.js';
import type { PairStatus } from './status-override.js';

const LABELS: Partial<Record<PairStatus, RecordLink['label']>> = { CONFIRMED: 'confirmed', REJECTED: 'rejected' };

/** Returns the view of a resolving alignment from which outcomes are explained. Its records are record ids. */
export function viewClusteredRecords(projection: PairProjection, partition: Partition): ClusteredRecords {
  return {
    threshold: projection.results.threshold,
    getMembers: (recordId) => partition.getCluster(recordId).members,
    listLinks: (recordId) => listRecordLinks(projection, recordId),
    getDuplicateFreeSource: (recordId) => {
      const { graphIndex } = decodeRecordId(recordId);
      return projection.alignment.graphs[graphIndex].isDuplicateFree ? graphIndex : undefined;
    },
  };
}

/** Returns the pairs of a resolving alignment's record, except those with a deleted record, in order of pair index. */
export function listRecordLinks(projection: PairProjection, recordId: number): RecordLink[] {
  const { prior } = projection.results.pairTable;
  return SIDES.flatMap((side) => projection.getEntityPairs(side, recordId))
    .filter(({ status }) => status !== 'VANISHED')
    .sort((a, b) => a.pairIndex - b.pairIndex)
    .map((pair) => ({
      record: getOtherRecord(pair, recordId),
      probability: prior.at(pair.pairIndex) ?? null,
      label: LABELS[pair.status],
    }));
}
