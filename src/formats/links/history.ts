import { memoize } from '../../common/memoize.js';
import { Interner } from '../../graph/collections/interner.js';
import { CARDINALITIES, getEffectiveDecisions } from '../../graph/model/labels.js';
import { encodePairKey, type LinkRecord, type LinkRecordList } from './link-records.js';

const TIMESTAMP_PATTERN = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:?\d\d)$/;

/** Parses the lines of one decision history in order, and validates each against the earlier ones. */
export class HistoryReader {
  private readonly recordsByNumber = new Map<number, LinkRecord>();
  private previous: LinkRecord | undefined;
  /** Memoized, since all decisions of a batch have the same timestamp. */
  private readonly parseTime = memoize(parseIsoTime);

  /** Returns `record` with the history fields of its source line, `json`. */
  readDecision(record: LinkRecord, json: Record<string, unknown>): LinkRecord {
    const { previous } = this;
    const { left, right, verdict, line, probability, isPredicted } = record;
    const throwError = (message: string): never => {
      throw new Error(`line ${line}: ${message}`);
    };
    const [number, batch, undoes] = ['number', 'batch', 'undoes'].map((name) => {
      const value = json[name] ?? undefined;
      return value === undefined || Number.isSafeInteger(value)
        ? (value as number | undefined)
        : throwError(`${name} must be an integer`);
    });
    if (number === undefined || !verdict || isPredicted || !record.author)
      return throwError('each decision of a history needs its number, verdict and author');
    if (number <= (previous?.number ?? -1)) throwError('the numbers of a history must increase from line to line');
    const createdAt =
      this.parseTime(json.createdAt) ?? throwError('createdAt must be a time such as 2027-01-31T09:30:00Z');
    if (batch === undefined && (verdict !== 'SAME' || previous?.batch !== undefined))
      throwError('only seeds have no batch, and they must have the verdict SAME and come first');
    const undone = undoes === undefined ? undefined : this.recordsByNumber.get(undoes);
    if (verdict === 'UNDO' ? !undone || encodePairKey(undone) !== encodePairKey(record) : undoes !== undefined)
      throwError(
        'an UNDO, and no other verdict, must have "undoes", which names an earlier decision on the same entities',
      );
    const cardinality = CARDINALITIES.find((name) => name === json.cardinality);
    if (json.cardinality != null && (!cardinality || verdict !== 'SAME'))
      throwError(`only a SAME may have a cardinality, which must be one of ${CARDINALITIES.join(', ')}`);
    // The author and the note are kept verbatim, without trimming.
    const [author, note] = [String(json.author), typeof json.note === 'string' ? json.note : undefined];
    this.previous = {
      left,
      right,
      leftSource: record.leftSource,
      rightSource: record.rightSource,
      verdict,
      line,
      probability,
      isPredicted,
      author,
      note,
      number,
      batch,
      undoes,
      cardinality,
      isManual: json.isManual === true || undefined,
      createdAt,
    };
    this.recordsByNumber.set(number, this.previous);
    return this.previous;
  }
}

function parseIsoTime(value: unknown): string | undefined {
  const time = typeof value === 'string' && TIMESTAMP_PATTERN.test(value) ? Date.parse(value) : NaN;
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

/** Returns the records of a history that were neither replaced nor undone, or all records of any other file. */
export function selectEffectiveRecords({ records, isHistory }: LinkRecordList): LinkRecord[] {
  if (!isHistory) return records;
  const ids = new Interner();
  const history = records.map((record) => {
    const { left, right, verdict = 'UNSURE', number = 0, batch, undoes } = record;
    const [leftId, rightId] = [left, right].map((id) => (id === null ? null : ids.intern(id)));
    return { record, leftId, rightId, verdict, number, batch, undoes };
  });
  return getEffectiveDecisions(history).map(({ record }) => record);
}
