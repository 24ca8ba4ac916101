import {
  isDate,
  isDateTime,
  isDuration,
  isLocalDateTime,
  isLocalTime,
  isPoint,
  isTime,
  type Point,
} from 'neo4j-driver';
import { XSD } from '../../rdf/terms.js';

export interface LiteralValue {
  readonly text: string;
  readonly datatype: string;
}

const WKT = 'http://www.opengis.net/ont/geosparql#wktLiteral';
/** The WKT prefix by SRID. Longitude and latitude is WKT's default and needs none. */
const REFERENCE_SYSTEMS: Record<string, string | undefined> = {
  4326: '',
  4979: '<http://www.opengis.net/def/crs/OGC/0/CRS84h> ',
};
const MIN_EMBEDDING_LENGTH = 32;

/** Embeddings are skipped, since each component would count as an attribute value that entities may share. */
export function isEmbedding(value: unknown): boolean {
  return Array.isArray(value) && value.length >= MIN_EMBEDDING_LENGTH && typeof value[0] === 'number';
}

/** Converts a Neo4j property value to an RDF literal. Undefined for a list, a vector or another non-scalar type. */
export function toLiteralValue(value: unknown): LiteralValue | undefined {
  const createTypedValue = (text: string, type: string): LiteralValue => ({ text, datatype: XSD + type });
  if (typeof value === 'string') return { text: value, datatype: '' };
  if (typeof value === 'bigint') return createTypedValue(String(value), 'integer');
  if (typeof value === 'number') return createTypedValue(String(value).replace('Infinity', 'INF'), 'double');
  if (typeof value === 'boolean') return createTypedValue(String(value), 'boolean');
  if (value instanceof Int8Array) return createTypedValue(Buffer.from(value).toString('base64'), 'base64Binary');
  if (isDate(value)) return createTypedValue(formatIsoText(value), 'date');
  if (isDateTime(value) || isLocalDateTime(value)) return createTypedValue(formatIsoText(value), 'dateTime');
  if (isTime(value) || isLocalTime(value)) return createTypedValue(formatIsoText(value), 'time');
  if (isDuration(value)) return toDurationValue(formatIsoText(value).replace(/T$/, ''));
  return isPoint(value) ? toPointValue(value) : undefined;
}

/** Unlike the driver, XSD does not pad years or fractions, and has a time zone's offset but not its name. */
function formatIsoText(value: { toString(): string }): string {
  return value
    .toString()
    .replace(/^(?:\+|(-))0*(?=\d{4})/, '$1')
    .replace(/(\.\d*[1-9])0+(?!\d)/, '$1')
    .replace(/\[.*/, '');
}

/**
 * An XSD duration has one sign for all components. One with mixed signs, such as a month minus a day, stays plain text.
 */
function toDurationValue(text: string): LiteralValue {
  if (!text.includes('-')) return { text, datatype: `${XSD}duration` };
  return /[A-Z]\d/.test(text)
    ? { text, datatype: '' }
    : { text: `-${text.replaceAll('-', '')}`, datatype: `${XSD}duration` };
}

/** A Cartesian point is not a geographic location, so it does not get the GeoSPARQL datatype. */
function toPointValue({ srid, x, y, z }: Point): LiteralValue {
  const text = z === undefined ? `POINT(${x} ${y})` : `POINT Z(${x} ${y} ${z})`;
  const system = REFERENCE_SYSTEMS[String(srid)];
  return system === undefined ? { text, datatype: '' } : { text: system + text, datatype: WKT };
}
