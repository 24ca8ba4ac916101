import { expect, test } from 'vitest';
import { listWarnings } from '../../../src/formats/io/read-report.js';
import { readFiles } from '../../support/reading.js';
import { buildSheet, buildWorkbook } from '../../support/xlsx.js';

test.each([
  [['Mia Holt', 'Ned Frost', 'Una Reed']],
  [['Mia Holt', 'Ned Ivor Frost', 'Una May Reed']],
  [['Mia', 'Ned', 'Uri']],
  [['Cher', 'Ned Frost', 'Una Reed']],
  [['mia holt', 'ned frost']],
  [['Alder Motor Company', 'Birch plc']],
  [['王伟', '李娜']],
  [['Mia Holt']],
])('the list %j keeps its first name', async (names) => {
  const files = {
    'a.csv': names.join('\n'),
    'a.txt': names.join(' \r\n'),
    'a.xlsx': buildWorkbook({ sheets: { one: buildSheet(names.map((name) => [name])) } }),
  };
  for (const [fileName, content] of Object.entries(files)) {
    const { statements, report } = await readFiles({ [fileName]: content });
    expect(statements).toEqual(names.map((name) => `${name} name "${name}"`).sort());
    expect(listWarnings(report)).toEqual([expect.stringMatching(/has no header.*line 1/)]);
  }
});

test('a list of names may have further columns', async () => {
  const { statements } = await readFiles({ 'a.csv': 'Mia Holt,Derby\nNed Frost,Truro\n' });
  expect(statements.slice(0, 2)).toEqual(['Mia Holt column 2 "Derby"', 'Mia Holt name "Mia Holt"']);
});

test.each(['name', 'Full Name', 'Customers', 'Company', 'Nachname', 'displayName', '姓名'])(
  '%j is the header of a list',
  async (header) => {
    const { graph, report } = await readFiles({ 'a.csv': `${header}\nMia Holt\nNed Frost\n` });
    expect([graph.entities.toSorted(), listWarnings(report)]).toEqual([['Mia Holt', 'Ned Frost'], []]);
  },
);

test.each(['fruit\nApple\nPear\n', 'Obst,Farbe\nApfel,Rot\nBirne,Gelb\n'])(
  'the first row of %j is read as the header with a warning',
  async (text) => {
    const { graph, report } = await readFiles({ 'a.csv': text });
    expect(graph.entities).toHaveLength(2);
    expect(listWarnings(report)).toEqual([expect.stringMatching(/was read as the header, on line 1/)]);
  },
);

test('the format "table" declares the first row a header', async () => {
  expect((await readFiles({ 'a.csv': 'Obst\nApfel\n' }, { format: 'table' })).statements).toEqual([
    'Apfel Obst "Apfel"',
  ]);
});

test('a first row with several numbers is not read as a header', async () => {
  await expect(readFiles({ 'a.csv': 'Mia,1950,2011\nNed,1961,2020\n' })).rejects.toThrow('no header');
});

test.each([
  'Holt,Mia,Derby\nFrost,Ned,Truro\nReed,Una,Derby',
  'mia holt,derby\nned frost,truro',
  'Mia Holt,Derby,Customer\nNed Frost,Truro,Supplier\nUna Reed,Ely,Supplier',
  'Mia Holt,Derby,UK\nNed Frost,Truro,UK\nUna Reed,Cork,IE',
  'Mia Holt,High Street\nNed Frost,2 Mill Lane',
  'Mia Holt,unknown\nNed Frost,1961\nUna Reed,1970',
  '王伟,北京\n李娜,上海\n张敏,北京',
])('the headerless table %j keeps its first row', async (text) => {
  const { graph } = await readFiles({ 'a.csv': text });
  expect(graph.entities.toSorted()).toEqual(
    text
      .split('\n')
      .map((line) => line.split(',')[0])
      .sort(),
  );
});

test.each([
  'Participant\nMia Holt\nNed Frost',
  'Violinist\nMia Holt\nNed Frost\nUna Reed\nIvo Lamb\nEve Moss',
  'Policy Holder,Postal District\nMia Holt,Derby\nNed Frost,Truro',
  'Obst,Farbe\nApfel,Rot\nObst,Farbe\nBirne,Gelb',
])('the header of %j is not an entity', async (text) => {
  expect((await readFiles({ 'a.csv': text })).graph.entities).not.toContain(text.split(/[,\n]/)[0]);
});
