import { compareText } from '../../graph/model/canonical-order.js';
import { foldLetters } from '../../graph/text/fold.js';
import { isNameAttribute } from '../../graph/text/names.js';
import { parseNamePart } from '../../graph/text/person-names.js';
import { inferValueFormats, type ValueFormat } from '../../graph/text/value-formats.js';
import { collectColumns, type Column } from '../../linkage/preprocessing/columns/column.js';
import { readDate } from '../../linkage/preprocessing/columns/date-reader.js';
import { createDateFormatter } from '../../linkage/preprocessing/columns/dates.js';
import { inferColumnTypes } from '../../linkage/preprocessing/columns/infer-types.js';
import { findSplitColumns } from '../../linkage/preprocessing/columns/split-columns.js';
import type { ColumnType } from '../../linkage/task/column-types.js';
import type { SourceSample } from './source-samples.js';

/** What an attribute is a part of. */
export interface ColumnPart {
  readonly kind: 'name' | 'address' | 'other';
  /** The same for all parts of one value: `billing_city` and `shipping_zip` differ in it. */
  readonly wholeKey: string;
  /** The part's conventional index in the whole. */
  readonly partIndex: number;
}

/** An attribute or a relation of one source. */
export interface SourceColumn {
  readonly source: number;
  readonly attribute: string;
  /** The attribute's local name as lower-case words. */
  readonly header: string;
  readonly type: ColumnType;
  readonly format?: ValueFormat;
  readonly part?: ColumnPart;
  /** For a date column: whether `value` is a database's default date, such as 1900-01-01. */
  readonly isPlaceholderDate?: (value: string) => boolean;
}

/** In their conventional order. Each matches the end of a header, whose start tells addresses apart. */
const ADDRESS_PARTS = [
  '(?:house|street|building) ?(?:number|no|nr)|hausnummer',
  '(?:street ?)?(?:address|addr)(?: ?line)?(?: \\d)?|street(?: name| \\d)?|strasse|straße|rue|calle|adresse',
  'apartment|apt|suite',
  'city|town|suburb|locality|ort|stadt|ville|ciudad',
  'state|province|county|region',
  'zip(?: ?code)?|post(?:al)? ?code|plz',
  'country(?: code)?',
].map((pattern) => new RegExp(`(?:^| )(?:${pattern})$`));
const NON_POSTAL_ADDRESS = /\b(?:e ?mail|ip|mac|web)\b/;

/** Describes the attributes and relations of the source whose index is `source`, in order of their names. */
export function describeSourceColumns(sample: SourceSample, source: number): SourceColumn[] {
  const attributes = [...new Set([...sample.attributes, ...sample.relations])].sort(compareText);
  const { columns } = collectColumns(
    { graph: sample, attributes: new Set(attributes), nameAttributes: new Set(attributes.filter(isNameAttribute)) },
    0,
  );
  const types = inferColumnTypes(columns, new Map());
  const formats = inferValueFormats(sample);
  const splitParts = new Map(
    findSplitColumns(columns).flatMap(({ parts }) =>
      parts.map((column, partIndex) => [column, { kind: 'other', wholeKey: parts[0].attribute, partIndex }] as const),
    ),
  );
  return columns.map((column) => {
    const { attribute, header } = column;
    const [type, format] = [types.get(column) ?? 'text', formats.get(attribute)];
    const part = splitParts.get(column) ?? findNamePart(column) ?? findAddressPart(column);
    const isPlaceholderDate = type === 'date' ? createPlaceholderDateTest(column, format) : undefined;
    return { source, attribute, header, type, format, part, isPlaceholderDate };
  });
}

/** Parses a date as yyyymmdd. */
export function readColumnDate(value: string, format: ValueFormat | undefined): number | undefined {
  return readDate(value.trim(), format?.dateOrder ?? 'dayFirst');
}

function findNamePart({ attribute }: Column): ColumnPart | undefined {
  const part = parseNamePart(attribute);
  return part && { kind: 'name', wholeKey: `name ${foldLetters(part.prefix)}`, partIndex: part.partIndex };
}

function findAddressPart({ header }: Column): ColumnPart | undefined {
  const partIndex = ADDRESS_PARTS.findIndex((pattern) => pattern.test(header));
  if (partIndex < 0 || NON_POSTAL_ADDRESS.test(header)) return undefined;
  return { kind: 'address', wholeKey: `address ${header.replace(ADDRESS_PARTS[partIndex], '')}`, partIndex };
}

function createPlaceholderDateTest({ values, counts }: Column, format?: ValueFormat): (value: string) => boolean {
  const formatDate = createDateFormatter(
    values.map((value) => readColumnDate(value, format)),
    counts,
  );
  return (value) => !/[1-9]/.test(value) || formatDate(readColumnDate(value, format)) === '';
}
