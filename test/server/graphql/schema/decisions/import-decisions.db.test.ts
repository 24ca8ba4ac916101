import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { LINK_FORMATS, type LinkFormat } from '../../../../../src/formats/link-formats.js';
import { linkText } from '../../../../../src/formats/write-links.js';
import { PairProjectionCache } from '../../../../../src/services/decisions/pair-projection-cache.js';
import { findAlignments } from '../../../../../src/storage/repositories/alignments.js';
import { parseNumericId, selectResult } from '../../../../support/client.js';
import { credentials, TOKENS } from '../../../../support/credentials.js';
import { downloadExport, importDecisions } from '../../../../support/exports.js';
import { openListener, useServer } from '../../../../support/server.js';

const server = useServer();
const ROW_COUNT = 1100;
const generateName = (row: number) =>
  [7919, 104729].map((prime) => (row * prime * 1009 + 99999).toString(26)).join(' ');
const createTableFile = (side: string) =>
  new File(
    ['id,name\n', ...Array.from({ length: ROW_COUNT }, (_, row) => `${side}${row},${generateName(row)}\n`)],
    'rows.csv',
  );
const createVerdictFile = (...rows: string[]) => new File([['left,right,verdict', ...rows].join('\n')], 'checked.csv');

let graphs: [string, string];
const importGraphs = async () =>
  (await server.client.importGraphs(['a', 'b'].map((side) => createTableFile(side)))) as [string, string];
beforeAll(async () => void (graphs = await importGraphs()));

async function fetchHistory(alignment: string) {
  const text = await downloadExport(server.client, alignment, 'decisions.jsonl');
  return text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
}

test('a history round-trips through a new alignment of the same files', async () => {
  const curator = (await openListener(server, { credentials }))(TOKENS.curator);
  const alignment = await server.client.createAlignment(
    ...graphs,
    createVerdictFile('a0,b0,same', 'a0,b1,same', 'a9,b9,different', 'a8,,no_counterpart', 'a7,b7,same'),
  );
  await curator.decide('markUnsure', alignment, 'a7', 'b7');
  const rejection = await curator.decide('rejectPair', alignment, 'a0', 'b1');
  await curator.decide('confirmPair', alignment, 'a0', 'b0');
  const { batch } = await server.client.decideMany(alignment, [
    { verdict: 'SAME', left: 'a2', right: 'b2', note: ' =1+1 "é"\n\u2028 ' },
    { verdict: 'NO_COUNTERPART', right: 'b3', note: '' },
  ]);
  await curator.undo(batch.id);
  const noCounterpart = await curator.decideMany(alignment, [{ verdict: 'NO_COUNTERPART', left: 'a4' }]);
  await curator.decide('confirmPair', alignment, 'a4', 'b4', { replaces: [noCounterpart.decisions[0].id] });
  await curator.decide('markUnsure', alignment, 'a0', 'b1', { replaces: [rejection.id] });

  const history = await downloadExport(server.client, alignment, 'decisions.jsonl');
  expect(await fetchHistory(alignment)).toHaveLength(15);
  expect((await fetchHistory(alignment)).slice(2, 4)).toMatchObject([
    { number: 2, verdict: 'SAME', left: 'a7', right: 'b7', author: 'seeds' },
    { verdict: 'DIFFERENT', batch: 3 },
  ]);
  const reimported = await server.client.createAlignment(...(await importGraphs()), new File([history], 'old.jsonl'));
  expect(await downloadExport(server.client, reimported, 'decisions.jsonl')).toBe(history);
  const fetchLinks = (id: string) => downloadExport(server.client, id, 'links.csv?rejections=true');
  expect(await fetchLinks(reimported)).toBe(await fetchLinks(alignment));
  expect(await server.client.get(`{ alignment(id: "${reimported}") { seedCount warnings } }`)).toEqual({
    seedCount: 3,
    warnings: [],
  });
  expect(await importDecisions(server.client, reimported, new File([history], 'old.jsonl'))).toMatchObject({
    addedCount: 0,
  });
});

const formatHistoryLine = (number: number, verdict: string, left: string, right: string, extraFields: object = {}) =>
  `${JSON.stringify({ number, verdict, left, right, author: 'ada', createdAt: '2026-05-06T07:08:09.000Z', ...extraFields })}\n`;

