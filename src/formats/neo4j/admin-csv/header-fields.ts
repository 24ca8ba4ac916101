import { XSD } from '../../rdf/terms.js';

/** A column of a neo4j-admin header, such as `id:ID(Person)`, `year:int` or `aliases:string[]`. */
export interface HeaderField {
  readonly name: string;
  readonly role: 'ID' | 'START_ID' | 'END_ID' | 'LABEL' | 'TYPE' | 'IGNORE' | 'PROPERTY';
  /** Empty for the global id space. */
  readonly idSpace: string;
  readonly datatype: string;
  readonly isList: boolean;
  /** A label that the header assigns to all nodes, as in `:ID{label:Person}`. */
  readonly label: string | undefined;
}

const ROLES = ['ID', 'START_ID', 'END_ID', 'LABEL', 'TYPE', 'IGNORE'] as const;
const DATATYPES = new Map([
  ...['string', 'char', 'point', 'vector'].map((type) => [type, ''] as const),
  ...['byte', 'short', 'int', 'long'].map((type) => [type, `${XSD}integer`] as const),
  ...['float', 'double'].map((type) => [type, `${XSD}double`] as const),
  ...['boolean', 'date', 'time', 'duration'].map((type) => [type, XSD + type] as const),
  ['localtime', `${XSD}time`],
  ['datetime', `${XSD}dateTime`],
  ['localdatetime', `${XSD}dateTime`],
]);
const UNNAMED_ROLE = /^\s*:(id|start.id|end.id|label|type)\b/i;
const NAMED_ID = /:(START_)?ID(\([^()]*\))?(\{[^{}]*\})?\s*$/;
const TYPE_SUFFIX = /:(\w+)(\[\])?(?:\(([^()]*)\))?(?:\{([^{}]*)\})?$/;

export function parseHeaderField(cell: string): HeaderField {
  const text = cell.trim();
  const suffix = TYPE_SUFFIX.exec(text);
  const [, type = '', listSuffix, idSpace = '', options = ''] = (suffix ?? []) as (string | undefined)[];
  const role = ROLES.find((name) => name === type.toUpperCase());
  const datatype = DATATYPES.get(type.toLowerCase());
  // A name may contain a colon, as an IRI does.
  const isTyped = role !== undefined || datatype !== undefined;
  return {
    name: isTyped ? text.slice(0, suffix?.index) : text,
    role: role ?? 'PROPERTY',
    idSpace: isTyped ? idSpace : '',
    datatype: datatype ?? '',
    isList: listSuffix !== undefined,
    label: /\blabel\s*:\s*['"]?([^,'"]+)/.exec(options)?.[1].trim(),
  };
}

/** After a name, only an upper-case `:ID` counts, since `dc:id` is a column of an ordinary table. */
export function isNeo4jHeader(cells: readonly string[]): boolean {
  return cells.some((cell) => UNNAMED_ROLE.test(cell) || NAMED_ID.test(cell));
}
