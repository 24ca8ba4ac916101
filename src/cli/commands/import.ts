import { basename, resolve } from 'node:path';
import { formatEnumName } from '../../common/enum-name.js';
import { InputError } from '../../common/errors.js';
import { benchmarkFolder } from '../../formats/datasets/benchmark-directory.js';
import { toSource } from '../../formats/io/source.js';
import { findSssomMetadataFile } from '../../formats/links/sssom/metadata.js';
import { nameSources } from '../../formats/source-names.js';
import type { IdPair } from '../../graph/model/knowledge-graph.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import { loadModel } from '../../model-file.js';
import { readRulesFile } from '../../rules-file.js';
import { encodeRulesInput } from '../client/rules-input.js';
import { importGraph } from '../client/import-graph.js';
import { ImportSession } from '../client/import-session.js';
import type { Attachment, Mutation } from '../client/multipart.js';
import { isUnavailable, type NamedResource, ServerClient } from '../client/server-client.js';
import { runOnServer } from '../client/server-run.js';
import { formatCount, printSection } from '../io/console.js';
import { formatJsonLine } from '../io/output.js';
import type { ImportFlags } from '../options/client-commands.js';
import { getPropertyOptions } from '../options/method-options.js';
import { createSideOptions, getReadOptions } from '../options/side-options.js';
import type { SourceFlags } from '../options/source-options.js';

type ImportMode = 'graph' | 'alignment' | 'decisions';

/** One graph of a new alignment. */
interface GraphImport {
  /** Its files, or the id of a stored graph. */
  readonly files: string[];
  readonly graphFlags: ImportFlags;
  readonly step: string;
}

const GRAPH_ID_PATTERN = /^Graph:\d+$/;
/** A retry may differ in these flags, and is still the same command. */
const NON_IDENTIFYING_FLAGS = ['server', 'quiet', 'run', 'draft'];

/** @param sources The flags of each `--source`, if there is one. */
export async function runImportCommand(
  files: string[],
  flags: ImportFlags,
  sources?: readonly SourceFlags[],
): Promise<void> {
  const server = new ServerClient(flags.server);
  const mode = resolveImportMode(files, flags);
  const identifyingFlags = Object.entries(flags)
    .filter(([name]) => !NON_IDENTIFYING_FLAGS.includes(name))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const session = new ImportSession(server, [files, identifyingFlags, ...(sources ?? [])]);

  let alignmentIds: string[];
  if (mode === 'graph') {
    const graphId = await importGraph(session, files, flags);
    alignmentIds = graphId && flags.run ? await listAlignmentIds(server, graphId) : [];
  } else {
    alignmentIds = await (mode === 'alignment'
      ? importAlignment(session, flags, sources)
      : importDecisions(session, flags));
  }
  if (flags.run) {
    for (const alignmentId of alignmentIds)
      await runOnServer(
        session,
        alignmentId,
        { options: getPropertyOptions(flags), modelFile: flags.model, isDraft: flags.draft },
        flags.quiet,
      );
  }
  await session.discardSteps();
}

/** Returns what `files` and `flags` import. Throws if they are inconsistent. */
function resolveImportMode(files: readonly string[], flags: ImportFlags): ImportMode {
  const modes: ImportMode[] = [];
  if (files.length > 0 || (flags.labels ?? flags.refresh) !== undefined) modes.push('graph');
  if ((flags.source ?? flags.left ?? flags.right ?? flags.folder ?? flags.seeds ?? flags.rules) !== undefined)
    modes.push('alignment');
  if (flags.decisions !== undefined) modes.push('decisions');
  if (modes.length !== 1)
    throw new InputError("Give one graph's files, or --left and --right, or --folder, or --decisions, or --source");
  if (!flags.source && (flags.sourceName ?? flags.duplicateFree) !== undefined)
    throw new InputError('--source-name and --duplicate-free need --source');

  const [mode] = modes;
  if (mode === 'graph') {
    if (flags.run && flags.refresh === undefined)
      throw new InputError('--run needs an alignment: give --left and --right');
  }
  if (mode === 'graph' || flags.source) {
    const sideOption = createSideOptions().find(
      (option) => option.attributeName() in flags && !(flags.source && option.name() === 'seeds-encoding'),
    );
    if (sideOption) throw new InputError(`--${sideOption.name()} needs --left and --right`);
  }
  if ((getPropertyOptions(flags) ?? flags.model) !== undefined && !(mode === 'alignment' && flags.run))
    throw new InputError(
      '--model, --types and the --…-properties options need --run and a new alignment. Later runs inherit them',
    );
  return mode;
}

/**
 * Imports two graphs, or else `sources`, and creates their alignment. Returns its id in a list, which is empty for a dry run.
 * If the server rejects any step, the imported graphs are deleted. After an outage they are kept, for a retry.
 */
