import { getOrCreate } from '../../common/memoize.js';
import { deniesIdentity, type Verdict } from '../../graph/model/labels.js';
import type { EntityIdPair } from '../model/decision.js';
import type { DecisionLog } from './decision-log.js';
import { getOtherRecord, getRecordDecisions } from './record-labels.js';

/** Records that confirmations connect within one cluster. */
interface ConfirmedGroup {
  /** The verdict of the primary decision on each decided pair of its records, by left and then by right record id. */
  readonly verdicts: Map<number, Map<number, Verdict>>;
  /** The records that a decision separates from one of its records. */
  readonly rejectedRecords: readonly number[];
  /** The groups of `rejectedRecords`, computed on first use. */
  rejectedGroups?: ReadonlySet<ConfirmedGroup>;
}

/** The verdicts that a resolving alignment's decisions state or imply. It must not outlive a change of the log. */
export class TransitiveVerdicts {
  /** By record id. */
  private readonly groups = new Map<number, ConfirmedGroup>();

  constructor(
    private readonly log: DecisionLog,
    private readonly isInOneCluster: (pair: EntityIdPair) => boolean,
  ) {}

  /** Returns the verdict of the pair's own primary decision. */
  getStatedVerdict({ leftId, rightId }: EntityIdPair): Verdict | undefined {
    return this.findGroup(leftId)?.verdicts.get(leftId)?.get(rightId);
  }

  /** Returns SAME if confirmations connect the two records, and DIFFERENT if they connect them to a rejected pair. */
  getImpliedVerdict({ leftId, rightId }: EntityIdPair): 'SAME' | 'DIFFERENT' | undefined {
    const [left, right] = [this.findGroup(leftId), this.findGroup(rightId)];
    if (!left || !right) return undefined;
    if (left === right) return 'SAME';
    left.rejectedGroups ??= new Set(left.rejectedRecords.flatMap((recordId) => this.findGroup(recordId) ?? []));
    return left.rejectedGroups.has(right) ? 'DIFFERENT' : undefined;
  }

  private findGroup(recordId: number): ConfirmedGroup | undefined {
    if (this.log.count === 0) return undefined;
    return getOrCreate(this.groups, recordId, () => this.buildGroup(recordId));
  }

  private buildGroup(startId: number): ConfirmedGroup {
    const group = { verdicts: new Map<number, Map<number, Verdict>>(), rejectedRecords: new Array<number>() };
    // Breadth-first search: iteration over a set includes the values that are added meanwhile.
    const recordIds = new Set([startId]);
    for (const recordId of recordIds) {
      this.groups.set(recordId, group);
      for (const decision of getRecordDecisions(this.log, recordId)) {
        const { leftId, rightId, verdict } = decision;
        const verdictsByRight = getOrCreate(group.verdicts, leftId, () => new Map<number, Verdict>());
        getOrCreate(verdictsByRight, rightId, () => verdict);
        if (deniesIdentity(verdict)) group.rejectedRecords.push(getOtherRecord(decision, recordId));
        else if (verdict === 'SAME' && this.isInOneCluster(decision)) recordIds.add(getOtherRecord(decision, recordId));
      }
    }
    return group;
  }
}
