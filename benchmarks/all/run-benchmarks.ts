import { getErrorMessage } from '../../src/common/errors.js';
import { type Benchmark, type Column, COLUMNS } from './benchmark.js';
import { formatDuration, type Timings } from './report.js';
import { Fixture, Scope } from './setup.js';

/** Single-column benchmarks run first, while nothing else is running. A failure does not stop the others. */
export async function runBenchmarks(
  benchmarks: readonly Benchmark[],
  sizes: Record<Column, number>,
  signal: AbortSignal,
) {
  const results = new Map(benchmarks.map((benchmark): [Benchmark, Timings] => [benchmark, {}]));
  await using rootScope = new Scope();

  async function runBenchmark(benchmark: Benchmark, column: Column, fixture: Fixture) {
    if (signal.aborted) return;
    const timing = await benchmark.measure(fixture).catch((error) => {
      console.error(`error: ${benchmark.name}, ${column}: ${getErrorMessage(error)}`);
      process.exitCode = 1;
      return 'failed' as const;
    });
    results.set(benchmark, { ...results.get(benchmark), [column]: timing });
    if (timing === 'failed') return;
    const baseline = timing.baseline ? `, beside ${formatDuration(timing.baseline)}` : '';
    console.error(
      `${process.uptime().toFixed(0)} s in. ${benchmark.name}, ${column}: ${formatDuration(timing.kgfuse)}${baseline}`,
    );
  }

  for (const benchmark of benchmarks)
    if (benchmark.column)
      await runBenchmark(benchmark, benchmark.column, rootScope.register(new Fixture(rootScope, sizes.tiny)));
  for (const column of COLUMNS) {
    await using columnScope = new Scope();
    const fixtures = new Map<number, Fixture>();
    for (const benchmark of benchmarks.filter((benchmark) => !benchmark.column)) {
      const entities = Math.max(
        benchmark.minSize ?? sizes.tiny,
        Math.round(sizes[column] / (benchmark.sizeDivisor ?? 1)),
      );
      const fixture = fixtures.get(entities) ?? columnScope.register(new Fixture(rootScope, entities));
      fixtures.set(entities, fixture);
      await runBenchmark(benchmark, column, fixture);
    }
  }
  return results;
}
