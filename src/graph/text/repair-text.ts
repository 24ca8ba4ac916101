import { isUtf8 } from 'node:buffer';
import { decodeHTMLStrict } from 'entities/decode';

/** The characters of the bytes 0x80 to 0x9F in Windows-1252. */
const WINDOWS_1252_CHARACTERS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';
const CONTINUATION = `[\\x80-\\xbf${WINDOWS_1252_CHARACTERS}]`;
/** A UTF-8 sequence that was decoded as Windows-1252 or Latin-1. Lead bytes of rare scripts, such as ß, are excluded. */
const MOJIBAKE = new RegExp(`[Â-ÆÈËÎ-ÑØÙ]${CONTINUATION}|[à-ï]${CONTINUATION}{2}|ð${CONTINUATION}{3}`, 'g');
const NEEDS_REPAIR = /[&<Â-ð]/;
const HTML_TAG = /<\/?(?:[biup]|br|em|strong|su[bp]|span|div|li|ul)\s?\/?>/gi;
/** Text is often encoded or escaped twice. */
const MAX_PASS_COUNT = 2;

/** Decodes mojibake (`JÃ¶rg`) and HTML entities (`J&ouml;rg`), and removes HTML formatting tags. */
export function repairText(text: string): string {
  let repaired = text;
  for (let pass = 0; pass < MAX_PASS_COUNT && NEEDS_REPAIR.test(repaired); pass++)
    repaired = decodeHTMLStrict(repaired).replace(MOJIBAKE, decodeSequence).replace(HTML_TAG, ' ');
  return repaired;
}

function decodeSequence(sequence: string): string {
  const bytes = Buffer.from(
    Array.from(sequence, (character) =>
      character > '\xff' ? 0x80 + WINDOWS_1252_CHARACTERS.indexOf(character) : character.charCodeAt(0),
    ),
  );
  return isUtf8(bytes) ? bytes.toString() : sequence;
}
