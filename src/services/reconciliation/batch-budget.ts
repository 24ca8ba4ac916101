import { InputError } from '../../common/errors.js';
import { WorkBudget } from '../../common/work-budget.js';

/** The work limits of one request. docs/api/openrefine.md lists them. */
export const BATCH_LIMITS = { searches: 3000, subjects: 10_000_000, comparisons: 5_000_000 };
type WorkKind = keyof typeof BATCH_LIMITS;

/** The work budgets of one reconciliation request, one for each kind of work. */
export class BatchBudget {
  private readonly budgets: Record<WorkKind, WorkBudget> = {
    searches: createBudget(BATCH_LIMITS.searches, 'searches'),
    subjects: createBudget(BATCH_LIMITS.subjects, 'entities that match its property values'),
    comparisons: createBudget(BATCH_LIMITS.comparisons, 'comparisons'),
  };

  constructor(private readonly isDisconnected: () => boolean) {}

  /** Must be called before the work is done. Throws if the limit is exceeded, or if the client has disconnected. */
  spend(kind: WorkKind, amount = 1): void {
    if (this.isDisconnected()) throw new InputError('The client has disconnected');
    this.budgets[kind].spend(amount);
  }
}

function createBudget(limit: number, unit: string): WorkBudget {
  return new WorkBudget(limit, `A batch may take up to ${limit} ${unit}. Send fewer queries at once`);
}
