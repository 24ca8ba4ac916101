import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../support/files.js';

/** Runs vitest on `testFiles` with only `programs` on the PATH, each as an executable that does nothing. */
function runVitest(programs: string[], testFiles: string[], env = {}) {
  const binDirectory = createTempDirectory();
  for (const program of programs) symlinkSync('/usr/bin/true', join(binDirectory, program));
  const args = ['node_modules/vitest/vitest.mjs', 'run', ...testFiles];
  return spawnSync(process.execPath, args, { env: { PATH: binDirectory, NO_COLOR: '1', ...env }, encoding: 'utf8' });
}

const REDIS_TESTS = ['test/end-to-end/replicas.db.test.ts', 'test/end-to-end/fault-injection.db.test.ts'];
const LIBRARY_TEST = 'test/compute/pair-interner.test.ts';

test('without redis-server its tests are skipped, and the report gives the install command', () => {
  // Skipped tests open no connection, so this URI only keeps vitest from starting a Neo4j.
  const env = { TEST_NEO4J_URI: 'bolt://127.0.0.1:0', TEST_NEO4J_PASSWORD: 'unused' };
  const { status, stdout, stderr } = runVitest(['java', 'mvn', 'pgrep', 'chromium', 'curl'], REDIS_TESTS, env);
  expect(stdout).toMatch(/Test Files +2 skipped/);
  expect(stderr).toContain('sudo apt-get install redis-server\n');
  expect(status).toBe(0);
});

test('with only Node, the library tests run and the database tests are skipped', () => {
  const { status, stdout, stderr } = runVitest([], [LIBRARY_TEST, 'test/storage/coordination/store-lock.db.test.ts']);
  expect(stdout).toMatch(/Test Files +1 passed \(1\)/);
  expect(stderr).toContain('The database tests need java');
  expect(status).toBe(0);
});

test('with KGFUSE_REQUIRE_PROGRAMS a missing program fails the run', () => {
  const { status, stderr } = runVitest([], [LIBRARY_TEST], { KGFUSE_REQUIRE_PROGRAMS: '1' });
  expect(stderr).toContain('The replica and worker tests need redis-server');
  expect(status).toBe(1);
});
