// The formatting that outcome summaries and run diagnoses share.
import { getLocalName, type Labels, selectLabel } from '../../graph/text/names.js';

const MAX_QUOTED_LENGTH = 60;
const MAX_LISTED_ITEMS = 3;

/** Truncates `text`, and quotes it with its control characters escaped. */
export function quoteText(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text);
}

/** Returns an entity's label and id, or only its id if it has no label. */
export function formatEntity(id: string, labels: Labels): string {
  const label = selectLabel(labels, []) ?? id;
  return label === id ? quoteText(id) : `${quoteText(label)} (${getLocalName(id)})`;
}

/** Formats `probability` as a percentage. Only exactly 0 and 1 are shown as 0% and 100%. */
export function formatProbability(probability: number): string {
  if (probability > 0 && probability < 0.001) return 'under 0.1%';
  if (probability > 0.999 && probability < 1) return 'over 99.9%';
  return `${Number((100 * probability).toFixed(1))}%`;
}

/** Formats the user's `threshold` as a percentage, with all its digits. */
export function formatThreshold(threshold: number): string {
  return `${Number((100 * threshold).toPrecision(12))}%`;
}

/** Joins the first distinct `items` as in "a, b and c", with a count of the others. */
export function formatList(items: readonly string[]): string {
  const distinct = [...new Set(items)];
  const omittedCount = distinct.length - MAX_LISTED_ITEMS;
  const listed = omittedCount > 1 ? [...distinct.slice(0, MAX_LISTED_ITEMS), `${omittedCount} more`] : distinct;
  return listed.length > 1 ? `${listed.slice(0, -1).join(', ')} and ${listed[listed.length - 1]}` : listed.join('');
}
