import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { selectResult } from '../../../../support/client.js';
import { runCli } from '../../../../support/command.js';
import { useServer } from '../../../../support/server.js';

const server = useServer();
const LEFT = 'id,name,sex,member\na,Ada Byron,f,k1\nb,Alan Turing,m,\nc,Grace Hopper,f,\nd,Kurt Godel,m,\n';
const RIGHT = 'id,name,gender,member\nw,Lady King,f,K1\nx,Alan Turing,f,\ny,Grace Hopper,f,\nz,Kurt Godel,m,\n';
const RULES = `
columnTypes: [{ column: name, type: person-name, side: left }]
correspondences: [{ left: sex, right: gender }]
neverMatchIfDifferent: [sex]
alwaysMatchIfEqual: [{ columns: member }]`;
const RULE_FIELDS = `rules { columnTypes { column type side } correspondences { left right } neverMatchIfDifferent
  alwaysMatchIfEqual { columns } }`;
const STORED_RULES = {
  columnTypes: [{ column: 'name', type: 'PERSON_NAME', side: 'LEFT' }],
  correspondences: [{ left: ['sex'], right: ['gender'] }],
  neverMatchIfDifferent: ['sex'],
  alwaysMatchIfEqual: [{ columns: ['member'] }],
};

let ids: { alignment: string; left: string; right: string; firstRun: string };
const directory = mkdtempSync(join(tmpdir(), 'kgfuse-test-'));
const modelFile = join(directory, 'model.json');
let localResult: Awaited<ReturnType<typeof runCli>>;

const getRun = (id: string, fields: string) => server.client.get(`{ run(id: "${id}") { ${fields} } }`);
const setRules = (rules: object | null) =>
  server.client.get(
    `mutation ($id: ID!, $rules: LinkageRulesInput) {
      setLinkageRules(alignmentId: $id, rules: $rules) ${selectResult('Alignment', RULE_FIELDS)} }`,
    { id: ids.alignment, rules },
  );
const listMatches = async (run: string) =>
  (await server.client.listPairs(run)).flatMap(({ left, right, match }) => (match ? `${left}=${right}` : [])).sort();

function writeInput(name: string, text: string) {
  writeFileSync(join(directory, name), text);
  return join(directory, name);
}

afterAll(() => rmSync(directory, { recursive: true }));
beforeAll(async () => {
  const [left, right] = [writeInput('left.csv', LEFT), writeInput('right.csv', RIGHT)];
  const input = ['--left', left, '--right', right, '--rules', writeInput('rules.yaml', RULES), '--quiet'];
  localResult = await runCli(['align', ...input, '--save-model', modelFile]);
  const serverUrl = new URL(server.client.url).origin;
  const imported = await runCli(['import', ...input, '--model', modelFile, '--run', '--server', serverUrl]);
  expect(imported).toMatchObject({ code: 0, stderr: '' });
  const [alignment] = /Alignment:\d+/.exec(imported.stdout) ?? [''];
  const record = await server.client.get(
    `{ alignment(id: "${alignment}") { left { id } right { id } currentRun { id } } }`,
  );
  ids = { alignment, left: record.left.id, right: record.right.id, firstRun: record.currentRun.id };
});

test('the command line and the server obey the same rules file', async () => {
  expect(localResult).toMatchObject({ code: 0, stderr: '' });
  const localMatches = [...localResult.stdout.matchAll(/^(\w)\t(\w)\t/gm)].map(([, left, right]) => `${left}=${right}`);
  expect(localMatches.sort()).toEqual(['a=w', 'c=y', 'd=z']);
  expect(await listMatches(ids.firstRun)).toEqual(localMatches);
  expect(await getRun(ids.firstRun, `warnings ${RULE_FIELDS} alignment { ${RULE_FIELDS} }`)).toEqual({
    warnings: [],
    rules: STORED_RULES,
    alignment: { rules: STORED_RULES },
  });
});

test('an explanation names the rule that decided the pair', async () => {
  const { forced, excluded } = await server.client.get(`{ alignment(id: "${ids.alignment}") {
    forced: explanation(left: "a", right: "w") { outcome { reason } }
    excluded: explanation(left: "b", right: "x") { outcome { reason summary } } } }`);
  expect([forced.outcome.reason, excluded.outcome.reason]).toEqual(['ALWAYS_RULE', 'NEVER_RULE']);
  expect(excluded.outcome.summary).toContain('neverMatchIfDifferent[0] (sex)');
});

test("a repeated run takes the alignment's new rules, and an earlier run keeps its own", async () => {
  expect((await setRules(null)).rules.neverMatchIfDifferent).toEqual([]);
  await setRules({ alwaysMatchIfEqual: [{ columns: ['member', 'name'] }] });
  const { id } = await server.client.get(
    `mutation { repeatRun(alignmentId: "${ids.alignment}") ${selectResult('Run')} }`,
  );
  await server.client.waitForRunEnd(id);
  expect((await getRun(id, 'warnings')).warnings).toEqual([expect.stringContaining('(member, name) matches nothing')]);
  expect((await getRun(ids.firstRun, RULE_FIELDS)).rules).toEqual(STORED_RULES);
});

test("a run has its own rules, and starts from the model of another alignment's run", async () => {
  const alignment = await server.client.createAlignment(ids.left, ids.right);
  const run = await server.client.runToCompletion(alignment, {
    options: { rules: STORED_RULES },
    modelRunId: ids.firstRun,
  });
  const { model, ...fields } = await getRun(run, `model warnings ${RULE_FIELDS} ownRules { neverMatchIfDifferent }`);
  expect(fields).toEqual({ warnings: [], rules: STORED_RULES, ownRules: { neverMatchIfDifferent: ['sex'] } });
  expect(await getRun(ids.firstRun, 'ownRules { neverMatchIfDifferent }')).toEqual({ ownRules: null });
  expect(await listMatches(run)).toEqual(['a=w', 'c=y', 'd=z']);
  expect(Object.keys(JSON.parse(model))).toEqual(['version', 'features', 'weights']);
  expect(JSON.parse(model).features).toEqual(JSON.parse(readFileSync(modelFile, 'utf8')).features);
});

test('an uploaded model that does not apply is reported', async () => {
  const file = new File([JSON.stringify({ version: 1, features: ['other'], weights: [1] })], 'model.json');
  const run = await server.client.runToCompletion(await server.client.createAlignment(ids.left, ids.right), {
    modelFile: file,
  });
  expect((await getRun(run, 'warnings')).warnings).toContainEqual(expect.stringContaining('model was not used'));
});

test('invalid rules and models are rejected before anything is stored', async () => {
  const startRun = (settings: object) => server.client.startRun(ids.alignment, { ...settings });
  const rules = { neverMatchIfDifferent: ['nmae'] };
  const message = 'BAD_INPUT: rules.neverMatchIfDifferent[0] names the column "nmae", which neither graph has';
  await expect(setRules(rules)).rejects.toThrow(message);
  await expect(startRun({ options: { rules } })).rejects.toThrow(message);
  const file = new File([LEFT], 'left.csv');
  await expect(startRun({ modelFile: file })).rejects.toThrow('BAD_INPUT: left.csv: not a kgfuse model');
  await expect(startRun({ modelFile: file, modelRunId: ids.firstRun })).rejects.toThrow('not both');
  await expect(startRun({ modelRunId: 'Run:999999' })).rejects.toThrow('NOT_FOUND');
  await expect(startRun({ modelRunId: ids.firstRun, method: 'IPTRANSE' })).rejects.toThrow('cannot start from a model');
});
