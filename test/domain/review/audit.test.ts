import { expect, test } from 'vitest';
import { Random } from '../../../src/compute/numeric/random.js';
import type { PairStatus } from '../../../src/domain/decisions/status-override.js';
import { estimatePrecision, type PrecisionEstimate, summarizeAudit } from '../../../src/domain/review/audit.js';

const estimateFromCounts = (correct: number, wrong: number, unsure = 0, population = 1e9) =>
  estimatePrecision({ correct, wrong, unsure }, population);

interface Scenario {
  population: number;
  wrongCount: number;
  sampleSize: number;
  auditedCount: number;
}

/** Outside the audit, every wrong match and as many correct ones are decided. The audit has decided `auditedCount` pairs. */
function simulateAudits({
  population,
  wrongCount,
  sampleSize,
  auditedCount,
}: Scenario): (PrecisionEstimate | undefined)[] {
  const random = new Random(1);
  const matches = [...Array(population).keys()];
  return Array.from({ length: 1000 }, () => {
    const sample = random.shuffle(matches).slice(0, sampleSize);
    const statuses = sample.map((match, index): PairStatus => {
      if (match < wrongCount) return 'REJECTED';
      return index < auditedCount || match < 2 * wrongCount ? 'CONFIRMED' : 'MATCH';
    });
    return summarizeAudit(statuses, population).precision;
  });
}

test.each([
  { population: 1000, wrongCount: 400, sampleSize: 100, auditedCount: 100 },
  { population: 1000, wrongCount: 100, sampleSize: 100, auditedCount: 100 },
  { population: 1000, wrongCount: 30, sampleSize: 100, auditedCount: 100 },
  { population: 120, wrongCount: 12, sampleSize: 100, auditedCount: 100 },
  { population: 110, wrongCount: 1, sampleSize: 100, auditedCount: 100 },
  { population: 1000, wrongCount: 10, sampleSize: 1000, auditedCount: 0 },
  { population: 1000, wrongCount: 10, sampleSize: 1000, auditedCount: 30 },
  { population: 1000, wrongCount: 100, sampleSize: 500, auditedCount: 50 },
])('the interval covers the true precision in about 95 of 100 audits: %j', (scenario) => {
  const precision = (scenario.population - scenario.wrongCount) / scenario.population;
  const estimates = simulateAudits(scenario);
  const misses = estimates.filter((result) => result && (precision < result.low || precision > result.high));
  expect(misses.length / estimates.length).toBeLessThan(0.07);
});

test('decisions after the first undecided pair are counted, but are not part of the estimate', () => {
  expect(summarizeAudit(['CONFIRMED', 'VANISHED', 'CONFIRMED', 'CANDIDATE', 'REJECTED', 'EXCLUDED'], 50)).toMatchObject(
    {
      correct: 2,
      wrong: 2,
      open: 1,
      precision: { value: 1, sampleSize: 2 },
    },
  );
  expect(summarizeAudit(['MATCH', 'REJECTED', 'CONFIRMED'], 50).precision).toBeUndefined();
});

test('an audit of every match has no sampling error', () => {
  expect(estimateFromCounts(97, 3, 0, 100)).toMatchObject({ value: 0.97, low: 0.97, high: 0.97 });
  expect(estimateFromCounts(1, 0, 0, 1)).toMatchObject({ value: 1, low: 1, high: 1 });
  expect(estimateFromCounts(90, 5, 5, 100)).toMatchObject({ low: 0.9, high: 0.95 });
  expect(summarizeAudit(['CONFIRMED', 'VANISHED', 'REJECTED'], 3).precision).toMatchObject({ low: 0.5, high: 0.5 });
});

test('a sample without errors still has a confidence interval, which unsure pairs widen', () => {
  expect(estimateFromCounts(100, 0)).toMatchObject({ value: 1, low: expect.closeTo(0.963, 3), high: 1 });
  expect(estimateFromCounts(90, 5, 5)).toMatchObject({
    low: estimateFromCounts(90, 10)?.low,
    high: estimateFromCounts(95, 5)?.high,
  });
  expect(estimateFromCounts(0, 0, 3)).toBeUndefined();
});
