import type { ReactNode } from 'react';
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from 'recharts';
import { formatCount } from '../../components/format';
import { getGraphColour } from '../../components/names';
import { Card } from '../../components/page-layout';
import { AXIS, CHART_HEIGHT, formatCompactNumber, GRID, MARGIN, TOOLTIP } from './chart-style';
import type { Run } from './run-query';

interface Props {
  readonly runs: readonly { readonly name: string; readonly history: Run['history'] }[];
  /** Reserves space for the remaining rounds, so that the curve grows to the right. */
  readonly isLive?: boolean;
}

/** Matches and loss by round. Each chart has one line for each run. */
export function TrainingCurves(props: Props): ReactNode {
  return (
    <div className="columns">
      <TrainingCurve {...props} metric="matches" title="Aligned pairs" />
      <TrainingCurve {...props} metric="loss" title="Loss" />
    </div>
  );
}

function TrainingCurve({
  runs,
  isLive,
  metric,
  title,
}: Props & { metric: 'matches' | 'loss'; title: string }): ReactNode {
  const roundCount = Math.max(
    0,
    ...runs.map(({ history }) => (isLive ? (history.at(-1)?.rounds ?? 0) : history.length)),
  );
  const points = Array.from({ length: roundCount }, (_, index) => ({
    round: index + 1,
    ...Object.fromEntries(runs.map(({ name, history }) => [name, history.at(index)?.[metric]])),
  }));
  const hasValues = runs.some(({ history }) => history.some((round) => round[metric] !== null));
  return (
    <Card title={title} aside={<span className="muted small">By round</span>}>
      {hasValues ? (
        <LineChart
          responsive
          height={CHART_HEIGHT}
          width="100%"
          data={points}
          margin={MARGIN}
          aria-label={`${title} by round`}
        >
          <CartesianGrid {...GRID} />
          <XAxis {...AXIS} dataKey="round" />
          <YAxis
            {...AXIS}
            width={52}
            niceTicks="snap125"
            tickFormatter={formatCompactNumber}
            allowDecimals={metric === 'loss'}
          />
          <Tooltip
            {...TOOLTIP}
            labelFormatter={(round) => `Round ${Number(round)}`}
            formatter={(value) => formatCount(Number(value))}
          />
          {runs.map(({ name }, index) => {
            const colour = runs.length > 1 ? getGraphColour(index) : 'var(--accent)';
            const dot = { r: 2, fill: colour };
            return (
              <Line
                key={name}
                dataKey={name}
                stroke={colour}
                strokeWidth={2}
                dot={dot}
                connectNulls
                isAnimationActive={false}
              />
            );
          })}
        </LineChart>
      ) : (
        <p className="chart-placeholder" style={{ height: CHART_HEIGHT }}>
          {roundCount === 0 ? 'The curve starts after the first round.' : 'No round has had examples to train on.'}
        </p>
      )}
    </Card>
  );
}
