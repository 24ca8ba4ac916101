import { getLocalName } from './names.js';

const MAX_PART_COUNT = 3;
const MAX_PART_LENGTH = 60;
/** Matches `Brno` and `2010_World_Cup`, but not `row-7`, `Q42` or a UUID. */
const READABLE_ID = /^\D+$|\p{L}{2}[_ ]\p{L}{2}/u;

/** Whether `id` is readable enough to serve as a label. */
export function isReadableId(id: string): boolean {
  return !id.startsWith('_:') && READABLE_ID.test(getLocalName(id));
}

/**
 * Joins up to `MAX_PART_COUNT` of `texts` into one line. Purely alphabetic texts come first, the longest of them first.
 */
export function buildCaption(texts: readonly string[]): string | undefined {
  const parts = [...new Set(texts.map((text) => text.trim()))]
    .filter((text) => text !== '')
    .map((text) => ({ text, rank: rankCaptionPart(text) }))
    .sort((a, b) => a.rank - b.rank || b.text.length - a.text.length)
    .slice(0, MAX_PART_COUNT);
  return parts.length > 0 ? parts.map(({ text }) => truncatePart(text)).join(' · ') : undefined;
}

function rankCaptionPart(text: string): number {
  if (text.length > MAX_PART_LENGTH || !/\p{L}/u.test(text)) return 2;
  return Number(/[\d@/]/.test(text));
}

function truncatePart(text: string): string {
  // Truncation must not split a surrogate pair.
  return text.length > MAX_PART_LENGTH ? `${text.slice(0, MAX_PART_LENGTH).replace(/\p{Surrogate}$/u, '')}…` : text;
}
