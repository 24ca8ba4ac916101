import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align } from '../../../src/align.js';
import { LINK_FORMATS, type LinkFormat } from '../../../src/formats/link-formats.js';
import { readLinks } from '../../../src/formats/read-links.js';
import { readSeeds } from '../../../src/formats/read-seeds.js';
import { linkText } from '../../../src/formats/write-links.js';
import { NON_EXACT_VERDICTS } from '../../../src/graph/model/labels.js';
import { createTempFile } from '../../support/files.js';

const [A, B, SKOS] = ['http://a.test/', 'http://b.test/', 'http://www.w3.org/2004/02/skos/core#'];
const NUMBERS = [1, 2, 3];
const IDS = { left: new Set(NUMBERS.map((n) => A + n)), right: new Set(NUMBERS.map((n) => B + n)) };

/** Each of `rows` has a subject, a predicate, an object and optionally a modifier, separated by spaces. */
function formatSssom(...rows: string[]) {
  const header = 'mapping_justification subject_id predicate_id object_id predicate_modifier';
  return [header, ...rows.map((row) => `semapv:ManualMappingCuration ${row}`)].join('\n').replaceAll(' ', '\t');
}

async function readVerdicts(name: string, content: string) {
  const { curatedMappings } = await readSeeds(createTempFile(name, content), IDS);
  return curatedMappings
    .filter(({ verdict }) => verdict !== 'SAME')
    .map(({ left, verdict, right }) => `${left} ${verdict} ${right}`)
    .sort();
}

test.each(Object.keys(LINK_FORMATS) as LinkFormat[])('they round-trip through %s, and are no links', (format) =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom(...NON_EXACT_VERDICTS), { minLength: 1, maxLength: NUMBERS.length }),
      async (verdicts) => {
        const rows = verdicts.map((verdict, index) => {
          return { left: A + 1, right: B + NUMBERS[index], verdict, probability: 0, match: false, origin: 'known' };
        });
        const text = [...linkText(rows, format, { isCurated: true })].join('');
        const expected = rows.map(({ left, verdict, right }) => `${left} ${verdict} ${right}`);
        expect(await readVerdicts(`links.${format}`, text)).toEqual(expected.sort());
        expect((await readLinks(createTempFile(`links.${format}`, text))).links).toEqual([]);
      },
    ),
    { numRuns: 10 },
  ),
);

test.each([
  ['s.sssom.tsv', formatSssom(`${A}1 skos:broadMatch ${B}1`)],
  ['s.sssom.tsv', formatSssom(`${B}1 skos:narrowMatch ${A}1`)],
  ['s.sssom.tsv', formatSssom(`${A}1 skos:broadMatch ${B}1`, `${B}1 skos:narrowMatch ${A}1`)],
  ['s.nt', `<${B}1> <${SKOS}narrowMatch> <${A}1> .`],
  ['s.nt', `<urn:kgfuse:right:${encodeURIComponent(B)}1> <${SKOS}narrowMatch> <${A}1> .`],
  ['s.csv', `left,right,relation\n${A}1,${B}1,<`],
  ['s.csv', `left,right,verdict\n${B}1,${A}1,NARROW`],
])('%s states that the right entity is broader (%#)', async (name, content) => {
  expect(await readVerdicts(name, content)).toEqual([`${A}1 BROAD ${B}1`]);
});

test('a non-exact match agrees with a negated exact match, and contradicts another relation', async () => {
  const rows = ['exactMatch', 'broadMatch', 'narrowMatch'].map((name) => `${A}1 skos:${name} ${B}1`);
  const file = createTempFile('s.sssom.tsv', formatSssom(`${rows[0]} Not`, rows[1], rows[2], `${A}2 owl:sameAs ${B}2`));
  expect(await readSeeds(file, IDS)).toMatchObject({
    rejected: [[A + 1, B + 1]],
    curatedMappings: [{ verdict: 'BROAD' }, { verdict: 'SAME' }],
    warnings: [expect.stringMatching(/skipped 1 whose pair already has another relation .* line 4/)],
  });
});

test('a run leaves their entities free, and writes them only in formats with predicates', async () => {
  const [left, right] = [A, B].map((base) =>
    createTempFile('terms.csv', `id,name\n${base}1,Measles\n${base}2,Otitis media\n${base}3,Scurvy\n`),
  );
  const rows = [`${A}1 skos:broadMatch ${B}2`, `${A}3 skos:closeMatch ${B}3`, `${A}2 skos:exactMatch ${B}2`];
  const alignment = await align({
    left,
    right,
    seeds: createTempFile('s.sssom.tsv', formatSssom(...rows)),
  });
  expect(Array.from(alignment.links(), (link) => link.left).sort()).toEqual([A + 1, A + 2]);
  const formatLinks = (format: LinkFormat) => [...linkText(alignment.links(), format, {}, alignment)].join('');
  expect(await readVerdicts('s.sssom.tsv', formatLinks('sssom.tsv'))).toEqual([
    `${A}1 BROAD ${B}2`,
    `${A}3 CLOSE ${B}3`,
  ]);
  expect(formatLinks('sssom.tsv')).toMatch(/Otitis media\tskos:exactMatch\t.*\tsemapv:ManualMappingCuration/);
  expect(formatLinks('tsv')).not.toContain('false');
});
