import { iterateRanges } from '../../common/batches.js';
import { awaitAll, type MaybePromise } from '../../common/maybe-promise.js';
import type { PairProjection } from '../../domain/decisions/pair-projection.js';
import {
  type AlignmentRecord,
  type AlignmentScope,
  findGraphIndex,
  getSideGraphId,
} from '../../domain/model/alignment.js';
import { type Decision, getEntityId, type PairIds } from '../../domain/model/decision.js';
import type { Entity, EntityRef } from '../../domain/model/entity.js';
import { parsePrefixes } from '../../domain/model/graph-record.js';
import type { Slice } from '../../domain/model/keys.js';
import { getSideEntity, listSideEntities } from '../../domain/model/record-id.js';
import { LINK_FORMATS, type LinkFormat } from '../../formats/link-formats.js';
import { type LinkRow, selectLinkLabel } from '../../formats/links/link-writer.js';
import { NON_EXACT_VERDICTS, type Verdict } from '../../graph/model/labels.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import { type ExportContext, getIriScope, loadPairSourceNames } from './export-context.js';
import { SourceRowColumns } from './source-row-columns.js';

const ROWS_PER_PAGE = 1000;

/** A row with side ids instead of source ids. */
type EntityIdRow = PairIds & Omit<LinkRow, 'left' | 'right'>;

/**
 * Takes a snapshot of the current projection, and returns its links in order of pair index, followed by its non-exact
 * matches and rejections, as `listExportedVerdicts` selects them.
 */
export async function exportLinks(context: ExportContext, format: LinkFormat): Promise<AsyncIterable<string>> {
  const { alignment, readContext } = context;
  const projection = (await readContext.getProjection(alignment.id)).clone();
  const sourceNames = await loadPairSourceNames(context);
  const [left, right] = SIDES.map((side) => getIriScope(getSideGraphId(alignment, side), alignment));
  const tables = format === 'csv' ? await SourceRowColumns.load(context) : [];
  const extraColumns = tables.map(({ columns }) => columns);
  const graphs = await Promise.all(alignment.graphs.map(async ({ id }) => readContext.graphs.getGraph(id)));
  const writer = LINK_FORMATS[format].createWriter({
    scopes: { left, right },
    hasSources: sourceNames !== undefined,
    isCurated: true,
    allowsMultipleMatches: projection.cardinality !== 'one-to-one',
    prefixes: graphs.flatMap(parsePrefixes),
    extraColumns,
  });
  const verdicts = listExportedVerdicts(format, context.withRejections);

  async function loadPage(rows: readonly EntityIdRow[]): Promise<LinkRow[]> {
    for (const table of tables)
      await table.loadPage(rows.flatMap((row) => findRowEntity(alignment, table.side, row)?.entityId ?? []));
    const linkRows = await resolveEntities(rows, projection, readContext.graphs);
    return sourceNames ? linkRows.map((row, index) => addSources(row, rows[index], alignment, sourceNames)) : linkRows;
  }
  async function* readPages(): AsyncGenerator<LinkRow[]> {
    for await (const slice of iterateRanges(projection.pairCount, ROWS_PER_PAGE))
      yield await loadPage(listLinkRows(slice, projection));
    if (verdicts.length === 0) return;
    for await (const { offset, limit } of iterateRanges(projection.decisionLog.count, ROWS_PER_PAGE))
      yield await loadPage(
        listDecisionRows(projection.decisionLog.getRange(offset, offset + limit), verdicts, projection),
      );
  }
  async function* formatContent(): AsyncGenerator<string> {
    if (writer.scanRow) for await (const page of readPages()) for (const row of page) writer.scanRow(row);
    yield writer.formatHeader();
    for await (const page of readPages()) yield page.map((row) => writer.formatRow(row)).join('');
    yield writer.formatFooter?.() ?? '';
  }
  return formatContent();
}

