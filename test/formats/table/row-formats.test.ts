import { gzipSync } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { align } from '../../../src/index.js';
import { buildTable } from '../../support/graphs.js';
import { readFiles } from '../../support/reading.js';
import { buildSheet, buildWorkbook } from '../../support/xlsx.js';

test('any table is the same graph as CSV, as a workbook and as JSON Lines', async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a1.0e,:"\\<&\n\t é😀') }).map((text) => `x${text}x`);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.record({ name: cell, note: cell }), { minLength: 1 }), async (cells) => {
      const rows = [['id', 'name', 'note'], ...cells.map(({ name, note }, id) => [String(id), name, note])];
      const files = {
        'a.csv': stringify(rows),
        'a.xlsx': buildWorkbook({ sheets: { one: buildSheet(rows) } }),
        'a.jsonl': cells.map((row, id) => JSON.stringify({ id, ...row })).join('\r\n'),
      };
      for (const [name, content] of Object.entries(files)) {
        expect((await readFiles({ [name]: content })).graph).toEqual(buildTable({ ...cells } as never));
      }
    }),
    { numRuns: 30 },
  );
});

test('the report of a table names its id column and everything that was skipped', async () => {
  const text = 'People\n\n,Id,name\n0,a,"Ada\nByron"\n,,\n\n,Id,name\n1,b,Alan\n';
  const { report, skipped } = await readFiles({ 'a.csv': text, 'b.csv': 'id,born\na,1815\na,1815\n' });
  expect(report).toMatchObject({ nameProperties: ['name'], files: [{ format: 'table', idColumn: 'Id' }, {}] });
  expect(skipped).toEqual([
    ['titles above the header', 1, 'line 1: People'],
    ['blank rows', 3, 'line 2'],
    ['repeated headers', 1, 'line 8'],
    ['repeated rows', 1, 'line 3'],
  ]);
});

test('a last row of totals is not an entity, but a company called Total is', async () => {
  const { graph, skipped } = await readFiles({ 'a.csv': 'name,wells\nShell,40\nBP,30.5\nTotal,70.5\n' });
  expect([graph.entities.toSorted(), skipped]).toEqual([
    ['BP', 'Shell'],
    [['rows of totals', 1, 'line 4: Total, 70.5']],
  ]);
  expect((await readFiles({ 'a.csv': 'name,wells\nShell,40\nBP,30\nTotal,25\n' })).graph.entities).toHaveLength(3);
});

test('a text file of names is not split at spaces', async () => {
  const { graph } = await readFiles({ 'a.txt': 'name\nAda Byron\nAlan Mathison Turing\n' });
  expect(graph.entities.toSorted()).toEqual(['Ada Byron', 'Alan Mathison Turing']);
});

test('names that look like code stay text', async () => {
  const names = ['=1+1', '<script>', 'a" OR *', '`}) DETACH DELETE', '__proto__'];
  const { statements } = await readFiles({
    'a.csv': stringify([
      ['id', ...names],
      ['a', ...names],
    ]),
    'b.jsonl': JSON.stringify(Object.fromEntries([['id', 'b'], ...names.map((name) => [name, name])])),
  });
  expect(statements).toEqual([...'ab'].flatMap((id) => names.map((name) => `${id} ${name} "${name}"`)).sort());
});

describe('JSON Lines', () => {
  test('lists yield several values, nested keys columns, and numbers stay as written', async () => {
    const text = `{"name":["Ada","A. A. L."],"_id":{"$oid":"f00"},"home":{"town":"London","zip":null},"alive":false}\n
      {"_id":12345678901234567890,"size":[1.50,-0.0,1e3],"works":[{"title":"On \\"1.0\\": 2"},{"title":"007"}]}`;
    const { statements, skipped } = await readFiles({ 'a.ndjson.gz': gzipSync(text) });
    expect(statements).toEqual([
      ...['size "-0.0"', 'size "1.50"', 'size "1e3"', 'works.title "007"', 'works.title "On "1.0": 2"'].map(
        (statement) => `12345678901234567890 ${statement}`,
      ),
      ...['alive "false"', 'home.town "London"', 'name "A. A. L."', 'name "Ada"'].map(
        (statement) => `f00 ${statement}`,
      ),
    ]);
    expect(skipped).toEqual([['blank rows', 1, 'line 2']]);
  });

  test('the rows may be one array', async () => {
    const { statements } = await readFiles({ 'a.json': '[\n {"id": 1, "size": 1.50},\n {"id": 2,\n "name": "Ada"}]' });
    expect(statements).toEqual(['1 size "1.50"', '2 name "Ada"']);
  });

  test('any number is kept as written', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.stringMatching(/^-?(0|[1-9]\d{0,22})(\.0{0,8}\d{1,20})?([eE][+-]?\d{1,3})?$/),
        async (number) => {
          const { statements } = await readFiles({ 'a.jsonl': `{"id":"a","n": ${number}}\n{"id":"b"}` });
          expect(statements).toEqual([`a n "${number}"`]);
        },
      ),
    );
  });

  test.each([
    ['{"id":1}\n{"id":2,', /a\.jsonl: line 2: .*one complete object on each line/],
    ['[\n{"id":1},\n2]', /line 3: a row must be an object/],
    ['{"id":1}\n{"name":"Ada"}', /line 2 has no id/],
    ['{"id":[1,2],"name":"Ada"}', /line 1 has several ids/],
  ])('%j is rejected with the cause and location', async (content, message) => {
    await expect(readFiles({ 'a.jsonl': content })).rejects.toThrow(message);
  });
});

