import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Creates a directory that is deleted when the test ends. */
export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'kgfuse-test-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export function createTempFile(name: string, content: string | Uint8Array) {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, content);
  return path;
}
