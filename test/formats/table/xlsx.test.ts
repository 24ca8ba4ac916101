import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align } from '../../../src/index.js';
import { createTempFile } from '../../support/files.js';
import { readFiles } from '../../support/reading.js';
import { buildSheet, buildWorkbook, buildZip } from '../../support/xlsx.js';

const PEOPLE = buildSheet([['People'], [], ['', 'id', 'name'], ['', '7', 'Ada <Byron>']]);
const STYLES = `<numFmts><numFmt numFmtId="164" formatCode="dd\\.mm\\.yyyy;@"/><numFmt numFmtId="165" formatCode="00000"/>
  <numFmt numFmtId="166" formatCode="#,##0.00 &quot;days&quot;"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
  <cellXfs>${[0, 14, 164, 165, 166, 22, 20].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs>`;
const STRINGS = `<si><t>plain</t></si><si><r><t xml:space="preserve">Ada </t></r><r><rPr><b/></rPr><t>Byron</t></r></si>
  <si><t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh></si><si><t>a_x000A_b _x005F_x000A_</t></si>`;

function readCell(cell: string, from1904 = false) {
  const rows = `${buildSheet([['id', '', 'value']])}<row><c t="str"><v>a</v></c><c r="C2" ${cell}</c></row>`;
  return readFiles({ 'a.xlsx': buildWorkbook({ sheets: { one: rows }, strings: STRINGS, styles: STYLES, from1904 }) });
}

test.each([
  ['t="s"><v>0</v>', 'plain'],
  ['t="s"><v>1</v>', 'Ada Byron'],
  ['t="s"><v>2</v>', '東京'],
  ['t="s"><v>3</v>', 'a\nb _x000A_'],
  ['><v>1815</v>', '1815'],
  ['><v>0.30000000000000004</v>', '0.3'],
  ['><v>9.780306406157E+12</v>', '9780306406157'],
  ['><v>12345678901234567890</v>', '12345678901234567890'],
  ['s="1"><v>45351</v>', '2024-02-29'],
  ['s="2"><v>45351</v>', '2024-02-29'],
  ['s="3"><v>1067</v>', '01067'],
  ['s="4"><v>1234.5</v>', '1234.5'],
  ['s="5"><v>45351.604166666664</v>', '2024-02-29T14:30:00'],
  ['s="6"><v>0.25</v>', '06:00:00'],
  ['t="d"><v>2024-02-29T00:00:00Z</v>', '2024-02-29'],
  ['t="b"><v>1</v>', 'true'],
  ['t="b"><v>true</v>', 'true'],
  ['t="b"><v>false</v>', 'false'],
  ['><f>20+22</f><v>42</v>', '42'],
  ['t="str"><f>"a"&amp;"b"</f><v>ab</v>', 'ab'],
])('the cell <c %s is %j', async (cell, value) => {
  expect((await readCell(cell)).statements).toEqual([`a value "${value}"`]);
});

function readNumberCell(format: number | string, stored: number, from1904 = false) {
  const styles =
    typeof format === 'number'
      ? `<cellXfs><xf numFmtId="0"/><xf numFmtId="${format}"/></cellXfs>`
      : `<numFmts><numFmt numFmtId="164" formatCode='${format}'/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs>`;
  const rows = `${buildSheet([['id', 'value']])}<row><c t="str"><v>a</v></c><c s="1"><v>${stored}</v></c></row>`;
  return readFiles({ 'a.xlsx': buildWorkbook({ sheets: { one: rows }, styles, from1904 }) });
}

test.each<[number | string, number, string]>([
  [14, -30_700, '1815-12-11'],
  [22, -30_700.25, '1815-12-10T18:00:00'],
  [14, 0, '1899-12-30'],
  [14, 1, '1900-01-01'],
  [14, -700_000, '-700000'],
  ...[34, 35, 52, 53, 55, 56, 71, 72, 73, 74, 77, 81].map((id): [number, number, string] => [id, 45_351, '2024-02-29']),
  ...[34, 35, 52, 53, 55, 56, 75, 76, 78, 80].map((id): [number, number, string] => [id, 0.25, '06:00:00']),
  [79, 1.5, '36:00:00'],
  ['[h]:mm', -0.25, '-06:00:00'],
  ['mm:ss', 0.001, '00:01:26'],
  ['hh:mm', 45_351.25, '2024-02-29T06:00:00'],
  ['00000\\-0000', 21_341_234, '02134-1234'],
  ['00000;@', 2134, '02134'],
  ['[&lt;=99999]00000;00000-0000', 2134, '02134'],
  ['000\\.000\\.000\\-00', 1_234_567_890, '012.345.678-90'],
  ['"0"#', 301_234, '0301234'],
  ['[Red]0000_)', 7, '0007'],
  ['00000', 1.5, '1.5'],
  ['00.00', 7, '7'],
  ['0%', 1, '1'],
  ['"unclosed', 7, '7'],
])('in format %s, the number %d is %j', async (format, stored, expected) => {
  expect((await readNumberCell(format, stored)).statements).toEqual([`a value "${expected}"`]);
});

