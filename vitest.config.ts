import { defineConfig } from 'vitest/config';
import { hasPrograms, prerequisiteReporter } from './test/support/prerequisites.js';

// graphql checks its classes by identity, so our source and the libraries must get the same one of its two builds.
const resolve = { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] };
const DATABASE_TESTS = 'test/**/*.db.test.ts';
/** Database-free tests that start many processes, read large inputs or train the papers' models. */
const SLOW_TESTS = [
  'test/{deployment,end-to-end}/*.test.ts',
  'test/docs/resolve-example.test.ts',
  'test/formats/io/reading-limits.test.ts',
  'test/linkage/methods/*.test.ts',
];
const canRunDatabaseTests = hasPrograms('java', 'mvn', 'pgrep');

// No test's Neo4j runs long enough to repay the CPU time of Java's optimizing compiler.
process.env.JAVA_TOOL_OPTIONS ??= '-XX:TieredStopAtLevel=1';

export default defineConfig({
  resolve,
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    reporters: ['default', prerequisiteReporter],
    setupFiles: 'test/support/setup.ts',
    projects: [
      {
        extends: true,
        test: {
          name: 'quick',
          include: ['test/**/*.test.ts'],
          exclude: [DATABASE_TESTS, ...SLOW_TESTS],
          maxWorkers: '100%',
          // Loading and compiling the engine anew for each file would take as long as most files' tests.
          isolate: false,
        },
      },
      { extends: true, test: { name: 'slow', include: SLOW_TESTS, exclude: [DATABASE_TESTS], maxWorkers: '100%' } },
      {
        extends: true,
        test: {
          name: 'database',
          include: canRunDatabaseTests ? [DATABASE_TESTS] : [],
          globalSetup: 'test/support/database-pool.ts',
          // One server holds a database at a time, so each of these gets a Neo4j of its own.
          maxWorkers: process.env.TEST_NEO4J_URI ? 1 : 2,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
