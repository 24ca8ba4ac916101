import { IntList } from '../../graph/collections/int-list.js';
import { allocateShared, toSharedInts } from '../../graph/collections/typed-arrays.js';
import type { ColumnType } from '../task/column-types.js';
import { internWord } from './word-dictionary.js';
import { MAX_WORD_COUNT } from './word-matching.js';

/** How the values of a column are compared: by their words, or by a distance. */
export type Metric = 'words' | 'number' | 'date' | 'coordinates';

/** The distinct canonical values of both sources. */
export interface ValueDictionary {
  /** By value: the range of its words. */
  readonly wordStart: Int32Array;
  readonly words: Int32Array;
  /** By value: the number of cells that have it. */
  readonly frequency: Int32Array;
  /** By value: the number, the first day of the date, or the latitude. NaN for text. */
  readonly x: Float64Array;
  /** By value: the last day of the date, which may be a whole month or year, or the longitude. */
  readonly y: Float64Array;
}

const METRICS: Partial<Record<ColumnType, Metric>> = {
  number: 'number',
  quantity: 'number',
  date: 'date',
  coordinates: 'coordinates',
};
const CANONICAL_DATE = /^(\d{4})(?:-(\d\d))?(?:-(\d\d))?$/;
const MILLISECONDS_PER_DAY = 86_400_000;
const METRES_PER_DEGREE = 111_195;
const NO_POSITION = [NaN, NaN] as const;

export function getMetric(type: ColumnType): Metric {
  return METRICS[type] ?? 'words';
}

/** Returns the relative difference of two numbers, the days between two dates, or the metres between two points. */
export function measureDistance({ x, y }: ValueDictionary, metric: Metric, a: number, b: number): number {
  if (metric === 'date') return Math.max(0, x[a] - y[b], x[b] - y[a]);
  if (metric === 'number') return Math.abs(x[a] - x[b]) / (Math.max(Math.abs(x[a]), Math.abs(x[b])) || 1);
  const north = x[a] - x[b];
  const longitudeDifference = Math.abs(y[a] - y[b]);
  const east = Math.min(longitudeDifference, 360 - longitudeDifference) * Math.cos(((x[a] + x[b]) * Math.PI) / 360);
  return METRES_PER_DEGREE * Math.sqrt(north * north + east * east);
}

export class ValueDictionaryBuilder {
  readonly wordIndexes = new Map<string, number>();
  private readonly valueIndexes: Record<Metric, Map<string, number>> = {
    words: new Map(),
    number: new Map(),
    date: new Map(),
    coordinates: new Map(),
  };
  private readonly wordStart = [0];
  private readonly words = new IntList();
  private readonly frequency: number[] = [];
  private readonly x: number[] = [];
  private readonly y: number[] = [];

  /** Counts an occurrence of the canonical value `text`, and returns its index. */
  addValue(text: string, metric: Metric): number {
    let value = this.valueIndexes[metric].get(text);
    if (value === undefined) {
      this.valueIndexes[metric].set(text, (value = this.frequency.push(0) - 1));
      for (const word of text.split(' ', MAX_WORD_COUNT)) this.words.push(internWord(this.wordIndexes, word));
      this.wordStart.push(this.words.length);
      const position = parsePosition(text, metric);
      this.x.push(position[0]);
      this.y.push(position[1]);
    }
    this.frequency[value]++;
    return value;
  }

  build(): ValueDictionary {
    const [x, y] = [this.x, this.y].map((numbers) => {
      const array = allocateShared<Float64Array>(Float64Array, numbers.length);
      array.set(numbers);
      return array;
    });
    const [wordStart, words, frequency] = [this.wordStart, this.words.view(), this.frequency].map(toSharedInts);
    return { wordStart, words, frequency, x, y };
  }
}

function parsePosition(text: string, metric: Metric): readonly [x: number, y: number] {
  if (metric === 'words') return NO_POSITION;
  if (metric === 'date') return parseDayRange(text);
  const [x, y = metric === 'number' ? 0 : NaN] = text.split(',').map(Number);
  return Number.isFinite(x + y) ? [x, y] : NO_POSITION;
}

function parseDayRange(text: string): readonly [firstDay: number, lastDay: number] {
  const parts = CANONICAL_DATE.exec(text);
  if (!parts) return NO_POSITION;
  const [year, month, day] = parts.slice(1).map(Number);
  const first = Date.UTC(year, (month || 1) - 1, day || 1);
  const last = day ? first : Date.UTC(year, month || 12, 0);
  return [first / MILLISECONDS_PER_DAY, last / MILLISECONDS_PER_DAY];
}
