import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLinks } from '../../src/formats/read-links.js';
import { linkText } from '../../src/formats/write-links.js';
import { createTempDirectory, createTempFile } from '../support/files.js';

const readLinkText = (content: string) => readLinks(createTempFile('links.tsv', content));

test.each([
  ['a1\tb1\na2\tb2\n', 0],
  ['Right,Left\r\nb1,a1\r\n\r\nRight,Left\r\nb2,a2', 0],
  ['ours,theirs\na1,b1\na2,b2\n', 1],
  ['id1,id2\na1,b1\na2,b2\n', 1],
  ['Checked links\n\nours;theirs;\na1;b1;\na2;b2;\n', 2],
])('%j holds two links, with %i warnings about header rows', async (content, warningCount) => {
  const { links, warnings } = await readLinkText(content);
  expect(links).toEqual([
    { left: 'a1', right: 'b1' },
    { left: 'a2', right: 'b2' },
  ]);
  expect(warnings).toHaveLength(warningCount);
});

test.each(['Paris,Lutetia\nYork,Eboracum', 'left-1,right-1\nleft-2,right-2', '<x:id>\t<y:id>\n<x:b>\t<y:b>'])(
  'the first row of %j is a link',
  async (content) => {
    expect((await readLinkText(content)).links).toHaveLength(2);
  },
);

test('further columns are ignored, and spreadsheet number and boolean formats are parsed', async () => {
  const { links } = await readLinkText('why;match;left;right;probability\nname;TRUE;<x:a>;b;0,75\n;no;c;d;1E-07\n');
  expect(links).toEqual([
    { left: 'x:a', right: 'b', probability: 0.75, match: true },
    { left: 'c', right: 'd', probability: 1e-7, match: false },
  ]);
});

test.each([
  ['\n', /the file is empty/],
  ['a1\tb1\na2\n', /line 2 should contain two ids, but contains 1/],
  ['a1\tb1\t0.9\n', /needs the headers left and right/],
  ['left,right,left\na,b,c\n', /the header has "left" twice/],
  ['left,right\na,\n', /line 2 has no right id/],
  ['left,right,probability\na,b,0.5\nc,d,0,75\n', /line 3 has more cells than the header/],
  ['left,right,probability\na,b,75\n', /line 2: the probability must be a number from 0 to 1, not "75"/],
  ['left,right,probability\na,b,\n', /line 2: the probability/],
  ['left,right,match\na,b,often\n', /line 2: match must be true or false/],
])('%j is rejected', async (content, message) => {
  await expect(readLinkText(content)).rejects.toThrow(message);
});

test.each(['tsv', 'csv'] as const)('links round-trip through %s', async (format) => {
  const file = join(createTempDirectory(), `links.${format}`);
  const id = fc.string({ unit: fc.constantFrom(...'ab1é=-@,;|" \t\n'), minLength: 1 }).filter((s) => s === s.trim());
  const probability = fc.double({ min: 0, max: 1, noNaN: true });
  const anyLinks = fc.array(fc.record({ left: id, right: id, probability, match: fc.boolean() }));
  await fc.assert(
    fc.asyncProperty(anyLinks, async (links) => {
      const rows = links.map((link) => ({ ...link, origin: 'predicted' }));
      writeFileSync(file, [...linkText(rows, format)].join(''));
      expect(await readLinks(file)).toEqual({ links, warnings: [] });
    }),
  );
});
