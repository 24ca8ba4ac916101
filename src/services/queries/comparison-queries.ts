import type { ProjectionPair } from '../../domain/clusters/compare-projections.js';
import { validateThreshold } from '../../domain/decisions/adjust-threshold.js';
import type { RunRecord } from '../../storage/repositories/run-record.js';
import type { RequestContext } from '../requests/request-context.js';

/**
 * Returns the projections to compare `run` with the current state, or undefined unless it has stored its pairs.
 * @param threshold Replaces the applied threshold of `run`.
 */
export async function loadComparedProjections(
  run: RunRecord,
  threshold: number | undefined,
  { loaders }: RequestContext,
): Promise<ProjectionPair | undefined> {
  if (threshold !== undefined) validateThreshold(threshold, run.threshold, await loaders.getAlignment(run.alignment));
  const [current] = await Promise.all([
    loaders.getProjection(run.alignment),
    loaders.getRunProjection(run, { threshold }),
  ]);
  // The loads may take seconds, and a decision that is recorded meanwhile is applied only to the current projection.
  const candidate = await loaders.getRunProjection(run, { threshold, minDecisionCount: current.decisionLog.count });
  return candidate && { current, candidate };
}
