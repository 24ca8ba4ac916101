import { isNonExactVerdict } from '../graph/model/labels.js';
import type { IdSets } from '../graph/seeds.js';
import { getFormatExtension } from './io/file-extensions.js';
import { withFileContext } from './io/parse-error.js';
import { type Source, toSource } from './io/source.js';
import { getLinkReader } from './link-formats.js';
import {
  encodePairKey,
  isKnownId,
  type LinkOptions,
  type LinkRecord,
  type LinkRecordList,
} from './links/link-records.js';
import { orientRejections, orientSymmetricRecords } from './links/orientation.js';

/** Reads a file of links or decisions in any format. With `options.ids`, records are oriented to fit the two graphs. */
export async function readLinkRecords(file: string | Source, options: LinkOptions = {}): Promise<LinkRecordList> {
  const source = toSource(file);
  return withFileContext(source, async () => {
    const readFile = getLinkReader(getFormatExtension(source.name));
    const list = dropWeakRejections(await readFile(source, options));
    const undoRecord = list.isHistory ? undefined : list.records.find(({ verdict }) => verdict === 'UNDO');
    if (undoRecord) throw new Error(`line ${undoRecord.line}: only a history may contain an UNDO`);
    const { ids } = options;
    if (!ids) return list;
    const normalized = list.records.map((record) => normalizeUnicodeIds(ids, record));
    if (list.isHistory) return { ...list, records: normalized };
    return { ...list, records: dropImpliedRejections(orientRejections(orientSymmetricRecords(normalized, ids), ids)) };
  });
}

/** A broad, narrow or close match implies that its pair is DIFFERENT, so a file that states both has no conflict. */
function dropImpliedRejections(records: LinkRecord[]): LinkRecord[] {
  const nonExactPairs = new Set(records.filter(({ verdict }) => isNonExactVerdict(verdict)).map(encodePairKey));
  return records.filter((record) => record.verdict !== 'DIFFERENT' || !nonExactPairs.has(encodePairKey(record)));
}

/**
 * Equivalent classes are also subclasses of each other, so such a relation rejects a pair only if no reviewed match
 * contradicts it.
 */
function dropWeakRejections(list: LinkRecordList): LinkRecordList {
  if (!list.records.some(({ isWeakRejection }) => isWeakRejection)) return list;
  const matches = list.records.filter(
    (record) => record.verdict === 'SAME' && !record.isPredicted && !record.isAutomatic,
  );
  const matchedPairs = new Set(matches.map(encodePairKey));
  const isMatched = ({ left, right, isSymmetric }: LinkRecord): boolean =>
    matchedPairs.has(encodePairKey({ left, right })) ||
    (isSymmetric === true && matchedPairs.has(encodePairKey({ left: right, right: left })));
  return { ...list, records: list.records.filter((record) => !(record.isWeakRejection && isMatched(record))) };
}

/** Replaces each unknown id by its NFC or NFD form if a graph has that form: systems differ in how they encode é. */
function normalizeUnicodeIds(ids: IdSets, record: LinkRecord): LinkRecord {
  const [left, right] = [record.left, record.right].map((id) =>
    id === null || isKnownId(id, ids)
      ? id
      : ([id.normalize('NFC'), id.normalize('NFD')].find((form) => isKnownId(form, ids)) ?? id),
  );
  return left === record.left && right === record.right ? record : { ...record, left, right };
}
