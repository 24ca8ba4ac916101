import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { detectTableFormat, readTableRows, type TableColumn, writeTable } from '../../src/formats/flat-table.js';

const directory = mkdtempSync(join(tmpdir(), 'kgfuse-tables-'));
afterAll(() => rmSync(directory, { recursive: true }));

const COLUMNS: TableColumn[] = [
  { name: 'id', type: 'string' },
  { name: '2024', type: 'string' },
  { name: '=probability', type: 'number' },
];

async function readCells(file: string): Promise<string[][]> {
  const rows = [];
  for await (const { cells } of readTableRows(file)) rows.push(COLUMNS.map(({ name }) => cells[name]));
  return rows;
}

describe.each(['csv', 'tsv', 'jsonl', 'parquet', 'csv.gz'])('a table as %s', (extension) => {
  const file = join(directory, `table.${extension}`);

  it('reads back every cell exactly', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'a0é名 \t\n\r",;\'=+-@\\'), maxLength: 6 });
    const row = fc.tuple(text, fc.option(text), fc.double({ min: 0, max: 1, noNaN: true }));
    await fc.assert(
      fc.asyncProperty(fc.array(row, { maxLength: 8 }), async (rows) => {
        await writeTable(file, { columns: COLUMNS, rows });
        expect(await readCells(file)).toEqual(rows.map((cells) => cells.map((cell) => String(cell ?? ''))));
      }),
      { seed: 1, numRuns: 25 },
    );
  });
});

describe('table files', () => {
  it('escapes formulas in CSV, but no signed number', async () => {
    const file = join(directory, 'formulas.csv');
    const rows = [
      ['=1+1', '+13127902382', -5],
      ['@a', '-5', null],
    ];
    await writeTable(file, { columns: COLUMNS, rows });
    expect(readFileSync(file, 'utf8')).toBe("id,2024,'=probability\n'=1+1,+13127902382,-5\n'@a,-5,\n");
  });

  it('writes Parquet in several row groups', async () => {
    const file = join(directory, 'long.parquet');
    const rows = Array.from({ length: 70_000 }, (_, index) => [`r${index}`, null, index]);
    await writeTable(file, { columns: COLUMNS, rows });
    const cells = await readCells(file);
    expect(cells.length).toBe(rows.length);
    expect(cells.at(-1)).toEqual(['r69999', '', '69999']);
  });

  it.each(['table.xlsx', 'table.parquet.gz'])('rejects the name %s', (name) => {
    expect(() => detectTableFormat(name)).toThrow(`${name}: unknown format for a table`);
  });

  it.each([
    ['invalid.jsonl', '{"id":"a"}\n[1]\n', /invalid.jsonl: line 2: expected a JSON object/],
    ['invalid.parquet', 'id,cluster\na,b\n', /invalid.parquet: parquet file invalid/],
  ])('names the cause of an error in %s', async (name, content, message) => {
    writeFileSync(join(directory, name), content);
    await expect(readCells(join(directory, name))).rejects.toThrow(message);
  });
});
