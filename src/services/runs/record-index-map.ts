import { decodeRecordId, encodeRecordId } from '../../domain/model/record-id.js';
import type { Scores } from '../../domain/model/scores.js';
import type { Side } from '../../graph/model/side.js';
import type { RecordLinks } from '../../linkage/clustering/record-links.js';
import { buildEntityIndexes, type Snapshot } from '../../storage/arrays/snapshots.js';

/** Converts between the record ids of a resolving alignment and the engine's record indexes in one run's snapshots. */
export class RecordIndexMap {
  /** By record index. */
  readonly recordIds: Int32Array;
  /** By graph index: the record index of its first entity. */
  private readonly offsets = [0];
  /** By graph index and entity id. */
  private readonly entityIndexes: readonly Int32Array[];

  /** @param snapshots By graph index. */
  constructor(private readonly snapshots: readonly Snapshot[]) {
    snapshots.forEach(({ entityIds }, graphIndex) => this.offsets.push(this.offsets[graphIndex] + entityIds.length));
    this.recordIds = new Int32Array(this.offsets[snapshots.length]);
    snapshots.forEach(({ entityIds }, graphIndex) =>
      this.recordIds.set(
        entityIds.map((entityId) => encodeRecordId(graphIndex, entityId)),
        this.offsets[graphIndex],
      ),
    );
    this.entityIndexes = snapshots.map(buildEntityIndexes);
  }

  /** Returns -1 for a record that the snapshots lack. */
  getRecordIndex(recordId: number): number {
    const { graphIndex, entityId } = decodeRecordId(recordId);
    const entityIndex = this.entityIndexes[graphIndex].at(entityId) ?? -1;
    return entityIndex < 0 ? -1 : this.offsets[graphIndex] + entityIndex;
  }

  getSourceId(recordId: number): string {
    const { graphIndex, entityId } = decodeRecordId(recordId);
    return this.snapshots[graphIndex].graph.entities[this.entityIndexes[graphIndex][entityId]];
  }

  /** Returns the record ids of each link, the lesser on the left. */
  getPairIds({ left, right }: Pick<RecordLinks, Side>): Pick<Scores, 'leftId' | 'rightId'> {
    const { recordIds } = this;
    return {
      leftId: left.map((record, row) => Math.min(recordIds[record], recordIds[right[row]])),
      rightId: left.map((record, row) => Math.max(recordIds[record], recordIds[right[row]])),
    };
  }

  /** The inverse of `getPairIds`, except for the order of each pair's records. */
  getLinks({ leftId, rightId, probability }: Pick<Scores, 'leftId' | 'rightId' | 'probability'>): RecordLinks {
    const [left, right] = [leftId, rightId].map((ids) => ids.map((recordId) => this.getRecordIndex(recordId)));
    return { left, right, probability };
  }
}