/** Returns the verdicts other than SAME whose decisions the export lists. */
function listExportedVerdicts(format: LinkFormat, withRejections: boolean): readonly Verdict[] {
  if (withRejections) return [...NON_EXACT_VERDICTS, 'DIFFERENT', 'NO_COUNTERPART'];
  return LINK_FORMATS[format].hasPredicates ? NON_EXACT_VERDICTS : [];
}

function listLinkRows({ offset, limit }: Slice, projection: PairProjection): EntityIdRow[] {
  const { pairTable } = projection.results;
  const rows: EntityIdRow[] = [];
  for (let pairIndex = offset; pairIndex < offset + limit; pairIndex++) {
    if (!projection.getPairState(pairIndex).isLink) continue;
    const { leftId, rightId, probability, status } = projection.getPair(pairIndex);
    const { verdict, author, createdAt, note, isManual } =
      (status === 'CONFIRMED' && projection.decisionLog.getPrimaryDecision({ leftId, rightId })) || {};
    const currentOrigin = status === 'CONFIRMED' ? 'known' : 'predicted';
    const origin = pairTable.isCounterfactual(pairIndex) ? currentOrigin : (pairTable.getOrigin(pairIndex) ?? 'known');
    rows.push({ leftId, rightId, probability, match: true, origin, verdict, author, createdAt, note, isManual });
  }
  return rows;
}

/** Returns a row for each of `decisions` that has one of `verdicts` and is the primary decision of its pair. */
function listDecisionRows(
  decisions: readonly Decision[],
  verdicts: readonly Verdict[],
  { decisionLog }: PairProjection,
): EntityIdRow[] {
  return decisions
    .filter(
      (decision) =>
        verdicts.includes(decision.verdict) && decisionLog.getPrimaryDecision(decision)?.number === decision.number,
    )
    .map((decision) => ({ ...decision, probability: 0, match: false, origin: 'known' }));
}

function findRowEntity(alignment: AlignmentScope, side: Side, row: PairIds): EntityRef | null {
  const sideId = getEntityId(side, row);
  return sideId === null ? null : getSideEntity(alignment, side, sideId);
}

/** Identifies the graph of each entity of a resolving alignment's `row`, by its source name and in minted IRIs. */
function addSources(row: LinkRow, ids: PairIds, alignment: AlignmentRecord, sourceNames: readonly string[]): LinkRow {
  const graphIds = listSideEntities(alignment, ids).map(({ graph }) => graph);
  const [leftSource, rightSource] = graphIds.map((id) => sourceNames[findGraphIndex(alignment, id)]);
  const [left, right] = graphIds.map((id) => getIriScope(id, alignment));
  return { ...row, leftSource, rightSource, scopes: { left, right } };
}

async function resolveEntities(
  rows: readonly EntityIdRow[],
  { alignment }: PairProjection,
  graphs: GraphReader,
): Promise<LinkRow[]> {
  const getEntity = (side: Side, row: EntityIdRow): MaybePromise<Entity | null> => {
    const entity = findRowEntity(alignment, side, row);
    return entity && graphs.getEntity(entity.graph, entity.entityId);
  };
  const [leftEntities, rightEntities] = await awaitAll(
    SIDES.map((side) => awaitAll(rows.map((row) => getEntity(side, row)))),
  );
  // Fields are listed explicitly, since object spread measurably slows an export.
  return rows.map(({ probability, match, origin, verdict, author, createdAt, note, isManual }, index) => ({
    left: leftEntities[index]?.sourceId ?? null,
    right: rightEntities[index]?.sourceId ?? null,
    leftLabel: leftEntities[index] ? selectLinkLabel(leftEntities[index]) : undefined,
    rightLabel: rightEntities[index] ? selectLinkLabel(rightEntities[index]) : undefined,
    probability,
    match,
    origin,
    verdict,
    author,
    createdAt,
    note,
    isManual,
  }));
}
