import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Client } from '../../test/support/client.js';

const DATA_SETS = [
  { size: 'small', name: 'dbp15k-zh-en', files: ['relations', 'names'] },
  { size: 'large', name: 'contea-zh-en', files: ['relations'] },
] as const;

/** Two graphs and their alignment on the server. */
export interface DataSet {
  readonly size: 'small' | 'large';
  readonly name: string;
  readonly alignment: string;
  readonly run: string;
  readonly pairCount: number;
  readonly graphs: { id: string; entityCount: number; tripleCount: number }[];
}

const GRAPH = '{ id entityCount tripleCount }';

/** Imports and aligns what the server does not have yet. */
export async function loadDataSets(client: Client, directory: string) {
  const sets: DataSet[] = [];
  for (const { size, name, files } of DATA_SETS) {
    const readAsFile = async (file: string) => new File([await readFile(join(directory, name, file))], file);
    const importSide = async (side: string) =>
      client.importGraph(...(await Promise.all(files.map((file) => readAsFile(`${side}.${file}.nt.gz`)))));
    // Alignments are created in order, so the index identifies one.
    const findAlignment = async () =>
      (
        await client.get(
          `{ alignments { nodes { id left ${GRAPH} right ${GRAPH} currentRun { id pairCount } runs(last: 1) { nodes { id } } } } }`,
        )
      ).nodes[sets.length];

    if (!(await findAlignment())) {
      console.error(`Importing ${name}…`);
      await client.createAlignment(await importSide('left'), await importSide('right'), await readAsFile('seeds.tsv'));
    }
    const { id, runs } = await findAlignment();
    // A server resumes any run that its predecessor left unfinished.
    for (const run of runs.nodes) await client.waitForRunEnd(run.id);
    if (!(await findAlignment()).currentRun) {
      console.error(`Aligning ${name}…`);
      await client.runToCompletion(id);
    }
    const { left, right, currentRun } = await findAlignment();
    sets.push({
      size,
      name,
      alignment: id,
      run: currentRun.id,
      pairCount: currentRun.pairCount,
      graphs: [left, right],
    });
  }
  return sets;
}
