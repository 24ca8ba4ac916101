import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { formatCount } from '../../components/format';
import { Card } from '../../components/page-layout';
import { AXIS, formatCompactNumber, GRID, MARGIN, TOOLTIP } from './chart-style';

const HEIGHT = 270;

export function Histogram({ counts, threshold }: { counts: readonly number[]; threshold: number }): ReactNode {
  const [binWidth, thresholdPercent] = [100 / counts.length, Number((threshold * 100).toFixed(2))];
  const bars = counts.map((pairs, index) => {
    const middle = (index + 0.5) * binWidth;
    return { middle, pairs, fill: middle > thresholdPercent ? 'var(--accent)' : 'var(--faint)' };
  });
  // Nearly all pairs are near 0 or 1, so a linear scale would hide the uncertain ones.
  const powers = Array.from({ length: Math.ceil(Math.log10(Math.max(...counts, 2))) + 1 }, (_, power) => 10 ** power);
  const ticks = [0, ...powers];
  const formatBinRange = (middle: unknown): string =>
    `${Number(middle) - binWidth / 2}% to ${Number(middle) + binWidth / 2}%`;
  return (
    <Card title="Undecided pairs by probability" aside={<span className="muted small">Log scale</span>}>
      <BarChart
        responsive
        height={HEIGHT}
        width="100%"
        data={bars}
        margin={{ ...MARGIN, top: 28 }}
        barCategoryGap={1}
        aria-label="Histogram"
      >
        <CartesianGrid {...GRID} />
        <XAxis {...AXIS} dataKey="middle" type="number" domain={[0, 100]} ticks={[0, 25, 50, 75, 100]} unit="%" />
        <YAxis
          {...AXIS}
          width={52}
          scale="symlog"
          domain={[0, Math.max(...powers)]}
          ticks={ticks}
          tickFormatter={formatCompactNumber}
        />
        <Tooltip
          {...TOOLTIP}
          cursor={false}
          labelFormatter={formatBinRange}
          formatter={(value) => formatCount(Number(value))}
        />
        <Bar dataKey="pairs" name="Pairs" radius={[2, 2, 0, 0]} isAnimationActive={false} />
        <ReferenceLine
          x={thresholdPercent}
          stroke="var(--text)"
          strokeDasharray="4 3"
          label={{
            value: `Accepted above ${thresholdPercent}%`,
            position: 'top',
            fill: 'var(--text)',
            fontSize: 11,
            textAnchor: thresholdPercent > 80 ? 'end' : 'middle',
          }}
        />
      </BarChart>
    </Card>
  );
}
