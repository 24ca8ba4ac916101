import { copyFile, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../src/common/errors.js';
import { describeFileError } from '../../src/formats/io/source.js';

/** Files are named by what follows `left.` or `right.`. */
export interface FileSelection {
  readonly files?: string[];
  readonly leftFiles?: string[];
  readonly rightFiles?: string[];
  readonly seeds: boolean;
}

export interface Case {
  readonly directory: string;
  readonly left: string[];
  readonly right: string[];
  readonly isSeeded: boolean;
}

const SEEDS = 'seeds.tsv';
const TEST = 'test.tsv';

export async function selectCase(directory: string, selection: FileSelection): Promise<Case> {
  const fileNames = await readdir(directory).catch((error) => {
    throw new InputError(`${directory}: ${describeFileError(error)}`);
  });
  const selectFiles = (side: string, sideExtensions: string[] = []) => {
    const selected = [...(selection.files ?? []), ...sideExtensions].map((extension) => `${side}.${extension}`);
    const all = fileNames.filter((name) => name.startsWith(`${side}.`));
    if (selected.length > 0) return selected;
    if (all.length === 1) return all;
    const reason = all.length === 0 ? `has no ${side}.* file` : `has ${all.join(', ')}. Choose with --files`;
    throw new InputError(`${directory} ${reason}`);
  };
  const [left, right] = [selectFiles('left', selection.leftFiles), selectFiles('right', selection.rightFiles)];
  const missing = [...left, ...right, SEEDS, TEST].find((name) => !fileNames.includes(name));
  if (missing) throw new InputError(`${directory} has no ${missing}`);
  return { directory, left, right, isSeeded: selection.seeds };
}

/** Copies the inputs to `destination`, so that a tool never sees the directory of the test links. */
export async function copyInputs({ directory, left, right, isSeeded }: Case, destination: string) {
  const toDestination = (name: string) => join(destination, name);
  for (const name of [...left, ...right]) await copyFile(join(directory, name), toDestination(name));
  await (isSeeded ? copyFile(join(directory, SEEDS), toDestination(SEEDS)) : writeFile(toDestination(SEEDS), ''));
  return { left: left.map(toDestination), right: right.map(toDestination), seeds: [toDestination(SEEDS)] };
}

/** Seeds that were withheld are links to find, like the test links. */
export function getGoldFiles({ directory, isSeeded }: Case) {
  const [seeds, test] = [join(directory, SEEDS), join(directory, TEST)];
  return isSeeded ? { gold: [test], seeds } : { gold: [test, seeds] };
}
