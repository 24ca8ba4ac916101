import type { InputShapeFromFields } from '@pothos/core';
import { InputError } from '../../../../common/errors.js';
import { GRAPH_FORMAT_NAMES } from '../../../../formats/graph-formats.js';
import {
  type GraphSource,
  IMPORT_STEPS,
  type ImportListener,
  type ImportProgress,
} from '../../../../services/graphs/graph-requests.js';
import type { Context } from '../../context.js';
import { builder } from '../builder.js';
import { requestIdArgument } from '../common/arguments.js';
import { createEnumType } from '../common/enums.js';
import { requireRole } from '../plugins/roles.js';

const GraphFormatType = createEnumType('GraphFormat', "The format of a graph's files.", GRAPH_FORMAT_NAMES, {
  'n-triples': 'N-Triples (`.nt`).',
  'n-quads': 'N-Quads (`.nq`).',
  turtle: 'Turtle (`.ttl`).',
  trig: 'TriG (`.trig`).',
  'rdf-xml': 'RDF/XML (`.rdf`, `.owl`, `.xml`).',
  'json-ld': 'JSON-LD (`.jsonld`), with an inline context.',
  obo: 'An ontology in the OBO flat file format 1.2 or 1.4 (`.obo`).',
  table: 'CSV or TSV, with one entity per row.',
  xlsx: 'An Excel sheet, with one entity per row.',
  'json-lines': 'JSON Lines (`.jsonl`), with one entity per line.',
  triples: 'CSV or TSV with the columns head, relation and tail.',
  'neo4j-admin': "Node and relationship files in the format of Neo4j's bulk importer.",
});

export const sourceArguments = builder.args((t) => ({
  files: t.field({
    type: ['File'],
    required: true,
    defaultValue: [],
    description: 'The files of the graph. They may be gzipped.',
  }),
  format: t.field({
    type: GraphFormatType,
    description: "The format, if it cannot be detected from the files' names and contents.",
  }),
  idColumn: t.string({ description: "The column that has a table's source ids." }),
  sheet: t.string({
    description:
      'The sheet of a workbook, by default the first. For JSON with several arrays of records, the path of one array.',
  }),
  baseIri: t.string({ description: 'The base IRI for relative IRIs. Defaults to `file:///`.' }),
  encoding: t.string({ description: 'The character encoding, such as `windows-1252`, if it is not UTF-8.' }),
  labels: t.stringList({
    description:
      "Instead of `files`: imports the nodes with any of these labels from the server's source Neo4j. The operator must allow each label.",
  }),
  idProperty: t.stringList({
    description: 'With `labels`: the property that has the source ids, or one property per label.',
  }),
  idsByLabel: t.boolean({
    description: 'With `labels`: whether to prefix each source id with its label, as in `Person/1` and `Company/1`.',
  }),
  ...requestIdArgument,
}));

type SourceArguments = InputShapeFromFields<typeof sourceArguments>;

/** Calls `runImport` with the source that `args` describe, and tracks its progress for `Query.importProgress`. */
export async function importFromSource<Result>(
  args: SourceArguments,
  { importProgress, session }: Context,
  runImport: (source: GraphSource, listener: ImportListener) => Promise<Result>,
): Promise<Result> {
  const { files, requestId, format, idColumn, sheet, baseIri, encoding, labels, idProperty, idsByLabel } = args;
  if (files.length > 0 && labels) throw new InputError('Give either files or labels, not both');
  const entries = Object.entries({ format, idColumn, sheet, baseIri, encoding, labels, idProperty, idsByLabel });
  const options = Object.fromEntries(entries.filter(([, value]) => value != null));
  return importProgress.trackImport(session, requestId, (listener) => runImport({ files, options }, listener));
}

const ImportStepType = createEnumType('ImportStep', 'The steps of an import, in order.', IMPORT_STEPS, {
  waiting: 'Queued behind other imports.',
  reading: 'Parsing the source.',
  storing: 'Writing to Neo4j.',
});

const ImportProgressType = builder.objectRef<ImportProgress>('ImportProgress').implement({
  description: 'The progress of an import.',
  fields: (t) => ({
    step: t.expose('step', { type: ImportStepType, description: 'The current step.' }),
    share: t.exposeFloat('share', { description: 'The completed fraction of the current step, from 0 to 1.' }),
  }),
});

builder.queryField('importProgress', (t) =>
  t.field({
    ...requireRole('admin'),
    description:
      "The progress of one of the client's own imports, refreshes or dry runs. Null until its files are uploaded, and after it has ended.",
    type: ImportProgressType,
    nullable: true,
    args: { requestId: t.arg.string({ required: true, description: 'The `requestId` of the mutation.' }) },
    resolve: (_, { requestId }, { importProgress, session }) => importProgress.getProgress(session, requestId),
  }),
);
