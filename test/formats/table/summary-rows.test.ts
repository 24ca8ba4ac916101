import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listWarnings } from '../../../src/formats/io/read-report.js';
import { readFiles } from '../../support/reading.js';
import { buildSheet, buildWorkbook } from '../../support/xlsx.js';

const FIRMS = 'firm,town,staff\nAlder Ltd,Derby,12\nBirch plc,Truro,25\nCedar AG,Wells,8\n';
const CUSTOMERS = 'id,name,town,due\nk7,Mia Holt,Derby,10.5\nk31,Ned Frost,Derby,20\nk2,Una Reed,Truro,7\n';
/** Marks the rows that are expected to be dropped. */
const MARKER = /^!/gm;

describe.each(['csv', 'xlsx'])('in %s', (extension) => {
  async function readTable(text: string) {
    const content =
      extension === 'csv'
        ? text
        : buildWorkbook({ sheets: { one: buildSheet(parse(text, { relax_column_count: true })) } });
    const { graph, statements, report } = await readFiles({ [`a.${extension}`]: content });
    return { graph, statements, warnings: listWarnings(report) };
  }

  test.each([
    `${FIRMS}!Total,,45\n`,
    `${FIRMS}!TOTAL:,All towns,45\n`,
    `${FIRMS}!Итого,,45\n`,
    `${FIRMS}!,,45\n`,
    `${FIRMS}!Total,,45\n!Average,,15.0\n!Count,,3\n`,
    `${FIRMS}!Record count: 3\n`,
    `${FIRMS}\n!Generated 2025-01-31 by Accounts\n!Do not forward\n`,
    `${CUSTOMERS}!TRAILER,3\n`,
    `${CUSTOMERS}!T,000005\n`,
    `${CUSTOMERS}!,Total,,37.5\n`,
    `${CUSTOMERS}!Prepared for the board\n`,
    'firm,town,staff\nAlder,Derby,12\nBirch,Derby,25\n!Subtotal,,37\nCedar,Wells,8\n!Subtotal,,8\n!Grand total,,45\n',
    'firm,town,staff\nAlder,Derby,12\nBirch,Derby,25\n!Derby Total,,37\nCedar,Wells,8\n!Total Wells,,8\n',
    'town,firm,staff\nDerby,Alder,12\nDerby,Birch,25\n!Derby,Total,37\nWells,Cedar,8\n',
    'firm,town,staff\n!Total,,45\nAlder,Derby,12\nBirch,Derby,25\nCedar,Wells,8\n',
    'firm,town,staff\nAlder,Derby,12\nTotal,Paris,3\nTotal Wine,,6\nCedar,Wells,8\n!Sum,,29\n',
    'firm,sites,staff\nAlder,4,12\nBirch,5,25\n!Total,2,37\n',
    'firm,town,due\nAlder,Derby,"1.200,50"\nBirch,Truro,1.000\n!Summe,,"2.200,50"\n',
    'firm,town,due\nAlder,Derby,$10.00\nBirch,Truro,($4.00)\n!Total,,$6.00\n',
    'id,name\n7,Mia Holt\n3,Ned Frost\n!Former customers\n9,Una Reed\n',
    CUSTOMERS.replace('\n', '\n!Customer,Full name,Home town,Amount due\n'),
  ])('the marked rows of %j are dropped, each with a warning that has its line', async (marked) => {
    const lines = marked.split('\n');
    const { statements, warnings } = await readTable(marked.replace(MARKER, ''));
    expect(statements).toEqual((await readTable(lines.filter((line) => !line.startsWith('!')).join('\n'))).statements);
    const reportedLines = warnings
      .filter((text) => text.includes('skipped'))
      .flatMap((text) => text.match(/line \d+/g));
    expect(reportedLines).toEqual(lines.flatMap((line, index) => (line.startsWith('!') ? `line ${index + 1}` : [])));
  });

  test.each([
    'Total,Paris,3',
    'Total,1924,3',
    'Total,,44',
    'Grand Total,Paris,9',
    'Total Wine,Bethesda,45',
    'Average,Leeds,15',
    'Count,Basel,3',
    'Trailer,Hull,3',
    'TRAILER,9',
    '# 1 Hair,Ripon,',
    '* Star Cafe,,',
    'Source: The Shop,Ripon,',
    'Note: Music,,',
    '12 Records,,',
  ])('the row %j is kept, last or in the middle', async (row) => {
    const [label] = row.split(',');
    expect((await readTable(`${FIRMS}${row}\n`)).graph.entities).toContain(label);
    expect((await readTable(`${FIRMS}${row}\nElm Inc,Ripon,4\n`)).graph.entities).toContain(label);
  });

  test('a total with a wrong sum is kept with a warning, and so are the rows below a total', async () => {
    const { graph, warnings } = await readTable(`${FIRMS}Total,,45\nElm Inc,,\nSubtotal,,99\n`);
    expect(graph.entities).toEqual(expect.arrayContaining(['Elm Inc', 'Subtotal']));
    expect(warnings).toEqual([
      `a.${extension}: skipped rows of totals (1): line 5: Total, 45`,
      `a.${extension}: a row that looks like a total or a note was kept as data, on line 7: Subtotal, 99`,
    ]);
  });

  test('a number that happens to be the sum of those above it is data', async () => {
    expect((await readTable(',id,score\n,1,1\n,2,2\n,3,3\n')).graph.entities).toHaveLength(3);
  });

  test.each([
    ['Total', 'firm,rank\nAlder,1\nBirch,2\nTotal,3\n'],
    ['Total Recall', 'title,part\nAlien,1\nBrazil,2\nTotal Recall,3\nZulu,4\n'],
    ['Soma', 'name,born,children\nMia,1950,2\nNed,1960,2\nSoma,1971,4\n'],
    ['Mean', 'name,floor,room\nHolt,2,10\nFrost,2,11\nMean,2,17\n'],
    ['Total Wine', 'firm,town,staff\nAlder,Derby,3\nTotal Wine,,3\nCedar,Wells,8\n'],
  ])('%j is kept although one small number matches by chance', async (name, text) => {
    expect((await readTable(text)).graph.entities).toContain(name);
  });

  test('a person called Uri is not a header', async () => {
    expect((await readTable('name,town\nMia,Derby\nUri,Haifa\nNed,Truro\n')).graph.entities).toHaveLength(3);
  });
});

test('correct subtotals and a grand total never change the graph', async () => {
  const groups = fc.array(fc.array(fc.integer({ min: -99_999, max: 999_999 }), { minLength: 1 }), { minLength: 1 });
  const formatSum = (cents: number[]) => (cents.reduce((sum, value) => sum + value, 0) / 100).toFixed(2);
  await fc.assert(
    fc.asyncProperty(groups, async (amounts) => {
      const blocks = amounts.map((cents, group) =>
        cents.map((value, row) => `g${group}r${row},Derby,${formatSum([value])}\n`).join(''),
      );
      const withSubtotals = blocks.map((block, group) => `${block}Subtotal,,${formatSum(amounts[group])}\n`);
      const report = `id,town,due\n${withSubtotals.join('')}Grand total,,${formatSum(amounts.flat())}\n`;
      const expected = await readFiles({ 'a.csv': `id,town,due\n${blocks.join('')}` });
      expect((await readFiles({ 'a.csv': report })).statements).toEqual(expected.statements);
    }),
    { seed: 1, numRuns: 40 },
  );
});