test('every date from year 1 to 9999 is read in both date systems', async () => {
  const dates = fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
  await fc.assert(
    fc.asyncProperty(dates, fc.boolean(), async (date, from1904) => {
      const expected = date.toISOString().slice(0, 10);
      const serial = (Date.parse(expected) - Date.parse(from1904 ? '1904-01-01' : '1899-12-30')) / 86_400_000;
      // The 1900 date system has a 29 February 1900, which shifts the days before it.
      fc.pre(from1904 || serial < 1 || serial > 60);
      expect((await readNumberCell(14, serial, from1904)).statements).toEqual([`a value "${expected}"`]);
    }),
    { seed: 1, numRuns: 30, examples: [[new Date('1900-01-15'), true]] },
  );
});

test('dates may count from 1904', async () => {
  expect((await readCell('s="1"><v>43889</v>', true)).statements).toEqual(['a value "2024-02-29"']);
});

test('a workbook may have more styles than a cell may have text', async () => {
  const styles = `<cellXfs>${'<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" applyFont="1"/>'.repeat(60_000)}</cellXfs>`;
  expect((await readFiles({ 'a.xlsx': buildWorkbook({ sheets: { one: PEOPLE }, styles }) })).graph.entities).toEqual([
    '7',
  ]);
});

test('errors and formulas with no value are reported', async () => {
  expect((await readCell('t="e"><f>1/0</f><v>#DIV/0!</v>')).skipped).toEqual([
    ['cells that hold an error', 1, 'line 2: #DIV/0! in C2'],
  ]);
  expect((await readCell('><f>1+1</f><v/>')).skipped).toEqual([
    ['formulas that were saved without a value', 1, 'line 2: C2'],
  ]);
});

test('the first visible sheet with a table is read, unless another is named', async () => {
  const towns = buildSheet([
    ['id', 'name'],
    ['w', 'Wien'],
  ]);
  const workbook = buildWorkbook({
    sheets: { Old: towns, Empty: '', Cover: buildSheet([['Staff'], ['May']]), People: PEOPLE, Towns: towns },
    hidden: 'Old',
  });
  const { statements, skipped } = await readFiles({ 'a.xlsx.gz': gzipSync(workbook) });
  expect(statements).toEqual(['7 name "Ada <Byron>"']);
  expect(skipped).toEqual([
    ['titles above the header', 1, 'line 1: People'],
    ['blank rows', 1, 'line 2'],
    ['further sheets', 4, 'Old'],
  ]);
  expect((await readFiles({ 'a.xlsx': workbook }, { sheet: 'towns' })).statements).toEqual(['w name "Wien"']);
  await expect(readFiles({ 'a.xlsx': workbook }, { sheet: 'Cats' })).rejects.toThrow('The sheets are: Old, Empty');

  const [file, warnings] = [createTempFile('a.xlsx', workbook), [] as string[]];
  await align({ left: file, right: { files: [file], sheet: 'People' }, onWarning: (text) => warnings.push(text) });
  expect(warnings).toContain(`${file}: skipped further sheets (4): Old; Empty; Cover; Towns`);
});

test.each([
  [
    buildWorkbook({ sheets: { one: PEOPLE } }).subarray(0, 400),
    /a\.xlsx: invalid, truncated or password-protected xlsx file/,
  ],
  [buildZip({ 'content.xml': '<a/>' }), /not an xlsx workbook/],
  [buildWorkbook({ sheets: { one: '<row><c t="s"><v>9</v></c></row>' } }), /the text of row 1 is missing/],
  [buildWorkbook({ sheets: { one: '<row><c r="ZZZZZZ1"><v>9</v></c></row>' } }), /outside the sheet/],
])('an invalid workbook is rejected with the cause (%#)', async (content, message) => {
  await expect(readFiles({ 'a.xlsx': content })).rejects.toThrow(message);
});
