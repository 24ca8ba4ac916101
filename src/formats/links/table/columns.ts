import { type Side, SIDES } from '../../../graph/model/side.js';
import { classifyRelation } from '../relations.js';
import { isLabelValue, isMissingValue, parseVerdict } from './label-values.js';

export type LinkField =
  Side | `${Side}Source` | 'verdict' | 'label' | 'match' | 'probability' | 'origin' | 'author' | 'note';

/** A column of a table, or a key of JSON Lines. */
export interface Column {
  readonly header: string;
  /** The header in snake case. */
  readonly name: string;
  readonly index: number;
  /** Returns its distinct cells, without missing values. */
  listValues(): string[];
}

export type ColumnMapping = Partial<Record<LinkField, Column>>;

/** In a label column with such a name, true means that the pair is not a match. */
export const NEGATIVE_LABEL_NAME =
  /^(is_?)?((no|non|not|not_a)_?(match|duplicate|same)|mismatch|different|distinct|reject(ed)?|wrong|incorrect|false_(match|positive))$/;
/** In a label column with such a name, false means that the pair is unreviewed. */
export const VERIFICATION_NAME = /^(is_?)?(confirmed|verified|validated)$/;
const LABEL_NAME =
  /^((is_?|are_)?(a_)?(dup(e|licated?)?s?|matched|true_match|same_[a-z]+|correct|equivalent|identical)|(gold|true|human|manual|match|duplicate)_label|ground_?truth|clerical_match_score)$/;
/** These names have other uses, so such a column is a label only if it contains label values. */
const AMBIGUOUS_LABEL_NAME =
  /^((is_?)?(labels?|matches|matching|link(ed)?|equal|valid|ok|accept(ed)?|approved?|keep)|gold|truth|y|target|class|answer|result|outcome|judge?ment|annotation|review|(match|mapping|link|relation|review)_(status|type|result|decision))$/;
/** These also name unbounded measures, so they are probabilities only if all their values are from 0 to 1. */
const AMBIGUOUS_SCORE_NAME = /(^|_)(similarity|sim|conf|confidence|score|prob|proba|probability|certainty|likelihood)$/;
const LABEL_WORD = /match|dup|same|label|verdict|decision|correct|reject|accept|confirm|verif/;
/** Such a column describes one entity, as `left.name` does, and not the pair. */
const ENTITY_COLUMN_NAME = /^(left|right|ltable|rtable)_|_(left|right|l|r)$/;
const ROW_INDEX_NAME = /^(|unnamed_0|index|id|row|no)$/;

/** The column names of each field, in order of precedence. */
const FIELD_NAMES: Record<Exclude<LinkField, 'label' | `${Side}Source`>, RegExp[]> = {
  left: [/^left$/, /^(left|ltable)_?(id|iri|uri)?$/],
  right: [/^right$/, /^(right|rtable)_?(id|iri|uri)?$/],
  verdict: [/^verdict$/, /^decision$/, /^relation$/, /^predicate$/, /^status$/],
  match: [/^match$/, /^(is_?)?(match|same)$/],
  probability: [/^probability$/, /^confidence$/, /^score$/, /^(match_(probability|confidence)|prob|measure)$/],
  origin: [/^origin$/],
  author: [/^author$/],
  note: [/^note$/],
};
/** Other tools' names for the id columns. A table of two columns needs none, and is read left to right. */
const WIDE_TABLE_ID_NAMES: Record<Side, RegExp> = {
  left: /^((unique_|record_|q)?id|entity|record)_?(1|a|l|left)$|^(source(_id)?|subject)$/,
  right: /^((unique_|record_|q)?id|entity|record)_?(2|b|r|right)$|^(target(_id)?|object)$/,
};
const MAX_LISTED_HEADERS = 5;

/**
 * Creates a `Column` for each of `headers`.
 * @param listCells Returns all cells of the column at `index`. It is called only for ambiguous headers.
 */
