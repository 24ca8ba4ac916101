import { groupBy } from '../../common/group-by.js';
import { getOrCreate } from '../../common/memoize.js';
import type { Cluster } from '../model/cluster.js';
import type { Partition } from '../model/partition.js';

interface Attribution {
  readonly author: string;
  readonly createdAt: string;
}

/** A curator's choice of one column's value. */
export interface RecordedChoice {
  readonly column: string;
  /** The **anchors**: members of the cluster at the time. The choice applies to the cluster that has most of them. */
  readonly recordIds: readonly number[];
  /** A typed value. If it is undefined, the value is that of the only anchor. */
  readonly value?: string;
}

export interface ChoiceRemoval {
  /** The numbers of the choices that no longer apply. */
  readonly clearedNumbers: readonly number[];
}

/** It is stored as JSON, so its keys must not change. */
export type ChoiceLogEntry = Attribution & (RecordedChoice | ChoiceRemoval);

export interface NumberedChoice extends RecordedChoice, Attribution {
  /** The zero-based index in the alignment's log. */
  readonly number: number;
}

const MAX_ANCHOR_COUNT = 63;

/** Returns the anchors of a typed value: evenly spaced members, so that it follows the largest part of a split. */
export function selectAnchors({ members }: Cluster): number[] {
  const stride = Math.ceil(members.length / MAX_ANCHOR_COUNT);
  return members.filter((_, index) => index % stride === 0);
}

/** The append-only log of an alignment's choices. They refer to records, and so outlive merges, splits and runs. */
export class ChoiceLog {
  count = 0;
  private readonly choicesByRecord = new Map<number, NumberedChoice[]>();
  /** By the number of a choice: that of the first entry that cleared it. */
  private readonly removalNumbers = new Map<number, number>();

  /** Appends those of `entries` that the log lacks. `firstNumber` is at most `count`. */
  append(entries: readonly ChoiceLogEntry[], firstNumber: number): void {
    for (const entry of entries.slice(this.count - firstNumber)) {
      const number = this.count++;
      if ('clearedNumbers' in entry) {
        for (const clearedNumber of entry.clearedNumbers) getOrCreate(this.removalNumbers, clearedNumber, () => number);
        continue;
      }
      const choice = { ...entry, number };
      for (const recordId of entry.recordIds) getOrCreate(this.choicesByRecord, recordId, () => []).push(choice);
    }
  }

  /**
   * Returns the choices that apply to `cluster` after the first `entryCount` entries, oldest first.
   * @param isDeleted A deleted record does not count as an anchor.
   */
  listChoices(
    cluster: Cluster,
    entryCount: number,
    partition: Partition,
    isDeleted: (recordId: number) => boolean,
  ): NumberedChoice[] {
    const isInEffect = ({ number }: NumberedChoice): boolean =>
      number < entryCount && (this.removalNumbers.get(number) ?? Infinity) >= entryCount;
    const hasMostAnchors = ({ recordIds }: NumberedChoice): boolean => {
      const anchors = recordIds.filter((recordId) => !isDeleted(recordId));
      const anchorsByCluster = [...groupBy(anchors, (recordId) => partition.getCluster(recordId).members[0])];
      return anchorsByCluster.sort(([, a], [, b]) => b.length - a.length).at(0)?.[0] === cluster.members[0];
    };
    return [...new Set(cluster.members.flatMap((recordId) => this.choicesByRecord.get(recordId) ?? []))]
      .filter((choice) => isInEffect(choice) && hasMostAnchors(choice))
      .sort((a, b) => a.number - b.number);
  }
}
