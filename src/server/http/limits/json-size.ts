/** A longer string is scanned for characters that take several bytes. A shorter one counts as its length. */
const MAX_UNSCANNED_LENGTH = 32;
const ASCII_WITHOUT_ESCAPES = /^[ !#-[\]-~]*$/;
/** For a number, a boolean or null. */
const SCALAR_BYTES = 12;

/** The approximate size of `value` as JSON, without serializing it. Counting stops once it exceeds `maxBytes`. */
export function estimateJsonBytes(value: unknown, maxBytes: number): number {
  if (typeof value === 'string') {
    const isOneBytePerCharacter = value.length <= MAX_UNSCANNED_LENGTH || ASCII_WITHOUT_ESCAPES.test(value);
    return isOneBytePerCharacter ? value.length + 2 : Buffer.byteLength(JSON.stringify(value));
  }
  if (typeof value !== 'object' || value === null) return SCALAR_BYTES;
  let bytes = 2;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && bytes <= maxBytes; index++)
      bytes += 1 + estimateJsonBytes(value[index], maxBytes - bytes);
  } else {
    for (const key in value) {
      bytes += key.length + 4 + estimateJsonBytes((value as Record<string, unknown>)[key], maxBytes - bytes);
      if (bytes > maxBytes) break;
    }
  }
  return bytes;
}
