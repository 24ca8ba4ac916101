import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { resolvePackageFile } from '../../src/common/package-file.js';
import { runCli } from '../../test/support/command.js';

export const ROOT = fileURLToPath(resolvePackageFile('.'));

/**
 * Runs the ES module `script` in a new process, where `kgfuse` is the built library, and returns its standard output.
 */
export async function runNode(script: string) {
  return (await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT })).stdout;
}

export function runEmptyNode() {
  return promisify(execFile)(process.execPath, ['-e', '0']);
}

export async function runKgfuse(...args: string[]) {
  const { code, stdout, stderr } = await runCli(args);
  if (code !== 0) throw new Error(stderr);
  return stdout;
}
