import { formatMarkdownTable, formatNumber } from '../support/tables.js';
import { type Benchmark, type Column, COLUMNS, type Timing } from './benchmark.js';

export type Timings = Partial<Record<Column, Timing | 'failed'>>;

export function formatDuration(milliseconds: number) {
  return milliseconds < 1000 ? `${formatNumber(milliseconds)} ms` : `${formatNumber(milliseconds / 1000)} s`;
}

const formatRatio = (ratio: number) => `${ratio.toFixed(ratio < 1 ? 2 : ratio < 10 ? 1 : 0)}×`;

function formatCells({ name, baseline, sizeDivisor, minSize }: Benchmark, timings: Timings) {
  const all = COLUMNS.map((column) => timings[column]);
  const measured = all.map((timing) => (timing === 'failed' ? undefined : timing));
  const [, usual, tenfold] = measured;
  const withBaseline = measured.flatMap((timing) =>
    timing?.baseline ? [{ ...timing, baseline: timing.baseline }] : [],
  );
  const sizes = [minSize && `tiny: ${minSize}`, sizeDivisor && `larger sizes ÷ ${sizeDivisor}`]
    .filter(Boolean)
    .join('; ');
  return [
    sizes ? `${name} (${sizes})` : name,
    ...all.map((timing) => (typeof timing === 'object' ? formatDuration(timing.kgfuse) : (timing ?? ''))),
    usual && tenfold ? formatRatio(tenfold.kgfuse / usual.kgfuse) : '',
    baseline,
    withBaseline.map((timing) => formatDuration(timing.baseline)).join(' / '),
    withBaseline.map((timing) => formatRatio(timing.kgfuse / timing.baseline)).join(' / '),
  ];
}

export function formatReport(results: ReadonlyMap<Benchmark, Timings>, sizes: Record<Column, number>) {
  const inputs = [
    `Tiny: ${sizes.tiny}`,
    `Usual: ${formatNumber(sizes.usual)}`,
    `Ten times: ${formatNumber(sizes.tenfold)}`,
  ];
  return formatMarkdownTable(
    ['What', ...inputs, 'Growth', 'Baseline or peer', 'Its times', 'Ours ÷ its'],
    [...results].map(([benchmark, timings]) => formatCells(benchmark, timings)),
  );
}
