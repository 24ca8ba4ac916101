import type { Interface } from 'node:readline';
import { InputError, TransientError } from '../../common/errors.js';
import type { Heartbeat } from './protocol.js';

export interface JobLimits {
  /** The maximum resident memory of the job's process. Default: no limit. */
  readonly memoryMegabytes?: number;
  /** The maximum time without CPU use or a completed database transaction. Default: one day. */
  readonly stallSeconds?: number;
}

export class MemoryLimitError extends InputError {
  constructor(limitMegabytes: number) {
    super(`The job process exceeded its memory limit of ${limitMegabytes} MB`);
  }
}

export interface Watchdog {
  /** Restarts the stall timeout. */
  recordActivity(): void;
  /** Returns the peak resident memory in bytes, or 0 if no heartbeat has arrived. */
  stop(): number;
}

/** A process that uses less than this fraction of one core has stalled. The heartbeat thread uses far less. */
const MIN_CPU_UTILIZATION = 0.01;
const DEFAULT_STALL_SECONDS = 86_400;

/**
 * Enforces `JobLimits` on a job process.
 * @param heartbeatLines The process's heartbeat pipe.
 * @param onViolation Called with a `MemoryLimitError`, or with a `TransientError` if the process has stalled.
 */
export function startWatchdog(
  heartbeatLines: Interface,
  { memoryMegabytes = Infinity, stallSeconds = DEFAULT_STALL_SECONDS }: JobLimits,
  onViolation: (error: Error) => void,
): Watchdog {
  let peakBytes = 0;
  let lastActiveCpuSeconds = 0;
  const stallTimer = setTimeout(
    () => onViolation(new TransientError(`The job process made no progress for ${stallSeconds} s`)),
    1000 * stallSeconds,
  );
  const onHeartbeat = (line: string): void => {
    const [residentBytes, cpuSeconds] = JSON.parse(line) as Heartbeat;
    peakBytes = Math.max(peakBytes, residentBytes);
    if (peakBytes > memoryMegabytes * 2 ** 20) onViolation(new MemoryLimitError(memoryMegabytes));
    if (cpuSeconds - lastActiveCpuSeconds < MIN_CPU_UTILIZATION * stallSeconds) return;
    lastActiveCpuSeconds = cpuSeconds;
    stallTimer.refresh();
  };
  heartbeatLines.on('line', onHeartbeat);
  return {
    recordActivity: () => void stallTimer.refresh(),
    stop(): number {
      clearTimeout(stallTimer);
      heartbeatLines.off('line', onHeartbeat);
      return peakBytes;
    },
  };
}
