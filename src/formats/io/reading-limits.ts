/** Output size per unit of input. Real data compresses up to 100 times, and one repeated line about 300 times. */
export const MAX_EXPANSION_RATIO = 150;
/** The bytes that a compressed file may yield beyond `MAX_EXPANSION_RATIO`. */
export const EXPANSION_ALLOWANCE_BYTES = 8_000_000;
/** In characters. */
export const MAX_ROW_LENGTH = 4_000_000;
/** In characters. */
export const MAX_STATEMENT_LENGTH = 16_000_000;
const MAX_NESTING_DEPTH = 256;

export function checkNestingDepth(depth: number): void {
  if (depth > MAX_NESTING_DEPTH)
    throw new Error(`nested more than ${MAX_NESTING_DEPTH} levels deep, which is the limit`);
}

export function createExpansionError(messagePrefix: string): Error {
  return new Error(`${messagePrefix} more than ${MAX_EXPANSION_RATIO} times, which is the limit`);
}

/**
 * Guards against decompression bombs, as a token bucket: each unit of input earns `MAX_EXPANSION_RATIO` units of
 * output. The credit is capped, so that a long benign prefix cannot pay for a bomb.
 */
export class ExpansionLimit {
  private credit: number;

  /**
   * @param messagePrefix The start of the error message, such as "its entities expand it".
   * @param maxCredit The initial and the maximum credit, in units of output.
   */
  constructor(
    private readonly messagePrefix: string,
    private readonly maxCredit: number,
  ) {
    this.credit = maxCredit;
  }

  recordInput(size: number): void {
    this.credit = Math.min(this.credit + MAX_EXPANSION_RATIO * size, this.maxCredit);
  }

  recordOutput(size: number): void {
    this.credit -= size;
    if (this.credit < 0) throw createExpansionError(this.messagePrefix);
  }
}

/** Limits the text that a parser may be buffering: all input since it last completed a row, line or statement. */
export class BufferLimit {
  private bufferedLength = 0;

  /**
   * @param unitName What the parser completes, such as "row", for the error message.
   * @param maxLength In characters.
   * @param tolerance Additional characters for a parser that emits its results late.
   */
  constructor(
    private readonly unitName: string,
    private readonly maxLength: number,
    private readonly tolerance = 0,
  ) {}

  add(chunkLength: number): void {
    if (this.bufferedLength > this.maxLength + this.tolerance) {
      throw new Error(
        `no ${this.unitName} ends within ${this.maxLength.toLocaleString('en')} characters, which is the limit`,
      );
    }
    this.bufferedLength += chunkLength;
  }

  reset(): void {
    this.bufferedLength = 0;
  }
}
