import {
  type Faker,
  fakerDE,
  fakerEN_GB,
  fakerEN_US,
  fakerES,
  fakerFR,
  fakerIT,
  fakerNL,
  fakerPL,
  fakerRU,
  fakerSV,
} from '@faker-js/faker';
import type { Sampler } from '../sampler.js';
import type { FieldKind, Fields } from './domain.js';

const ENGLISH_FAKERS = [fakerEN_US, fakerEN_GB];
const OTHER_FAKERS = [fakerDE, fakerES, fakerFR, fakerIT, fakerNL, fakerPL, fakerRU, fakerSV];
const ONSETS = 'b br c ch d dr f g gl h j k l m n p pr qu r s st t tr v w z'.split(' ');
const RIMES = 'a al an ar e el en er ex i il in is o ol on or u um us y'.split(' ');
const MILLISECONDS_PER_DAY = 86_400_000;

export function capitalize(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function addDays(date: string, dayCount: number): string {
  return new Date(Date.parse(date) + dayCount * MILLISECONDS_PER_DAY).toISOString().slice(0, 10);
}

/** The value generators of one task. They share a locale and a vocabulary size. */
export class Vocabulary {
  readonly faker: Faker;
  /** The number of distinct values in a pool of scale 1. */
  readonly size: number;
  readonly nextCity: () => string;
  readonly nextStem: () => string;
  readonly nextNoun: () => string;
  readonly nextAdjective: () => string;
  private readonly nextStreet: () => string;
  private readonly postcodes = new Map<string, () => string>();

  constructor(
    readonly sampler: Sampler,
    entityCount: number,
  ) {
    const faker = (this.faker = sampler.pickItem(sampler.nextBoolean(0.65) ? ENGLISH_FAKERS : OTHER_FAKERS));
    faker.seed(sampler.nextInt(2 ** 31));
    const minSize = Math.max(15, Math.ceil(entityCount / 25));
    this.size = sampler.nextBoolean(0.4)
      ? sampler.nextLogUniform(minSize, 3 * minSize)
      : sampler.nextLogUniform(3 * minSize, entityCount > 1000 ? 2000 : 10_000);
    this.nextCity = this.createPool(() => faker.location.city(), sampler.pickItem([0.05, 0.3, 0.5]));
    this.nextStreet = this.createPool(() => faker.location.street());
    this.nextStem = this.createPool(() =>
      sampler.nextBoolean() ? faker.person.lastName() : capitalize(this.nextPseudoword()),
    );
    this.nextNoun = this.createPool(() => capitalize(fakerEN_US.word.noun()));
    this.nextAdjective = this.createPool(() => capitalize(fakerEN_US.word.adjective()));
    if (faker !== fakerEN_US) fakerEN_US.seed(sampler.nextInt(2 ** 31));
  }

  /** Returns a sampler over `scale * size` values of `createValue`, with uniform or Zipf-Mandelbrot frequencies. */
  createPool(createValue: () => string, scale = 1): () => string {
    const size = Math.max(4, Math.round(this.size * scale));
    const offset = this.sampler.nextBoolean(0.3) ? 100 * size : 2 + size / 50;
    const values = new Map<number, string>();
    return () => {
      const rank = Math.floor(offset * (1 + size / offset) ** this.sampler.next() - offset);
      const value = values.get(rank) ?? createValue();
      values.set(rank, value);
      return value;
    };
  }

  nextPseudoword(syllableCount = this.sampler.nextIntBetween(2, 3)): string {
    return Array.from(
      { length: syllableCount },
      () => this.sampler.pickItem(ONSETS) + this.sampler.pickItem(RIMES),
    ).join('');
  }

  nextDate(firstYear: number, yearCount: number): string {
    return addDays(`${firstYear}-01-01`, this.sampler.nextInt(365 * yearCount));
  }

  nextPhone(): string {
    return `${this.sampler.pickItem(['206', '303', '512', '617', '702'])}${this.sampler.nextIntBetween(2_000_000, 9_999_999)}`;
  }

  nextAddress(city = this.nextCity()): Fields {
    const nextPostcode = this.postcodes.get(city) ?? this.createPool(() => this.faker.location.zipCode(), 0.005);
    this.postcodes.set(city, nextPostcode);
    return { street: `${this.sampler.nextLogUniform(1, 3000)} ${this.nextStreet()}`, city, postcode: nextPostcode() };
  }

  /** Returns a random subset of `kinds`, of at least `minCount` fields. */
  pickFields(kinds: Record<string, FieldKind>, minCount = 0): Record<string, FieldKind> {
    const names = Object.keys(kinds);
    const pickedNames = this.sampler.pickItems(names, this.sampler.nextIntBetween(minCount, names.length));
    return Object.fromEntries(Object.entries(kinds).filter(([name]) => pickedNames.includes(name)));
  }
}
