export const CHART_HEIGHT = 200;
export const MARGIN = { top: 20, right: 20, bottom: 0, left: 0 };
export const GRID = { vertical: false, stroke: 'var(--border)' };
export const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--muted)', fontSize: 11 } };
export const TOOLTIP = {
  isAnimationActive: false,
  contentStyle: { background: 'var(--surface)', border: '1px solid var(--border-strong)', borderRadius: 6, padding: 8 },
  itemStyle: { color: 'var(--text)', padding: 0 },
};

const compactFormat = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export function formatCompactNumber(value: number): string {
  return compactFormat.format(value);
}
