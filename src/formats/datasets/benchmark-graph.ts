import { basename } from 'node:path';
import { detachString } from '../../graph/collections/interner.js';
import { stripGzipExtension } from '../io/file-extensions.js';
import type { GraphFile } from '../io/graph-file.js';
import { forEachLine } from '../io/lines.js';
import { withFileContext } from '../io/parse-error.js';
import { readText, type Source } from '../io/source.js';
import { createLiteral, createNamedNode, parseId, type Term } from '../rdf/terms.js';
import { createWidthError, forEachRecord, readIdLookup, unquoteIds } from './benchmark-records.js';

const TAGGED_VALUE = /^"(.*)"(?:@([a-z][\w-]*)|\^\^<?([^\s<>"]+)>?)(?: ?\.)?$/is;
const QUOTED_VALUE = /^"([^"\\]*(?:\\.[^"\\]*)*)"$/s;

/**
 * Reads `rel_triples_N` or `attr_triples_N`. Ids are kept verbatim, even those of blank nodes, because other files
 * refer to them.
 */
export async function readOpenEa(file: GraphFile): Promise<void> {
  const { builder, reporter } = file;
  if (getBaseName(file.source).startsWith('rel')) {
    return forEachRecord(
      file.openText(),
      3,
      ([head, relation, tail]) => builder.addTriple(head, relation, tail),
      reporter,
    );
  }
  const addValue = (line: string, lineNumber: number): void => {
    const cells = line.split('\t');
    if (!line.trim().includes('\t')) throw createWidthError(3, cells);
    const [subject, attribute] = unquoteIds(cells.slice(0, 2));
    const { value, language, datatype } = parseValue(cells.slice(2).join('\t').trim());
    if (value === '') reporter.record('empty values', `line ${lineNumber}`);
    else builder.addLiteral(parseId(subject), parseId(attribute), detachString(value), language, datatype);
  };
  await forEachLine(file.openText(), addValue, reporter);
}

/**
 * Reads `ent_ids_N`, `rel_ids_N` or `triples_N`. The numeric ids leak the reference alignment, so none enters the
 * graph.
 */
export async function readDbp15k(file: GraphFile): Promise<void> {
  const { builder, reporter } = file;
  const name = getBaseName(file.source);
  if (name.startsWith('ent_ids')) return forEachRecord(file.openText(), 2, ([, id]) => builder.addEntity(id), reporter);
  if (name.startsWith('rel_ids')) return;
  const side = name.slice(-1);
  const getEntityId = await loadIdLookup(`ent_ids_${side}`, file);
  if (!getEntityId) throw new Error(`its numeric ids require ent_ids_${side}. Give that file too`);
  // Some distributions have no relation names. The generated names must differ between the two graphs.
  const getRelationId =
    (await loadIdLookup(`rel_ids_${side}`, file)) ?? ((numericId): string => `relation ${side}.${numericId}`);
  const addTriple = (cells: string[]): unknown =>
    builder.addTriple(getEntityId(cells[0]), getRelationId(cells[1]), getEntityId(cells[2]));
  await forEachRecord(file.openText(), 3, addTriple, reporter);
}

async function loadIdLookup(name: string, file: GraphFile): Promise<((numericId: string) => string) | undefined> {
  const source = file.sources.find((other) => getBaseName(other) === name);
  return source && withFileContext(source, () => readIdLookup(readText(source, file.options), name));
}

function getBaseName({ name }: Source): string {
  return basename(stripGzipExtension(name));
}

/** Parses an attribute value. Some data sets use N-Triples literal syntax, and others raw text. */
function parseValue(text: string): Term {
  const match = text.startsWith('"') && (TAGGED_VALUE.exec(text) ?? QUOTED_VALUE.exec(text));
  if (!match) return createLiteral(text);
  const [, quoted = '', language, datatype] = match as (string | undefined)[];
  const value = quoted.replace(/\\(u[\da-fA-F]{4}|["\\bfnrt])/g, (escape) => JSON.parse(`"${escape}"`) as string);
  return createLiteral(value, datatype === undefined ? language : createNamedNode(datatype));
}
