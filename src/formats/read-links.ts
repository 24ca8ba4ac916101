import type { IdPair } from '../graph/model/knowledge-graph.js';
import { deniesIdentity } from '../graph/model/labels.js';
import type { Source } from './io/source.js';
import { selectEffectiveRecords } from './links/history.js';
import { encodePairKey, type LinkOptions, type LinkRecord, type LinkRecordList } from './links/link-records.js';
import { orientSymmetricRecords } from './links/orientation.js';
import { readLinkRecords } from './read-link-records.js';

/** A link read from a file. `probability` and `match` are absent if the file states the link without a score. */
export interface ListedLink {
  readonly left: string;
  readonly right: string;
  readonly probability?: number;
  readonly match?: boolean;
}

export interface LinkFile {
  readonly links: ListedLink[];
  readonly warnings: string[];
}

/** Reads the matches and candidates from a link file of any format. Rejections and non-exact matches are omitted. */
export async function readLinks(file: string | Source, options: LinkOptions = {}): Promise<LinkFile> {
  return (await readLinkFiles([file], options))[0];
}

/**
 * Reads several link files about the same two graphs.
 * @param knownPairs Orients the records of formats that do not distinguish left from right. If it is empty, the first
 * file that does distinguish them is used, or else the first file.
 */
export async function readLinkFiles(
  files: readonly (string | Source)[],
  options: LinkOptions,
  knownPairs: readonly IdPair[] = [],
): Promise<LinkFile[]> {
  const lists: LinkRecordList[] = [];
  for (const file of files) lists.push(await readLinkRecords(file, options));
  const hasSymmetricRecords = ({ records }: LinkRecordList): boolean => records.some(({ isSymmetric }) => isSymmetric);
  const knownList: LinkRecordList = { records: knownPairs.map(([left, right]) => ({ left, right })), warnings: [] };
  const referenceList =
    [knownList, ...lists].find((list) => list.records.length > 0 && !hasSymmetricRecords(list)) ?? lists[0];
  const orientList = (list: LinkRecordList): LinkRecord[] => {
    if (options.ids || !hasSymmetricRecords(list)) return selectEffectiveRecords(list);
    const records = deduplicateSymmetricRecords(referenceList.records);
    if (list === referenceList) return records;
    const idSets = {
      left: new Set(records.map(({ left }) => left)),
      right: new Set(records.map(({ right }) => right)),
    };
    return deduplicateSymmetricRecords(orientSymmetricRecords(list.records, idSets));
  };
  return lists.map((list) => ({ links: toListedLinks(orientList(list)), warnings: list.warnings }));
}

/** RDF often states a link in both directions, and SSSOM once per justification. */
function deduplicateSymmetricRecords(records: readonly LinkRecord[]): LinkRecord[] {
  const seenKeys = new Set<string>();
  return records.filter(({ left, right, verdict, isSymmetric }) => {
    if (!isSymmetric) return true;
    const key = `${verdict} ${getCanonicalPairKey({ left, right, isSymmetric })}`;
    return !seenKeys.has(key) && Boolean(seenKeys.add(key));
  });
}

function getCanonicalPairKey({ left, right, isSymmetric }: LinkRecord): string {
  return encodePairKey(isSymmetric && (left ?? '') > (right ?? '') ? { left: right, right: left } : { left, right });
}

function toListedLinks(records: readonly LinkRecord[]): ListedLink[] {
  const rejectedKeys = new Set(records.filter(({ verdict }) => deniesIdentity(verdict)).map(getCanonicalPairKey));
  const links: ListedLink[] = [];
  for (const record of records) {
    const { left, right, verdict, probability } = record;
    if (left === null || right === null || verdict === 'UNSURE') continue;
    if (rejectedKeys.size > 0 && rejectedKeys.has(getCanonicalPairKey(record))) continue;
    links.push(verdict && probability === undefined ? { left, right } : { left, right, probability, match: !!verdict });
  }
  return links;
}
