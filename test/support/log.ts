import { onTestFinished, vi } from 'vitest';
import { log } from '../../src/common/log.js';

/** Captures the errors that this process logs, for the duration of a test. */
export function spyOnErrorLog() {
  const spy = vi.spyOn(log, 'error').mockImplementation(() => undefined);
  onTestFinished(() => spy.mockRestore());
  return spy;
}
