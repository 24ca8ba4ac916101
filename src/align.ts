import type { TextOptions } from './formats/io/source.js';
import type { SeedFile } from './formats/read-seeds.js';
import type { IdPair } from './graph/model/knowledge-graph.js';
import { checkSeeds, type IdSets } from './graph/seeds.js';
import type { RunOptions } from './linkage/align-graphs.js';
import type { Alignment } from './linkage/alignment.js';
import { type CardinalityOption, getRequiredUniqueSides } from './linkage/task/cardinality.js';
import { type LabelledLinks, validateLabels } from './linkage/task/labels.js';
import type { EpeaOptions } from './linkage/task/options/epea-options.js';
import type { IptranseOptions } from './linkage/task/options/iptranse-options.js';
import { resolveOptions } from './linkage/task/options/linkage-options.js';
import type { Rules } from './linkage/task/options/rule-options.js';
import {
  areSameInput,
  emitWarning,
  type GraphInput,
  loadGraphs,
  type TextFile,
  toFileWithOptions,
  withRules,
} from './load-inputs.js';

/** Lets the option `Name`, a list of pairs, also be given as a file with two columns. */
type WithFileOption<Options, Name extends keyof Options> = Partial<
  Omit<Options, Name> & Record<Name, TextFile | readonly IdPair[]>
>;

export interface AlignOptions
  extends
    Omit<RunOptions, 'earlier' | 'epea' | 'iptranse' | 'keepsScorer' | 'rules'>,
    Partial<Omit<LabelledLinks, 'seeds' | 'curatedMappings'>> {
  readonly left: GraphInput;
  readonly right: GraphInput;
  /** Known matches, or a file of links or decisions. The rejections in such a file constrain the run too. */
  readonly seeds?: TextFile | readonly IdPair[];
  /** Column types, correspondences, and never-match and always-match rules, or a YAML or JSON file of them. */
  readonly rules?: Rules | string;
  /** An alignment of earlier versions of the graphs, or with other known links, from which to run incrementally. */
  readonly earlier?: Alignment;
  readonly epea?: WithFileOption<EpeaOptions, 'translations'>;
  readonly iptranse?: WithFileOption<IptranseOptions, 'relationPairs'>;
  /** Receives unusable seeds, skipped data, ineffective rules and an unusable `state`. Default: `process.emitWarning`. */
  readonly onWarning?: (warning: string) => void;
}

const SELF_ALIGNMENT_WARNING =
  'left and right are the same graph, so each entity matches itself. To find the duplicates within one source, use `kgfuse resolve --source FILE`, or resolve() in the library';

// The engine and the readers are imported lazily, because module loading takes most of the time of a small job.

/** Finds the entities of two graphs that refer to the same thing. Rejects with an `InputError` for invalid input. */
export async function align({ rules, ...options }: AlignOptions): Promise<Alignment> {
  return withRules(rules, (loadedRules) => loadAndAlign({ ...options, rules: loadedRules }));
}

async function loadAndAlign(options: Omit<AlignOptions, 'rules'> & { rules?: Rules }): Promise<Alignment> {
  const { onWarning = emitWarning } = options;
  const runOptions = {
    ...options,
    onWarning,
    epea: { ...options.epea, translations: await loadPairs(options.epea?.translations, readTranslations) },
    iptranse: {
      ...options.iptranse,
      relationPairs: await loadPairs(options.iptranse?.relationPairs, readRelationPairs),
    },
  };
  const { threads, cardinality } = resolveOptions(runOptions);
  const [left, right] = await loadGraphs([options.left, options.right], threads, onWarning);
  if (areSameInput(options.left, options.right)) onWarning(SELF_ALIGNMENT_WARNING);
  const ids = { left: new Set(left.entities), right: new Set(right.entities) };
  const { warnings = [], ...seedFileLinks } = await loadSeeds(options, ids, cardinality);
  const knownLinks = mergeKnownLinks(options, seedFileLinks);
  validateLabels(knownLinks, ids, cardinality);
  for (const warning of warnings) onWarning(warning);
  return (await import('./linkage/align-graphs.js')).alignGraphs(left, right, knownLinks, runOptions);
}

async function loadSeeds(
  { seeds = [] }: AlignOptions,
  ids: IdSets,
  cardinality: CardinalityOption,
): Promise<Partial<SeedFile>> {
  const uniqueSides = getRequiredUniqueSides(cardinality);
  if (typeof seeds !== 'string' && !('file' in seeds)) return checkSeeds(seeds, ids, uniqueSides);
  const { file, ...options } = toFileWithOptions(seeds);
  return (await import('./formats/read-seeds.js')).readSeeds(file, ids, { ...options, uniqueSides });
}

function mergeKnownLinks(options: AlignOptions, seedFileLinks: Partial<LabelledLinks>): LabelledLinks {
  const concatenate = <Item>(
    getItems: (links: Partial<Omit<LabelledLinks, 'seeds'>>) => readonly Item[] | undefined,
  ): Item[] => [options, seedFileLinks].flatMap((links) => getItems(links) ?? []);
  return {
    seeds: seedFileLinks.seeds ?? [],
    confirmed: concatenate((links) => links.confirmed),
    rejected: concatenate((links) => links.rejected),
    curatedMappings: seedFileLinks.curatedMappings,
    noCounterpart: {
      left: concatenate((links) => links.noCounterpart?.left),
      right: concatenate((links) => links.noCounterpart?.right),
    },
  };
}

async function loadPairs(
  pairs: TextFile | readonly IdPair[] | undefined,
  read: (file: string, options: TextOptions) => Promise<IdPair[]>,
): Promise<readonly IdPair[] | undefined> {
  if (typeof pairs === 'string') return read(pairs, {});
  return pairs && 'file' in pairs ? read(pairs.file, pairs) : pairs;
}

async function readTranslations(file: string, options: TextOptions): Promise<IdPair[]> {
  return (await import('./formats/read-translations.js')).readTranslations(file, options);
}

async function readRelationPairs(file: string, options: TextOptions): Promise<IdPair[]> {
  const { readLinks } = await import('./formats/read-links.js');
  return (await readLinks(file, options)).links.map(({ left, right }) => [left, right]);
}
