import { getErrorMessage } from '../common/errors.js';
import { deniesIdentity } from '../graph/model/labels.js';
import { SIDES } from '../graph/model/side.js';
import type { RecordLookup } from '../graph/record-lookup.js';
import { withFileContext } from './io/parse-error.js';
import { type TextOptions, toSource } from './io/source.js';
import { selectReliableRecords } from './links/filter-records.js';
import { selectEffectiveRecords } from './links/history.js';
import { describeRecordLocation, type LinkRecord } from './links/link-records.js';
import { readLinkRecords } from './read-link-records.js';

/** Pairs of record indexes, in the order of the file. */
export interface RecordLabelFile {
  readonly confirmed: [number, number][];
  readonly rejected: [number, number][];
  readonly warnings: string[];
}

/**
 * Reads the known matches and rejections of a resolution from a file in any link format. A pair with an unknown record
 * is skipped with a warning, since its source may have lost that record.
 */
export async function readRecordLabels(
  file: string,
  lookup: RecordLookup,
  options: TextOptions = {},
): Promise<RecordLabelFile> {
  const source = toSource(file);
  const knownIds = { has: (id: string): boolean => lookup.listSources(id).length > 0 };
  const list = await readLinkRecords(source, { ...options, ids: { left: knownIds, right: knownIds } });
  return withFileContext(source, () => {
    const pairs = list.records.map((record) => findRecordPair(record, lookup));
    const unknownRecords = list.records.filter((_, index) => !pairs[index]);
    const examples = unknownRecords.slice(0, 1).map(describeRecordLocation);
    if (unknownRecords.length > 0 && unknownRecords.length === list.records.length)
      throw new Error(`no pair names two different records of the sources, such as ${examples[0]}`);

    // With record indexes as ids, a history treats a pair as the same in both orientations.
    const records = list.records.flatMap((record, index) => {
      const pair = pairs[index];
      return pair ? { ...record, left: String(pair[0]), right: String(pair[1]) } : [];
    });
    const reliable = selectReliableRecords(selectEffectiveRecords({ ...list, records }), source, 'seeds');
    const toPair = ({ left, right }: LinkRecord): [number, number] => [Number(left), Number(right)];
    return Promise.resolve({
      confirmed: reliable.records.filter(({ verdict }) => verdict === 'SAME').map(toPair),
      rejected: reliable.records.filter(({ verdict }) => deniesIdentity(verdict)).map(toPair),
      warnings: [
        ...list.warnings,
        ...examples.map(
          (example) =>
            `${file}: skipped ${unknownRecords.length} that do not name two different records of the sources, such as ${example}`,
        ),
        ...reliable.warnings,
      ],
    });
  });
}

/** Returns the indexes of the two records of `link` in ascending order, or undefined unless both exist and differ. */
function findRecordPair(link: LinkRecord, lookup: RecordLookup): [number, number] | undefined {
  const [left, right] = SIDES.map((side) => {
    const id = link[side];
    try {
      return id === null ? undefined : lookup.findIndex({ source: link[`${side}Source`], id });
    } catch (cause) {
      const message = `${describeRecordLocation(link)}: ${getErrorMessage(cause)}. Add the column ${side}_source`;
      throw new Error(message, { cause });
    }
  });
  if (left === undefined || right === undefined || left === right) return undefined;
  return [Math.min(left, right), Math.max(left, right)];
}
