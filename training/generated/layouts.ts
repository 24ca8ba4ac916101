import anyAscii from 'any-ascii';
import { type Row, VALUE_SEPARATOR } from '../dataset.js';
import type { Sampler } from '../sampler.js';
import type { Domain, FieldKind, Fields } from './domain.js';
import { transliterate } from './text-noise.js';

/** The columns and value formats of one table. */
export interface Layout {
  readonly header: Row;
  readonly formatRow: (fields: Fields) => Row;
}

type Format = (value: string) => string;

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const keepValue: Format = (value) => value;
const formatDate =
  (template: string): Format =>
  (date) =>
    date.replace(/(\d\d(\d\d))-(\d\d)-(\d\d)/, template.replace('MONTH', MONTHS[Number(date.slice(5, 7)) - 1]));
const formatPhone =
  (template: string): Format =>
  (phone) =>
    phone.replace(/(...)(...)(....)/, template);

const FORMATS: Partial<Record<FieldKind, readonly Format[]>> = {
  date: [
    '$&',
    '$&',
    '$&',
    '$3/$4/$1',
    '$4.$3.$1',
    '$4/$3/$2',
    '$1$3$4',
    '$4 MONTH $1',
    'MONTH $4, $1',
    '$& 00:00:00',
  ].map(formatDate),
  phone: ['$&', '$1-$2-$3', '($1) $2 $3', '+1 $1 $2 $3', '$1.$2.$3', '001$&'].map(formatPhone),
  quantity: [
    keepValue,
    (quantity) => quantity.replace(' ', ''),
    (quantity) => `${parseFloat(quantity) / 1000} ${quantity.endsWith('ml') ? 'l' : 'kg'}`,
  ],
  coordinate: [keepValue, keepValue, (degrees) => Number(degrees).toFixed(4), (degrees) => degrees.replace('.', ',')],
};

const TEXT_FORMATS: readonly Format[] = [
  (text) => text.toUpperCase(),
  (text) => text.toLowerCase(),
  (text) => text.replace(/[.,']/g, ''),
  anyAscii,
  transliterate,
  (text) => new TextDecoder('windows-1252').decode(Buffer.from(text)),
];

const HEADER_SYNONYMS: Readonly<Partial<Record<string, readonly string[]>>> = {
  given_name: ['first_name', 'forename', 'FirstName'],
  family_name: ['last_name', 'surname', 'LastName'],
  name: ['label', 'Name', 'display_name'],
  synonym: ['alt_label', 'other_names'],
  birth_date: ['dob', 'born', 'DateOfBirth'],
  street: ['address_1', 'addr'],
  city: ['town', 'locality'],
  postcode: ['zip', 'postal_code'],
  phone: ['tel', 'telephone'],
  latitude: ['lat'],
  longitude: ['lon', 'lng'],
};

/** Returns the left and the right layout, which are the same in about half of the tasks. */
export function createLayouts(domain: Domain, sampler: Sampler): Layout[] {
  const left = createLayout(domain, sampler);
  return [left, sampler.nextBoolean(0.45) ? left : createLayout(domain, sampler)];
}

function createLayout({ kinds, joins = {} }: Domain, sampler: Sampler): Layout {
  const formatText = sampler.nextBoolean(0.3) ? sampler.pickItem(TEXT_FORMATS) : keepValue;
  const formats = new Map(Object.entries(FORMATS).map(([kind, options]) => [kind, sampler.pickItem(options)]));
  const formatField = (fields: Fields, name: string): string =>
    fields[name] &&
    fields[name]
      .split(VALUE_SEPARATOR)
      .map((value) => (formats.get(kinds[name]) ?? formatText)(value))
      .join(VALUE_SEPARATOR);
  let columns = Object.keys(kinds).map((name) => ({ header: name, names: [name], separator: '' }));
  for (const [header, joinedNames] of Object.entries(joins)) {
    const names = joinedNames.filter((name) => name in kinds);
    if (names.length < 2 || !sampler.nextBoolean(0.35)) continue;
    const isInverted = kinds[names[0]] === 'given' && sampler.nextBoolean(0.25);
    const separator = isInverted || ['street', 'coordinate'].includes(kinds[names[0]]) ? ', ' : ' ';
    const joinedColumn = { header, names: isInverted ? names.toReversed() : names, separator };
    columns = columns.flatMap((column) =>
      column.header === names[0] ? joinedColumn : names.includes(column.header) ? [] : column,
    );
  }
  const [isOpaque, usesSynonyms] = [sampler.nextBoolean(0.06), sampler.nextBoolean(0.6)];
  return {
    header: columns.map(({ header }, index) =>
      isOpaque ? `f${index}` : usesSynonyms ? sampler.pickItem(HEADER_SYNONYMS[header] ?? [header]) : header,
    ),
    formatRow: (fields) =>
      columns.map(({ names, separator }) =>
        names
          .map((name) => formatField(fields, name))
          .filter(Boolean)
          .join(separator),
      ),
  };
}
