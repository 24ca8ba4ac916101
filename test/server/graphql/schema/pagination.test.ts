import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareSortKeys } from '../../../../src/domain/review/sort-key.js';
import {
  type Page,
  paginateArray,
  paginateBySortKey,
  paginateFiltered,
} from '../../../../src/server/graphql/schema/common/pagination.js';

type Paginator = (args: object) => Page<number> | Promise<Page<number>>;

async function readAllPages(paginate: Paginator, size: number, isBackward: boolean, afterEachPage = () => {}) {
  const pages: number[][] = [];
  for (let cursor: string | undefined, hasMore = true; hasMore; afterEachPage()) {
    const { edges, pageInfo } = await paginate(
      isBackward ? { last: size, before: cursor } : { first: size, after: cursor },
    );
    pages.push(edges.map(({ node }) => node));
    [cursor, hasMore] = isBackward
      ? [pageInfo.startCursor, pageInfo.hasPreviousPage]
      : [pageInfo.endCursor, pageInfo.hasNextPage];
  }
  return (isBackward ? pages.reverse() : pages).flat();
}

const scoresArbitrary = fc.array(fc.constantFrom(0, 1e-9, 0.25, 1, Number.MAX_VALUE), { maxLength: 30 });
const pageSizeArbitrary = fc.integer({ min: 1, max: 8 });

test('every kind of pagination returns each item once, forwards and backwards', () =>
  fc.assert(
    fc.asyncProperty(scoresArbitrary, pageSizeArbitrary, fc.boolean(), async (scores, size, isBackward) => {
      const sortedItems = scores.map((score, tiebreaker) => ({ score, tiebreaker })).sort(compareSortKeys);
      const filteredIndexes = [...scores.keys()].filter((index) => index >= 2 && scores[index] > 0.1);
      const end = Math.max(2, scores.length);
      const cases: [Paginator, number[]][] = [
        [(args) => paginateArray(args, scores), scores],
        [(args) => paginateFiltered(args, { start: 2, end }, (index) => scores[index] > 0.1, Number), filteredIndexes],
        [
          (args) => paginateBySortKey(args, sortedItems, ({ tiebreaker }) => tiebreaker),
          sortedItems.map(({ tiebreaker }) => tiebreaker),
        ],
      ];
      for (const [paginate, expected] of cases) {
        expect(await readAllPages(paginate, size, isBackward)).toEqual(expected);
        expect((await paginate({ first: 0 })).count()).toBe(expected.length);
      }
    }),
  ));

test('a cursor stays valid when the items that were read are removed from the list', () =>
  fc.assert(
    fc.asyncProperty(scoresArbitrary, pageSizeArbitrary, async (scores, size) => {
      const sortedItems = scores.map((score, tiebreaker) => ({ score, tiebreaker })).sort(compareSortKeys);
      const expected = sortedItems.map(({ tiebreaker }) => tiebreaker);
      const paginate: Paginator = (args) => paginateBySortKey(args, sortedItems, ({ tiebreaker }) => tiebreaker);
      expect(await readAllPages(paginate, size, false, () => void sortedItems.splice(0, size))).toEqual(expected);
    }),
  ));
