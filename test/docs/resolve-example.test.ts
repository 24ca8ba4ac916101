import { execFile } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { groupBy } from '../../src/common/group-by.js';
import { readTableRows } from '../../src/formats/flat-table.js';
import { readClusters } from '../../src/formats/read-clusters.js';
import { CLI_PATH } from '../support/command.js';
import { listCodeBlocks } from '../support/docs.js';
import { createTempDirectory } from '../support/files.js';

const DATA_DIRECTORY = '../shared/data/customers';
const SOURCE_FILES = ['crm.csv.gz', 'billing.csv.gz', 'support.csv.gz'];

/** Changes 5% of the rows: of each 60, one is deleted, one has a value edited, and one is added as a duplicate. */
function refreshSource(file: string) {
  const [header, ...rows] = gunzipSync(readFileSync(file)).toString().trimEnd().split(/\r?\n/);
  const changeRow = (row: string, index: number) =>
    [[], [row.replace(/,("?)\w/, ',$1X')], [row, `N${row}`]].at(index % 60) ?? [row];
  writeFileSync(file, gzipSync([header, ...rows.flatMap(changeRow).toReversed()].join('\n')));
}

async function readIdsByMembers(file: string) {
  const clusters = groupBy(await readClusters(file), ({ cluster }) => cluster);
  return new Map(Array.from(clusters, ([cluster, rows]) => [rows.map(({ id }) => id).join(), cluster]));
}

test(
  'the documented commands give a golden table, and keep the ids through a refresh',
  { timeout: 300_000 },
  async ({ skip }) => {
    skip(!existsSync(DATA_DIRECTORY), `${DATA_DIRECTORY} is missing`);
    const directory = createTempDirectory();
    const getPath = (name: string) => join(directory, name);
    SOURCE_FILES.forEach((name, index) => copyFileSync(`${DATA_DIRECTORY}/source-${index + 1}.csv.gz`, getPath(name)));
    copyFileSync(`${DATA_DIRECTORY}/clusters.tsv`, getPath('true-clusters.tsv'));
    const runCommand = (command: string) =>
      promisify(execFile)('sh', ['-c', `kgfuse() { "$NODE" "$CLI_PATH" "$@"; }\n${command}`], {
        cwd: directory,
        env: { ...process.env, NODE: process.execPath, CLI_PATH },
      });
    const [firstCommand, refreshCommand, evaluateCommand] = listCodeBlocks('docs/resolve.md', 'sh');

    await runCommand(firstCommand);
    const before = await readIdsByMembers(getPath('crosswalk.csv'));
    const goldenIds = [];
    for await (const { cells } of readTableRows(getPath('golden.csv'))) goldenIds.push(cells.cluster);
    expect(goldenIds).toEqual([...before.values()]);
    const { stdout } = await runCommand(evaluateCommand);
    expect(stdout).toMatch(/^6008 records.*Pairwise( +(0\.9|1\.0)\d+){3}/s);

    for (const name of SOURCE_FILES) refreshSource(getPath(name));
    await runCommand(refreshCommand);
    const after = await readIdsByMembers(getPath('crosswalk.csv'));
    const unchanged = [...after].filter(([members]) => before.has(members));
    expect(unchanged.length).toBeGreaterThan(0.8 * before.size);
    expect(unchanged.filter(([members, cluster]) => before.get(members) !== cluster)).toEqual([]);
    expect(readFileSync(getPath('events.csv'), 'utf8')).toMatch(/^added,/m);
  },
);
