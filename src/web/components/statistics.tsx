import type { CSSProperties, ReactNode } from 'react';
import type { Tone } from './badge';
import { formatCount, formatPercent } from './format';

export function Probability({ value }: { value: number }): ReactNode {
  return (
    <span className="probability" style={{ '--fraction': value } as CSSProperties}>
      {formatPercent(value)}
    </span>
  );
}

export function Statistic({ label, value, note }: { label: ReactNode; value: string; note?: ReactNode }): ReactNode {
  return (
    <div className="statistic">
      <dt>{label}</dt>
      <dd className="value">{value}</dd>
      {note && <dd className="muted small">{note}</dd>}
    </div>
  );
}

/** A stacked bar with a legend. Each segment is a name, a count and a tone. */
export function StackedBar({ segments }: { segments: readonly (readonly [string, number, Tone])[] }): ReactNode {
  return (
    <div className="stacked-bar">
      <div className="bar">
        {segments.map(
          ([name, count, tone]) => count > 0 && <span key={name} className={tone} style={{ flexGrow: count }} />,
        )}
      </div>
      <dl>
        {segments.map(([name, count, tone]) => (
          <div key={name} className={tone}>
            <dt>{name}</dt>
            <dd>{formatCount(count)}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
