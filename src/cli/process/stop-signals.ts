const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Calls `listener` instead of exiting on a stop signal. With `once`, a repeat of the signal exits immediately. */
export function onStopSignal(listener: () => unknown, { once = false } = {}): void {
  for (const signal of STOP_SIGNALS) process[once ? 'once' : 'on'](signal, listener);
  // Writing to a closed terminal must not crash the process before it has cleaned up.
  process.stderr.on('error', () => undefined);
}
