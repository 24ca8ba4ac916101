import { InputError } from '../../common/errors.js';
import { isSeed, type Verdict } from '../../graph/model/labels.js';
import type { Decision, PairIds } from '../model/decision.js';
import {
  type ConflictKind,
  DecisionConflict,
  describeDecision,
  formatDecisionId,
  IntraBatchConflict,
} from './decision-conflict.js';
import { DecisionLog } from './decision-log.js';

type Attribution = Pick<Decision, 'author' | 'createdAt'>;
type DecisionFields = PairIds & Pick<Decision, 'verdict' | 'note' | 'undoes' | 'cardinality'> & Partial<Attribution>;

export interface DecisionProposal extends PairIds {
  readonly verdict: Exclude<Verdict, 'UNDO'>;
  /** The numbers of the decisions that the curator has seen and intends to overrule. */
  readonly replaces: readonly number[];
  /** Whether to overrule all contradicting decisions from before this batch, whether or not `replaces` lists them. */
  readonly overrules?: boolean;
  readonly note?: string;
  /** Overrides the batch's attribution, for an imported decision. */
  readonly attribution?: Partial<Attribution>;
}

/**
 * Validates a batch of decisions against a decision log, and numbers them. Each operation sees the earlier operations of
 * the batch. The log is not modified, and nothing is stored.
 */
export class BatchPlan {
  /** The decisions to record. */
  readonly newDecisions: Decision[] = [];
  /** The result of each operation: a new decision, or the existing one that the operation repeats. */
  readonly resultDecisions: Decision[] = [];
  /** The curators' decisions that `newDecisions` contradict and replace. */
  readonly overruledDecisions: Decision[] = [];
  /** `baseLog`, overlaid with `newDecisions`. */
  private readonly log: DecisionLog;

  constructor(
    private readonly baseLog: DecisionLog,
    private readonly alignmentId: number,
    private readonly attribution: Attribution,
  ) {
    this.log = new DecisionLog(baseLog);
  }

  /** Whether an imported row repeats its author's decision or a seed, or is an UNSURE on a pair that a curator decided. */
  isRedundant(proposal: DecisionProposal): boolean {
    const { log } = this;
    const { verdict } = proposal;
    const effective = log.getPairDecisions(proposal);
    if (verdict === 'UNSURE' && effective.some((decision) => decision.verdict !== verdict && !isSeed(decision)))
      return true;
    const author = this.getAuthor(proposal);
    // An exported seed keeps its author, and must not be re-imported as a curator's confirmation.
    const isSeedRow = log.findSeed(proposal)?.author === author;
    return effective.some(
      (decision) =>
        decision.verdict === verdict &&
        (decision.author === author || isSeedRow || (isSeed(decision) && log.isBinding(decision))),
    );
  }

  /** Throws a `DecisionConflict` if `proposal` conflicts with effective decisions that it does not overrule. */
  addDecision(proposal: DecisionProposal): void {
    const { log } = this;
    const { leftId, rightId, verdict, replaces, overrules, note, attribution } = proposal;
    const effective = log.getPairDecisions(proposal);
    const agreeing = effective.filter(
      (decision) => decision.verdict === verdict && (log.isBinding(decision) || log.hasDeletedEntity(decision)),
    );
    // Confirming a seed is not a repetition, since no run can flag the pair as suspect afterwards.
    const repeated = agreeing.find((decision) => !isSeed(decision) && decision.author === this.getAuthor(proposal));
    if (repeated) return void this.resultDecisions.push(repeated);

    const stale = replaces.map((number) => log.getDecision(number)).find((decision) => !log.isEffective(decision));
    // A curator who agrees with the replacement of a stale decision has nothing left to overrule.
    if (stale && agreeing.every(isSeed)) this.throwStaleConflict(stale);
    if (agreeing.length === 0) this.checkCardinality(proposal, log);
    const overruled = [
      ...effective.filter(
        (decision) => decision.verdict !== verdict && decision.verdict !== 'UNSURE' && !isSeed(decision),
      ),
      ...(verdict === 'SAME' ? log.getNoCounterpartDecisions(proposal) : []),
    ];
    const contradicted = overruled.filter(
      ({ number }) => !replaces.includes(number) && !(overrules && number < this.baseLog.count),
    );
    if (contradicted.length > 0) {
      const ids = contradicted.length === 1 ? 'its id' : `the ids of all ${contradicted.length} decisions`;
      const cause = `The pair or one of its entities was ${describeDecision(contradicted[0])}`;
      this.throwConflict('contradiction', `${cause}. To overrule that, pass ${ids} in "replaces"`, contradicted);
    }
    this.overruledDecisions.push(...overruled);
    const cardinality = verdict === 'SAME' ? log.getConfirmationCardinality(proposal) : undefined;
    this.appendDecision(this.createDecision({ leftId, rightId, verdict, note, cardinality, ...attribution }));
  }

