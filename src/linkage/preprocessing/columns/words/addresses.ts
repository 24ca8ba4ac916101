import { rewriteNumerals } from './numerals.js';
import { createSynonymRewriter } from './synonyms.js';
import { tokenizeText, transliterateText } from './tokenize.js';

const STREET_TYPES: Readonly<Record<string, string>> = {
  st: 'street, str, strasse, saint',
  rd: 'road',
  ave: 'avenue, av, avenida, avda',
  blvd: 'boulevard, boul, bd, bvd',
  dr: 'drive, drv',
  ln: 'lane',
  ct: 'court, crt',
  pl: 'place, platz',
  sq: 'square',
  ter: 'terrace, terr, tce',
  cres: 'crescent',
  cir: 'circle',
  cct: 'circuit',
  cl: 'close',
  gdns: 'gardens',
  hwy: 'highway',
  pkwy: 'parkway, pky',
  expy: 'expressway',
  fwy: 'freeway',
  tpke: 'turnpike',
  trl: 'trail',
  aly: 'alley',
  plz: 'plaza',
  pde: 'parade',
  way: 'wy',
  rte: 'route',
  ul: 'ulitsa, ulica',
  jalan: 'jln',
};
const OTHER_WORDS: Readonly<Record<string, string>> = {
  n: 'north',
  s: 'south',
  e: 'east',
  w: 'west',
  ne: 'northeast, north east, n e',
  nw: 'northwest, north west, n w',
  se: 'southeast, south east, s e',
  sw: 'southwest, south west, s w',
  unit: 'apartment, apt, appt, flat, suite, ste, room, rm',
  fl: 'floor, flr',
  bldg: 'building',
  blk: 'block',
  pobox: 'po box, p o box, post office box, postfach',
  mt: 'mount',
  ft: 'fort',
  hts: 'heights',
  ctr: 'center, centre',
};
/** The street type at the end of a German compound, as in `Hauptstraße` and `Hauptstr.`. */
const COMPOUND_STREET_TYPE = /(?<=[a-z]{3})str(?:asse)?\b/g;
/** `#4` or `Apt #4` after the street. */
const UNIT_SIGN = /(?<=.)(?:\b(?:apt|apartment|unit|suite|ste|flat)\.? ?)?# ?(?=[a-z]?\d)/g;
const STREET_WORD = new RegExp(`\\b(?:${Object.keys(STREET_TYPES).join('|')}|pobox|rue|calle|rua|via)\\b`);
const MAX_ADDRESS_LENGTH = 150;

const rewriteAddressWords = createSynonymRewriter({ ...STREET_TYPES, ...OTHER_WORDS });

/** The words of an address, with one spelling for each street type, direction, ordinal and unit designator. */
export function normalizeAddress(value: string): string {
  const words = tokenizeText(transliterateText(value).replace(UNIT_SIGN, ' unit ').replaceAll(',', ' '));
  return rewriteAddressWords(rewriteNumerals(words.replace(COMPOUND_STREET_TYPE, ' st')));
}

/** Whether `value` has a number and a street type. */
export function isStreetAddress(value: string): boolean {
  return value.length <= MAX_ADDRESS_LENGTH && /\d/.test(value) && STREET_WORD.test(normalizeAddress(value));
}
