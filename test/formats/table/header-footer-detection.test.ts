import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { listWarnings } from '../../../src/formats/io/read-report.js';
import type { ReadOptions } from '../../../src/formats/read-graph.js';
import { readFiles } from '../../support/reading.js';
import { buildSheet, buildWorkbook } from '../../support/xlsx.js';

const STAFF = 'name,town,pay\nAda,London,1200\nAlan,Wilmslow,300.5\nGrace,Arlington,\n';
const WORDS = 'name,town\nAda,London\nAlan,Wilmslow\n';
const NUMBERED = 'id,first,last,pay\n7,Ada,Byron,10\n9,Alan,Turing,20\n';
const OILS = 'firm,wells\nShell,40\nBP,30\n';
const stripHeader = (table: string) => table.slice(table.indexOf('\n') + 1);

describe.each(['csv', 'xlsx'])('in %s', (extension) => {
  async function readTable(text: string, options?: ReadOptions) {
    const buildXlsx = () => buildWorkbook({ sheets: { one: buildSheet(parse(text, { relax_column_count: true })) } });
    const { graph, report } = await readFiles(
      { [`a.${extension}`]: extension === 'csv' ? text : buildXlsx() },
      options,
    );
    return { graph, warnings: listWarnings(report).filter((warning) => !warning.includes(': skipped ')) };
  }

  test.each([
    ['Staff list,Acme,Confidential\n', STAFF, ''],
    ['Staff list,Exported,2024-05-01\n', STAFF, ''],
    ['Report,Staff\nAuthor,Bob\n\n', WORDS, ''],
    ['Staff,May 2024\n', WORDS, ''],
    ['Report:,Staff\n', WORDS, ''],
    ['Staff,Staff\n', 'person,town\nAda,London\nAlan,Wilmslow\n', ''],
    ['Staff\n\n', 'name\nAda\nAlan\n', ''],
    ['Staff,Acme,Internal\n', 'who,id,town\nAda,7,London\nAlan,9,Wilmslow\n', ''],
    ['Person,Person,Money\n', STAFF, ''],
    [',Place,Money\n', STAFF, ''],
    ['Who,Who,Money\n', STAFF.replace('name', 'person'), ''],
    ['', STAFF, '(3 rows)\n'],
    ['', 'name\nAda\nAlan\n', '\n(2 rows affected)\n'],
    ['', STAFF, 'Total,,"1,500.50"\n'],
    ['', STAFF, 'Total,3 people,\n'],
    ['', STAFF, ',,1500.5\n'],
    ['', STAFF, 'Total,,1500.5\nAverage,,750.25\n'],
    ['', STAFF, '\nSource: Payroll,,\nExported on 1 May 2024\n'],
    ['', NUMBERED, 'For internal use only\n'],
    ['', NUMBERED, 'Total,,,\n'],
    ['```csv\n', WORDS, '```\n'],
  ])('%j above %j, and %j below it, change nothing', async (above, table, below) => {
    expect(await readTable(above + table + below)).toEqual({ graph: (await readTable(table)).graph, warnings: [] });
  });

  test.each([
    ['id,Name,,pay\n,first,last,\n', NUMBERED],
    ['name,Details,\n,town,pay\n', STAFF],
    ['name,town,pay\n,,EUR\n', STAFF],
    ['name,town\n----,----\n', WORDS],
  ])('%j is one header', async (header, table) => {
    expect(await readTable(header + stripHeader(table))).toEqual({
      graph: (await readTable(table)).graph,
      warnings: [],
    });
  });

  test.each([
    [`Staff,Acme\n${WORDS}`, 3, /looks like a header.* line 2: name, town$/],
    [`name,town,pay\nName,Ort,Lohn\n${stripHeader(STAFF)}`, 4, /looks like a header.* line 2: Name, Ort, Lohn$/],
    [`firm,wells\nEni,some\n${stripHeader(OILS)}`, 3, /looks like a header.* line 2: Eni, some$/],
    ['id,name\nadmin,\n1,Ada\n2,Bob\n', 3, /looks like a header.* line 2: admin$/],
    [
      'code,canton,capital\nLU,Luzern,Luzern\nUR,Uri,Altdorf\nGR,Grisons,Chur\n',
      3,
      /looks like a header.* line 3: UR, Uri/,
    ],
    [
      'language,code,since\nDutch,nl,\nIndonesian,id,then\nFrench,fr,now\n',
      3,
      /looks like a header.* line 3: Indonesian/,
    ],
    [`${OILS}Total,25\n`, 3, /looks like a total or a note.* line 4: Total, 25$/],
    [`${WORDS}\nFigures are provisional\n`, 3, /looks like a total or a note.* line 5: Figures are provisional$/],
  ])('%j is ambiguous, so all its rows are kept with a warning', async (text, count, warning) => {
    const { graph, warnings } = await readTable(text);
    expect([graph.entities.length, warnings]).toEqual([count, [expect.stringMatching(warning)]]);
  });

  test('idColumn identifies the header, in any position and letter case', async () => {
    const options = { idColumn: 'Town' };
    expect(await readTable(`Staff,Acme\n${WORDS}`, options)).toEqual(await readTable(WORDS, options));
  });

  test.each([
    'name,born\nHomer,unknown\nAda,1815\nAlan,1912\n',
    'name,born\nSappho,c. 630\nAda,1815\nAlan,1912\n',
    'id,name,url\nsource:1,Ada,a.test\nsource:2,Bob,\nsource:3,Cy,c.test\n',
    'firm,wells,\nEni,unknown,state-owned\nShell,40,\nBP,30,\n',
    'town,state\nBoise,ID\nAustin,TX\n',
    'title,artist\nName,Goo Goo Dolls\nHelp,The Beatles\n',
    'name,phone,phone\nAda,,\nAlan,123,456\nBob,789,12\n',
    'firm,land,wells\nShell,UK,40\nBP,UK,30\nTotal,France,25\n',
    `${WORDS}Grace Hopper,\n`,
    'film,year\nAlien,1979\nSource Code,\nEnd of Days,\n',
    'name,town\n\nAda,London\n\nAlan,Wilmslow\n\nGrace,\n',
  ])('each row of %j is data', async (text) => {
    const { graph, warnings } = await readTable(text);
    expect([graph.entities.length, warnings]).toEqual([stripHeader(text).trim().split(/\n+/).length, []]);
  });
});
