import { EventEmitter, once } from 'node:events';
import { createReadStream } from 'node:fs';
import { extname } from 'node:path';
import { createInterface } from 'node:readline';
import { SaxesParser } from '@rubensworks/saxes';
import { parse } from 'csv-parse';
import { JsonLdParser } from 'jsonld-streaming-parser';
import { Parser } from 'n3';
import { RdfXmlParser } from 'rdfxml-streaming-parser';
import yauzl from 'yauzl';

type RecordListener = (item: any) => void;
type Parse = (path: string, onRecord: RecordListener) => Promise<unknown>;

const openText = (path: string) => createReadStream(path, 'utf8');

function createStreamParser(createParser: () => unknown): Parse {
  return (path, onRecord) => {
    const parser = createParser() as NodeJS.ReadWriteStream;
    return once(openText(path).pipe(parser).on('data', onRecord), 'end');
  };
}

function createN3Parser(format: string): Parse {
  return (path, onRecord) => {
    const done = new EventEmitter();
    new Parser({ format }).parse(openText(path), (error: Error | null, quad: unknown) =>
      quad ? onRecord(quad) : done.emit(error ? 'error' : 'end', error),
    );
    return once(done, 'end');
  };
}

function parseJsonLines(path: string, onRecord: RecordListener) {
  const lines = createInterface(openText(path)).on('line', (line) => onRecord(JSON.parse(line)));
  return once(lines, 'close');
}

async function parseWorkbook(path: string, onRecord: RecordListener) {
  const zip = await yauzl.openPromise(path);
  for await (const entry of zip.eachEntry()) {
    const parser = new SaxesParser();
    parser.on('text', onRecord);
    for await (const chunk of (await zip.openReadStreamPromise(entry)).setEncoding('utf8'))
      parser.write(chunk as string);
  }
}

const parseTsv = createStreamParser(() => parse({ delimiter: '\t', comment: '#', comment_no_infix: true }));

/** By file extension: a library, streaming the file as its documentation shows. */
const PARSERS: Record<string, [library: string, parse: Parse]> = {
  '.nt': ['N3.js', createN3Parser('N-Triples')],
  '.nq': ['N3.js', createN3Parser('N-Quads')],
  '.ttl': ['N3.js', createN3Parser('Turtle')],
  '.trig': ['N3.js', createN3Parser('TriG')],
  '.rdf': ['rdfxml-streaming-parser', createStreamParser(() => new RdfXmlParser({ validateUri: false }))],
  '.jsonld': ['jsonld-streaming-parser', createStreamParser(() => new JsonLdParser({ streamingProfile: true }))],
  '.csv': ['csv-parse', createStreamParser(() => parse({ bom: true }))],
  '.tsv': ['csv-parse', parseTsv],
  '': ['csv-parse', parseTsv],
  '.jsonl': ['JSON.parse', parseJsonLines],
  '.xlsx': ['yauzl and saxes', parseWorkbook],
};

export function getParserName(name: string) {
  return PARSERS[extname(name)][0];
}

/** Parses `paths`, and passes each record to `onRecord`, which discards it by default. */
export async function parseWithBaseline(paths: readonly string[], onRecord: RecordListener = () => undefined) {
  for (const path of paths) await PARSERS[extname(path)][1](path, onRecord);
}
