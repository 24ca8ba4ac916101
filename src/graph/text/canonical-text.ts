/** An email address, URL, host name or path, in which every character is significant. */
const ADDRESS = /@|:\/\/|^\/.|\\|[\p{L}\d]{2}\.\p{L}{2}/u;
const ENCLOSING_PUNCTUATION = /^[(<"']|[.,;:/)>"']{1,3}$/g;
/** The part of an address before its path, which is case-insensitive. */
const AUTHORITY = /^(?:[a-z]+:\/\/)?[^/]*/i;
/** Digit groups, as in `+1 (555) 123-4567`. Which separators they have is insignificant. */
const DIGIT_GROUPS = /^\+?\(?\d+(?:(?:\)?[ -]|\)| ?\()\d+)+$/;
const SPACE_BETWEEN_INITIALS = /(?<=(?<![\p{L}\d])\p{L}\.) (?=\p{L}\.)/gu;
/** The dots within `U.S.A.`, and the apostrophe in `O'Brien`. */
const INTRAWORD_PUNCTUATION = /(?<=(?<![\p{L}\d])\p{L})\.(?=\p{L}(?!\p{L}))|(?<=\p{L})['’](?=\p{L})/gu;
/** In other scripts a combining mark makes another letter, as in й or バ. */
const ACCENTS = /(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+/gu;
/** Units whose case is significant: milli or mega, bit or byte. */
const CASE_SENSITIVE_UNIT = /^(?:[mM](?:Wh?|V|J|Pa|Hz|Ω)|[kKMGT][bB](?:ps)?)$/;
const TOKEN = new RegExp(
  [
    // A number with its inner punctuation, as in .5, 1/2, 10:30, 1-5 or 5e-3.
    /(?:(?<![\p{L}\d.])\.)?\p{Nd}+(?:(?:[-.,/:]|[eE][-+]?)\p{Nd}+)*/u,
    /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}])+/u,
    // A minus sign, as in -5 or A-. Then feet, inches and the ! of !=.
    /(?<![\p{L}\d])-(?=[\d.\p{Sc}])|(?<=[\p{L}\d])-$|(?<=\d)['"’”]|!(?==)/u,
    // Any other character, except for punctuation that only separates or encloses, and a leading plus sign.
    /(?!^\+\d)[^-.,;:!_/'"、。・\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Cf}]/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

/** Applies NFKC without turning 10² into 102, and unifies dashes and whitespace. */
export function normalizeCharacters(text: string): string {
  return text
    .replace(/(?<=\d)(?=[⁰¹²³⁴-⁹])/g, '^')
    .normalize('NFKC')
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(/\s+/g, ' ')
    .trim();
}

/**
 * Reduces `text` to its words, numbers and symbols. Case, accents and separating punctuation are dropped.
 * Word boundaries are kept, so `Ann Ab` differs from `Anna B`.
 */
export function canonicalizeText(text: string): string {
  const normalized = normalizeCharacters(text);
  if (DIGIT_GROUPS.test(normalized)) return normalized.split(/\D+/).filter(Boolean).join('_');
  const tokens = normalized
    .replace(SPACE_BETWEEN_INITIALS, '')
    .replace(/(?<=\d) - (?=\d)/g, '-')
    .split(' ')
    .flatMap((word) => (ADDRESS.test(word) ? [word] : tokenizeWord(word)));
  return tokens.map((token, index) => canonicalizeToken(token, tokens[index - 1] ?? '')).join(' ') || normalized;
}

function tokenizeWord(word: string): string[] {
  return word.normalize('NFD').replace(ACCENTS, '').replace(INTRAWORD_PUNCTUATION, '').match(TOKEN) ?? [];
}

function canonicalizeToken(token: string, previousToken: string): string {
  if (ADDRESS.test(token))
    return token.replace(ENCLOSING_PUNCTUATION, '').replace(AUTHORITY, (authority) => authority.toLowerCase());
  if (CASE_SENSITIVE_UNIT.test(token) && /\d$/.test(previousToken)) return token;
  return token.replace(/^(-?\d+),(\d\d?)$/, '$1.$2').toLowerCase();
}
