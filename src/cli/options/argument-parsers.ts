import { InvalidArgumentError } from 'commander';

/** Returns a parser that accepts the integers from 0 to `max`. */
export function createIntegerParser(max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be an integer from 0 to ${max}.`);
  };
}

export function parsePositiveIntegers(text: string): number[] {
  if (/^[1-9]\d*(,[1-9]\d*)*$/.test(text)) return text.split(',').map(Number);
  throw new InvalidArgumentError('It must be a comma-separated list of positive integers.');
}
