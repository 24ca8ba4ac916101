import { getOrCreate } from '../../common/memoize.js';
import { deniesIdentity, isNonExactVerdict } from '../../graph/model/labels.js';
import { filterKnownIds, type IdSets } from '../../graph/seeds.js';
import type { Source } from '../io/source.js';
import { describeRecordLocation, encodePairKey, type LinkRecord } from './link-records.js';

export interface FilteredRecords {
  readonly records: LinkRecord[];
  readonly warnings: string[];
}

/**
 * Keeps the first record for each pair and verdict, or with `perAuthor` for each author too. Records without a verdict
 * are dropped.
 */
export function deduplicateVerdicts(records: readonly LinkRecord[], { perAuthor = false } = {}): LinkRecord[] {
  const firstRecordByKey = new Map<string, LinkRecord>();
  for (const record of records) {
    const key =
      record.verdict && record.verdict + encodePairKey(record) + (perAuthor ? `\0${record.author ?? ''}` : '');
    if (key && !firstRecordByKey.has(key)) firstRecordByKey.set(key, record);
  }
  return [...firstRecordByKey.values()];
}

/**
 * Keeps the records whose entities are in `ids`. Throws if there are none, or if the columns are swapped.
 * @param noun What a record is called in messages.
 */
export function selectKnownRecords(
  records: readonly LinkRecord[],
  ids: IdSets,
  { name }: Source,
  noun = 'seed',
): FilteredRecords {
  const { known, warnings } = filterKnownIds(records, ({ left, right }) => [left, right], ids, name, noun);
  return { records: known, warnings };
}

/**
 * Resolves contradictions within a seed file: a rejection overrides a match of the same pair, a match overrides
 * NO_COUNTERPART, and the first of a pair's non-exact verdicts overrides the others.
 */
export function dropConflictingRecords(records: readonly LinkRecord[], { name }: Source): FilteredRecords {
  const rejectedKeys = new Set(records.filter(({ verdict }) => deniesIdentity(verdict)).map(encodePairKey));
  const isRejected = (record: LinkRecord): boolean =>
    rejectedKeys.size > 0 && !deniesIdentity(record.verdict) && rejectedKeys.has(encodePairKey(record));
  const matches = records.filter((record) => record.verdict === 'SAME' && !isRejected(record));
  const [matchedLeftIds, matchedRightIds] = [
    new Set(matches.map(({ left }) => left)),
    new Set(matches.map(({ right }) => right)),
  ];
  const contradictsMatch = ({ verdict, left, right }: LinkRecord): boolean =>
    verdict === 'NO_COUNTERPART' && (matchedLeftIds.has(left) || matchedRightIds.has(right));
  const nonExactRecords = records.filter(({ verdict }) => isNonExactVerdict(verdict));
  const firstNonExactRecords = new Map(nonExactRecords.toReversed().map((record) => [encodePairKey(record), record]));
  const contradictsRelation = (record: LinkRecord): boolean =>
    isNonExactVerdict(record.verdict) && firstNonExactRecords.get(encodePairKey(record)) !== record;
  const formatWarning = (dropped: readonly LinkRecord[], description: string): string[] =>
    dropped
      .slice(0, 1)
      .map((first) => `${name}: skipped ${dropped.length} ${description}, such as ${describeRecordLocation(first)}`);
  return {
    records: records.filter(
      (record) => !isRejected(record) && !contradictsMatch(record) && !contradictsRelation(record),
    ),
    warnings: [
      ...formatWarning(records.filter(isRejected), 'that the file also rejects'),
      ...formatWarning(records.filter(contradictsMatch), 'NO_COUNTERPART rows for entities that the file also matches'),
      ...formatWarning(records.filter(contradictsRelation), 'whose pair already has another relation in the file'),
    ],
  };
}

/**
 * What a file is read for. Seeds may come from another matcher, because a run validates them. Decisions are never
 * validated.
 */
export type ImportPurpose = 'seeds' | 'decisions' | 'confirming predictions';

/** Keeps the records that have a verdict, except the matches that are too uncertain for `purpose`. */
export function selectReliableRecords(
  records: readonly LinkRecord[],
  { name }: Source,
  purpose: ImportPurpose,
): FilteredRecords {
  const findSkipReason = (record: LinkRecord): string | undefined => {
    if (!record.verdict)
      return record.probability === undefined ? 'rows that state neither a match nor a rejection' : undefined;
    if (record.verdict !== 'SAME' || purpose === 'confirming predictions') return undefined;
    if (record.isPredicted || (record.isAutomatic && purpose === 'decisions'))
      return 'predicted matches that nobody has reviewed';
    return record.hasLowConfidence ? 'matches with a confidence of 0.5 or less' : undefined;
  };
  const reliable: LinkRecord[] = [];
  const skipped = new Map<string, LinkRecord[]>();
  for (const record of records) {
    const reason = findSkipReason(record);
    if (reason) getOrCreate(skipped, reason, () => []).push(record);
    else if (record.verdict) reliable.push(record);
  }
  const hint = `. To use one, give it the verdict SAME in a table${purpose === 'decisions' ? ', or set confirmMatches (--confirm-matches) to confirm all' : ''}`;
  const warnings = [...skipped].map(
    ([reason, { length, 0: first }]) =>
      `${name}: skipped ${length} ${reason}, such as ${describeRecordLocation(first)}${first.verdict ? hint : ''}`,
  );
  return { records: reliable, warnings };
}
