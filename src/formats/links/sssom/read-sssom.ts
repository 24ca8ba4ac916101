import { memoize } from '../../../common/memoize.js';
import { countLineBreaks } from '../../io/lines.js';
import { withLineContext } from '../../io/parse-error.js';
import type { Row } from '../../io/rows.js';
import type { Source } from '../../io/source.js';
import { parseId } from '../../rdf/terms.js';
import { NAMESPACES, parseMintedIri } from '../iris.js';
import { isKnownId, type LinkOptions, type LinkRecord, type LinkRecordList, SkipCounter } from '../link-records.js';
import { resolveSides } from '../orientation.js';
import { classifyPredicate, classifyRelation, interpretRelation, type RelationKind } from '../relations.js';
import { unescapeFormula } from '../../io/formula-escaping.js';
import { isMissingValue } from '../table/label-values.js';
import { LINK_HEADER_SEARCH_ROW_COUNT, repeatsHeader, selectCells } from '../table/read-link-table.js';
import { parseProbability } from '../table/row-interpreter.js';
import { formatEncodingMarker } from './curies.js';
import { readSssomMetadata } from './metadata.js';

const COLUMNS = [
  ...(['subject_id', 'subject_type', 'predicate_id', 'predicate_modifier', 'object_id', 'object_type'] as const),
  ...(['confidence', 'author_id', 'author_label', 'mapping_date', 'comment', 'other'] as const),
  ...(['mapping_justification', 'mapping_tool', 'reviewer_id', 'reviewer_label'] as const),
];
const NO_TERM_FOUND = `${NAMESPACES.sssom}NoTermFound`;
const ABSOLUTE_IRI = /^([a-z][a-z\d+.-]*:\/\/|urn:)/i;
const ISO_DATE = /^\d{4}-\d\d-\d\d$/;
/** The SEMAPV terms for automatic and for manual matching. */
const AUTOMATIC_JUSTIFICATION =
  /lexical|similarity|composite|logical|chaining|structural|instance|background|embedding|llm/i;
const MANUAL_JUSTIFICATION = /manual|review/i;

type Mapping = Partial<Record<(typeof COLUMNS)[number], string>>;
/** `predicted` is by kgfuse, and `automatic` by another matcher. */
type Provenance = 'manual' | 'predicted' | 'automatic' | 'unspecified';

/**
 * Reads an SSSOM mapping table.
 * @param header The commented YAML at the top of the file.
 * @param rows The rows below `header`, with line numbers relative to its end.
 */
