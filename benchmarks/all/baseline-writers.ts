import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { Writer } from 'n3';
import { ZipFile } from 'yazl';
import { readZip } from '../../test/support/exports.js';
import { parseWithBaseline } from './baseline-parsers.js';

type Write = (records: any[]) => string | Promise<Buffer>;

const writeQuads: Write = (records) => new Writer({ format: 'N-Quads' }).quadsToString(records);

function writeArchive(tables: string[][][]) {
  const zip = new ZipFile();
  tables.forEach((rows, index) => zip.addBuffer(Buffer.from(stringify(rows)), `${index}.csv`));
  zip.end();
  return buffer(zip.outputStream);
}

/** By file extension. No installed library writes RDF/XML, so its baseline writes the same statements as N-Quads. */
const WRITERS: Record<string, [library: string, write: Write]> = {
  '.tsv': ['csv-stringify', (rows) => stringify(rows, { delimiter: '\t' })],
  '.csv': ['csv-stringify', (rows) => stringify(rows)],
  '.jsonl': ['JSON.stringify', (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')],
  '.nt': ['N3.js', writeQuads],
  '.nq': ['N3.js', writeQuads],
  '.rdf': ['N3.js', writeQuads],
  '.zip': ['csv-stringify and yazl', writeArchive],
};

export function getWriterName(name: string) {
  return WRITERS[extname(name)][0];
}

async function readRecords(path: string) {
  const records: unknown[] = [];
  if (extname(path) !== '.zip') return parseWithBaseline([path], (record) => records.push(record)).then(() => records);
  const files = Object.entries(await readZip(new Uint8Array(await readFile(path)).buffer));
  return files.filter(([name]) => name.endsWith('.csv')).map(([, text]) => parse(text));
}

/** Loads the records of `path`, and returns a function that serializes them with only the library. */
export async function prepareBaselineWriter(path: string) {
  const records = await readRecords(path);
  return async () => Buffer.from(await WRITERS[extname(path)][1](records));
}
