export function computeQuantile(values: readonly number[], fraction: number) {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(fraction * values.length) - 1)] ?? NaN;
}

export function computeMedianAndP95(times: readonly number[]) {
  return [0.5, 0.95].map((fraction) => computeQuantile(times, fraction));
}