test('a history is renumbered over missing lines, keeps unknown entities, and must be consistent', async () => {
  const newGraphs = await importGraphs();
  const create = (...lines: string[]) => server.client.createAlignment(...newGraphs, new File(lines, 'old.jsonl'));
  const alignment = await create(
    formatHistoryLine(1, 'SAME', 'gone', 'b2', { batch: 1 }),
    formatHistoryLine(2, 'SAME', 'a2', 'b2', { batch: 2 }),
    formatHistoryLine(5, 'UNDO', 'a2', 'b2', { batch: 5, undoes: 2 }),
  );
  expect(await fetchHistory(alignment)).toMatchObject([
    { number: 0, left: 'gone', batch: 0 },
    { number: 1, left: 'a2', batch: 1 },
    { number: 2, batch: 2, undoes: 1 },
  ]);
  const replaced = [
    formatHistoryLine(0, 'SAME', 'a1', 'b1', { batch: 0 }),
    formatHistoryLine(1, 'DIFFERENT', 'a1', 'b1', { batch: 1 }),
  ];
  await expect(create(...replaced, formatHistoryLine(2, 'UNDO', 'a1', 'b1', { batch: 2, undoes: 0 }))).rejects.toThrow(
    'CONFLICT: old.jsonl: line 3 conflicts with line 2',
  );
});

test('a many-to-one history is imported completely, with a warning only if the alignment is one-to-one', async () => {
  const { client } = server;
  const lines = [
    formatHistoryLine(0, 'SAME', 'a1', 'b1', { batch: 0 }),
    formatHistoryLine(1, 'SAME', 'a2', 'b1', { batch: 1 }),
  ];
  const create = (manyToOne: boolean | null) =>
    client.get(
      `mutation ($file: File!) { createAlignment(leftGraphId: "${graphs[0]}", rightGraphId: "${graphs[1]}",
         seedFile: $file, manyToOne: ${manyToOne}) { ... on Alignment { id warnings } } }`,
      { file: new File(lines, 'old.jsonl') },
    );
  expect((await create(true)).warnings).toEqual([]);
  const { id: estimatedId } = await create(null);
  expect((await downloadExport(client, estimatedId, 'links.tsv')).match(/\tb1\t/g)).toHaveLength(2);
  const { id, warnings } = await create(false);
  expect(warnings).toEqual([expect.stringMatching(/"b1"; all are kept.*align many to one/)]);
  expect(await fetchHistory(id)).toMatchObject([{ left: 'a1' }, { left: 'a2' }]);
});

test('a history keeps the decisions on a deleted entity, and the other exports omit them', async () => {
  const { client } = server;
  const createRowsFile = (text: string) => new File([`id,name\n${text}`], 'rows.csv');
  const [left, right] = await client.importGraphs(['a,Ada\n', 'x,Gone\ny,Ada\n'].map(createRowsFile));
  const alignment = await client.createAlignment(left, right, createVerdictFile('a,x,same'));
  await client.refreshGraph(right, createRowsFile('y,Ada\n'), true);
  await client.decide('confirmPair', alignment, 'a', 'y');
  expect(await downloadExport(client, alignment, 'links.csv')).toMatch(/^left.*\na,y,.*\n$/);
  expect(await downloadExport(client, alignment, 'fused.nq')).not.toContain('Gone');

  const history = await downloadExport(client, alignment, 'decisions.jsonl');
  const reimported = await client.createAlignment(left, right, new File([history], 'old.jsonl'));
  expect(await fetchHistory(reimported)).toMatchObject([{ right: 'x' }, { right: 'y' }]);
  expect(await downloadExport(client, reimported, 'decisions.jsonl')).toBe(history);
});

test('a file is recorded as one batch, once, with repeats and unknown ids counted', async () => {
  const alignment = await server.client.createAlignment(...graphs, createVerdictFile('a0,b0,same', 'a1,b2,same'));
  const file = createVerdictFile(
    'a0,b0,same',
    'a1,b1,same',
    'a1,b1,same',
    'a1,b2,different',
    'a3,nobody,same',
    ',b4,no_counterpart',
  );
  const imported = await importDecisions(server.client, alignment, file, { requestId: alignment });
  expect(imported).toMatchObject({
    addedCount: 3,
    repeatedCount: 2,
    unknownCount: 1,
    warnings: [expect.stringContaining('"nobody"')],
  });
  expect(await importDecisions(server.client, alignment, file, { requestId: alignment })).toEqual(imported);
  expect((await fetchHistory(alignment)).slice(2)).toMatchObject(
    ['DIFFERENT', 'SAME', 'NO_COUNTERPART'].map((verdict) => ({ verdict, author: 'local', batch: 2 })),
  );
  await server.client.undo(imported.batch.id);
  expect(await downloadExport(server.client, alignment, 'links.tsv?rejections=true')).toMatch(
    /^left.*\na0\tb0.*\na1\tb2.*\n$/,
  );

  const curator = (await openListener(server, { credentials }))(TOKENS.curator);
  await expect(importDecisions(curator, alignment, file)).rejects.toThrow('FORBIDDEN');
});

