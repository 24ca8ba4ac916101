import type { KnowledgeGraph } from '../graph/model/knowledge-graph.js';
import { getLabels, selectLabel } from '../graph/text/names.js';
import { RDF_EXTENSIONS } from './graph-formats.js';
import { readRows } from './io/delimited.js';
import { getFormatExtension } from './io/file-extensions.js';
import { withFileContext } from './io/parse-error.js';
import { countFilledCells, type Row } from './io/rows.js';
import { readText, type Source, type TextOptions, toSource } from './io/source.js';
import { parseId } from './rdf/terms.js';
import { readGraph } from './read-graph.js';

/** A left entity's name or id, and its translation into the right graph's language. */
export type Translation = [from: string, to: string];

const NAME_HEADER = /^(name|label|id|original|source|from)$/i;
const TRANSLATION_HEADER = /^(translation|translated([ _]?(name|label))?|target|to)$/i;

/** Reads a table of names and translations, or RDF that gives the left entities their translated labels. */
export async function readTranslations(file: string | Source, options: TextOptions = {}): Promise<Translation[]> {
  const source = toSource(file);
  return withFileContext(source, async () =>
    RDF_EXTENSIONS.includes(getFormatExtension(source.name))
      ? extractLabels(await readGraph([source], options))
      : parseTranslationRows(await readRows(readText(source, options))),
  );
}

function extractLabels({ entities, literals }: KnowledgeGraph): Translation[] {
  const labels = entities.map((id, entity): Translation => [
    id,
    selectLabel(getLabels(literals[entity]), ['en']) ?? id,
  ]);
  const translations = labels.filter(([id, label]) => label !== id);
  if (translations.length === 0) throw new Error('no entity has a label, a name or a title');
  return translations;
}

/** An unrecognized header is read as a translation, which is harmless because it matches no name. */
function parseTranslationRows(rows: readonly Row[]): Translation[] {
  if (rows.length === 0) throw new Error('the file is empty');
  // Skip title rows, which have one non-empty cell.
  const firstRowIndex = rows.findIndex(({ cells }) => countFilledCells(cells) > 1);
  if (firstRowIndex < 0) throw new Error('no row contains both a name and its translation');
  const translations =
    selectNamedColumns(rows[firstRowIndex], rows.slice(firstRowIndex + 1)) ??
    selectFilledCells(rows.slice(firstRowIndex));
  if (translations.length === 0) throw new Error('it has a header and no translations');
  return translations;
}

/** Undefined unless `header` names both columns, which may then be in any order and among others. */
function selectNamedColumns(header: Row, rows: readonly Row[]): Translation[] | undefined {
  const [nameIndex, translationIndex] = [NAME_HEADER, TRANSLATION_HEADER].map((pattern) =>
    header.cells.flatMap((cell, index) => (pattern.test(cell.trim()) ? index : [])).at(0),
  );
  if (nameIndex === undefined || translationIndex === undefined) return undefined;
  return rows.flatMap(({ cells, line }): Translation[] => {
    if (cells.length === 1 || countFilledCells(cells.slice(header.cells.length)) > 0)
      throw new Error(
        `line ${line} has ${cells.length} cells, and the header has ${header.cells.length}. Quote names that contain the separator`,
      );
    const [name, translation] = [parseId(cells.at(nameIndex) ?? ''), (cells.at(translationIndex) ?? '').trim()];
    if (name === '' && translation !== '')
      throw new Error(`line ${line} has no name for the translation "${translation}"`);
    return translation === '' ? [] : [[name, translation]];
  });
}

function selectFilledCells(rows: readonly Row[]): Translation[] {
  const nameColumn = rows[0].cells.findIndex(isFilled);
  return rows.flatMap(({ cells, line }): Translation[] => {
    const filledCells = cells.filter(isFilled);
    if (filledCells.length === 2) return [[parseId(filledCells[0]), filledCells[1].trim()]];
    if (filledCells.length > 2) {
      throw new Error(
        `line ${line} should contain a name and its translation, but contains ${filledCells.length} cells. Remove other columns or add the headers name and translation, and quote names that contain the separator`,
      );
    }
    // A single cell without a delimiter after it is more likely a mistyped pair than an untranslated name.
    if (cells.findIndex(isFilled) === nameColumn && cells.length > nameColumn + 1) return [];
    throw new Error(
      `line ${line} should contain a name and its translation, but contains only "${filledCells[0].trim()}"`,
    );
  });
}

function isFilled(cell: string): boolean {
  return cell.trim() !== '';
}
