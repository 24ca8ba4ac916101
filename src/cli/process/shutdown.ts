import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { format } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { collectDefaultMetrics } from 'prom-client';
import { InputError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { onStopSignal } from './stop-signals.js';

/** The time that requests in progress get to complete. */
const GRACE_PERIOD_MS = 10_000;
/** The limit of `addHookWithTimeout`, for a hook that waits for an unresponsive service. */
const HOOK_TIMEOUT_MS = 5000;
/** After the hooks have run, a connection that one of them abandoned may keep the event loop alive. */
const FORCED_EXIT_DELAY_MS = 1000;

/** Runs a server or a worker until a stop signal or a fatal error, and then calls its hooks in reverse order. */
export class ShutdownManager {
  private readonly shutdownController = new AbortController();
  private readonly deadlineController = new AbortController();
  private readonly hooks: (() => unknown)[] = [];
  /** Aborts when the shutdown is requested. */
  readonly signal = this.shutdownController.signal;
  /** Aborts when the grace period ends, or on a second stop signal. */
  readonly deadlineSignal = this.deadlineController.signal;

  /**
   * Resolves after the shutdown. Rejects with the error of `start`, or with that passed to `fail`.
   * @param start Starts the process's components, and adds a hook for each.
   */
  static async run(start: (shutdown: ShutdownManager) => Promise<void>): Promise<void> {
    const shutdown = new ShutdownManager();
    const { shutdownController, deadlineController, signal, hooks } = shutdown;
    const shutdownRequested = once(signal, 'abort');
    onStopSignal(() => (signal.aborted ? deadlineController : shutdownController).abort());
    configureLongRunningProcess();
    try {
      await start(shutdown);
      await shutdownRequested;
      log.info('Stopping');
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      setTimeout(() => deadlineController.abort(), GRACE_PERIOD_MS).unref();
      for (const hook of hooks.reverse()) await hook();
      setTimeout(() => process.exit(), FORCED_EXIT_DELAY_MS).unref();
    }
    if (signal.reason instanceof InputError) throw signal.reason;
  }

  /** Adds a hook that the shutdown awaits without a time limit. */
  addHook(hook: () => unknown): void {
    this.hooks.push(hook);
  }

  /** Adds a hook that the shutdown abandons after `HOOK_TIMEOUT_MS`. It must lose no data if it does not complete. */
  addHookWithTimeout(hook: () => Promise<unknown>): void {
    this.addHook(() => Promise.race([hook(), delay(HOOK_TIMEOUT_MS, undefined, { ref: false })]));
  }

  /** Starts the shutdown, after which the command fails with `error`. */
  fail(error: InputError): void {
    this.shutdownController.abort(error);
  }
}

function configureLongRunningProcess(): void {
  collectDefaultMetrics();
  // By default, V8 lets a busy process's heap grow to four times its live size, and keeps that memory.
  setFlagsFromString('--heap-growing-percent=50');
  // Libraries that write to the console would break the log's format.
  console.warn = console.error = (...args): void => log.warn(format(...args));
  // Node would print all of the error's properties, unredacted.
  process.on('uncaughtException', (error) => {
    log.fatal({ err: error }, 'Exiting because of an uncaught exception');
    process.exit(1);
  });
}