describe('a list of triples', () => {
  const LIST = 'ada,knew,babbage\nbabbage,built,engine\nada,wrote,notes\n';
  const EXPECTED_STATEMENTS = ['ada knew babbage', 'ada wrote notes', 'babbage built engine'];

  test.each([
    ['a.csv', LIST],
    ['a.csv', `Subject,Predicate,Object\n${LIST}`],
    ['a.csv', `Who did what\n\nhead_id;relation;tail_id\n${LIST.replaceAll(',', ';')}`],
    ['a.tsv', `head,tail,relation\n${LIST.replace(/,(.*),(.*)/g, ',$2,$1')}`.replaceAll(',', '\t')],
    ['a.csv', `source,relation,target,weight\n${LIST.replaceAll('\n', ',0.5\n')}`],
    ['a.csv', `\`\`\`csv\nhead,relation,tail\n${LIST}\`\`\`\n`],
    ['train.txt', LIST.replaceAll(',', '\t')],
    ['train.txt', `# made in May\n${LIST.replaceAll(',', ' ')}`],
    [
      'a.xlsx',
      buildWorkbook({
        sheets: { one: buildSheet(['h r t', ...EXPECTED_STATEMENTS].map((statement) => statement.split(' '))) },
      }),
    ],
  ])('is recognised in %s (%#)', async (name, content) => {
    expect((await readFiles({ [name]: content })).statements).toEqual(EXPECTED_STATEMENTS);
  });

  test('is not detected in a table of three columns', async () => {
    const { report } = await readFiles({ 'a.csv': 'name,team,boss\nAda,maths,Bob\nBob,maths,Cy\n' });
    expect(report).toMatchObject({ tripleCount: 0, files: [{ format: 'table', idColumn: 'name' }] });
  });

  test('requires the format option if it could be a table', async () => {
    const files = { 'a.csv': 'Ada,born,London\nAlan,born,Maida Vale\n' };
    await expect(readFiles(files)).rejects.toThrow('could be triples or a table. Name the format');
    expect((await readFiles(files, { format: 'triples' })).statements).toEqual([
      'Ada born London',
      'Alan born Maida Vale',
    ]);
    expect((await readFiles(files, { format: 'table' })).graph.entities).toEqual(['Alan']);
  });

  test('with a cell missing is rejected with the line', async () => {
    await expect(readFiles({ 'a.csv': `${LIST}ada,,engine\n` })).rejects.toThrow('line 4 should contain a head');
  });
});

describe('neo4j-admin CSV', () => {
  const TYPE = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#type';
  const PEOPLE = [
    'id:ID(Person),name,born:int,aliases:string[],:LABEL,note:IGNORE\n',
    '1,Ada,1815,AAL; Lovelace,Person;Poet,x\n',
  ];
  const FILES = {
    'people.csv': PEOPLE.join(''),
    'works.csv': 'title:ID(Work){label:Work}\n1\nNotes\n',
    'wrote.csv': ':START_ID(Person),year:int,:END_ID(Work),:TYPE\n1,1843,Notes,WROTE\n1,1844,1,WROTE\n',
  };

  test('has id spaces, typed and array columns, and labels as classes', async () => {
    const { statements, skipped, report, graph } = await readFiles(FILES);
    expect(statements).toEqual([
      ...['WROTE Work:1', 'WROTE Work:Notes', 'aliases "AAL"', 'aliases "Lovelace"', 'born "1815"^^integer'].map(
        (statement) => `Person:1 ${statement}`,
      ),
      ...[`${TYPE} neo4j:label/Person`, `${TYPE} neo4j:label/Poet`, 'name "Ada"'].map(
        (statement) => `Person:1 ${statement}`,
      ),
      ...[`Work:1 ${TYPE} neo4j:label/Work`, 'Work:1 title "1"'],
      ...[`Work:Notes ${TYPE} neo4j:label/Work`, 'Work:Notes title "Notes"'],
    ]);
    expect(skipped).toEqual([
      [':IGNORE columns', 1, 'line 1: note'],
      ['properties of relationships', 1, 'line 1: year'],
    ]);
    expect(report.files[0]).toMatchObject({ format: 'neo4j-admin', idColumn: 'id' });
    const links = [...(await align({ left: graph, right: graph, types: ['Poet'] })).links(1)];
    expect(links.map(({ left }) => left)).toEqual(['Person:1']);
  });

  test('keeps ids verbatim where there is one id space', async () => {
    expect((await readFiles({ 'people.csv': FILES['people.csv'] })).statements).toContain('1 name "Ada"');
  });

  test('may repeat a node', async () => {
    const { graph, skipped } = await readFiles({ ...FILES, 'people.csv': PEOPLE[0] + PEOPLE[1].repeat(3) });
    expect(graph).toEqual((await readFiles(FILES)).graph);
    expect(skipped).toContainEqual(['repeated triples and values', 12, 'Person:1 name Ada']);
  });

  test('may have a header in a separate file', async () => {
    const others = { 'works.csv': FILES['works.csv'], 'wrote.csv': FILES['wrote.csv'] };
    const { graph } = await readFiles({
      ...others,
      'people_header.csv': PEOPLE[0],
      'people-part1.csv.gz': gzipSync(PEOPLE[1]),
    });
    expect(graph).toEqual((await readFiles(FILES)).graph);
  });

  test.each([
    [':ID,name\n1,Ada\n1,Alan\n', /line 3: a different node has the id "1"/],
    [':ID,name\n,Ada\n', /line 2 has no :ID/],
    [':ID,name\n1,Byron,Ada\n', /line 2 has 3 cells/],
    [':Start Id,:End Id,:Type\n1,2,KNEW\n', /the header has no column :START_ID/],
    [':START_ID,:END_ID\n1,2\n', /the header has no column :TYPE/],
  ])('%j is rejected with the cause and location', async (content, message) => {
    await expect(readFiles({ 'a.csv': content })).rejects.toThrow(message);
  });
});
