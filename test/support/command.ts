import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Connection } from '../../src/storage/client/database.js';

export const CLI_PATH = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Starts the built CLI in its own process group, as a shell would. NEO4J_URI and REDIS_URL come only from `env`. */
export function launchCli(args: string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn(process.execPath, [CLI_PATH, ...args], {
    env: { ...process.env, NEO4J_URI: '', REDIS_URL: '', ...env },
    detached: true,
  });
  return watchProcess(child);
}

/** Collects the output of `child`. `ended` resolves to that output and the exit code. */ export function watchProcess(
  child: ChildProcessWithoutNullStreams,
) {
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  return {
    child,
    output,
    ended,
    pressCtrlC: () => process.kill(-Number(child.pid), 'SIGINT'),
    /** Returns the API URL that `serve` prints, or the probe URL that `worker` prints. */
    async waitForUrl() {
      const failed = ended.then(({ stderr }) => Promise.reject(new Error(stderr)));
      while (!output.stdout.includes('\n')) await Promise.race([once(child.stdout, 'data'), failed]);
      return String(/http:\S+(?:graphql|ready)/.exec(output.stdout));
    },
  };
}

export function runCli(args: string[], env?: NodeJS.ProcessEnv) {
  return launchCli(args, env).ended;
}

/** Returns the pids of the children of `parentPid` that are running a job of `kind`, by default of any kind. */
export function findJobPids(parentPid: number | undefined, kind = '') {
  const { stdout } = spawnSync('pgrep', ['-P', String(parentPid), '-f', `^kgfuse job ${kind}`], { encoding: 'utf8' });
  return stdout.split('\n').filter(Boolean).map(Number);
}

/** Returns false for a zombie process. */
export function isAlive(pid: number) {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout);
}

export function toNeo4jEnvironment({ uri, username, password, database }: Connection) {
  return { NEO4J_URI: uri, NEO4J_USERNAME: username, NEO4J_PASSWORD: password, NEO4J_DATABASE: database };
}
