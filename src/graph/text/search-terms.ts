import { unescape } from 'node:querystring';
import type { Literal } from '../model/knowledge-graph.js';
import { foldLetters } from './fold.js';
import { deriveIriName } from './iri-names.js';
import { getLocalName, isNameAttribute } from './names.js';
import { composePersonNames } from './person-names.js';
import { compactText, romaniseText } from './romanise.js';
import { isSynonymProperty } from './synonyms.js';

/** Scripts that put no spaces between words. */
const UNSPACED = /([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}\p{scx=Lao}\p{scx=Khmer}]+)/u;
/** Matches O'Brien, K-4471 and U.S.A., which users also type without punctuation. */
const PUNCTUATED = /(?<![\p{L}\p{N}])[\p{L}\p{N}]+(?:['’.-][\p{L}\p{N}]+)+/gu;
const MAX_TERM_LENGTH = 60;
const MAX_TERM_COUNT = 5000;

/** Returns the full-text index terms of an entity. Terms contain no operator of Lucene's query syntax. */
export function getEntityTerms(id: string, literals: readonly Literal[]): { names: string[]; values: string[] } {
  const [names, values]: string[][] = [[], []];
  for (const { attribute, value } of literals) (isSearchedAsName(attribute) ? names : values).push(value);
  const nameLiterals = literals.filter(({ attribute }) => isNameAttribute(attribute));
  for (const { value, isComposed } of composePersonNames(nameLiterals)) if (isComposed) names.push(value);
  const hasName = nameLiterals.length > 0;
  (hasName ? values : names).push(unescape(getLocalName(id)));
  const iriName = hasName ? undefined : deriveIriName(id);
  if (iriName !== undefined) names.push(iriName);
  const extractTerms = (texts: readonly string[]): string[] =>
    texts
      .flatMap((text) => [text, ...(text.match(PUNCTUATED) ?? []).map((word) => word.replace(/\p{P}/gu, ''))])
      .flatMap((text) => splitText(text, (letters) => [...letters, ...getBigrams(letters)]));
  const deduplicateTerms = (terms: readonly string[]): string[] => [...new Set(terms)].slice(0, MAX_TERM_COUNT);
  return {
    names: deduplicateTerms([...names.map(getExactMatchTerm), ...extractTerms(names)]),
    values: deduplicateTerms(extractTerms(values)),
  };
}

function isSearchedAsName(attribute: string): boolean {
  return isNameAttribute(attribute) || isSynonymProperty(attribute);
}

/** Returns the terms of the query `text`. Each must be a prefix of one of a hit's terms. */
export function getQueryTerms(text: string): string[] {
  return [...new Set(splitText(text, (letters) => (letters.length > 1 ? getBigrams(letters) : letters)))];
}

/** Returns a single term for all of `name`, which ranks exact matches first. */
export function getExactMatchTerm(name: string): string {
  return `_${compactText(foldLetters(name)).slice(0, MAX_TERM_LENGTH)}`;
}

function splitText(text: string, splitUnspaced: (letters: string[]) => string[]): string[] {
  return foldLetters(text)
    .split(UNSPACED)
    .flatMap((part, index) => (index % 2 === 1 ? splitUnspaced(Array.from(part)) : romaniseText(part).split(' ')))
    .filter((term) => term !== '')
    .map((term) => term.slice(0, MAX_TERM_LENGTH));
}

function getBigrams(letters: readonly string[]): string[] {
  return letters.slice(1).map((letter, index) => letters[index] + letter);
}
