import { type ReactNode, useState } from 'react';
import { formatCount } from './format';

/** Returns the visible items, at first `initialCount` of them, and a button that toggles the rest if there are any. */
export function useTruncatedList<Item>(items: readonly Item[], initialCount: number): [readonly Item[], ReactNode] {
  const [isExpanded, setIsExpanded] = useState(false);
  // The button takes a line, so hiding a single item would save nothing.
  if (items.length <= initialCount + 1) return [items, null];
  return [
    isExpanded ? items : items.slice(0, initialCount),
    <button className="link small" aria-expanded={isExpanded} onClick={() => setIsExpanded(!isExpanded)}>
      {isExpanded ? 'Show fewer' : `Show ${formatCount(items.length - initialCount)} more`}
    </button>,
  ];
}