test('conflicts are reported by line, and nothing is recorded', async () => {
  const { client } = server;
  const alignment = await client.createAlignment(...graphs, createVerdictFile('a0,b0,same', 'a1,b1,different'));
  const file = createVerdictFile(
    'a5,b5,same',
    'a0,b9,same',
    'a1,b1,same',
    'a6,b5,same',
    'a7,b7,same',
    'a7,b7,different',
  );
  const { message } = await importDecisions(client, alignment, file).catch((error) => error);
  expect(message.split('\n')).toEqual([
    'CONFLICT: checked.csv: import aborted, because of conflicts in 4 of its decisions:',
    expect.stringMatching(/^line 3: .* another match, confirmed by seeds/),
    expect.stringMatching(/^line 4: it was rejected by seeds.*overrule/),
    'line 5: it conflicts with line 2',
    'line 6: it conflicts with line 7',
  ]);
  await expect(importDecisions(client, alignment, file, { overrule: true })).rejects.toThrow(
    'conflicts in 3 of its decisions',
  );
  expect(await fetchHistory(alignment)).toHaveLength(2);
  expect(await importDecisions(client, alignment, createVerdictFile('a1,b1,same'), { overrule: true })).toMatchObject({
    addedCount: 1,
  });

  const singleEntityFile = createVerdictFile(...Array.from({ length: 1001 }, (_, row) => `a${row},b0,different`));
  await expect(importDecisions(client, alignment, singleEntityFile)).rejects.toThrow(
    '1000 decisions on one entity, and "b0" has 1001',
  );
});

test('SSSOM may come with a .yml, and keeps its authors and comments', async () => {
  const metadataFile = new File(
    ['curie_map:\n  l: "urn:kgfuse:left:"\n  r: "urn:kgfuse:right:"\n  orcid: https://orcid.org/\n'],
    'set.yml',
  );
  const file = new File(
    ['subject_id\tpredicate_id\tobject_id\tauthor_id\tcomment\nr:b1\tskos:exactMatch\tl:a1\torcid:1\tSure\n'],
    'set.sssom.tsv',
  );
  const create = `mutation ($file: File, $metadataFile: File) { createAlignment(leftGraphId: "${graphs[0]}",
    rightGraphId: "${graphs[1]}", seedFile: $file, metadataFile: $metadataFile) ${selectResult('Alignment', 'seedCount')} }`;
  expect(await server.client.get(create, { file, metadataFile })).toEqual({ seedCount: 1 });

  const alignment = await server.client.createAlignment(...graphs);
  await expect(importDecisions(server.client, alignment, file)).rejects.toThrow('no curie_map');
  await importDecisions(server.client, alignment, file, { metadataFile });
  expect(await fetchHistory(alignment)).toMatchObject([
    { left: 'a1', right: 'b1', author: 'https://orcid.org/1', note: 'Sure' },
  ]);
});

test.each(Object.keys(LINK_FORMATS) as LinkFormat[])(
  'predictions in %s are confirmed only on request',
  async (format) => {
    const { client } = server;
    const alignment = await client.createAlignment(...graphs);
    const rows = ['known', 'predicted', 'same-identifier'].map((origin, index) => ({
      left: `a${index}`,
      right: `b${index}`,
      probability: 1,
      match: true,
      origin,
    }));
    const file = new File([...linkText(rows, format)], `links.${format}`);
    expect(await importDecisions(client, alignment, file)).toMatchObject({
      addedCount: 1,
      warnings: [expect.stringContaining('skipped 2 predicted matches')],
    });
    expect(await importDecisions(client, alignment, file, { confirmMatches: true })).toMatchObject({ addedCount: 2 });
  },
);

test("another matcher's scores confirm nothing, and a seed file with only a header is rejected", async () => {
  const { client } = server;
  const alignment = await client.createAlignment(...graphs);
  const scores = new File(['left,right,score\na0,b0,0.97\n'], 'scores.csv');
  expect(await importDecisions(client, alignment, scores)).toMatchObject({
    addedCount: 0,
    warnings: [expect.stringContaining('confirmMatches')],
  });
  await expect(client.createAlignment(...graphs, new File(['left,right\n'], 'seeds.csv'))).rejects.toThrow(
    'no usable seed',
  );
});

