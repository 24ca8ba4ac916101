import { InputError } from '../../common/errors.js';
import { groupBy } from '../../common/group-by.js';
import { type ClusterAssignment, describeRecord } from '../../graph/model/record-reference.js';
import { deduplicateAssignments, type RecordLookup } from '../../graph/record-lookup.js';
import { isRowNumber } from '../../graph/text/names.js';
import type { CrosswalkRow } from './stable-ids.js';

/** The source of a deleted record whose row names none. */
const UNKNOWN_SOURCE = '';

/**
 * Returns the rows of a previous crosswalk with the present names of their sources, and each record once.
 * Throws an `InputError` if it belongs to other sources, or has a record in two clusters.
 * @param lookup The present records.
 */
export function matchPreviousCrosswalk(
  assignments: readonly ClusterAssignment[],
  lookup: RecordLookup,
  onWarning: (warning: string) => void,
): CrosswalkRow[] {
  const presentNames = findRenamedSources(assignments, lookup, onWarning);
  const rows = assignments.map(({ source, id, cluster }): CrosswalkRow => {
    if (source !== undefined) return { source: presentNames.get(source) ?? source, id, cluster };
    return { source: lookup.findSource(id) ?? UNKNOWN_SOURCE, id, cluster };
  });
  if (!rows.some((row) => lookup.findIndex(row) !== undefined)) {
    const cause =
      rows.length === 0
        ? 'it has no rows'
        : `no source has any of its records, such as ${describeRecord(assignments[0])}`;
    throw new InputError(`${cause}. Check the sources' names and id columns, or omit it to get new cluster ids`);
  }
  const numberedRow = rows.find(({ id }) => isRowNumber(id));
  if (numberedRow) {
    onWarning(
      `${numberedRow.source} has no id column, so its records are identified by row number. Cluster ids are kept correctly only if no row was inserted, deleted or moved`,
    );
  }
  return deduplicateAssignments(rows);
}

/** Returns the present name of each previous source whose records are mostly in exactly one newly named source. */
function findRenamedSources(
  assignments: readonly ClusterAssignment[],
  lookup: RecordLookup,
  onWarning: (warning: string) => void,
): Map<string, string> {
  const rowsBySource = groupBy(assignments, ({ source }) => source);
  const { sourceNames } = lookup;
  const newNames = sourceNames.filter((name) => !rowsBySource.has(name));
  const presentNames = new Map<string, string>();
  for (const [previousName, rows] of rowsBySource) {
    if (previousName === undefined || sourceNames.includes(previousName)) continue;
    const candidates = newNames.filter(
      (source) => 2 * rows.filter(({ id }) => lookup.findIndex({ source, id }) !== undefined).length > rows.length,
    );
    if (candidates.length === 0) {
      onWarning(`its source ${previousName} is not among the sources, so its records count as deleted`);
      continue;
    }
    if (candidates.length > 1 || [...presentNames.values()].includes(candidates[0])) {
      throw new InputError(
        `its source ${previousName} may now be named ${candidates.join(' or ')}. Give each source the name that it had`,
      );
    }
    onWarning(`its source ${previousName} is taken to be ${candidates[0]}, which has most of its ids`);
    presentNames.set(previousName, candidates[0]);
  }
  return presentNames;
}
