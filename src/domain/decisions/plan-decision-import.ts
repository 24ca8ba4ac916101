import { iterateBatches } from '../../common/batches.js';
import { InputError } from '../../common/errors.js';
import { NON_EXACT_VERDICTS } from '../../graph/model/labels.js';
import type { BatchPlan, DecisionProposal } from './batch-plan.js';
import { DecisionConflict, describeDecision, IntraBatchConflict } from './decision-conflict.js';
import { DECISIONS_PER_CHUNK } from './pair-projection.js';

export interface ImportedDecision extends Omit<DecisionProposal, 'replaces' | 'overrules'> {
  /** The decision's location in its file, such as "line 3". */
  readonly location: string;
}

const MAX_REPORTED_CONFLICTS = 10;
/** Rejections are applied first, since one may remove the conflict of a confirmation or a NO_COUNTERPART. */
const VERDICT_ORDER = ['DIFFERENT', ...NON_EXACT_VERDICTS, 'SAME', 'NO_COUNTERPART', 'UNSURE'];

/**
 * Adds the decisions of a file to `plan`, except for redundant ones. If any conflict, throws an error that lists them.
 * @param options.file The file name, for error messages.
 * @param options.overrules Whether the decisions replace recorded decisions that contradict them.
 * @returns The number of redundant decisions.
 */
export async function planDecisionImport(
  plan: BatchPlan,
  decisions: readonly ImportedDecision[],
  { file, overrules }: { file: string; overrules: boolean },
): Promise<number> {
  const planned: ImportedDecision[] = [];
  const conflicts: string[] = [];
  const ordered = VERDICT_ORDER.flatMap((verdict) => decisions.filter((decision) => decision.verdict === verdict));
  for await (const chunk of iterateBatches(ordered, DECISIONS_PER_CHUNK)) {
    for (const decision of chunk) {
      const proposal = { ...decision, replaces: [], overrules };
      if (plan.isRedundant(proposal)) continue;
      try {
        plan.addDecision(proposal);
        planned.push(decision);
      } catch (error) {
        if (!(error instanceof DecisionConflict)) throw error;
        conflicts.push(`${decision.location}: ${describeConflict(error, planned)}`);
      }
    }
  }
  if (conflicts.length === 0) return decisions.length - planned.length;
  const lines = [
    `${file}: import aborted, because of conflicts in ${conflicts.length} of its decisions:`,
    ...conflicts.slice(0, MAX_REPORTED_CONFLICTS),
    ...(conflicts.length > MAX_REPORTED_CONFLICTS ? ['…'] : []),
  ];
  throw new InputError(lines.join('\n'), 'CONFLICT');
}

function describeConflict(conflict: DecisionConflict, planned: readonly ImportedDecision[]): string {
  if (conflict instanceof IntraBatchConflict) return `it conflicts with ${planned[conflict.earlierIndex].location}`;
  const existing = describeDecision(conflict.decisions[0]);
  return conflict.kind === 'taken'
    ? `one of its entities has another match, ${existing}. Reject that pair too`
    : `it was ${existing}. Set "overrule" to replace that`;
}
