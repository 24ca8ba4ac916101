import type { DefaultConnectionArguments } from '@pothos/plugin-relay';
import { InputError } from '../../../../common/errors.js';
import { andThen, awaitAll, type MaybePromise } from '../../../../common/maybe-promise.js';
import { listSliceIndexes, type Slice } from '../../../../domain/model/keys.js';
import { compareSortKeys, countKeysBefore, type SortKey } from '../../../../domain/review/sort-key.js';
import { clamp } from './ranges.js';

/** One page of a Relay connection. */
export interface Page<Node> {
  /** Returns `totalCount`, which may take a scan. It is called only if the client selects that field. */
  readonly count: () => number;
  readonly edges: { cursor: string; node: Node }[];
  readonly pageInfo: { hasNextPage: boolean; hasPreviousPage: boolean; startCursor?: string; endCursor?: string };
}

type PageArguments = DefaultConnectionArguments;

/** The indexes from `start` up to but excluding `end`. */
interface IndexRange {
  readonly start: number;
  readonly end: number;
}

const DEFAULT_PAGE_SIZE = 20;
export const MAX_PAGE_SIZE = 1000;

/** Paginates an immutable list of `count` items. A cursor is an offset. */
export function paginateByOffset<Node>(
  args: PageArguments,
  count: number,
  readSlice: (slice: Slice) => MaybePromise<readonly Node[]>,
): MaybePromise<Page<Node>> {
  const { start, end } = limitToPageSize(args, applyIndexCursors(args, { start: 0, end: count }));
  return andThen(start < end ? readSlice({ offset: start, limit: end - start }) : [], (nodes) => {
    const edges = nodes.map((node, index) => ({ cursor: String(start + index), node }));
    return createPage(edges, () => count, start > 0, end < count);
  });
}

export function paginateArray<Node>(args: PageArguments, items: readonly Node[]): MaybePromise<Page<Node>> {
  return paginateByOffset(args, items.length, ({ offset, limit }) => items.slice(offset, offset + limit));
}

/** Like `paginateArray`, but converts only the items of the page to nodes. */
export function paginateMapped<Item, Node>(
  args: PageArguments,
  items: ArrayLike<Item>,
  getNode: (item: Item) => MaybePromise<Node>,
): MaybePromise<Page<Node>> {
  return paginateByOffset(args, items.length, (slice) =>
    awaitAll(listSliceIndexes(slice).map((index) => getNode(items[index]))),
  );
}

/**
 * Paginates the indexes in `range` that satisfy `isIncluded`. A cursor is an index, so it stays valid when items start
 * or stop matching.
 * @param isIncluded Undefined includes every index, and makes the count constant-time.
 */
export function paginateFiltered<Node>(
  args: PageArguments,
  range: IndexRange,
  isIncluded: ((index: number) => boolean) | undefined,
  getNode: (index: number) => Node,
): Page<Node> {
  /** Returns up to `limit` included indexes, in the order of the scan. */
  const scan = ({ start, end }: IndexRange, limit: number, isBackward = false): number[] => {
    const indexes: number[] = [];
    const step = isBackward ? -1 : 1;
    for (
      let index = isBackward ? end - 1 : start;
      index >= start && index < end && indexes.length < limit;
      index += step
    )
      if (isIncluded?.(index) ?? true) indexes.push(index);
    return indexes;
  };

  let { start, end } = applyIndexCursors(args, range);
  const pageSize = validatePageSize(getRequestedPageSize(args));
  const isBackward = isBackwardPagination(args);
  const indexes = scan({ start, end }, pageSize, isBackward);
  // A full page stops the scan early, so [start, end) shrinks to the part that was scanned.
  if (indexes.length === pageSize) {
    const lastIndex = indexes.at(-1);
    if (isBackward) start = lastIndex ?? end;
    else end = lastIndex === undefined ? start : lastIndex + 1;
  }
  if (isBackward) indexes.reverse();

  const edges = indexes.map((index) => ({ cursor: String(index), node: getNode(index) }));
  const count = (): number => (isIncluded ? scan(range, Infinity).length : range.end - range.start);
  const hasPreviousPage = scan({ start: range.start, end: start }, 1, true).length > 0;
  const hasNextPage = scan({ start: end, end: range.end }, 1).length > 0;
  return createPage(edges, count, hasPreviousPage, hasNextPage);
}

