export type Dimension = 'mass' | 'volume' | 'length' | 'area' | 'duration' | 'data' | 'power' | 'frequency' | 'ratio';

export interface Unit {
  readonly dimension: Dimension;
  /** The unit's size in the base unit of its dimension. */
  readonly factor: number;
  /** The first of its spellings. */
  readonly symbol: string;
}

/**
 * By dimension and lower-case spellings: the factor. The base units are the gram, millilitre, metre, square metre,
 * second, megabyte, watt, hertz and percent. A spelling of several letters may also have a plural s.
 */
const FACTORS: Record<Dimension, Record<string, number>> = {
  mass: {
    'mcg ug μg microgram': 1e-6,
    'mg milligram': 1e-3,
    'g gr gm gram gramm gramme': 1,
    'kg kilo kilogram kilogramm kilogramme': 1e3,
    't tonne': 1e6,
    'oz ounce': 28.349523125,
    'lb pound': 453.59237,
  },
  volume: {
    'ml millilitre milliliter': 1,
    'cl centilitre centiliter': 10,
    dl: 100,
    'l ltr litre liter': 1e3,
    floz: 29.5735295625,
    'gal gallon': 3785.411784,
  },
  length: {
    'mm millimetre millimeter': 1e-3,
    'cm centimetre centimeter': 1e-2,
    'm metre meter': 1,
    'km kilometre kilometer': 1e3,
    'in inch inches " ”': 0.0254,
    "ft foot feet ' ’": 0.3048,
    'yd yard': 0.9144,
    'mi mile': 1609.344,
  },
  area: { 'm2 sqm': 1, 'km2 sqkm': 1e6, 'ha hectare': 1e4, 'ft2 sqft': 0.09290304, acre: 4046.8564224 },
  duration: { 'ms millisecond': 1e-3, 's sec second': 1, 'min minute': 60, 'h hr hour': 3600, day: 86_400 },
  data: { 'kb kilobyte': 1e-3, 'mb megabyte': 1, 'gb gigabyte': 1e3, 'tb terabyte': 1e6 },
  power: { 'w watt': 1, 'kw kilowatt': 1e3, 'hp horsepower': 745.699872 },
  frequency: { 'hz hertz': 1, khz: 1e3, 'mhz megahertz': 1e6, 'ghz gigahertz': 1e9 },
  ratio: { '% percent pct': 1 },
};

/** By lower-case spelling. */
export const UNITS: ReadonlyMap<string, Unit> = new Map(
  (Object.keys(FACTORS) as Dimension[]).flatMap((dimension) =>
    Object.entries(FACTORS[dimension]).flatMap(([spellingList, factor]) => {
      const spellings = spellingList.split(' ');
      const plurals = spellings.filter(({ length }) => length > 1).map((spelling) => `${spelling}s`);
      const unit: Unit = { dimension, factor, symbol: spellings[0] };
      return [...spellings, ...plurals].map((spelling) => [spelling, unit] as const);
    }),
  ),
);

/** Formats `number` without the rounding error of a unit conversion. */
export function formatNumber(number: number): string {
  return String(Number.isInteger(number) ? number : Number(number.toPrecision(14)));
}
