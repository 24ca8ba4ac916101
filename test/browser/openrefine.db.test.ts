import { expect, test } from 'vitest';
import { credentials, TOKENS } from '../support/credentials.js';
import { openListener, useServer } from '../support/server.js';
import { expectAccessible, useBrowser } from './browser.js';

const server = useServer();
const openPage = useBrowser();

test('the list of graphs shows a scoped URL for OpenRefine', async () => {
  await server.client.importGraph(new File(['id,name\na,Ada\n'], 'refine.csv'));
  const page = await openPage(new URL('/', (await openListener(server, { credentials }))().url));
  await page.getByLabel('Token').fill(TOKENS.admin);
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Use refine.csv in OpenRefine' }).click();
  const url = await page.getByLabel('Service URL').inputValue();
  expect(url).not.toContain(TOKENS.admin);
  expect(await (await fetch(url)).json()).toMatchObject({ name: 'refine.csv (kgfuse)' });
  await expectAccessible(page);
});
