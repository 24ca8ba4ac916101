import { gzipSync } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTranslations } from '../../src/formats/read-translations.js';
import { createTempFile } from '../support/files.js';

const LABEL = '<http://www.w3.org/2000/01/rdf-schema#label>';
const PAIRS = [
  ['Genève', 'Geneva'],
  ['北京', 'Beijing'],
];
const readContent = (content: string | Uint8Array, name = 'names.csv') =>
  readTranslations(createTempFile(name, content));

test.each([
  'Genève\tGeneva\n北京\tBeijing\n',
  '\uFEFFGenève,Geneva\r\n\r\n,\r\n北京,Beijing',
  'Translated names\n\nGenève;Geneva\n北京;Beijing\n',
  'Genève | Geneva \n北京 | Beijing\n',
  'Genève,Geneva\nLyon,\n北京,Beijing\n',
  ',Cities,,\n,Genève,Geneva,\n,Lyon,,\n,北京,Beijing,\n',
  'Translation,Name\nGeneva,Genève\nBeijing,北京\n',
  'name,checked by,translation\nGenève,Ada,Geneva\nLyon,Bo,\n北京,,Beijing\n',
])('translations are read from %j', async (content) => {
  expect(await readContent(content)).toEqual(PAIRS);
});

test('the format of an upload comes from its name, and it may be gzipped or in another encoding', async () => {
  const path = createTempFile('upload', gzipSync(Buffer.from('Genève;Geneva\n', 'latin1')));
  expect(await readTranslations({ path, name: 'names.csv.gz' }, { encoding: 'windows-1252' })).toEqual([PAIRS[0]]);
});

test('TSV with no quoting keeps its commas and quotes, and an IRI may be enclosed in angle brackets', async () => {
  const content = 'Paris, Texas\tParis, TX\n"Héros" (album)\t"Heroes" (album)\n<http://x.test/a>\t12" single\n';
  expect(await readContent(content, 'names.tsv')).toEqual([
    ['Paris, Texas', 'Paris, TX'],
    ['"Héros" (album)', '"Heroes" (album)'],
    ['http://x.test/a', '12" single'],
  ]);
});

test('any single-line names round-trip through a table', async () => {
  const unit = fc.oneof(fc.constantFrom(...',;|\t"\' '), fc.constantFrom(...'aZ1é北ж😀'));
  const name = fc
    .string({ unit, minLength: 1 })
    .map((text) => text.trim())
    .filter((text) => text !== '');
  const dialect = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    record_delimiter: fc.constantFrom('\n', '\r\n'),
    quoted: fc.boolean(),
    bom: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(name, name), { minLength: 1 }), dialect, async (pairs, options) => {
      const rows = [['name', 'translation'], ...pairs];
      expect(await readContent(stringify(rows, options))).toEqual(pairs);
    }),
    { numRuns: 300 },
  );
});

test('RDF gives each named entity one label', async () => {
  const content = `
    <http://x.test/a> ${LABEL} "Genève"@fr, "Geneva"@en ; <http://x.test/near> <http://x.test/b> .
    <http://x.test/b> <http://x.test/population> "12" .`;
  expect(await readContent(gzipSync(content), 'names.ttl.gz')).toEqual([['http://x.test/a', 'Geneva']]);
});

test.each([
  ['names.csv', 'a,b\n\nParis, Texas,Paris\nc,d\n', /names\.csv: line 3 .* contains 3 cells/],
  ['names.tsv', 'a\tb\nGenève Geneva\n', /names\.tsv: line 2 .* only "Genève Geneva"/],
  ['names.csv', 'a,b\n,Geneva\n', /names\.csv: line 2 .* only "Geneva"/],
  ['names.csv', 'Genève\nLyon\n', /names\.csv: no row contains both/],
  ['names.csv', 'name,translation\n', /names\.csv: it has a header and no translations/],
  ['names.csv', 'name,translation\nParis, Texas,Paris\n', /names\.csv: line 2 has 3 cells/],
  ['names.csv', '', /names\.csv: the file is empty/],
  ['names.nt', '<http://x.test/a> <http://x.test/near> <http://x.test/b> .', /names\.nt: no entity has a label/],
  ['names.nt', `<http://x.test/a> ${LABEL} Geneva .`, /names\.nt: .*line 1/],
])('%s is rejected if it contains %j', async (name, content, message) => {
  await expect(readContent(content, name)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});
