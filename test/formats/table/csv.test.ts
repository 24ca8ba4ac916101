import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readGraph, type ReadOptions } from '../../../src/formats/read-graph.js';
import { createTempFile } from '../../support/files.js';
import { buildTable } from '../../support/graphs.js';

const CLEAN = 'id,name,born\n1,Ada Byron,1815\n2,Émile Borel,1871\n';
const EXPECTED = buildTable({ 1: { name: 'Ada Byron', born: '1815' }, 2: { name: 'Émile Borel', born: '1871' } });

const readCsv = (content: string | Uint8Array, options?: ReadOptions) =>
  readGraph([createTempFile('a.csv', content)], options);

test.each([
  ['clean', CLEAN],
  ['with a BOM and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['with semicolons', CLEAN.replaceAll(',', ';')],
  ['with tabs', CLEAN.replaceAll(',', '\t')],
  ['with spaces after the commas', CLEAN.replaceAll(',', ', ')],
  ['with blank rows', CLEAN.replaceAll('\n', '\n\n,,\n')],
  ['under a title with a comma', `People, May 2024,\n${CLEAN}`],
  ['under a title', `People\n\n${CLEAN}`],
  ['under titles padded to its width', `People,,\nExported in May,,\nPage 1,,\n,,\n${CLEAN}`],
  ['with an empty last column', CLEAN.replaceAll('\n', ',\n')],
  ['in UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
])('a table %s gives the same graph', async (_, content) => {
  expect(await readCsv(content)).toEqual(EXPECTED);
});

test('any cell round-trips with any delimiter', async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab,;|\t"\n é'), minLength: 1 }).map((text) => `x${text}x`);
  const rows = fc.array(fc.record({ name: cell, note: cell }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(rows, fc.constantFrom(',', ';', '\t', '|'), async (cells, delimiter) => {
      // In TSV, such a cell can look like rows that a stray quote has joined, and is rejected.
      fc.pre(delimiter !== '\t' || !cells.flatMap(Object.values).some((text) => /\t/.test(text) && /\n/.test(text)));
      const text = stringify(
        cells.map((row, id) => ({ id, ...row })),
        { header: true, delimiter },
      );
      expect(await readCsv(text)).toEqual(buildTable({ ...cells } as never));
    }),
  );
});

test('Windows-1252 is decoded with the encoding option, and rejected without it', async () => {
  const bytes = Buffer.from('id,name\n1,\x80 \xe9\n', 'latin1');
  expect(await readCsv(bytes, { encoding: 'windows-1252' })).toEqual(buildTable({ 1: { name: '€ é' } }));
  await expect(readCsv(bytes)).rejects.toThrow(/not valid utf-8.*encoding option/);
  await expect(readCsv(bytes, { encoding: 'klingon' })).rejects.toThrow('"klingon" is not a known encoding');
});

test('with no column called id, the first provides the ids, and is a value too', async () => {
  expect(await readCsv('customer,name\nC17,Ada\nC4,Alan\n')).toEqual(
    buildTable({ C17: { customer: 'C17', name: 'Ada' }, C4: { customer: 'C4', name: 'Alan' } }),
  );
  expect(await readCsv('mail,name\na@x.test,Ada\n')).toEqual(
    buildTable({ 'a@x.test': { mail: 'a@x.test', name: 'Ada' } }),
  );
  expect(await readCsv(',age\nAda,36\n')).toEqual(buildTable({ Ada: { 'column 1': 'Ada', age: '36' } }));
  expect(await readCsv('name\nAda\nAda\n')).toEqual(buildTable({ 'row-1': { name: 'Ada' }, 'row-2': { name: 'Ada' } }));
  expect((await readCsv('name,Ref\nAda,7\n', { idColumn: 'ref' })).entities).toEqual(['7']);
});

test.each([
  [`${CLEAN}3,Turing, Alan,1912\n`, /a\.csv: line 4 has 4 cells, but the header has 3/],
  [`${CLEAN}2,Alan Turing,1912\n`, /lines 3 and 4 are different rows with the same id, "2"/],
  [`${CLEAN},Alan Turing,1912\n`, /line 4 has no id/],
  [`${CLEAN}3,"Alan Turing,1912\n`, /Quote Not Closed.*line 4/],
  [`id,name\r\n1,"a\r\nb"\r\n2,x,y\r\n`, /line 4 has 3 cells/],
  ['id\tname\n1\t"Heroes\n2\tSingle 12"\n', /a quote on line 2 joins 2 rows/],
  [Buffer.from(CLEAN.replace('É', 'E'), 'utf16le'), /not valid utf-8/],
  ['id,name\n', /the graph is empty/],
])('an invalid table is rejected with the cause and location (%#)', async (content, message) => {
  await expect(readCsv(content)).rejects.toThrow(message);
});

test('a first column of names with numbers in them is evidence', async () => {
  expect(await readCsv('model\nPixel 7\nGalaxy S21\n')).toEqual(
    buildTable({ 'Pixel 7': { model: 'Pixel 7' }, 'Galaxy S21': { model: 'Galaxy S21' } }),
  );
});

test('a semicolon wins over commas that happen to be as regular', async () => {
  expect(await readCsv('id;Name, Vorname\n1;Byron, Ada\n')).toEqual(
    buildTable({ 1: { 'Name, Vorname': 'Byron, Ada' } }),
  );
});

test('a second file may add columns to an id, but not another row', async () => {
  const first = createTempFile('a.csv', 'id,name\n7,Ada\n');
  expect(await readGraph([first, createTempFile('b.csv', 'id,born\n7,1815\n')])).toEqual(
    buildTable({ 7: { name: 'Ada', born: '1815' } }),
  );
  await expect(readGraph([first, createTempFile('b.csv', 'id,name\n7,Alan\n')])).rejects.toThrow(
    'line 2: another file has a different row with the id "7"',
  );
});

test('the country code ID is not a header, but a header ID under a title is', async () => {
  expect((await readCsv('code,name\nHU,Hungary\nID,Indonesia\nIE,Ireland\n')).entities.toSorted()).toEqual([
    'HU',
    'ID',
    'IE',
  ]);
  expect((await readCsv('code,name\nID,Indonesia\nIE,Ireland\n')).entities.toSorted()).toEqual(['ID', 'IE']);
  expect(await readCsv('People, May 2024\nID,name\n7,Ada\n')).toEqual(buildTable({ 7: { name: 'Ada' } }));
});
