import { Random } from '../../src/compute/numeric/random.js';
import type { IdPair } from '../../src/index.js';
import { buildTable } from './graphs.js';

export type Person = Record<'first_name' | 'last_name' | 'born' | 'street' | 'city', string>;

const FIRST_NAMES = (
  'Alice Bruno Clara Dmitri Elena Farid Greta Hugo Irene Jonas Keiko Liam Marta Nadia Oscar Priya Quentin Rosa ' +
  'Stefan Tamara Ulrich Vera Walter Ximena Yusuf Zoe Amir Bianca Conrad Delia Emil Fiona Gustav Helen Ivan Judith'
).split(' ');
const CITIES = 'Leeds Bristol Glasgow Cardiff Norwich Dundee Exeter Belfast'.split(' ');

export function generateProperName(random: Random): string {
  const word = Array.from({ length: 4 }, () => 'bdfgklmnprstvz'[random.nextInt(14)] + 'aeiou'[random.nextInt(5)]).join(
    '',
  );
  return word[0].toUpperCase() + word.slice(1);
}

export function generatePeople(count: number, seed: number): Person[] {
  const random = new Random(seed);
  return Array.from({ length: count }, () => ({
    first_name: FIRST_NAMES[random.nextInt(FIRST_NAMES.length)],
    last_name: generateProperName(random),
    born: new Date(Date.UTC(1940, 0, random.nextInt(22_000))).toISOString().slice(0, 10),
    street: `${1 + random.nextInt(200)} ${generateProperName(random)} Road`,
    city: CITIES[random.nextInt(CITIES.length)],
  }));
}

/** Returns a first name that is unrelated to `firstName`. */
export function getOtherFirstName(firstName: string): string {
  return FIRST_NAMES[(FIRST_NAMES.indexOf(firstName) + 7) % FIRST_NAMES.length];
}

/** Deletes one letter from the last name of about a quarter of `people`, and clears the street of about a tenth. */
export function addNoise(people: readonly Person[], seed: number): Person[] {
  const random = new Random(seed);
  return people.map((person) => ({
    ...person,
    last_name: [...person.last_name].toSpliced(1 + random.nextInt(28), 1).join(''),
    street: random.next() < 0.1 ? '' : person.street,
  }));
}

/** The id of each row is `prefix` followed by its index. */
export function buildRecordTable(prefix: string, rows: readonly Record<string, string>[]) {
  return buildTable(Object.fromEntries(rows.map((row, index) => [prefix + index, row])));
}

/** Links the first `count` rows of the tables with the prefixes `l` and `r`. */
export function listDiagonalLinks(count: number): IdPair[] {
  return Array.from({ length: count }, (_, index) => [`l${index}`, `r${index}`]);
}
