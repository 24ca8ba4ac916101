import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useRef } from 'react';
import type { PaginatedQuery } from '../api/paginated-query';
import { QueryResult } from './alerts';

const PREFETCH_ROW_COUNT = 100;

interface VirtualListProps<Item> {
  readonly label: string;
  readonly items: readonly Item[];
  readonly rowHeight?: number;
  readonly onNearEnd?: () => void;
  readonly children: (item: Item) => ReactNode;
}

/** Fills its parent, and renders only the visible rows. `rowHeight` is in pixels. */
export function VirtualList<Item>({
  label,
  items,
  rowHeight = 36,
  onNearEnd,
  children,
}: VirtualListProps<Item>): ReactNode {
  const scrollerRef = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scrollerRef.current,
    estimateSize: () => rowHeight,
    overscan: 8,
    useFlushSync: false,
  });
  const rows = virtualizer.getVirtualItems();
  const isNearEnd = (rows.at(-1)?.index ?? -Infinity) + PREFETCH_ROW_COUNT >= items.length;
  useEffect(() => {
    if (isNearEnd) onNearEnd?.();
  }, [isNearEnd, onNearEnd]);
  return (
    <div className="virtual-list" ref={scrollerRef} role="region" aria-label={label} tabIndex={0}>
      <ul style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ index, start }) => (
          <li key={index} style={{ height: rowHeight, top: start }}>
            {children(items[index])}
          </li>
        ))}
      </ul>
    </div>
  );
}

interface PagedListProps<Item> extends Omit<VirtualListProps<Item>, 'items' | 'onNearEnd'> {
  readonly pages: PaginatedQuery<Item>;
  readonly empty: ReactNode;
}

export function PagedList<Item>({ pages, empty, ...listProps }: PagedListProps<Item>): ReactNode {
  const onNearEnd =
    pages.hasNextPage && !pages.isFetching ? () => void pages.fetchNextPage({ cancelRefetch: false }) : undefined;
  return (
    <QueryResult query={pages}>
      {({ items }) => (items.length === 0 ? empty : <VirtualList {...listProps} items={items} onNearEnd={onNearEnd} />)}
    </QueryResult>
  );
}
