import { InputError } from './errors.js';

/** Bounds the work of one request where its cost is known only as the work is done. The caller defines the unit. */
export class WorkBudget {
  private spentAmount = 0;

  /**
   * @param limit Maximum total amount that may be spent. `Infinity` disables the limit.
   * @param exceededMessage Message of the error that `spend` throws.
   */
  constructor(
    private readonly limit: number,
    private readonly exceededMessage = `The request exceeded its work limit of ${limit}`,
  ) {}

  get isExceeded(): boolean {
    return this.spentAmount > this.limit;
  }

  /** Adds `amount` to the total. Returns false if the total exceeds the limit, as do all later calls. */
  trySpend(amount: number): boolean {
    this.spentAmount += amount;
    return !this.isExceeded;
  }

  /** Adds `amount` to the total, and throws an `InputError` if the total exceeds the limit. */
  spend(amount: number): void {
    if (!this.trySpend(amount)) throw new InputError(this.exceededMessage);
  }
}