export function describeColumns(headers: readonly string[], listCells: (index: number) => string[]): Column[] {
  return headers.map((header, index) => ({
    header: header.trim(),
    name: (header.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ').match(/[\p{L}\d]+/gu) ?? []).join('_').toLowerCase(),
    index,
    listValues: () => [...new Set(listCells(index))].filter((cell) => !isMissingValue(cell)),
  }));
}

/** Returns the left and the right id column, or undefined unless both exist. */
export function findIdColumns(columns: readonly Column[]): Record<Side, Column> | undefined {
  const [left, right] = SIDES.map((side) => findColumn(columns, side, FIELD_NAMES[side]));
  if (left && right) return { left, right };
  if (columns.filter(({ name }) => name !== '').length <= 2) return undefined;
  const [first, second] = SIDES.map((side) => findColumn(columns, side, [WIDE_TABLE_ID_NAMES[side]]));
  return first && second && { left: first, right: second };
}

/** Maps each field to its column. Throws if two columns match the same name of a field. */
export function mapColumns(columns: readonly Column[]): ColumnMapping {
  const mapping: ColumnMapping = { ...findIdColumns(columns) };
  for (const [field, patterns] of Object.entries(FIELD_NAMES) as [LinkField, RegExp[]][])
    mapping[field] ??= findColumn(columns, field, patterns);
  // The header is compared, since the name would also match `left.source`, an attribute of the left entity.
  for (const side of SIDES)
    mapping[`${side}Source`] = columns.find(({ header }) => header.replace('_', '').toLowerCase() === `${side}source`);
  const unmapped = listUnmappedColumns(columns, mapping);
  const withLabelValues = unmapped.filter(
    (column) =>
      [AMBIGUOUS_LABEL_NAME, VERIFICATION_NAME].some((pattern) => pattern.test(column.name)) &&
      column.listValues().some(isLabelValue),
  );
  // If another column identifies the matches, `label` may contain entity names.
  const label = (mapping.match ?? mapping.verdict) ? withLabelValues : unmapped;
  mapping.label =
    findColumn(label, 'label', [/^label$/]) ??
    findColumn(unmapped, 'label', [LABEL_NAME, NEGATIVE_LABEL_NAME]) ??
    findColumn(withLabelValues, 'label', [AMBIGUOUS_LABEL_NAME, VERIFICATION_NAME]);
  if (!(mapping.verdict ?? mapping.label ?? mapping.match)) mapping.probability ??= findScoreColumn(unmapped);
  return mapping;
}

/** Returns the column that is named like a score and contains probabilities, if there is exactly one. */
function findScoreColumn(columns: readonly Column[]): Column | undefined {
  const scoreColumns = columns.filter((column) => {
    if (!AMBIGUOUS_SCORE_NAME.test(column.name) || ENTITY_COLUMN_NAME.test(column.name)) return false;
    const numbers = column.listValues().map((value) => Number(value.replace(',', '.')));
    return numbers.length > 0 && numbers.every((number) => number >= 0 && number <= 1);
  });
  return scoreColumns.length === 1 ? scoreColumns[0] : undefined;
}

function findColumn(columns: readonly Column[], field: LinkField, patterns: readonly RegExp[]): Column | undefined {
  for (const pattern of patterns) {
    const candidates = columns.filter(({ name }) => pattern.test(name));
    if (candidates.length > 1) throw new Error(`the header has "${field}" twice: ${quoteHeaders(candidates)}`);
    if (candidates.length === 1) return candidates[0];
  }
  return undefined;
}

function listUnmappedColumns(columns: readonly Column[], mapping: ColumnMapping): Column[] {
  const mapped = new Set(Object.values(mapping));
  return columns.filter((column) => !mapped.has(column));
}

/**
 * Returns a warning about unmapped columns that may identify the matches. Throws if one contains negative labels and
 * the file has no verdict or label column, since those rows could become matches.
 */
export function checkUnmappedColumns(columns: readonly Column[], mapping: ColumnMapping): string | undefined {
  const unmapped = listUnmappedColumns(columns, mapping);
  const pairColumns = unmapped.filter((column) => !ENTITY_COLUMN_NAME.test(column.name) && !isRowIndex(column));
  const labelColumns = pairColumns.filter(containsLabels);
  const hasLabels =
    (mapping.verdict ?? mapping.label ?? (mapping.probability ? undefined : mapping.match)) !== undefined;
  for (const column of hasLabels ? [] : labelColumns) {
    const negative = column.listValues().find((value) => !isMatchValue(value));
    if (negative !== undefined)
      throw new Error(
        `column ${column.index + 1}, "${column.header}", contains labels such as "${negative}", but its meaning is unknown. If it indicates which rows match, rename it to "label". If not, remove it`,
      );
  }
  const isEveryRowMatch = !hasLabels && !mapping.probability;
  const ignored = isEveryRowMatch
    ? unmapped.filter((column) => column.header !== '' || labelColumns.includes(column))
    : pairColumns.filter((column) => labelColumns.includes(column) || LABEL_WORD.test(column.name));
  if (ignored.length === 0) return undefined;
  return isEveryRowMatch
    ? `read every row as a match, and ignored ${quoteHeaders(ignored)}. If one indicates which rows match, rename it to verdict, label or probability`
    : `ignored ${quoteHeaders(ignored)}, which may indicate which rows match`;
}

/** Half of the distinct values suffice, so that a stray remark does not hide a label column. */
function containsLabels(column: Column): boolean {
  const values = column.listValues();
  if (values.some((value) => Number.isFinite(Number(value)) && !isLabelValue(value))) return false;
  return values.length > 0 && 2 * values.filter(isLabelValue).length >= values.length;
}

function isMatchValue(value: string): boolean {
  return parseVerdict(value) === 'SAME' || classifyRelation(value) === 'exact';
}

function isRowIndex(column: Column): boolean {
  return (
    column.index === 0 &&
    ROW_INDEX_NAME.test(column.name) &&
    column.listValues().every((value, index) => value === String(index))
  );
}

function quoteHeaders(columns: readonly Column[]): string {
  return columns
    .slice(0, MAX_LISTED_HEADERS)
    .map(({ header }) => `"${header}"`)
    .join(', ');
}