test("a run respects a seed file's rejections, and after a large import the cached projection equals a reloaded one", async () => {
  const { client, database, sharedLoaders } = server;
  const alignment = await client.createAlignment(...graphs, createVerdictFile('a0,b0,same', 'a1,b1,different'));
  await client.runToCompletion(alignment);
  const links = await downloadExport(client, alignment, 'links.csv');
  expect(links).toContain('a2,b2');
  expect(links).not.toContain('a1,b1,');

  const file = new File([links], 'links.csv');
  expect(await importDecisions(client, alignment, file)).toMatchObject({
    addedCount: 0,
    warnings: [expect.stringContaining('confirmMatches')],
  });
  const { addedCount } = await importDecisions(client, alignment, file, { confirmMatches: true });
  expect(addedCount).toBe(links.split('\n').length - 3);
  expect(addedCount).toBeGreaterThan(1000);

  const [record] = await findAlignments(database, [parseNumericId(alignment)]);
  const [cached, reloaded] = await Promise.all(
    [sharedLoaders.projections, new PairProjectionCache(database, server.graphs)].map(async (projections) => {
      const projection = await projections.getProjection(record, record.currentRun);
      return [
        projection.statusCounts,
        Array.from({ length: projection.pairCount }, (_, pairIndex) => projection.getPairState(pairIndex)),
      ];
    }),
  );
  expect(cached).toEqual(reloaded);
});

test("a preview counts a seed file's entries, reports an invalid line, and stores nothing", async () => {
  const countAlignments = () => server.client.get('{ alignments { totalCount } }');
  const before = await countAlignments();
  const previewSeeds = (file: File) =>
    server.client.get(
      `mutation ($left: ID!, $right: ID!, $file: File) { previewSeeds(leftGraphId: $left, rightGraphId: $right, seedFile: $file)
        ${selectResult('SeedPreview', 'seedCount decisionCount warnings')} }`,
      { left: graphs[0], right: graphs[1], file },
    );
  expect(await previewSeeds(createVerdictFile('a0,b0,same', 'a1,b1,same', 'a9,b9,different'))).toEqual({
    seedCount: 2,
    decisionCount: 1,
    warnings: [],
  });
  await expect(previewSeeds(createVerdictFile('a0,b0,same', 'a1,b1,perhaps?'))).rejects.toThrow(/checked\.csv.*3/);
  expect(await countAlignments()).toEqual(before);
});

test("a second curator's agreeing import is recorded once, and survives the first one's undo and an export", async () => {
  const { client } = server;
  const curator = (await openListener(server, { credentials }))(TOKENS.admin);
  const alignment = await client.createAlignment(...graphs);
  const file = createVerdictFile('a0,b0,same', 'a1,b2,different', 'a3,,no_counterpart', 'a4,b4,unsure');
  for (const importer of [client, curator, curator]) await importDecisions(importer, alignment, file);
  const listAuthors = async (id: string) => (await fetchHistory(id)).map(({ author }) => author).sort();
  const expectedAuthors = [...Array(4).fill('admin-1'), ...Array(4).fill('local')];
  expect(await listAuthors(alignment)).toEqual(expectedAuthors);

  const history = new File([await downloadExport(client, alignment, 'decisions.jsonl')], 'decisions.jsonl');
  const imported = await client.createAlignment(...graphs);
  for (const target of [imported, imported, alignment]) await importDecisions(client, target, history);
  for (const id of [alignment, imported, await client.createAlignment(...graphs, history)])
    expect(await listAuthors(id)).toEqual(expectedAuthors);

  await client.undo(`DecisionBatch:${parseNumericId(alignment)}:0`);
  const { decisions } = await client.get(
    `{ alignment(id: "${alignment}") { decisions(first: 20) { nodes { author stands } } } }`,
  );
  expect(decisions.nodes.filter(({ stands }: any) => stands)).toEqual(
    Array(4).fill({ author: 'admin-1', stands: true }),
  );
});

