import { unescape } from 'node:querystring';
import { getLocalName } from './names.js';

/** Between `hasReview`, `PCMember`, `Type2` and `2Diabetes`, but not within `mRNA`, `CD4` or `IDs`. */
const CAMEL_CASE_BOUNDARY =
  /(?<=\p{L}\p{Ll})(?=[\p{Lu}\d])|(?<=[\p{Lu}\d])(?=\p{Lu}(?!s(?!\p{Ll}))\p{Ll})|(?<=^\p{Ll})(?=\p{Lu}\p{Ll})/gu;
const WORD = /\p{L}{2}/u;
/** A long number, a hash, or digits in several positions, as in `NCI_C12406`, `3d0e` and `m.0b1x7`. */
const SERIAL_NUMBER = /\d{5}|(?<!\d)0\d|\d\p{Ll}{1,2}\d|^[\da-f-]{16,}$|^\p{L}+\d+$/u;

/** Splits `identifier` at underscores and camel case boundaries: `hasPCMember_of` gives `has PC Member of`. */
export function splitIdentifier(identifier: string): string {
  return identifier
    .replace(CAMEL_CASE_BOUNDARY, ' ')
    .replace(/[_\s]+/g, ' ')
    .trim();
}

/** Returns the words of the local name of the IRI `id`. Undefined if it is a serial number, or `id` is not an IRI. */
export function deriveIriName(id: string): string | undefined {
  const localName = getLocalName(id);
  if (localName === id) return undefined;
  const decoded = unescape(localName);
  const name = splitIdentifier(decoded);
  // `Type2` and `genid2` are serial numbers, but `DiabetesType2` is not.
  const isSerialNumber = SERIAL_NUMBER.test(name.split(' ').length > 2 ? name : decoded);
  return WORD.test(name) && !isSerialNumber ? name : undefined;
}
