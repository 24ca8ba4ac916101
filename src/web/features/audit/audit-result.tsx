import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { formatPercent, formatQuantity } from '../../components/format';
import { StackedBar, Statistic } from '../../components/statistics';

export const AuditResult = graphql(`
  fragment AuditResult on AuditResult {
    correct wrong unsure open
    precision { value low high sampleSize }
  }
`);

type Result = ResultOf<typeof AuditResult>;

function describeUncertainty(precision: Result['precision'], openCount: number): string {
  if (!precision) return 'Decide its pairs in order to see it';
  const { low, high, sampleSize } = precision;
  if (low === high) return 'Exact, as every match was decided';
  const basis = openCount > 0 ? `, from the first ${formatQuantity(sampleSize, 'pair', 'pairs')}` : '';
  return `${formatPercent(low)} to ${formatPercent(high)}, with 95% confidence${basis}`;
}

export function AuditStatistics({ correct, wrong, unsure, open, precision }: Result): ReactNode {
  return (
    <>
      <dl>
        <Statistic
          label="Measured precision"
          value={formatPercent(precision?.value)}
          note={describeUncertainty(precision, open)}
        />
      </dl>
      <StackedBar
        segments={[
          ['Right', correct, 'success'],
          ['Wrong', wrong, 'error'],
          ['Unsure', unsure, 'warning'],
          ['Open', open, 'neutral'],
        ]}
      />
    </>
  );
}
