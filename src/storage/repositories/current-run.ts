import type { Query } from '../client/database.js';
import { appendEvents } from './events.js';
import { hasPairs, type RunRecord } from './run-record.js';

/** Returns the runs that can be current, in order of precedence: the one that was last queued or promoted is first. */
export function listRunsByPrecedence(runs: readonly RunRecord[]): RunRecord[] {
  const getPrecedence = ({ promotionEvent, firstEvent }: RunRecord): number => promotionEvent ?? firstEvent;
  return runs
    .filter(({ status, isDraft }) => hasPairs(status) && !isDraft)
    .sort((a, b) => getPrecedence(b) - getPrecedence(a) || b.id - a.id);
}

/**
 * Copies the id and the adjusted threshold of the current run to the alignment, and logs a `switch` event if that
 * changes either. The alignment must be locked.
 * @param runs All runs of the alignment.
 */
export async function saveCurrentRun(query: Query, alignment: number, runs: readonly RunRecord[]): Promise<void> {
  const { id = null, adjustedThreshold = null } = listRunsByPrecedence(runs).at(0) ?? {};
  const [{ hasSwitched }] = await query<{ hasSwitched: boolean }>(
    `MATCH (a:KgfuseAlignment {id: toInteger($alignment)})
     WITH a, [coalesce(a.currentRun, 0), coalesce(a.adjustedThreshold, 0)] AS before
     SET a.currentRun = toInteger($id), a.adjustedThreshold = $adjustedThreshold
     RETURN [coalesce($id, 0), coalesce($adjustedThreshold, 0)] <> before AS hasSwitched`,
    { alignment, id, adjustedThreshold },
  );
  if (hasSwitched) await appendEvents(query, alignment, [{ kind: 'switch' }]);
}
