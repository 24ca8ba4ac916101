import { getEffectiveDecisions, isSeed } from '../../graph/model/labels.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import { type Cardinality, findCardinality, getCardinalityPolicy } from '../../linkage/task/cardinality.js';
import { type Decision, getEntityId, type PairIds } from '../model/decision.js';

/** The decisions in effect for one entity. */
export interface EffectiveDecisions {
  readonly decisions: readonly Decision[];
  /** The decisions with the verdict SAME, whether or not they are binding. */
  readonly confirmed: readonly Decision[];
  /** The subset of `confirmed` that are not seeds. */
  readonly confirmedByCurators: readonly Decision[];
  /** The oldest decision with the verdict NO_COUNTERPART. */
  readonly noCounterpart?: Decision;
}

/** The inputs, other than the decisions, that determine whether an effective decision is binding. */
export interface DecisionLogContext {
  /** The cardinality that new decisions must respect. */
  readonly cardinality: Cardinality;
  /** The cardinality of the confirmations that store none. Default: `cardinality`. */
  readonly initialCardinality?: Cardinality;
  /** Whether a refresh has deleted either entity. */
  readonly hasDeletedEntity: (pair: PairIds) => boolean;
  /** Whether the run reported the pair as a seed that the evidence contradicts. */
  readonly isSuspectSeed?: (pair: PairIds) => boolean;
}

const NO_DECISIONS: EffectiveDecisions = { decisions: [], confirmed: [], confirmedByCurators: [] };

/**
 * An alignment's append-only decisions, indexed by number and by entity.
 *
 * A decision is **effective** unless it was undone or replaced. An effective decision is **binding** unless it is
 * suspended: see `isBinding`.
 */
export class DecisionLog {
  private readonly base: DecisionLog | undefined;
  private readonly context: DecisionLogContext;
  /** The number of `decisions[0]`. Earlier decisions are in `base`. */
  private readonly firstNumber: number;
  private readonly decisions: Decision[] = [];
  private readonly histories = { left: new Map<number, Decision[]>(), right: new Map<number, Decision[]>() };
  private readonly effectiveDecisionCache = {
    left: new Map<number, EffectiveDecisions>(),
    right: new Map<number, EffectiveDecisions>(),
  };

  // These two let most checks skip an entity's history, which is long for a central member of a large cluster.
  private hasNoCounterpart: boolean;
  /** The sides on which some confirmation may suspend another. */
  private readonly suspendingSides: Set<Side>;

  /** @param source A context, for an empty log; or a base log, for an overlay whose appends leave the base unchanged. */
  constructor(source: DecisionLog | DecisionLogContext) {
    this.base = source instanceof DecisionLog ? source : undefined;
    this.context = source instanceof DecisionLog ? source.context : source;
    this.firstNumber = this.base?.count ?? 0;
    this.hasNoCounterpart = this.base?.hasNoCounterpart ?? false;
    this.suspendingSides = new Set(this.base?.suspendingSides);
  }

  get count(): number {
    return this.firstNumber + this.decisions.length;
  }

  getDecision(number: number): Decision {
    const { base, firstNumber } = this;
    return base && number < firstNumber ? base.getDecision(number) : this.decisions[number - firstNumber];
  }

  /** Returns the decisions whose numbers are in [`start`, `end`). */
  getRange(start: number, end: number): Decision[] {
    return Array.from({ length: end - start }, (_, offset) => this.getDecision(start + offset));
  }

  /** @param batch The number of the batch's first decision. */
  getBatch(batch: number): Decision[] {
    let end = batch;
    while (end < this.count && this.getDecision(end).batch === batch) end++;
    return this.getRange(batch, end);
  }

  append(decision: Decision): void {
    this.decisions.push(decision);
    this.hasNoCounterpart ||= decision.verdict === 'NO_COUNTERPART';
    for (const side of SIDES) {
      if (decision.verdict === 'SAME' && this.isRecordedAsUnique(decision, side)) this.suspendingSides.add(side);
      const entityId = getEntityId(side, decision);
      if (entityId === null) continue;
      const history = this.histories[side].get(entityId);
      if (history) history.push(decision);
      else this.histories[side].set(entityId, [decision]);
      this.effectiveDecisionCache[side].delete(entityId);
    }
  }

