// External programs that some tests start. A test whose program is missing is skipped, and the run's report says so.
import { spawnSync } from 'node:child_process';
import type { Reporter } from 'vitest/node';

const PREREQUISITES = {
  java: { tests: 'database', debianPackage: 'default-jre-headless' },
  mvn: { tests: 'database', debianPackage: 'maven' },
  pgrep: { tests: 'database', debianPackage: 'procps' },
  'redis-server': { tests: 'replica and worker', debianPackage: 'redis-server' },
  chromium: { tests: 'browser', debianPackage: 'chromium' },
  curl: { tests: 'curl upload', debianPackage: 'curl' },
};

type Program = keyof typeof PREREQUISITES;

/** Returns the path of `program`, or '' if it is not on the PATH. The variable CHROMIUM overrides the path of chromium. */
export function findProgram(program: Program) {
  if (program === 'chromium' && process.env.CHROMIUM) return process.env.CHROMIUM;
  return spawnSync('/bin/sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).stdout?.trim() ?? '';
}

export function hasPrograms(...programs: Program[]) {
  return programs.every((program) => findProgram(program));
}

/** Names each missing program, its tests and the command that installs it. Returns '' if none is missing. */
function describeMissingPrograms() {
  const missing = Object.entries(PREREQUISITES).filter(([program]) => !findProgram(program as Program));
  if (missing.length === 0) return '';
  const packages = missing.map(([, { debianPackage }]) => debianPackage).join(' ');
  return [
    ...missing.map(([program, { tests }]) => `The ${tests} tests need ${program}, which is not on the PATH.`),
    `To enable them on Debian or Ubuntu, run: sudo apt-get install ${packages}`,
  ].join('\n');
}

/** Prints the skipped groups of tests below the summary. With KGFUSE_REQUIRE_PROGRAMS, fails the run at its start. */
export const prerequisiteReporter: Reporter = {
  onInit() {
    const description = process.env.KGFUSE_REQUIRE_PROGRAMS && describeMissingPrograms();
    if (description) throw new Error(`KGFUSE_REQUIRE_PROGRAMS is set, so no test may be skipped.\n${description}`);
  },
  onTestRunEnd() {
    const description = describeMissingPrograms();
    if (description) console.warn(`Some tests were skipped.\n${description}\n`);
  },
};
