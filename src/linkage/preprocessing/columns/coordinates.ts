import { type Column, measureFraction, type ValueNormalizer } from './column.js';

type Point = readonly [latitude: number, longitude: number];

const MAX_POINT_LENGTH = 100;
const DECIMAL_DEGREES = /^[-+]?\d{1,3}(?:\.\d+)?$/;
/** Degrees with optional minutes and seconds, and a hemisphere before or after them. */
const ANGLE =
  /^([nsew]?) ?([-+]?\d{1,3}(?:\.\d+)?)(?:[°º: ] ?(?:(\d\d?(?:\.\d+)?)(?:['′’: ] ?(?:(\d\d?(?:\.\d+)?)(?:["″”]|'')?)?)?)?)? ?([nsew]?)$/;
/** Well-known text and GeoJSON, which have the longitude first. */
const LONGITUDE_FIRST = /^(?:srid=\d+;)?point ?\(|"coordinates" ?: ?\[/;
/** The separators between the two angles, in the order in which they are tried. */
const ANGLE_SEPARATORS = [/ ?[;|/] ?/, /, /, /,/, /(?<=[\d°'"′″ ][ns]) ?(?=\d)/, / (?=[ew] ?\d)/, / /];

/** Parses one latitude or longitude, in decimal degrees or in degrees, minutes and seconds. */
export function parseAngle(value: string): number | undefined {
  if (DECIMAL_DEGREES.test(value)) return Number(value);
  const match = ANGLE.exec(value.trim().toLowerCase().replace(',', '.').replace('−', '-'));
  if (!match) return undefined;
  const [, prefix, degrees, minutes = '0', seconds = '0', suffix] = match;
  const sign = degrees.startsWith('-') || /[sw]/.test(prefix + suffix) ? -1 : 1;
  return sign * (Math.abs(Number(degrees)) + Number(minutes) / 60 + Number(seconds) / 3600);
}

/** Parses two angles, without checking their range. */
export function parsePoint(value: string): Point | undefined {
  if (value.length > MAX_POINT_LENGTH) return undefined;
  const text = value.toLowerCase();
  const angleList = text.replace(/^.*[([] ?|^geo:| ?[)\]].*$/g, '');
  for (const separator of ANGLE_SEPARATORS) {
    const parts = angleList.split(separator);
    const [first, second] = parts.length === 2 ? parts.map(parseAngle) : [];
    if (first !== undefined && second !== undefined)
      return LONGITUDE_FIRST.test(text) || /[ew]/.test(parts[0]) ? [second, first] : [first, second];
  }
  return undefined;
}

/** Whether `value` is a point that is too precise to be a list of two numbers or a number with a decimal comma. */
export function isPrecisePoint(value: string): boolean {
  return (
    /\d[.,]\d{3}.*\d[.,]\d{3}\d*(?<!,\d{3})|°.*°/.test(value.slice(0, MAX_POINT_LENGTH)) &&
    parsePoint(value) !== undefined
  );
}

/** The longitude comes first if the header says so, or if the first angle exceeds 90° more often than the second. */
export function createPointNormalizer(column: Column): ValueNormalizer {
  const [firstFraction, secondFraction] = [0, 1].map((index) =>
    measureFraction(column, (value) => Math.abs(parsePoint(value)?.[index] ?? 0) > 90),
  );
  const isSwapped = firstFraction > secondFraction || /\b(?:lon|lng|long) ?lat/.test(column.header);
  return (value) => {
    const point = parsePoint(value);
    return point && (isSwapped ? formatPoint(point[1], point[0]) : formatPoint(...point));
  };
}

/** Empty for the placeholder 0,0. Undefined if an angle is out of range. */
export function formatPoint(latitude: number, longitude: number): string | undefined {
  if (Math.abs(latitude) > 90 || Math.abs(longitude) > 180) return undefined;
  const [roundedLatitude, roundedLongitude] = [latitude, longitude].map((angle) => Math.round(angle * 1e6) / 1e6);
  return roundedLatitude === 0 && roundedLongitude === 0 ? '' : `${roundedLatitude},${roundedLongitude}`;
}