  /** Returns all decisions that refer to the entity, oldest first. */
  getEntityHistory(side: Side, entityId: number): readonly Decision[] {
    const history = this.histories[side].get(entityId) ?? [];
    return this.base ? [...this.base.getEntityHistory(side, entityId), ...history] : history;
  }

  hasDeletedEntity(pair: PairIds): boolean {
    return this.context.hasDeletedEntity(pair);
  }

  /**
   * Returns the decisions in effect for an entity. A NO_COUNTERPART that was recorded while the entity's
   * curator-confirmed match was deleted is omitted once that match is restored.
   */
  getEffectiveDecisions(side: Side, entityId: number | null): EffectiveDecisions {
    const effective = this.reduceHistory(side, entityId);
    const { decisions, confirmedByCurators, noCounterpart } = effective;
    if (!noCounterpart || !confirmedByCurators.some((decision) => this.isBinding(decision))) return effective;
    return {
      ...effective,
      decisions: decisions.filter(({ verdict }) => verdict !== 'NO_COUNTERPART'),
      noCounterpart: undefined,
    };
  }

  /** Returns the effective NO_COUNTERPART decisions on either entity. */
  getNoCounterpartDecisions(pair: PairIds): Decision[] {
    if (!this.hasNoCounterpart) return [];
    return SIDES.flatMap((side) => {
      const { noCounterpart, decisions } = this.getEffectiveDecisions(side, getEntityId(side, pair));
      return noCounterpart ? decisions.filter(({ verdict }) => verdict === 'NO_COUNTERPART') : [];
    });
  }

  /** Returns a pair's effective decisions, oldest first: all with one verdict, or a seed followed by UNSURE decisions. */
  getPairDecisions(pair: PairIds): Decision[] {
    const { leftId, rightId } = pair;
    if (leftId !== null && rightId !== null) return getEffectiveDecisions(this.getPairHistory(pair));
    const { decisions } =
      leftId === null ? this.getEffectiveDecisions('right', rightId) : this.getEffectiveDecisions('left', leftId);
    return decisions.filter((decision) => decision.leftId === leftId && decision.rightId === rightId);
  }

  /** Returns the oldest effective decision on a pair, which determines the pair's verdict. */
  getPrimaryDecision(pair: PairIds): Decision | undefined {
    return this.getPairDecisions(pair).at(0);
  }

  isEffective(decision: Decision): boolean {
    return this.getPairDecisions(decision).some(({ number }) => number === decision.number);
  }

  /**
   * Whether an effective decision constrains the links. No decision on a deleted entity does. A confirmation is also
   * suspended by a later confirmation whose cardinality excludes it, and a seed by the run's evidence or by a
   * NO_COUNTERPART.
   */
  isBinding(decision: Decision): boolean {
    if (this.hasDeletedEntity(decision)) return false;
    if (decision.verdict !== 'SAME') return true;
    if (isSeed(decision)) {
      if (this.isSuspectSeed(decision)) return false;
      const hasNoCounterpart = (side: Side): boolean =>
        this.reduceHistory(side, getEntityId(side, decision)).noCounterpart !== undefined;
      if (this.hasNoCounterpart && SIDES.some(hasNoCounterpart)) return false;
    }
    return ![...this.suspendingSides].some((side) =>
      this.reduceHistory(side, getEntityId(side, decision)).confirmedByCurators.some((other) =>
        this.isSuspendedBy(decision, other, side),
      ),
    );
  }

  isSuspectSeed(decision: Decision): boolean {
    return isSeed(decision) && (this.context.isSuspectSeed?.(decision) ?? false);
  }

  /** Returns the binding confirmations that exclude a match of `pair`, or a NO_COUNTERPART if one of its ids is null. */
  findConflictingConfirmations(pair: PairIds): Decision[] {
    return this.findOtherConfirmations(pair).filter((other) => this.isBinding(other));
  }