export async function readSssom(
  header: string,
  rows: Row[],
  source: Source,
  options: LinkOptions,
): Promise<LinkRecordList> {
  const { prefixes, mappingTool } = await readSssomMetadata(header, source, options);
  const headerLineCount = countLineBreaks([header]);
  const headerIndex = rows
    .slice(0, LINK_HEADER_SEARCH_ROW_COUNT)
    .findIndex((row) => normalizeColumnNames(row).includes('predicate_id'));
  if (headerIndex < 0) throw new Error('the header of this SSSOM table has no column predicate_id');
  if (rows.slice(0, headerIndex).some(({ cells }) => /^#\s*curie_map/.test(cells[0])))
    throw new Error(`line ${rows[0].line + headerLineCount} precedes the curie_map, but does not start with #`);
  const columnIndexes = findColumnIndexes(rows[headerIndex]);
  const skipped = new SkipCounter();

  const expandCurie = (curie: string): string | undefined => {
    const colon = curie.indexOf(':');
    const namespace = colon < 0 ? undefined : prefixes.get(curie.slice(0, colon));
    if (namespace !== undefined && !curie.startsWith('//', colon + 1)) return namespace + curie.slice(colon + 1);
    return ABSOLUTE_IRI.test(curie) ? curie : undefined;
  };
  const resolveId = (mapping: Mapping, column: 'subject_id' | 'object_id', line: number): string | null => {
    const curie = parseId(mapping[column] ?? '');
    if (curie === '') throw new Error(`line ${line} has no ${column}`);
    const iri = expandCurie(curie);
    if (iri === NO_TERM_FOUND) return null;
    if (iri && mapping.other?.includes(formatEncodingMarker(column)))
      return withLineContext(line, () => decodeURIComponent(iri));
    // A graph read from a table may use the CURIEs themselves as ids.
    if (isKnownId(curie, options.ids) && !(iri && isKnownId(parseMintedIri(iri)?.id ?? iri, options.ids))) return curie;
    if (iri !== undefined) return iri;
    throw new Error(
      `line ${line}: no curie_map declares the prefix of "${curie}". It belongs in the file's header, or in a .yml that goes with the file`,
    );
  };
  const parseAuthors = memoize((cell: string) => {
    const iris = cell.split('|').map((curie) => expandCurie(curie.trim()) ?? curie.trim());
    return iris.map((iri) => parseMintedIri(iri)?.id ?? iri).join(', ');
  });
  const classifyPredicateId = memoize((predicate: string) => {
    const iri = expandCurie(predicate);
    return iri === undefined ? classifyRelation(predicate) : classifyPredicate(iri);
  });

  const createRecord = (mapping: Mapping, line: number): LinkRecord | undefined => {
    const predicate = parseId(mapping.predicate_id ?? '');
    if (predicate === '') throw new Error(`line ${line} has no predicate_id`);
    const provenance = classifyProvenance(mapping, mappingTool);
    const isNegated = isNegatedMapping(mapping, line);
    const kind = qualifyRelation(classifyPredicateId(predicate), isNegated, provenance);
    const { confidence = '' } = mapping;
    const probability =
      !kind || isMissingValue(confidence) ? undefined : parseProbability(confidence, line, 'confidence');
    const assertion = interpretRelation(kind, predicate, {
      confidence: probability,
      isCurated: provenance === 'manual',
    });
    if (!assertion) return skipped.add(`${isNegated ? 'Not ' : ''}${predicate}`);
    if ([mapping.subject_type, mapping.object_type].some((type) => type?.trim() === 'rdfs literal'))
      return skipped.add('a literal');
    const [subject, object] = [resolveId(mapping, 'subject_id', line), resolveId(mapping, 'object_id', line)];
    const isUnmatchable = subject === null || object === null;
    if (isUnmatchable && (kind !== 'exact' || subject === object)) return skipped.add('sssom:NoTermFound');
    const statedVerdict = isUnmatchable ? 'NO_COUNTERPART' : assertion.verdict;
    const { left, right, verdict, isSymmetric } = resolveSides(subject, object, statedVerdict, options.ids);
    return {
      left,
      right,
      isSymmetric,
      verdict,
      line,
      probability,
      isWeakRejection: assertion.isWeakRejection,
      isPredicted: provenance === 'predicted',
      isAutomatic: provenance === 'automatic',
      isManual: provenance === 'manual',
      hasLowConfidence: (probability ?? 1) <= 0.5,
      author: parseAuthors(mapping.author_id ?? '') || mapping.author_label?.trim() || undefined,
      createdAt: parseMappingDate(mapping.mapping_date ?? ''),
      note: unescapeFormula(mapping.comment?.trim() ?? '') || assertion.note,
    };
  };
  const records = rows
    .slice(headerIndex + 1)
    .filter((row) => !repeatsHeader(row, rows[headerIndex]))
    .map(({ cells, line }) => ({ cells, line: line + headerLineCount }))
    .map((row) => createRecord(selectCells(row, rows[headerIndex], columnIndexes), row.line));
  return { records: records.filter((record) => record !== undefined), warnings: skipped.formatWarnings(source) };
}

function findColumnIndexes(header: Row): [name: keyof Mapping, index: number][] {
  const names = normalizeColumnNames(header);
  const duplicate = COLUMNS.find((name) => names.indexOf(name) !== names.lastIndexOf(name));
  if (duplicate) throw new Error(`the header has "${duplicate}" twice`);
  return COLUMNS.filter((name) => names.includes(name)).map((name) => [name, names.indexOf(name)]);
}

/** @param mappingTool The default from the mapping set's metadata. */
function classifyProvenance(mapping: Mapping, mappingTool: string | undefined): Provenance {
  const { mapping_justification: justification = '', reviewer_id: id, reviewer_label: label } = mapping;
  if (MANUAL_JUSTIFICATION.test(justification) || id?.trim() || label?.trim()) return 'manual';
  if (!AUTOMATIC_JUSTIFICATION.test(justification)) return 'unspecified';
  return (mapping.mapping_tool?.trim() || mappingTool) === 'kgfuse' ? 'predicted' : 'automatic';
}

/** Adjusts the relation `kind` for the predicate modifier and the `provenance`. */
function qualifyRelation(
  kind: RelationKind | undefined,
  isNegated: boolean,
  provenance: Provenance,
): RelationKind | undefined {
  if (isNegated) return kind === 'exact' ? 'different' : undefined;
  if (kind === 'exact' || kind === 'different') return kind;
  // A matcher picks a non-exact predicate for weak evidence. A curator picks one to deny an exact match.
  return provenance === 'automatic' ? undefined : kind;
}

/** Returns the start of the day in UTC, or undefined unless `cell` is an ISO 8601 date, as SSSOM requires. */
function parseMappingDate(cell: string): string | undefined {
  const time = ISO_DATE.test(cell.trim()) ? Date.parse(cell.trim()) : NaN;
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

/** Throws for an unknown modifier, since ignoring it could turn a rejection into a match. */
function isNegatedMapping({ predicate_modifier: cell = '' }: Mapping, line: number): boolean {
  if (/^\s*(not)?\s*$/i.test(cell)) return cell.trim() !== '';
  throw new Error(`line ${line}: predicate_modifier must be Not or empty, not "${cell}"`);
}

function normalizeColumnNames({ cells }: Row): string[] {
  return cells.map((name) =>
    name
      .trim()
      .replace(/(?<=[a-z])(?=[A-Z])|[\s-]+/g, '_')
      .toLowerCase(),
  );
}
