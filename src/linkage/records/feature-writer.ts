/**
 * Appends features to a byte array. Each is a number from 0 to 1, clamped and stored as a multiple of 1/255. No feature
 * refers to a column or a word, or tells the left source from the right.
 */
export class FeatureWriter {
  offset = 0;

  constructor(readonly bytes: Uint8ClampedArray) {}

  write(value: number): void {
    this.bytes[this.offset++] = 255 * value;
  }

  /** Writes a non-negative `value` so that `midpoint` gives 0.5. */
  writeMagnitude(value: number, midpoint: number): void {
    this.write(value / (value + midpoint));
  }

  /** Writes a `value` of either sign so that 0 gives 0.5, and `scale` gives 0.75. */
  writeSigned(value: number, scale: number): void {
    this.write(0.5 + (0.5 * value) / (Math.abs(value) + scale));
  }

  /** Writes a property of each record as their minimum and their maximum. */
  writeRange(left: number, right: number): void {
    this.write(Math.min(left, right));
    this.write(Math.max(left, right));
  }

  writeMagnitudeRange(left: number, right: number, midpoint: number): void {
    this.writeRange(left / (left + midpoint), right / (right + midpoint));
  }
}

/** Returns the names of the features that `writeRange` writes for each of `names`. */
export function nameRanges(prefix: string, names: readonly string[]): string[] {
  return names.flatMap((name) => [`${prefix}.${name}.min`, `${prefix}.${name}.max`]);
}

export function prefixNames(prefix: string, names: readonly string[]): string[] {
  return names.map((name) => `${prefix}.${name}`);
}

/** Appends constant features up to the multiple of 4 that the scorer's kernel needs. */
export function padFeatures(names: readonly string[]): readonly string[] {
  return Array.from({ length: 4 * Math.ceil(names.length / 4) }, (_, index) => names.at(index) ?? `padding${index}`);
}
