import { computeQuantile } from '../support/statistics.js';
import type { Timing } from './benchmark.js';

const MAX_TRIAL_COUNT = 25;
const TIME_BUDGET_MS = 300;

export async function measureMs(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Returns the medians of `trialCount` trials: by default, as many as fit in `TIME_BUDGET_MS`, and at least one. */
export async function measureMedian(runTrial: (trial: number) => Promise<Required<Timing>>, trialCount?: number) {
  const trials: Required<Timing>[] = [];
  const deadline = performance.now() + TIME_BUDGET_MS;
  do trials.push(await runTrial(trials.length));
  while (trialCount ? trials.length < trialCount : trials.length < MAX_TRIAL_COUNT && performance.now() < deadline);
  const getMedian = (side: keyof Timing) =>
    computeQuantile(
      trials.map((timing) => timing[side]),
      0.5,
    );
  return { kgfuse: getMedian('kgfuse'), baseline: getMedian('baseline') };
}

/** Alternates `kgfuse` and `baseline`, so that a drift in the machine's speed affects both. */
export function measureInterleaved(kgfuse: (trial: number) => unknown, baseline: () => unknown, trialCount?: number) {
  return measureMedian(
    async (trial) => ({ kgfuse: await measureMs(() => kgfuse(trial)), baseline: await measureMs(baseline) }),
    trialCount,
  );
}
