import type { Side } from '../../graph/model/side.js';
import type { EncodedExplanation } from '../../linkage/explanation/evidence.js';
import type { Snapshot } from '../../storage/arrays/snapshots.js';

/** Replaces entity indexes with entity ids in place, because copying would take as long as computing `explanation`. */
export function convertToEntityIds(
  explanation: EncodedExplanation,
  { left, right }: Record<Side, Snapshot>,
): EncodedExplanation {
  for (const neighbour of explanation.neighbours) {
    neighbour[0] = left.entityIds[neighbour[0]];
    neighbour[1] = right.entityIds[neighbour[1]];
  }
  if (explanation.runnerUp) explanation.runnerUp[0] = right.entityIds[explanation.runnerUp[0]];
  return explanation;
}
