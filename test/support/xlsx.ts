import { crc32, deflateRawSync } from 'node:zlib';

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONSHIP = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

export function buildZip(files: Record<string, string | Buffer>) {
  const [parts, directory] = [[] as Buffer[], [] as Buffer[]];
  const encodeIntegers = (...fields: [bytes: number, value: number][]) =>
    Buffer.concat(fields.map(([bytes, value]) => Buffer.from(new Uint32Array([value]).buffer, 0, bytes)));
  const allocateZeros = (bytes: number) => Buffer.alloc(bytes);
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, packed] = [Buffer.from(path), deflateRawSync(content)];
    const sizes = encodeIntegers(
      [4, crc32(content)],
      [4, packed.length],
      [4, Buffer.byteLength(content)],
      [4, name.length],
    );
    const header = Buffer.concat([encodeIntegers([4, 20], [2, 8], [4, 0x210000]), sizes]);
    const part = Buffer.concat([encodeIntegers([4, 0x04034b50]), header, name, packed]);
    directory.push(
      Buffer.concat([
        encodeIntegers([4, 0x02014b50], [2, 20]),
        header,
        allocateZeros(10),
        encodeIntegers([4, offset]),
        name,
      ]),
    );
    offset += parts[parts.push(part) - 1].length;
  }
  const [count, size] = [parts.length, Buffer.concat(directory).length];
  const end = encodeIntegers([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, size], [4, offset], [2, 0]);
  return Buffer.concat([...parts, ...directory, end]);
}

export interface WorkbookParts {
  /** The rows' XML, by the sheet's name. */
  sheets: Record<string, string>;
  hidden?: string;
  strings?: string;
  styles?: string;
  from1904?: boolean;
}

export function buildWorkbook({ sheets, hidden, strings = '', styles = '', from1904 = false }: WorkbookParts) {
  const names = Object.keys(sheets);
  const buildRelationships = (targets: string[][]) =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${targets
      .map(([type, target], i) => `<Relationship Id="r${i}" Type="${RELATIONSHIP}/${type}" Target="${target}"/>`)
      .join('')}</Relationships>`;
  const list = names.map(
    (name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="r${i}"${name === hidden ? ' state="hidden"' : ''}/>`,
  );
  const buildSheetPart = (name: string, i: number): [string, string] => [
    `xl/worksheets/sheet${i}.xml`,
    `<worksheet ${MAIN}><sheetData>${sheets[name]}</sheetData></worksheet>`,
  ];
  return buildZip({
    '_rels/.rels': buildRelationships([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONSHIP}"><workbookPr date1904="${Number(from1904)}"/><sheets>${list.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': buildRelationships([
      ...names.map((_, i) => ['worksheet', `worksheets/sheet${i}.xml`]),
      ['sharedStrings', '/xl/sharedStrings.xml'],
      ['styles', 'styles.xml'],
    ]),
    'xl/sharedStrings.xml': `<sst ${MAIN}>${strings}</sst>`,
    'xl/styles.xml': `<styleSheet ${MAIN}>${styles}</styleSheet>`,
    ...Object.fromEntries(names.map(buildSheetPart)),
  });
}

/** Rows of up to 26 cells of text, of which the empty ones are left out as spreadsheets do. */
export function buildSheet(rows: readonly (readonly string[])[]) {
  const buildCell = (text: string, column: number, row: number) =>
    text &&
    `<c r="${String.fromCharCode(65 + column)}${row}" t="inlineStr"><is><t>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')}</t></is></c>`;
  return rows
    .map(
      (cells, i) => `<row r="${i + 1}">${cells.map((text, column) => buildCell(text, column, i + 1)).join('')}</row>`,
    )
    .join('');
}
