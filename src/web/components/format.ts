const countFormat = new Intl.NumberFormat('en');
const dateTimeFormat = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

export function formatCount(count: number | null | undefined): string {
  return count == null ? '–' : countFormat.format(count);
}

export function formatQuantity(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** Formats a `fraction` from 0 to 1. Only exactly 0 and 1 are shown as 0% and 100%. */
export function formatPercent(fraction: number | null | undefined): string {
  if (fraction == null) return '–';
  if (fraction === 0 || fraction === 1) return `${fraction * 100}%`;
  if (fraction > 0.999) return '>99.9%';
  return fraction < 0.001 ? '<0.1%' : `${(fraction * 100).toFixed(1)}%`;
}

export function formatDuration(seconds: number | null | undefined): string {
  if (seconds == null) return '–';
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  const roundedSeconds = Math.round(seconds);
  if (roundedSeconds < 60) return `${roundedSeconds} s`;
  const minutes = Math.floor(roundedSeconds / 60);
  return minutes < 60 ? `${minutes} min ${roundedSeconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function formatDateTime(isoTimestamp: string): string {
  return dateTimeFormat.format(new Date(isoTimestamp));
}

/** The names of one property in the two graphs, or a single name if they are equal. */
export function formatNamePair(left: string, right: string): string {
  return [...new Set([left, right].map(shortenIri))].join(' / ');
}

/** The last segment of an IRI, with the preceding one if the last is a number. Other text is returned unchanged. */
export function shortenIri(name: string): string {
  return /^[a-z][\w+.-]*:\/\/\S+?[/#]((?:[^/#\s]+\/(?=\d+\/?$))?[^/#\s]+)\/?$/i.exec(name)?.[1] ?? name;
}
