import { InputError } from '../../../../common/errors.js';

/** Inclusive bounds by argument name. */
export type Ranges<Name extends string> = Readonly<Record<Name, readonly [min: number, max: number]>>;

export function describeRange([min, max]: readonly [number, number]): string {
  return `from ${min.toLocaleString('en')} to ${max.toLocaleString('en')}`;
}

export function validateRanges<Name extends string>(args: Record<NoInfer<Name>, number>, ranges: Ranges<Name>): void {
  for (const name in ranges) {
    if (args[name] !== clamp(args[name], ranges[name]))
      throw new InputError(`${name} must be ${describeRange(ranges[name])}, not ${args[name]}`);
  }
}

/**
 * Complexities clamp their arguments, so that an out-of-range value neither lowers the cost nor hides its own error.
 */
export function clamp(value: number, [min, max]: readonly [number, number]): number {
  return Math.min(Math.max(value, min), max);
}

export function validateProbability(name: string, value: number | null | undefined): number | undefined {
  if (value != null && (value < 0 || value > 1)) throw new InputError(`${name} must be from 0 to 1, not ${value}`);
  return value ?? undefined;
}
