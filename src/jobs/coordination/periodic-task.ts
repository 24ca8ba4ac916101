import { TransientError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { DatabaseUnavailableError, LeaseLostError } from '../../storage/client/errors.js';

const DEFAULT_MAX_BACKOFF_MS = 300_000;

/** Calls a function at an interval, and immediately when triggered. Calls never overlap. */
export class PeriodicTask {
  private isTriggered = false;
  private isStopped = false;
  private endSleep = (): void => undefined;
  private loopPromise: Promise<void> | undefined;

  /**
   * @param name Identifies the task in the log.
   * @param intervalMs The delay from the end of one call of `callback` to the start of the next.
   * @param maxBackoffMs Each consecutive failure doubles the delay, up to this limit.
   */
  constructor(
    private readonly name: string,
    private readonly intervalMs: number,
    private readonly callback: () => unknown,
    private readonly maxBackoffMs = DEFAULT_MAX_BACKOFF_MS,
  ) {}

  start(): this {
    this.loopPromise = this.runLoop();
    return this;
  }

  /** Starts the next call now, or as soon as the current one has succeeded. */
  readonly trigger = (): void => {
    this.isTriggered = true;
    this.endSleep();
  };

  /** Resolves when the current call, if any, has ended. */
  async stop(): Promise<void> {
    this.isStopped = true;
    this.endSleep();
    await this.loopPromise;
  }

  private async runLoop(): Promise<void> {
    let failureCount = 0;
    while (!this.isStopped) {
      this.isTriggered = false;
      const hasFailed = await this.runCallback();
      failureCount = hasFailed ? failureCount + 1 : 0;
      await this.sleep(Math.min(this.intervalMs * 2 ** failureCount, this.maxBackoffMs), hasFailed);
    }
  }

  /** Returns whether the call failed. A database outage, which the heartbeat logs, and a lost lease do not count. */
  private async runCallback(): Promise<boolean> {
    try {
      await this.callback();
      return false;
    } catch (error) {
      if (error instanceof DatabaseUnavailableError || error instanceof LeaseLostError || this.isStopped) return false;
      const level = error instanceof TransientError ? 'warn' : 'error';
      log[level]({ task: this.name, err: error }, 'Periodic task failed and will be retried');
      return true;
    }
  }

  /** @param isBackoff Whether to ignore a trigger that came during the call: a failing callback may trigger itself. */
  private sleep(durationMs: number, isBackoff: boolean): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, durationMs);
      this.endSleep = (): void => {
        clearTimeout(timer);
        resolve();
      };
      if (this.isStopped || (this.isTriggered && !isBackoff)) this.endSleep();
    });
  }
}

/**
 * Processes `items` sequentially, and continues after a failure so that one item cannot block the others.
 * Then throws the first error that is not a `LeaseLostError`.
 */
export async function processEachItem<Item>(
  items: readonly Item[],
  processItem: (item: Item) => Promise<unknown>,
): Promise<void> {
  const errors: unknown[] = [];
  for (const item of items) {
    await processItem(item).catch((error: unknown) => {
      if (!(error instanceof LeaseLostError)) errors.push(error);
    });
  }
  if (errors.length > 0) throw errors[0];
}
