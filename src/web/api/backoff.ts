/** Capped exponential backoff: the delay before the next attempt, after `retryCount` retries. */
export function getRetryDelayMs(retryCount: number): number {
  return Math.min(250 * 2 ** retryCount, 4000);
}

export function sleep(delayMs: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, delayMs));
}
