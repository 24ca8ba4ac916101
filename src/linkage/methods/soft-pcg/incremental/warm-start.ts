import { SIDES } from '../../../../graph/model/side.js';
import type { ModelState, RunFingerprint } from '../../../scoring/model-state.js';
import type { MethodInput, PreviousRun } from '../../method.js';
import { createFingerprint, getEntityBucket } from './run-fingerprint.js';

/** A previous run whose scorer still applies. `changed` also marks entities whose negative labels may have changed. */
export interface WarmStart extends PreviousRun {
  /** Its `turnover` includes the current changes. */
  readonly state: ModelState & { readonly memo: RunFingerprint };
}

/** The scorer is retrained if any kind of input has grown or shrunk by more than this fraction since its training. */
const MAX_SIZE_CHANGE = 0.1;
/** The scorer is retrained if the fractions of changed entities since its training sum to more than this. */
const MAX_TURNOVER = 0.8;

/** Returns undefined if the run must start cold: it has no previous run, or that run's scorer does not apply. */
export function planWarmStart(
  methodInput: MethodInput,
  isApplicable: (state: ModelState) => boolean,
): WarmStart | undefined {
  const { previousRun, sources } = methodInput;
  const state = previousRun?.state;
  if (!previousRun || !state?.memo || !isApplicable(state)) return undefined;

  const [previous, current] = [state.memo, createFingerprint(methodInput, [])];
  const turnover = previous.turnover + Math.max(...SIDES.map((side) => getFlaggedFraction(previousRun.changed[side])));
  const hasSizeChanged = current.trainedOn.some(
    (size, index) => Math.abs(size - previous.trainedOn[index]) > MAX_SIZE_CHANGE * previous.trainedOn[index],
  );
  if (current.settings !== previous.settings || hasSizeChanged || turnover > MAX_TURNOVER) return undefined;

  const buckets = Object.keys({ ...previous.refusals, ...current.refusals }).map(Number);
  const changedBuckets = new Set(buckets.filter((bucket) => previous.refusals[bucket] !== current.refusals[bucket]));
  const [left, right] = SIDES.map((side) =>
    previousRun.changed[side].map(
      (isChanged, entity) =>
        isChanged || Number(changedBuckets.size > 0 && changedBuckets.has(getEntityBucket(sources, side, entity))),
    ),
  );
  return { pairs: previousRun.pairs, changed: { left, right }, state: { ...state, memo: { ...previous, turnover } } };
}

function getFlaggedFraction(flags: Uint8Array): number {
  return flags.reduce((sum, flag) => sum + flag, 0) / Math.max(1, flags.length);
}