  /** Undoes `decision`, which restores any decision that it replaced. Throws a `DecisionConflict` if that conflicts. */
  undoDecision(decision: Decision, note?: string): void {
    const { leftId, rightId, number, verdict } = decision;
    if (verdict === 'UNDO')
      throw new InputError(`${formatDecisionId(decision)} is an undo, and cannot be undone. Record a new decision`);
    const existingUndo = this.log.findUndo(decision);
    if (existingUndo) return void this.resultDecisions.push(existingUndo);
    if (!this.log.isEffective(decision)) this.throwStaleConflict(decision);

    const undo = this.createDecision({ leftId, rightId, verdict: 'UNDO', undoes: number, note });
    const logAfterUndo = new DecisionLog(this.log);
    logAfterUndo.append(undo);
    const restored = logAfterUndo.getPrimaryDecision(decision);
    if (restored && restored.verdict !== verdict) this.checkRestoredDecision(restored, logAfterUndo);
    this.appendDecision(undo);
  }

  private getAuthor({ attribution }: DecisionProposal): string {
    return attribution?.author ?? this.attribution.author;
  }

  private checkRestoredDecision(restored: Decision, log: DecisionLog): void {
    if (log.hasDeletedEntity(restored) || log.isSuspectSeed(restored)) return;
    this.checkCardinality(restored, log);
    const contradicted = restored.verdict === 'SAME' ? log.getNoCounterpartDecisions(restored) : [];
    if (contradicted.length === 0) return;
    const message = `The undo would confirm an entity that was ${describeDecision(contradicted[0])}`;
    this.throwConflict('contradiction', message, contradicted);
  }

  private checkCardinality(decision: PairIds & { verdict: Verdict }, log: DecisionLog): void {
    if (decision.verdict !== 'SAME' && decision.verdict !== 'NO_COUNTERPART') return;
    if (log.hasDeletedEntity(decision)) return;
    const conflicting = log.findConflictingConfirmations(decision);
    if (conflicting.length === 0) return;
    const side = conflicting[0].leftId === decision.leftId ? 'left' : 'right';
    const message = `The ${side} entity already has a match, ${describeDecision(conflicting[0])}. Reject that pair first`;
    this.throwConflict('taken', message, conflicting);
  }

  private throwStaleConflict(stale: Decision): never {
    const replacement = this.log.getPrimaryDecision(stale);
    const superseding = replacement ? [replacement] : this.log.findConflictingConfirmations(stale);
    const cause = superseding.length > 0 ? `: it has since been ${describeDecision(superseding[0])}` : '';
    this.throwConflict('stale', `${formatDecisionId(stale)} is no longer in effect${cause}`, superseding);
  }

  private throwConflict(kind: ConflictKind, message: string, conflicting: readonly Decision[]): never {
    const index = this.resultDecisions.length;
    // The decisions of a failed batch are never recorded, so the error refers to them by index, not by id.
    const unrecorded = conflicting.find(({ number }) => number >= this.baseLog.count);
    const recorded = conflicting.filter(({ number }) => number < this.baseLog.count);
    if (unrecorded) throw new IntraBatchConflict(kind, recorded, index, this.resultDecisions.indexOf(unrecorded));
    throw new DecisionConflict(message, kind, recorded, index);
  }

  private createDecision(fields: DecisionFields): Decision {
    const { attribution, alignmentId, log, baseLog } = this;
    return { ...attribution, ...fields, alignment: alignmentId, number: log.count, batch: baseLog.count };
  }

  private appendDecision(decision: Decision): void {
    this.log.append(decision);
    this.newDecisions.push(decision);
    this.resultDecisions.push(decision);
  }
}
