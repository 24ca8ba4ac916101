import { createLimitError, MAX_ENTITIES } from './size-limits.js';

/** V8 copies shorter substrings, and represents longer ones as references to their parent string. */
const MIN_SLICED_STRING_LENGTH = 13;

/** Assigns consecutive indexes to distinct strings, from 0. */
export class Interner {
  readonly strings: string[] = [];
  private readonly indexes = new Map<string, number>();

  /** @param itemName Plural name of the strings, for the error that is thrown above `MAX_ENTITIES`. */
  constructor(private readonly itemName = 'different values') {}

  intern(text: string): number {
    let index = this.indexes.get(text);
    if (index === undefined) {
      if (this.strings.length === MAX_ENTITIES) throw createLimitError(MAX_ENTITIES, this.itemName);
      const copy = detachString(text);
      index = this.strings.push(copy) - 1;
      this.indexes.set(copy, index);
    }
    return index;
  }

  /** Returns the interned instance of `text`. */
  deduplicate(text: string): string {
    return text === '' ? '' : this.strings[this.intern(text)];
  }
}

/** Returns a flat copy of `text`, since a V8 sliced string keeps its whole parent string in memory. */
export function detachString(text: string): string {
  return text.length < MIN_SLICED_STRING_LENGTH ? text : [text[0], text.slice(1)].join('');
}
