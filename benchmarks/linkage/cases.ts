import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod/v3';
import type { AlignOptions, IdPair, ModelState } from '../../src/index.js';
import { getFamily } from '../../training/tasks.js';
import { readDataSet } from '../support/data-set.js';

const CASE_SCHEMA = z.object({
  /** A directory, relative to the file of cases. */
  set: z.string(),
  /** The extensions of `left.*` and `right.*`. */
  files: z.array(z.string()),
  seeded: z.boolean(),
  /** Whether the gold links include every true link. */
  complete: z.boolean(),
});

export type CaseSpec = z.infer<typeof CASE_SCHEMA> & { name: string; directory: string };

export interface LinkageCase {
  readonly options: AlignOptions & { seeds: IdPair[] };
  /** Includes the seeds. */
  readonly gold: IdPair[];
  readonly incompleteGold: boolean;
}

/** Reads the `link/` and `edge/` cases of a JSON object from name to case. */
export async function readCaseSpecs(path: string): Promise<CaseSpec[]> {
  const entries = Object.entries(JSON.parse(await readFile(path, 'utf8')));
  return entries
    .filter(([name]) => /^(link|edge)\//.test(name))
    .map(([name, value]) => {
      const spec = CASE_SCHEMA.parse(value, { path: [name] });
      return { ...spec, name, directory: join(dirname(path), spec.set) };
    });
}

export async function loadCase(spec: CaseSpec, modelDirectory: string | undefined): Promise<LinkageCase> {
  const { left, right, seeds, test } = await readDataSet(spec.directory, spec.files);
  const state = modelDirectory === undefined ? undefined : await readModel(modelDirectory, getFamily(spec.set));
  return {
    options: { left, right, state, seeds: spec.seeded ? seeds : [], onWarning: () => undefined },
    gold: [...seeds, ...test],
    incompleteGold: !spec.complete,
  };
}

/** Returns undefined if `directory` has no model for `family`, and throws if `directory` does not exist. */
export async function readModel(directory: string, family: string): Promise<ModelState | undefined> {
  const fileName = `${family}.json`;
  if (!(await readdir(directory)).includes(fileName)) return undefined;
  return JSON.parse(await readFile(join(directory, fileName), 'utf8'));
}
