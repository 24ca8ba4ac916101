import { isDeepStrictEqual } from 'node:util';
import type { GraphRecord } from '../../domain/model/graph-record.js';
import type { ReadReport } from '../../formats/io/read-report.js';
import { filterIndexes } from '../../graph/collections/typed-arrays.js';
import { countLiterals, type Literal } from '../../graph/model/knowledge-graph.js';
import { isRowNumber } from '../../graph/text/names.js';
import type { VersionDiff } from '../../storage/arrays/version-diff.js';

interface ProposedRefresh {
  readonly current: GraphRecord;
  readonly diff: VersionDiff;
  /** The read report of the new version. */
  readonly report: ReadReport;
  /** A source id from `findUnstableIds` that a decision refers to, if there is one. */
  readonly decidedUnstableId?: string;
}

/** Losing more than this fraction of the entities, triples or literals causes a warning. */
const MAX_LOSS_FRACTION = 0.2;

/** Returns one warning for each sign that a refresh would lose data, or transfer decisions to other entities. */
export function validateRefresh(refresh: ProposedRefresh): string[] {
  return [checkDataLoss, checkIdColumn, checkRowOrder, checkUnstableIds].flatMap((check) => check(refresh) ?? []);
}

/**
 * Finds the changed entities whose source ids may now identify other entities: blank nodes, which most exports
 * renumber, and row numbers that were deleted and have reappeared. Returns their source ids by entity id.
 */
export function findUnstableIds({ before, after, changes }: VersionDiff): Map<number, string> {
  const { entities } = after.graph;
  const isUnstable = (entityIndex: number): boolean =>
    changes.changed[entityIndex] === 1 &&
    (entities[entityIndex].startsWith('_:') ||
      (before.tombstones.has(after.entityIds[entityIndex]) && isRowNumber(entities[entityIndex])));
  const sourceIdsByEntityId = new Map<number, string>();
  for (const entityIndex of filterIndexes(entities.length, isUnstable))
    sourceIdsByEntityId.set(after.entityIds[entityIndex], entities[entityIndex]);
  return sourceIdsByEntityId;
}

/** Entities are compared by id, because a graph whose ids are all new keeps its size but loses its decisions. */
function checkDataLoss({ current, diff }: ProposedRefresh): string | undefined {
  const { graph } = diff.after;
  const retainedEntityCount = diff.changes.newIndexes.reduce((count, newIndex) => count + Number(newIndex >= 0), 0);
  const counts = [
    { noun: 'entities', before: current.entityCount, after: retainedEntityCount },
    { noun: 'triples', before: current.tripleCount, after: graph.triples.subject.length },
    { noun: 'values', before: current.literalCount, after: countLiterals(graph) },
  ];
  const losses = counts
    .filter(({ before, after }) => before - after > MAX_LOSS_FRACTION * before)
    .map(({ noun, before, after }) => `${before - after} of its ${before} ${noun}`);
  return losses.length > 0 ? `The graph would lose ${new Intl.ListFormat('en-GB').format(losses)}` : undefined;
}

/** Two columns that both count from 1 contain the same ids, so `checkDataLoss` misses a change between them. */
function checkIdColumn({ current, diff, report }: ProposedRefresh): string | undefined {
  const [oldColumns, newColumns] = [JSON.parse(current.report) as ReadReport, report].map(({ files }) =>
    files.flatMap(({ idColumn }) => idColumn ?? []),
  );
  const findMissingColumn = (columns: string[], otherColumns: string[]): string | undefined =>
    columns.find((column) => !otherColumns.some((other) => other.toLowerCase() === column.toLowerCase()));
  const oldColumn = findMissingColumn(oldColumns, newColumns);
  const newColumn = findMissingColumn(newColumns, oldColumns);
  if (oldColumn === undefined || newColumn === undefined) return undefined;
  if (!hasChangedLiterals(diff, [oldColumn, newColumn])) return undefined;
  return `The ids came from "${oldColumn}" and would now come from "${newColumn}", so decisions could apply to other entities. To keep the ids, specify the id column or property`;
}

/** Whether any entity's literals differ between the versions, in attributes other than `ignoredAttributes`. */
function hasChangedLiterals({ before, after, changes }: VersionDiff, ignoredAttributes: readonly string[]): boolean {
  const omitIgnored = (literals: readonly Literal[]): Literal[] =>
    literals.filter(({ attribute }) => !ignoredAttributes.includes(attribute));
  return changes.literalsChanged.some(
    (entityIndex) =>
      !isDeepStrictEqual(
        omitIgnored(before.graph.literals[changes.oldIndexes[entityIndex]]),
        omitIgnored(after.graph.literals[entityIndex]),
      ),
  );
}

function checkRowOrder({ diff }: ProposedRefresh): string | undefined {
  const { entities } = diff.after.graph;
  const changedRows = diff.changes.literalsChanged.filter((entityIndex) => isRowNumber(entities[entityIndex]));
  if (changedRows.length === 0) return undefined;
  return `The table has no id column, and ${changedRows.length} of its rows differ, such as ${entities[changedRows[0]]}. If rows were reordered, their decisions would apply to other rows`;
}

function checkUnstableIds({ decidedUnstableId }: ProposedRefresh): string | undefined {
  if (decidedUnstableId === undefined) return undefined;
  return `A decision names ${decidedUnstableId}, which is a position in a file and may now identify another entity`;
}