  /**
   * Returns the cardinality to record with a confirmation of `pair`: the current one, relaxed on each side on which the
   * pair's entity already has another match. Confirming one of several matches again must not suspend the others.
   */
  getConfirmationCardinality(pair: PairIds): Cardinality {
    const policy = getCardinalityPolicy(this.context.cardinality);
    const conflicting = this.findConflictingConfirmations(pair);
    return findCardinality(
      (side) =>
        policy.isUnique(side) && !conflicting.some((other) => getEntityId(side, other) === getEntityId(side, pair)),
    );
  }

  /** Returns the UNDO that refers to a decision, if any. */
  findUndo(decision: Decision): Decision | undefined {
    return this.getPairHistory(decision).find(({ undoes }) => undoes === decision.number);
  }

  /** Returns the pair's seed, whether or not it is effective. */
  findSeed(pair: PairIds): Decision | undefined {
    return this.getPairHistory(pair).find(isSeed);
  }

  /** Returns all decisions with exactly the ids of `pair`, oldest first. It scans the shorter of the two histories. */
  private getPairHistory(pair: PairIds): Decision[] {
    const { leftId, rightId } = pair;
    const [leftHistory, rightHistory] = SIDES.map((side) => {
      const entityId = getEntityId(side, pair);
      return entityId === null ? undefined : (this.histories[side].get(entityId) ?? []);
    });
    const history =
      (leftHistory?.length ?? Infinity) <= (rightHistory?.length ?? Infinity) ? leftHistory : rightHistory;
    const decisions = history?.filter((decision) => decision.leftId === leftId && decision.rightId === rightId) ?? [];
    return this.base ? [...this.base.getPairHistory(pair), ...decisions] : decisions;
  }

  private isRecordedAsUnique(confirmation: Decision, side: Side): boolean {
    const { cardinality, initialCardinality = cardinality } = this.context;
    return getCardinalityPolicy(confirmation.cardinality ?? initialCardinality).isUnique(side);
  }

  private isSeededPair(decision: Decision): boolean {
    return isSeed(decision) || this.findSeed(decision) !== undefined;
  }

  /** @param other A curator's confirmation that has the same entity on `side` as `decision`. */
  private isSuspendedBy(decision: Decision, other: Decision, side: Side): boolean {
    return (
      other.number > decision.number &&
      this.isRecordedAsUnique(other, side) &&
      (other.leftId !== decision.leftId || other.rightId !== decision.rightId) &&
      !this.hasDeletedEntity(other) &&
      // A seed file may give an entity several matches.
      !(this.isSeededPair(other) && this.isSeededPair(decision))
    );
  }

  private findOtherConfirmations(pair: PairIds): readonly Decision[] {
    const { leftId, rightId } = pair;
    const getConfirmations = (side: Side): readonly Decision[] =>
      this.reduceHistory(side, getEntityId(side, pair)).confirmed;
    // A NO_COUNTERPART conflicts with every confirmation of its entity, under any cardinality.
    if (leftId === null || rightId === null) return getConfirmations(leftId === null ? 'right' : 'left');
    return getCardinalityPolicy(this.context.cardinality)
      .findConflictingPairs(getConfirmations)
      .filter((other) => other.leftId !== leftId || other.rightId !== rightId);
  }

  /** Computes the effective decisions from the entity's own history alone, so the result can be cached. */
  private reduceHistory(side: Side, entityId: number | null): EffectiveDecisions {
    if (entityId === null) return NO_DECISIONS;
    const cached = this.effectiveDecisionCache[side].get(entityId);
    if (cached) return cached;
    if (this.base && !this.histories[side].has(entityId)) return this.base.reduceHistory(side, entityId);
    const history = this.getEntityHistory(side, entityId);
    if (history.length === 0) return NO_DECISIONS;
    const effective = classifyDecisions(getEffectiveDecisions(history));
    // Most entities have one decision, which is cheaper to recompute than to cache.
    if (history.length > 1) this.effectiveDecisionCache[side].set(entityId, effective);
    return effective;
  }
}

function classifyDecisions(decisions: readonly Decision[]): EffectiveDecisions {
  const confirmed = decisions.filter(({ verdict }) => verdict === 'SAME');
  return {
    decisions,
    confirmed,
    confirmedByCurators: confirmed.filter((decision) => !isSeed(decision)),
    noCounterpart: decisions.find(({ verdict }) => verdict === 'NO_COUNTERPART'),
  };
}
