import { InputError } from '../common/errors.js';
import type { IdPair } from '../graph/model/knowledge-graph.js';
import { type CuratedMapping, deniesIdentity, isNonExactVerdict, isSeed } from '../graph/model/labels.js';
import type { Side } from '../graph/model/side.js';
import { type CheckedSeeds, checkSeedCardinality, type IdSets } from '../graph/seeds.js';
import { type Source, toSource } from './io/source.js';
import {
  deduplicateVerdicts,
  dropConflictingRecords,
  selectKnownRecords,
  selectReliableRecords,
} from './links/filter-records.js';
import { selectEffectiveRecords } from './links/history.js';
import type { LinkOptions, LinkRecord, LinkRecordList } from './links/link-records.js';
import { readLinkRecords } from './read-link-records.js';

export interface SeedOptions extends Omit<LinkOptions, 'ids'> {
  /** The sides whose entities have at most one match, by default both. Seeds that violate this cause a warning. */
  readonly uniqueSides?: readonly Side[];
}

/** The constraints that a seed file imposes on a run. Only a decision history has `confirmed` pairs. */
export interface SeedFile extends CheckedSeeds {
  readonly confirmed: IdPair[];
  /** Includes the broad, narrow and close matches. */
  readonly rejected: IdPair[];
  readonly curatedMappings: CuratedMapping[];
  readonly noCounterpart: Record<Side, string[]>;
}

/**
 * Reads the usable records of a seed file, validated against the entity `ids` of both graphs. A history keeps all its
 * records except those with an unknown id, which are returned in `unknownRecords`.
 */
export async function readSeedRecords(
  source: Source,
  ids: IdSets,
  options: SeedOptions,
): Promise<LinkRecordList & { unknownRecords: LinkRecord[] }> {
  const list = await readLinkRecords(source, { encoding: options.encoding, metadata: options.metadata, ids });
  return selectSeedRecords(list, source, ids, options);
}

/** Like `readSeedRecords`, for a `list` that was read from `source`. */
export function selectSeedRecords(
  list: LinkRecordList,
  source: Source,
  ids: IdSets,
  options: Pick<SeedOptions, 'uniqueSides'>,
): LinkRecordList & { unknownRecords: LinkRecord[] } {
  const reliable = selectReliableRecords(list.records, source, 'seeds');
  if (reliable.records.every(({ verdict }) => verdict === 'UNSURE') && !list.isHistory)
    throw createNoSeedsError(source, list, reliable.warnings);
  const known = selectKnownRecords(list.isHistory ? list.records : deduplicateVerdicts(reliable.records), ids, source);
  const { records, warnings } = list.isHistory
    ? { ...known, warnings: [] }
    : dropConflictingRecords(known.records, source);
  const matches = deduplicateVerdicts(selectEffectiveRecords({ ...list, records })).filter(
    ({ verdict }) => verdict === 'SAME',
  );
  const matchWarnings = [
    ...(matches.length === 0 ? [`${source.name}: it contains no match, so the alignment has no seeds`] : []),
    ...checkSeedCardinality(toIdPairs(matches), source.name, options.uniqueSides),
  ];
  const usableRecords = new Set(records);
  const unknownRecords = list.isHistory ? list.records.filter((record) => !usableRecords.has(record)) : [];
  return {
    ...list,
    records,
    unknownRecords,
    warnings: [...list.warnings, ...reliable.warnings, ...known.warnings, ...warnings, ...matchWarnings],
  };
}

/** The cause is taken from `list.warnings` and `skipWarnings`. */
function createNoSeedsError({ name }: Source, list: LinkRecordList, skipWarnings: readonly string[]): InputError {
  const causes = [...list.warnings, ...skipWarnings].map((warning) => warning.slice(`${name}: `.length));
  const defaultCause = list.records.length === 0 ? 'it has a header and no links' : 'no row is a match or a rejection';
  return new InputError(
    `${name}: no usable seed: ${causes.join('; ') || defaultCause}. To align without seeds, omit the file`,
  );
}

/**
 * Reads a seed file in any link format, and groups its effective records by verdict.
 * @param ids The entity ids of both graphs. Records with other ids are skipped with a warning.
 */
export async function readSeeds(file: string | Source, ids: IdSets, options: SeedOptions = {}): Promise<SeedFile> {
  const list = await readSeedRecords(toSource(file), ids, options);
  const effectiveRecords = deduplicateVerdicts(selectEffectiveRecords(list));
  const filterByVerdict = (expectedVerdict: LinkRecord['verdict']): LinkRecord[] =>
    effectiveRecords.filter(({ verdict }) => verdict === expectedVerdict);
  const listUnmatchableIds = (side: Side): string[] =>
    filterByVerdict('NO_COUNTERPART').flatMap((record) => record[side] ?? []);
  return {
    seeds: toIdPairs(filterByVerdict('SAME').filter(isSeed)),
    confirmed: toIdPairs(filterByVerdict('SAME').filter((record) => !isSeed(record))),
    rejected: toIdPairs(effectiveRecords.filter(({ verdict }) => deniesIdentity(verdict))),
    curatedMappings: effectiveRecords.flatMap((record) => toCuratedMapping(record) ?? []),
    noCounterpart: { left: listUnmatchableIds('left'), right: listUnmatchableIds('right') },
    warnings: list.warnings,
  };
}

function toCuratedMapping({
  left,
  right,
  verdict,
  isManual,
  author,
  createdAt,
  note,
}: LinkRecord): CuratedMapping | undefined {
  const isCurated = isNonExactVerdict(verdict) || (verdict === 'SAME' && (isManual === true || author !== undefined));
  return isCurated && left !== null && right !== null
    ? { left, right, verdict, author, createdAt, note, isManual }
    : undefined;
}

function toIdPairs(records: readonly LinkRecord[]): IdPair[] {
  return records.map(({ left, right }) => [left ?? '', right ?? '']);
}
