import { deniesIdentity, invertVerdict } from '../../graph/model/labels.js';
import type { Side } from '../../graph/model/side.js';
import type { IdSets } from '../../graph/seeds.js';
import { parseMintedIri } from './iris.js';
import { isKnownId, type LinkRecord } from './link-records.js';

/**
 * Assigns the `subject` and `object` of a symmetric statement to left and right. A minted IRI determines its side;
 * otherwise the result `isSymmetric`.
 * @param verdict The verdict from `subject` to `object`. The result has the one from left to right.
 */
export function resolveSides(
  subject: string | null,
  object: string | null,
  verdict: LinkRecord['verdict'],
  ids: IdSets | undefined,
): Pick<LinkRecord, Side | 'verdict' | 'isSymmetric'> {
  const [first, second] = [subject, object].map((iri) => {
    const minted = iri === null ? undefined : parseMintedIri(iri);
    // A graph that was imported from an export has minted IRIs as its actual ids.
    const isVerbatim = !minted || (!isKnownId(minted.id, ids) && isKnownId(iri ?? '', ids));
    return isVerbatim ? { id: iri, scope: undefined } : minted;
  });
  const isSymmetric = ![first, second].some(({ scope }) => scope === 'left' || scope === 'right');
  const record = { left: first.id, right: second.id, verdict, isSymmetric };
  return first.scope === 'right' || second.scope === 'left' ? swapSides(record) : record;
}

/** Returns the record that makes the same assertion with left and right swapped. */
export function swapSides(record: LinkRecord): LinkRecord {
  const { left, right, leftSource, rightSource, verdict } = record;
  const sources = (leftSource ?? rightSource) === undefined ? {} : { leftSource: rightSource, rightSource: leftSource };
  return { ...record, ...sources, left: right, right: left, verdict: invertVerdict(verdict) };
}

/**
 * Swaps left and right in each symmetric record if more of its ids are then in `ids`. Ties follow the majority of the
 * records.
 */
export function orientSymmetricRecords(records: readonly LinkRecord[], ids: IdSets): LinkRecord[] {
  const countKnownIds = (left: string | null, right: string | null): number =>
    Number(left !== null && ids.left.has(left)) + Number(right !== null && ids.right.has(right));
  const directions = records.map(({ left, right, isSymmetric }) =>
    isSymmetric ? Math.sign(countKnownIds(left, right) - countKnownIds(right, left)) : 0,
  );
  const majorityDirection = directions.reduce((sum, direction) => sum + direction, 0);
  return records.map((record, index) =>
    record.isSymmetric && (directions[index] || majorityDirection) < 0 ? swapSides(record) : record,
  );
}

/**
 * Swaps the ids of rejections that are written right to left. Skipping them as unknown would allow their pairs to
 * match.
 */
export function orientRejections(records: LinkRecord[], ids: IdSets): LinkRecord[] {
  const areIdsKnown = (left: string | null, right: string | null): boolean =>
    left !== null && right !== null && ids.left.has(left) && ids.right.has(right);
  const isReversed = ({ left, right }: LinkRecord): boolean => !areIdsKnown(left, right) && areIdsKnown(right, left);
  const matches = records.filter(({ verdict }) => verdict === 'SAME');
  // If most matches are reversed too, the columns are swapped. Leave them, so that validation reports it.
  if (matches.filter(isReversed).length > matches.filter(({ left, right }) => areIdsKnown(left, right)).length)
    return records;
  return records.map((record) => (deniesIdentity(record.verdict) && isReversed(record) ? swapSides(record) : record));
}