async function importAlignment(
  session: ImportSession,
  flags: ImportFlags,
  sources?: readonly SourceFlags[],
): Promise<string[]> {
  const dataset = flags.folder === undefined ? undefined : await benchmarkFolder(flags.folder);
  const datasetName = flags.folder === undefined ? undefined : basename(resolve(flags.folder));
  const graphs = sources ? listSourceGraphs(sources, flags) : listSideGraphs(dataset ?? flags, flags, datasetName);
  // Both files are validated before any graph is uploaded.
  const rulesFile = flags.rules === undefined ? undefined : await readRulesFile(flags.rules);
  if (flags.model !== undefined) await loadModel(flags.model);
  const importedGraphIds: string[] = [];
  const importUnlessStored = async ({ files, graphFlags, step }: GraphImport): Promise<string | undefined> => {
    if (files.length === 1 && GRAPH_ID_PATTERN.test(files[0])) return files[0];
    const graphId = await importGraph(session, files, graphFlags, step);
    if (graphId) importedGraphIds.push(graphId);
    return graphId;
  };
  try {
    const graphIds: (string | undefined)[] = [];
    for (const graph of graphs) graphIds.push(await importUnlessStored(graph));
    if (flags.dryRun) return [];
    const graphArguments: Mutation['args'] = sources
      ? {
          graphIds: ['[ID!]', graphIds],
          duplicateFreeGraphIds: ['[ID!]', graphIds.filter((_, index) => sources[index].duplicateFree)],
        }
      : { leftGraphId: ['ID!', graphIds[0]], rightGraphId: ['ID!', graphIds[1]] };
    const mutation: Mutation = {
      name: 'createAlignment',
      args: {
        ...graphArguments,
        name: ['String', flags.name ?? datasetName],
        cardinality: ['CardinalityOption!', flags.cardinality && formatEnumName(flags.cardinality)],
        manyToOne: ['Boolean!', flags.manyToOne],
        rules: ['LinkageRulesInput', rulesFile && encodeRulesInput(rulesFile.rules)],
        seedFile: ['File', flags.seeds ?? (dataset && createSeedAttachment(dataset.seeds))],
        ...buildLinkFileArguments(flags.seeds, flags.seedsEncoding),
      },
      fragment: '... on Alignment { id name seedCount warnings }',
    };
    type CreatedAlignment = NamedResource & { seedCount: number; warnings: string[] };
    const alignment = await session.sendMutation<CreatedAlignment>(mutation, { step: 'alignment' });
    printSection(`${alignment.id}  ${alignment.name}`, [
      formatCount(alignment.seedCount, 'seed'),
      ...alignment.warnings,
    ]);
    return [alignment.id];
  } catch (error) {
    if (!isUnavailable(error)) await rollBack(session, importedGraphIds);
    throw error;
  }
}

function listSideGraphs(
  { left, right }: Partial<Record<Side, string[]>>,
  flags: ImportFlags,
  datasetName: string | undefined,
): GraphImport[] {
  if (!left || !right) throw new InputError('An alignment needs both --left and --right, or --source');
  return SIDES.map((side) => ({
    files: { left, right }[side],
    graphFlags: { ...flags, ...getReadOptions(side, flags), name: datasetName && `${datasetName}, ${side}` },
    step: side,
  }));
}

/** Each graph gets the name that `kgfuse resolve` gives its source. */
function listSourceGraphs(sources: readonly SourceFlags[], { server, dryRun, quiet }: ImportFlags): GraphImport[] {
  const names = nameSources(
    sources.map(({ source, sourceName, sheet }) => ({ files: source, name: sourceName, sheet })),
  );
  return sources.map((sourceFlags, index) => ({
    files: sourceFlags.source ?? [],
    graphFlags: { ...sourceFlags, server, dryRun, quiet, name: names[index] },
    step: `source ${index + 1}`,
  }));
}

/** Ignores a failed deletion, so that the caller can report the original error. */
async function rollBack(session: ImportSession, graphIds: readonly string[]): Promise<void> {
  await session.discardSteps();
  for (const graphId of graphIds) {
    await session.server.deleteResource(graphId).then(
      () => console.error(`Deleted ${graphId} again`),
      () => undefined,
    );
  }
}

/** Returns the alignment's id in a list. The server skips decisions that are in effect, so this needs no `step`. */
async function importDecisions(session: ImportSession, flags: ImportFlags): Promise<string[]> {
  const { id, name } = await session.server.findResource('alignment', flags.alignment);
  const result = await session.sendMutation<{ addedCount: number; repeatedCount: number; warnings: string[] }>({
    name: 'importDecisions',
    args: {
      alignmentId: ['ID!', id],
      file: ['File!', flags.decisions],
      overrule: ['Boolean!', flags.overrule],
      confirmMatches: ['Boolean!', flags.confirmMatches],
      ...buildLinkFileArguments(flags.decisions, flags.encoding),
    },
    fragment: '... on ImportedDecisions { addedCount repeatedCount warnings }',
  });
  printSection(`${id}  ${name}`, [
    `${formatCount(result.addedCount, 'decision')} added, and ${result.repeatedCount} already recorded`,
    ...result.warnings,
  ]);
  return [id];
}

function createSeedAttachment(seeds: readonly IdPair[]): Attachment {
  return { name: 'training-links.jsonl', text: seeds.map(([left, right]) => formatJsonLine({ left, right })).join('') };
}

/** Returns the arguments that accompany a link file: its encoding, and any SSSOM metadata file next to it. */
function buildLinkFileArguments(path: string | undefined, encoding: string | undefined): Mutation['args'] {
  if (path === undefined) return {};
  return { encoding: ['String', encoding], metadataFile: ['File', findSssomMetadataFile(toSource(path))?.path] };
}

async function listAlignmentIds(server: ServerClient, graphId: string): Promise<string[]> {
  const query = 'query ($id: ID!) { graph(id: $id) { alignments(first: 1000) { nodes { id } } } }';
  const { alignments } = await server.query<{ alignments: { nodes: { id: string }[] } }>(query, { id: graphId });
  return alignments.nodes.map(({ id }) => id);
}
