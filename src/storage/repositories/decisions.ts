import type { Decision } from '../../domain/model/decision.js';
import { encodeKey, type Slice } from '../../domain/model/keys.js';
import { decodeRecordId } from '../../domain/model/record-id.js';
import type { Verdict } from '../../graph/model/labels.js';
import type { Side } from '../../graph/model/side.js';
import type { Cardinality } from '../../linkage/task/cardinality.js';
import { ROWS_PER_BATCH, writeRows } from '../client/batches.js';
import type { Database, Query, QueryRunner } from '../client/database.js';
import { createConcurrentDeletionError, createNotFoundError } from '../client/errors.js';
import { buildKeyRangePredicate, getKeyRange } from '../client/key-ranges.js';

/** The entities' source ids are stored too, so that the log can be read without the graphs. */
export type DecisionWithSourceIds = Decision & Readonly<Record<'left' | 'right', string | null>>;

export async function saveDecisions(writer: QueryRunner, decisions: Iterable<DecisionWithSourceIds>): Promise<void> {
  function* generateRows(): Generator<Record<string, number | string | boolean | null>> {
    for (const {
      batch = null,
      undoes = null,
      note = null,
      cardinality = null,
      isManual = null,
      ...decision
    } of decisions) {
      const key = encodeKey(decision.alignment, decision.number);
      yield { ...decision, key, batch, undoes, note, cardinality, isManual };
    }
  }
  await writeRows(
    writer,
    `CREATE (:KgfuseDecision {key: toInteger($key[i]), alignment: toInteger($alignment[i]), number: toInteger($number[i]),
       left: $left[i], right: $right[i], x: toInteger($leftId[i]), y: toInteger($rightId[i]), verdict: $verdict[i], author: $author[i],
       createdAt: $createdAt[i], batch: toInteger($batch[i]), undoes: toInteger($undoes[i]), note: $note[i],
       cardinality: $cardinality[i], isManual: $isManual[i]})`,
    generateRows(),
  );
}

/** The alignment must be locked, and the numbers of `decisions` must start at its `decisionCount`. */
export async function appendDecisions(
  query: Query,
  alignment: number,
  decisions: DecisionWithSourceIds[],
): Promise<void> {
  await saveDecisions({ query }, decisions);
  await query(
    'MATCH (a:KgfuseAlignment {id: toInteger($alignment)}) SET a.decisionCount = a.decisionCount + toInteger($count)',
    { alignment, count: decisions.length },
  );
}

type Nullable<Value> = Value | null;
type DecisionRow = [
  leftId: Nullable<number>,
  rightId: Nullable<number>,
  verdict: Verdict,
  author: string,
  createdAt: string,
  batch: Nullable<number>,
  undoes: Nullable<number>,
  note: Nullable<string>,
  cardinality: Nullable<Cardinality>,
  isManual: Nullable<boolean>,
];

/**
 * Yields pages of the decisions numbered from `from`, inclusive, to `to`, exclusive. Throws NOT_FOUND if the alignment
 * is deleted meanwhile.
 */
export async function* readDecisions(
  database: Database,
  alignment: number,
  from: number,
  to: number,
): AsyncGenerator<Decision[]> {
  const cypher = `MATCH (d:KgfuseDecision) WHERE ${buildKeyRangePredicate('d')} WITH d ORDER BY d.key
    RETURN collect([d.x, d.y, d.verdict, d.author, d.createdAt, d.batch, d.undoes, d.note, d.cardinality, d.isManual]) AS rows`;
  for (let offset = from; offset < to; offset += ROWS_PER_BATCH) {
    const slice = { offset, limit: Math.min(ROWS_PER_BATCH, to - offset) };
    const [{ rows }] = await database.query<{ rows: DecisionRow[] }>(cypher, getKeyRange(alignment, slice));
    if (rows.length < slice.limit) throw createNotFoundError('Alignment', `Alignment:${alignment}`);
    yield rows.map(
      ([leftId, rightId, verdict, author, createdAt, batch, undoes, note, cardinality, isManual], index) => ({
        alignment,
        number: offset + index,
        leftId,
        rightId,
        verdict,
        author,
        createdAt,
        batch: batch ?? undefined,
        undoes: undoes ?? undefined,
        note: note ?? undefined,
        cardinality: cardinality ?? undefined,
        isManual: isManual ?? undefined,
      }),
    );
  }
}

/** A line of a history export. It identifies entities by source id, and omits absent fields. */
export type ExportedDecision = Omit<Decision, 'alignment' | 'leftId' | 'rightId'> &
  Readonly<Partial<Record<Side | `${Side}Source`, string>>>;

type SharedColumns = [
  verdict: Verdict,
  author: string,
  createdAt: string,
  batch: Nullable<number>,
  cardinality: Nullable<Cardinality>,
  isManual: Nullable<boolean>,
];
type OwnColumns = [
  number: number,
  left: Nullable<string>,
  right: Nullable<string>,
  undoes: Nullable<number>,
  note: Nullable<string>,
  leftId: Nullable<number>,
  rightId: Nullable<number>,
];

/**
 * Returns a slice of the decision log. Columns that decisions share are sent once, as the driver decodes strings
 * slowly.
 * @param sourceNames Of a resolving alignment's graphs. If given, each decision has the sources of its entities.
 */
export async function findExportedDecisions(
  database: Database,
  alignment: number,
  slice: Slice,
  sourceNames?: readonly string[],
): Promise<ExportedDecision[]> {
  const getSourceName = (recordId: Nullable<number>): string | undefined =>
    recordId === null ? undefined : sourceNames?.[decodeRecordId(recordId).graphIndex];
  const [{ groups }] = await database.query<{ groups: [SharedColumns, OwnColumns[]][] }>(
    `MATCH (d:KgfuseDecision) WHERE ${buildKeyRangePredicate('d')}
     WITH [d.verdict, d.author, d.createdAt, d.batch, d.cardinality, d.isManual] AS sharedColumns,
       collect([d.number, d.left, d.right, d.undoes, d.note, d.x, d.y]) AS ownColumns
     RETURN collect([sharedColumns, ownColumns]) AS groups`,
    getKeyRange(alignment, slice),
  );
  const decisions = groups.flatMap(([[verdict, author, createdAt, batch, cardinality, isManual], rows]) =>
    rows.map(([number, left, right, undoes, note, leftId, rightId]) => ({
      number,
      verdict,
      left: left ?? undefined,
      right: right ?? undefined,
      leftSource: getSourceName(leftId),
      rightSource: getSourceName(rightId),
      author,
      createdAt,
      batch: batch ?? undefined,
      undoes: undoes ?? undefined,
      note: note ?? undefined,
      cardinality: cardinality ?? undefined,
      isManual: isManual ?? undefined,
    })),
  );
  if (decisions.length < slice.limit) throw createConcurrentDeletionError();
  return decisions.sort((a, b) => a.number - b.number);
}
