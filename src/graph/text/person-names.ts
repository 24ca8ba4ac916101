import type { Literal } from '../model/knowledge-graph.js';

/** A name of an entity, and the attribute that holds it. */
export interface EntityName extends Pick<Literal, 'attribute' | 'value' | 'language'> {
  /** Whether it is only a given, middle or family name. */
  readonly isPart?: boolean;
  /** Whether it was joined from several attributes. `attribute` is then the first of them. */
  readonly isComposed?: boolean;
}

type NamePart = 'given' | 'middle' | 'family';

const NAME_PARTS: readonly NamePart[] = ['given', 'middle', 'family'];
// Each of these three patterns has one capture group for each of `NAME_PARTS`.
const PART_BEFORE_NAME =
  /(?:(first|given|christian|(?<![a-z])(?:fore|vor|f))|(middle|(?<![a-z])m)|(last|family|sur|nach|familien|(?<![a-z])l))[\W_]?names?(?:[ _]c?1)?\W*$/i;
const PART_AFTER_NAME = /name[\W_]?(?:(first|given)|(middle)|(last|family))$/i;
const TRANSLATED_PART =
  /^(?:(pr[eé]noms?|voornaam|f[oö]rnamn|fornavn|imi[eę]|имя)|(отчество)|(apellidos?|cognome|sobrenome|achternaam|efternamn|etternavn|nazwisko|фамилия))$/i;
/** The whole header `name` in other languages. Beside a part of a name, it is the other part. */
export const TRANSLATED_NAME_HEADER = /^(nom|nombre|nome|naam)$/i;
const BARE_NAME = new RegExp(`(^|[/#:])name$|${TRANSLATED_NAME_HEADER.source}`, 'i');
const BARE_TITLE = /(^|[/#:])title$/i;
/** Scripts that write the family name first, with no space. */
const EAST_ASIAN_TEXT = /^[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]+$/u;

/** Whether `attribute` is named like `first_name`, `middleName` or `surname`. */
export function isNamePart(attribute: string): boolean {
  return matchNamePart(attribute) !== null;
}

/** Returns what precedes the part in `attribute`, such as `billing_`, and the part's index in a full name. */
export function parseNamePart(attribute: string): { prefix: string; partIndex: number } | undefined {
  const match = matchNamePart(attribute);
  if (!match) return undefined;
  return { prefix: attribute.slice(0, match.index), partIndex: [1, 2, 3].findIndex((group) => match[group]) };
}

function matchNamePart(attribute: string): RegExpExecArray | null {
  return /name/i.test(attribute)
    ? (PART_BEFORE_NAME.exec(attribute) ?? PART_AFTER_NAME.exec(attribute))
    : TRANSLATED_PART.exec(attribute);
}

/** Replaces the parts of each personal name in `names` by the full name, at the index of its first part. */
export function composePersonNames(names: readonly EntityName[]): readonly EntityName[] {
  if (!names.some(({ attribute }) => isNamePart(attribute))) return names;
  // `billing_first_name` and `contact_last_name` belong to different persons.
  const persons = new Map<string, Partial<Record<NamePart, EntityName>> & { readonly isSubject: boolean }>();
  for (const name of names) {
    const parsed = parseNamePart(name.attribute);
    if (!parsed) continue;
    const { prefix, partIndex } = parsed;
    const key = `${name.language} ${prefix}`;
    const namePart = NAME_PARTS[partIndex];
    persons.set(key, { [namePart]: name, isSubject: /(^|[/#:])$/.test(prefix), ...persons.get(key) });
  }
  let result = names;
  for (const { isSubject, ...parts } of persons.values()) {
    const { given, middle, family } = isSubject ? addBareName(parts, result) : parts;
    const used = result.filter((name) => name === given || name === middle || name === family);
    if (!given || !family) {
      result = result.map((name) => (used.includes(name) ? { ...name, isPart: true } : name));
      continue;
    }
    const partValues = [given, middle, family].flatMap((part) => part?.value.trim() ?? []);
    const isEastAsian = EAST_ASIAN_TEXT.test(partValues.join(''));
    const value = isEastAsian ? partValues.toReversed().join('') : partValues.join(' ');
    const first = used.find(({ attribute }) => BARE_NAME.test(attribute)) ?? used[0];
    // Beside a person's own name, `title` is a form of address or a job title.
    const isRedundant = (name: EntityName): boolean =>
      used.includes(name) || partValues.includes(name.value) || (isSubject && BARE_TITLE.test(name.attribute));
    result = result.flatMap((name) =>
      name === first ? { ...name, value, isComposed: true } : isRedundant(name) ? [] : name,
    );
  }
  return result;
}

/** A one-word `name` is the missing part beside `surname` or `first_name`. Beside `family_name` it may be a species. */
function addBareName(parts: Partial<Record<NamePart, EntityName>>, names: readonly EntityName[]): typeof parts {
  const { given, family } = parts;
  const existingPart = given ?? family;
  if (!existingPart || (given && family) || /family/i.test(existingPart.attribute)) return parts;
  const bareName = names.find(
    ({ attribute, value, language }) =>
      BARE_NAME.test(attribute) &&
      language === existingPart.language &&
      (!/\s/.test(value.trim()) || TRANSLATED_NAME_HEADER.test(attribute)) &&
      !value.toLowerCase().includes(existingPart.value.toLowerCase()),
  );
  return { ...parts, given: given ?? bareName, family: family ?? bareName };
}