/**
 * Keyset pagination. A cursor is a sort key, so it stays valid when other items are added, removed or reordered.
 * @param items Sorted by `compareSortKeys`.
 */
export function paginateBySortKey<Item extends SortKey, Node>(
  args: PageArguments,
  items: readonly Item[],
  getNode: (item: Item) => MaybePromise<Node>,
): MaybePromise<Page<Node>> {
  const { after, before } = args;
  const count = items.length;
  const getSuccessor = ({ score, tiebreaker }: SortKey): SortKey => ({ score, tiebreaker: tiebreaker + 1 });
  const { start, end } = limitToPageSize(args, {
    start: after ? countKeysBefore(items, getSuccessor(parseSortKeyCursor(after))) : 0,
    end: before ? countKeysBefore(items, parseSortKeyCursor(before)) : count,
  });
  const pageItems = items.slice(start, end);
  return andThen(awaitAll(pageItems.map(getNode)), (nodes) => {
    const edges = pageItems.map(({ score, tiebreaker }, index) => ({
      cursor: `${score}:${tiebreaker}`,
      node: nodes[index],
    }));
    return createPage(edges, () => count, start > 0, end < count);
  });
}

/** Paginates a changing set of objects by ascending id. */
export function paginateIds<Node>(
  args: PageArguments,
  ids: readonly number[],
  getNode: (id: number) => MaybePromise<Node>,
): MaybePromise<Page<Node>> {
  const sortKeys = ids.map((id) => ({ score: 0, tiebreaker: id })).sort(compareSortKeys);
  return paginateBySortKey(args, sortKeys, ({ tiebreaker }) => getNode(tiebreaker));
}

/** Like `paginateIds`, for records that are already loaded. */
export function paginateRecords<Node extends { id: number }>(
  args: PageArguments,
  records: readonly Node[],
): MaybePromise<Page<Node>> {
  const recordsById = new Map(records.map((record) => [record.id, record]));
  return paginateIds(args, [...recordsById.keys()], (id) => recordsById.get(id) as Node);
}

export function getRequestedPageSize({ first, last }: PageArguments): number {
  return first ?? last ?? DEFAULT_PAGE_SIZE;
}

export function validatePageSize(size: number): number {
  if (size >= 0 && size <= MAX_PAGE_SIZE) return size;
  throw new InputError(`A page holds from 0 to ${MAX_PAGE_SIZE} items, not ${size}`);
}

export function createPage<Node>(
  edges: Page<Node>['edges'],
  count: () => number,
  hasPreviousPage: boolean,
  hasNextPage: boolean,
): Page<Node> {
  const [startCursor, endCursor] = [edges.at(0)?.cursor, edges.at(-1)?.cursor];
  return { count, edges, pageInfo: { hasNextPage, hasPreviousPage, startCursor, endCursor } };
}

function isBackwardPagination({ first, last }: PageArguments): boolean {
  if (first != null && last != null) throw new InputError('Give either "first" or "last", not both');
  return last != null;
}

/** Returns the prefix of the range that `first` selects, or the suffix that `last` selects. */
function limitToPageSize(args: PageArguments, { start, end }: IndexRange): IndexRange {
  const pageSize = validatePageSize(getRequestedPageSize(args));
  return isBackwardPagination(args)
    ? { start: Math.max(start, end - pageSize), end }
    : { start, end: Math.min(end, start + pageSize) };
}

/** Returns the part of the range between the cursors `after` and `before`. */
function applyIndexCursors({ after, before }: PageArguments, { start, end }: IndexRange): IndexRange {
  return {
    start: after ? clamp(parseIndexCursor(after) + 1, [start, end]) : start,
    end: before ? clamp(parseIndexCursor(before), [start, end]) : end,
  };
}

function parseIndexCursor(cursor: string): number {
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);
  throw createInvalidCursorError(cursor);
}

function parseSortKeyCursor(cursor: string): SortKey {
  const [score, tiebreaker] = /^([^:]+):(\d{1,16})$/.exec(cursor)?.slice(1).map(Number) ?? [];
  if (Number.isFinite(score)) return { score, tiebreaker };
  throw createInvalidCursorError(cursor);
}

function createInvalidCursorError(cursor: string): InputError {
  return new InputError(`"${cursor}" is not a cursor of this list`);
}
