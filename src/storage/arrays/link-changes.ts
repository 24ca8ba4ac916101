import { listSliceIndexes, type Slice } from '../../domain/model/keys.js';
import type { Scores } from '../../domain/model/scores.js';
import { compareRows } from '../../graph/changes.js';
import { filterIndexes, gather } from '../../graph/collections/typed-arrays.js';
import type { Database } from '../client/database.js';
import { encodeArrayChunks, loadArray, saveChunks } from './chunks.js';

export const LINK_CHANGE_KINDS = ['new', 'changed', 'gone'] as const;
export type LinkChangeKind = (typeof LINK_CHANGE_KINDS)[number];
export type LinkChangeCounts = Record<`${LinkChangeKind}LinkCount`, number>;

/** A left entity with its match in the previous run and in this one, as entity ids. -1 means no match. */
export type LinkChange = readonly [leftId: number, before: number, after: number];

export function getLinkChangeKind([, before, after]: LinkChange): LinkChangeKind {
  return before < 0 ? 'new' : after < 0 ? 'gone' : 'changed';
}

/**
 * Returns the changes between the matches of two runs, ordered by kind and then by rank.
 * @param options.isUnordered Whether the sides of a pair are arbitrary, so that no match counts as replacing another.
 */
export function compareMatches(previous: Scores, current: Scores, { isUnordered = false } = {}): LinkChange[] {
  const [before, after] = [previous, current].map(({ leftId, rightId, match }) => {
    const matchIndexes = filterIndexes(match.length, (pairIndex) => match[pairIndex] === 1);
    return [gather(leftId, matchIndexes), gather(rightId, matchIndexes)];
  });
  const { removed, added } = compareRows(before, after);
  // An entity may have several matches.
  const removedRightIds = new Map<number, number[]>();
  for (const row of removed)
    removedRightIds.set(before[0][row], [...(removedRightIds.get(before[0][row]) ?? []), before[1][row]]);
  const changes = Array.from(added, (row): LinkChange => [
    after[0][row],
    isUnordered ? -1 : (removedRightIds.get(after[0][row])?.pop() ?? -1),
    after[1][row],
  ]);
  for (const [leftId, rightIds] of removedRightIds) for (const rightId of rightIds) changes.push([leftId, rightId, -1]);
  return LINK_CHANGE_KINDS.flatMap((kind) => changes.filter((change) => getLinkChangeKind(change) === kind));
}

export async function saveLinkChanges(
  database: Database,
  run: number,
  changes: LinkChange[],
): Promise<LinkChangeCounts> {
  await saveChunks(database, encodeArrayChunks([run, 'link changes'], Int32Array.from(changes.flat())));
  const countKind = (kind: LinkChangeKind): number =>
    changes.filter((change) => getLinkChangeKind(change) === kind).length;
  return { newLinkCount: countKind('new'), changedLinkCount: countKind('changed'), goneLinkCount: countKind('gone') };
}

/** Loads a slice of the changes that `saveLinkChanges` stored. It must lie within their count. */
export async function loadLinkChanges(
  database: Database,
  run: number,
  { offset, limit }: Slice,
): Promise<LinkChange[]> {
  const slice = { offset: 3 * offset, limit: 3 * limit };
  const values = await loadArray<Int32Array>(database, [run, 'link changes'], Int32Array, slice);
  return listSliceIndexes({ offset: 0, limit }).map((index) => [
    values[3 * index],
    values[3 * index + 1],
    values[3 * index + 2],
  ]);
}
