import { readRows } from '../io/delimited.js';
import { readText, type Source } from '../io/source.js';
import type { LinkOptions, LinkRecordList } from './link-records.js';
import { splitSssomHeader } from './sssom/metadata.js';
import { readSssom } from './sssom/read-sssom.js';
import { readLinkTable } from './table/read-link-table.js';

/** Reads CSV or TSV: as SSSOM if it has that format's columns, and otherwise as a plain link table. */
export async function readDelimitedLinks(source: Source, options: LinkOptions): Promise<LinkRecordList> {
  const { header, rest } = await splitSssomHeader(readText(source, options));
  const rows = await readRows(rest);
  if (rows.length === 0) throw new Error('the file is empty');
  return header === undefined ? readLinkTable(rows, source, options) : readSssom(header, rows, source, options);
}
