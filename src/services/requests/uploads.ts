import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Source } from '../../formats/io/source.js';

/** Includes the process's start time, because a server in a container has the same pid after each restart. */
const PROCESS_PREFIX = `kgfuse-upload-${process.pid}-${Math.round(performance.timeOrigin)}-`;

/** An uploaded file, which stays on disk until its request has completed. `name` is never used as a path. */
export class Upload implements Source {
  constructor(
    readonly name: string,
    readonly path: string,
    /** The SHA-256 of the content, in base64. */
    readonly digest: string,
  ) {}
}

export function createUploadDirectory(): Promise<string> {
  return mkdtemp(join(tmpdir(), PROCESS_PREFIX));
}

export function removeUploadDirectory(directory: string): Promise<void> {
  return rm(directory, { recursive: true, force: true });
}

/** Removes the uploads of servers that were killed. */
export async function removeOrphanedUploads(): Promise<void> {
  for (const name of await readdir(tmpdir())) {
    const ownerPid = /^kgfuse-upload-(\d+)-/.exec(name)?.[1];
    const isOrphan =
      Number(ownerPid) === process.pid
        ? !name.startsWith(PROCESS_PREFIX)
        : ownerPid && hasProcessExited(Number(ownerPid));
    // Removal fails for another user's directory, which is ignored.
    if (isOrphan) await rm(join(tmpdir(), name), { recursive: true }).catch(() => undefined);
  }
}

function hasProcessExited(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
