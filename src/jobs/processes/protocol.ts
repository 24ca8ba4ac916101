// What a parent and its job process exchange: requests and reports over IPC, and heartbeats over a pipe.
import type { InputErrorCode } from '../../common/errors.js';
import type { Connection, FencingToken } from '../../storage/client/database.js';

export interface Job {
  readonly kind: string;
  readonly data: object;
}

/** From the parent to the child. */
export interface JobRequest extends Job {
  readonly connection: Connection;
  readonly fencingToken?: FencingToken;
}

export interface SerializedError {
  readonly message: string;
  /** Undefined for an internal error, whose `message` is a stack trace that clients must not see. */
  readonly code?: InputErrorCode;
  readonly isTransient?: boolean;
}

/** From the child to the parent. */
export type JobReport =
  | { readonly type: 'message'; readonly message: unknown }
  /** A database transaction has ended, so the job has not stalled. */
  | { readonly type: 'activity' }
  | { readonly type: 'completed'; readonly result: unknown }
  | { readonly type: 'failed'; readonly error: SerializedError };

/** The file descriptor to which the child writes each `Heartbeat`, as a line of JSON. */
export const HEARTBEAT_FD = 4;

export type Heartbeat = [residentBytes: number, cpuSeconds: number];

/** Returns the title that `ps` shows for a process that runs a job of `jobKind`, or is idle. */
export function formatProcessTitle(jobKind?: string): string {
  return jobKind === undefined ? 'kgfuse idle' : `kgfuse job ${jobKind}`;
}
