import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../src/common/errors.js';

export interface Cost {
  readonly seconds: number;
  /** The peak resident memory of the command's largest process. Unknown without GNU time. */
  readonly megabytes?: number;
}

const FAILURE_LOG_LINES = 10;
// Node does not report a child's peak memory.
const GNU_TIME = ['time', 'gtime'].find((program) => spawnSync(program, ['-f', '%M', 'true']).status === 0);

/** Runs the shell `command`. Its output is logged in `tempDirectory`, and shown only if it fails. */
export function measureShellCommand(command: string, tempDirectory: string): Cost {
  const [logFile, memoryFile] = [join(tempDirectory, 'output.log'), join(tempDirectory, 'memory.txt')];
  const [program, ...args] = [...(GNU_TIME ? [GNU_TIME, '-f', '%M', '-o', memoryFile] : []), 'sh', '-c', command];
  const log = openSync(logFile, 'w');
  const start = performance.now();
  const { status, signal, error } = spawnSync(program, args, { stdio: ['ignore', log, log] });
  const seconds = (performance.now() - start) / 1000;
  closeSync(log);
  if (error) throw error;
  if (status !== 0) {
    const lastLines = readFileSync(logFile, 'utf8').trim().split('\n').slice(-FAILURE_LOG_LINES);
    throw new InputError([`the command exited with ${signal ?? `status ${status}`}`, ...lastLines].join('\n  ').trim());
  }
  return { seconds, megabytes: GNU_TIME ? (Number(readFileSync(memoryFile, 'utf8')) * 1024) / 1e6 : undefined };
}

export function quoteShellWords(words: readonly string[]): string {
  return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
}
