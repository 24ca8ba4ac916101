// The tables that `kgfuse resolve` writes beside the crosswalk and the golden records.
import type { Resolution } from '../../domain/resolution/resolution.js';
import type { FlatTable, TableColumn } from '../../formats/flat-table.js';
import { type Side, SIDES } from '../../graph/model/side.js';

const MAX_SUMMARY_LENGTH = 300;

/** Returns a row for each record of each event. */
export function buildEventTable({ events }: Resolution): FlatTable {
  return {
    columns: createTextColumns('event', 'from', 'to', 'source', 'id'),
    rows: events.flatMap(({ kind, from, to, records }) =>
      records.map(({ source, id }) => [kind, from, to, source, id]),
    ),
  };
}

/** Returns a link table with an empty `verdict` column, and the values of both records for the reviewer. */
export function buildQuestionTable(resolution: Resolution, count: number): FlatTable {
  const { records } = resolution.run;
  const rows = resolution.listQuestions(count).map((pair) => {
    const summarizeRecord = (side: Side): string =>
      records
        .getLiterals(records.getIndex(pair[side]))
        .map(({ value }) => value)
        .join(' | ')
        .slice(0, MAX_SUMMARY_LENGTH);
    const { left, right, role, probability } = pair;
    return [left.source, left.id, right.source, right.id, null, ...SIDES.map(summarizeRecord), role, probability];
  });
  const textColumns = createTextColumns(
    'left_source',
    'left',
    'right_source',
    'right',
    'verdict',
    'left_values',
    'right_values',
    'role',
  );
  return { columns: [...textColumns, { name: 'probability', type: 'number' }], rows };
}

function createTextColumns(...names: string[]): TableColumn[] {
  return names.map((name) => ({ name, type: 'string' }));
}
