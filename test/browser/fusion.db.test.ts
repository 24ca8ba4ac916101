import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { useServer } from '../support/server.js';
import { getButton, expectAccessible, getLink, expectText, useBrowser } from './browser.js';

const server = useServer();
const openPage = useBrowser();

test('each lexical form is shown with its own source, and a third graph is exported only when checked', async () => {
  const { client } = server;
  const tables = { shop: 's,Ada,1815-12-10', crm: 'c,Ada,10 Dec 1815', payroll: 'p,Confidential,' };
  const graphs: string[] = [];
  for (const [name, row] of Object.entries(tables))
    graphs.push(await client.importGraph(new File([`id,name,born\n${row}\n`], `${name}.csv`)));
  const alignment = await client.createAlignment(graphs[0], graphs[1], new File(['s,c'], 'seeds.csv'));
  await client.createAlignment(graphs[1], graphs[2]);

  const entityId = `${graphs[0].replace('Graph', 'Entity')}:s`;
  const page = await openPage(new URL(`/alignments/${alignment}/explore?entity=${entityId}`, client.url));
  await expectText(page.getByRole('group', { name: 'Properties' })).toMatch(
    /1815-12-10 shop\.csv 10 Dec 1815 crm\.csv/,
  );

  const downloadQuads = async () => {
    const [file] = await Promise.all([page.waitForEvent('download'), getButton(page, 'Download fused.nq').click()]);
    return readFile(await file.path(), 'utf8');
  };
  await getLink(page, 'Export').click();
  expect(await downloadQuads()).not.toContain('Confidential');
  await page.getByLabel(/^Include .*payroll\.csv/).check();
  expect(await downloadQuads()).toContain('Confidential');
  await expectAccessible(page);
});
