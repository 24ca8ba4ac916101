import { isGivenName } from '../nicknames.js';
import { rewriteRomanNumerals } from './numerals.js';
import { createSynonymRewriter } from './synonyms.js';
import { tokenizeText, transliterateText } from './tokenize.js';

const TITLES = /^(?:(?:dr|doctor|prof|professor|rev|reverend|sir|dame|hon|capt|mx|dott|ing|dipl) )+/;
const MALE_TITLES = 'mr|mister|herr|monsieur|senor|signor';
const FEMALE_TITLES = 'mrs|ms|miss|frau|mme|mlle|madame|senora|sra|signora';
const GENDERED_TITLE = new RegExp(`^(?:(${MALE_TITLES})|${FEMALE_TITLES}) (?!and )`);
/** Generational suffixes and degrees, with the comma that may precede them. */
const SUFFIX = /,? (jn?r|sn?r|junior|senior|ii|iii|iv|2nd|3rd|4th|ph\.? ?d|m\.d|(?<=, )md|esq|dds)\b\.?(?=,|$)/g;
const DEGREE = /^(?:ph|m|esq|dds)/;
const INVERTED_NAME =
  /^((?:(?:van|von|de|del|della|der|den|di|da|dos|du|la|le|al|el|st\.?) )*[^ ,]+|[^,]+(?=, ?[^ ,]+$)), ?([^,]+)$/;
const NAME_SHAPE = /^[a-z]+(?: [a-z]+){1,3}$/;

const rewriteSuffix = createSynonymRewriter({ jr: 'jnr, junior', sr: 'snr, senior', 2: '2nd', 3: '3rd', 4: '4th' });

/** The words of a name in the order given name, family name, generational suffix. Titles and degrees are removed. */
export function normalizePersonName(value: string): string {
  let suffixes = '';
  const text = transliterateText(value).replace(SUFFIX, (_, suffix: string) => {
    if (!DEGREE.test(suffix)) suffixes += ` ${rewriteSuffix(suffix)}`;
    return '';
  });
  const words = tokenizeText(text.includes(',') ? text.replace(INVERTED_NAME, '$2 $1') : text);
  return rewriteRomanNumerals(removeTitles(words) + suffixes).trim();
}

/** Whether `value` is two to four words, of which the first is a common given name. */
export function isPersonName(value: string): boolean {
  const words = normalizePersonName(value);
  return NAME_SHAPE.test(words) && isGivenName(words.slice(0, words.indexOf(' ')));
}

/** Removes the titles from canonical `words`, and returns the canonical form of a gendered one. */
export function separateTitle(words: string): { name: string; title: 'mr' | 'ms' | undefined } {
  const match = GENDERED_TITLE.exec(words);
  const name = words.slice(match?.[0].length).replace(TITLES, '');
  return { name, title: match ? (match.at(1) ? 'mr' : 'ms') : undefined };
}

/** Keeps `mr` or `ms` if no given name follows, since only the title tells Mr J Smith from Mrs J Smith. */
function removeTitles(words: string): string {
  const { name, title } = separateTitle(words);
  return title && !/^[a-z]{2,} /.test(name) ? `${title} ${name}` : name;
}