describe('broad, narrow and close matches between an OBO and a SKOS file', () => {
  const OBO = ['Viral pneumonia', 'Asthma', 'Gout', 'Lung disease']
    .map((name, index) => `[Term]\nid: AA:${index + 1}\nname: ${name}\n`)
    .join('');
  const TURTLE = `@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix bb: <http://b.test/> .
    bb:1 skos:prefLabel "Pneumonia" . bb:2 skos:prefLabel "Asthme"@fr, "Asthma"@en . bb:3 skos:prefLabel "Gout" .`;
  const MAPPINGS = [
    'subject_id|subject_label|predicate_id|object_id|object_label|mapping_justification|author_id|mapping_date|confidence|comment',
    ...[
      'AA:2|Asthma|skos:exactMatch|bb:2|Asthma',
      'AA:1|Viral pneumonia|skos:broadMatch|bb:1|Pneumonia',
      'AA:4|Lung disease|skos:narrowMatch|bb:2|Asthma',
      'AA:3|Gout|skos:closeMatch|bb:3|Gout',
    ].map((row) => `${row}|semapv:ManualMappingCuration|orcid:0000-0002-1825-0097|2024-05-06|1|Checked`),
  ].map((row) => row.replaceAll('|', '\t'));
  const CURIE_MAP =
    '#curie_map:\n#  AA: http://purl.obolibrary.org/obo/AA_\n#  bb: http://b.test/\n#  orcid: https://orcid.org/\n';
  const createSssomFile = () => new File([CURIE_MAP, MAPPINGS.join('\n')], 'curated.sssom.tsv');
  const listExportedRows = async (alignment: string, file: string) =>
    (await downloadExport(server.client, alignment, file)).split('\n').filter((line) => /^[^#]/.test(line));
  let ontologies: [string, string];
  beforeAll(async () => {
    ontologies = [
      await server.client.importGraph(new File([gzipSync(OBO)], 'a.obo.gz')),
      await server.client.importGraph(new File([TURTLE], 'b.ttl')),
    ];
  });

  test('a manual seed without an author keeps its justification, also through a history', async () => {
    const rows =
      'subject_id predicate_id object_id mapping_justification\nAA:2 skos:exactMatch bb:2 semapv:ManualMappingCuration';
    const seedFile = new File([CURIE_MAP, rows.replaceAll(' ', '\t')], 'curated.sssom.tsv');
    const alignment = await server.client.createAlignment(...ontologies, seedFile);
    const history = await downloadExport(server.client, alignment, 'decisions.jsonl');
    expect(JSON.parse(history)).toMatchObject({ author: 'seeds', isManual: true });
    const copy = await server.client.createAlignment(...ontologies, new File([history], 'old.jsonl'));
    for (const id of [alignment, copy])
      expect((await listExportedRows(id, 'links.sssom.tsv'))[1]).toContain('semapv:ManualMappingCuration');
  });

  test('round-trip through SSSOM and a history, and no run links them', async () => {
    const alignment = await server.client.createAlignment(...ontologies, createSssomFile());
    expect(await listExportedRows(alignment, 'links.sssom.tsv')).toEqual(MAPPINGS);
    const history = await downloadExport(server.client, alignment, 'decisions.jsonl');
    const copy = await server.client.createAlignment(...ontologies, new File([history], 'old.jsonl'));
    expect(await listExportedRows(copy, 'links.sssom.tsv')).toEqual(MAPPINGS);

    await server.client.runToCompletion(alignment);
    const links = await downloadExport(server.client, alignment, 'links.tsv');
    expect(links).toContain('AA_2\thttp://b.test/2');
    expect(links).not.toMatch(/AA_1\t\S*\/1|AA_3\t\S*\/3|AA_4/);
    expect(await downloadExport(server.client, alignment, 'links.tsv?rejections=true')).toContain(
      'false\tknown\tBROAD',
    );
  });

  test('keep their manual justification without an author', async () => {
    const rows = MAPPINGS.map((row) => row.split('\t').slice(0, 6).join('\t'));
    const file = new File([CURIE_MAP, rows.join('\n')], 'curated.sssom.tsv');
    const exported = await listExportedRows(
      await server.client.createAlignment(...ontologies, file),
      'links.sssom.tsv',
    );
    expect(exported).toEqual(rows.map((row) => expect.stringContaining(row)));
  });

  test('are imported as decisions, conflict with other verdicts, and can be undone', async () => {
    const alignment = await server.client.createAlignment(...ontologies);
    const { batch } = await importDecisions(server.client, alignment, createSssomFile());
    expect((await listExportedRows(alignment, 'links.sssom.tsv')).sort()).toEqual(MAPPINGS.toSorted());
    const [left, right] = ['http://purl.obolibrary.org/obo/AA_1', 'http://b.test/1'];
    const query = `{ alignment(id: "${alignment}") { pair(left: "${left}", right: "${right}") { status linked decision { verdict } } } }`;
    expect((await server.client.get(query)).pair).toEqual({
      status: 'REJECTED',
      linked: false,
      decision: { verdict: 'BROAD' },
    });
    await expect(server.client.decide('markNarrowMatch', alignment, left, right)).rejects.toThrow('as a broad match');
    await server.client.undo(batch.id);
    await server.client.decide('markNarrowMatch', alignment, left, right);
    expect(await listExportedRows(alignment, 'links.nt')).toEqual([
      `<${left}> <http://www.w3.org/2004/02/skos/core#narrowMatch> <${right}> .`,
    ]);
  });
});
