import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { CLI_PATH, watchProcess } from './command.js';
import { createTempDirectory } from './files.js';

/** A user namespace lets an unprivileged user mount a tmpfs. Root needs only a mount namespace. */
const IS_ROOT = process.getuid?.() === 0;
const UNSHARE_FLAGS = IS_ROOT ? ['--mount'] : ['--mount', '--map-root-user'];
const NSENTER_FLAGS = IS_ROOT ? ['--mount'] : ['--mount', '--user', '--preserve-credentials'];

export const canMountDisk =
  spawnSync('unshare', [...UNSHARE_FLAGS, 'mount', '-t', 'tmpfs', 'tmpfs', '/mnt']).status === 0;

/** Mounts a tmpfs of `sizeMebibytes` in a private mount namespace, which ends with the test. */
export async function mountDisk(sizeMebibytes: number) {
  const mountPoint = createTempDirectory();
  const script = `mount -t tmpfs -o size=${sizeMebibytes}m tmpfs "$0" && echo mounted && read _`;
  const owner = spawn('unshare', [...UNSHARE_FLAGS, 'sh', '-c', script, mountPoint]);
  onTestFinished(() => void owner.kill());
  await once(owner.stdout, 'data');
  const outsidePath = `/proc/${owner.pid}/root${mountPoint}`;
  const fillerPath = join(outsidePath, 'filler');
  return {
    /** The disk's path for the commands that `launch` starts. */
    mountPoint,
    /** The disk's path for the test's own process. */
    outsidePath,
    /** Starts the built command line in the namespace. */
    launch(args: string[]) {
      const command = ['--target', String(owner.pid), ...NSENTER_FLAGS, process.execPath, CLI_PATH, ...args];
      const launched = watchProcess(
        spawn('nsenter', command, { env: { ...process.env, NEO4J_URI: '', REDIS_URL: '' } }),
      );
      onTestFinished(async () => void (launched.child.kill() && (await launched.ended)));
      return launched;
    },
    /** Takes the free space except for `remainingBytes`, as another program would. */
    fill(remainingBytes: number) {
      const { bavail, bsize } = statfsSync(outsidePath);
      try {
        appendFileSync(fillerPath, Buffer.alloc(Math.max(0, bavail * bsize - remainingBytes)));
      } catch (error) {
        // Neo4j may have written to its debug log since the measurement.
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      }
    },
    free: () => rmSync(fillerPath),
  };
}
