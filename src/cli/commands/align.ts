import { align } from '../../align.js';
import { InputError } from '../../common/errors.js';
import { evaluateCompletion, reindexTriples } from '../../evaluation/completion.js';
import { formatCompletionReport } from '../../evaluation/report.js';
import { benchmarkFolder } from '../../formats/datasets/benchmark-directory.js';
import { createAttributeColumnsForGraph } from '../../formats/links/table/attribute-columns.js';
import { readGraph } from '../../formats/read-graph.js';
import { detectLinkOutputFormat, linkText } from '../../formats/write-links.js';
import { SIDES } from '../../graph/model/side.js';
import type { Alignment } from '../../linkage/alignment.js';
import type { Progress } from '../../linkage/progress.js';
import { serializeModel } from '../../linkage/scoring/saved-model.js';
import { loadModel } from '../../model-file.js';
import { printSection, printWarning } from '../io/console.js';
import { substituteEncodingFlag } from '../io/encoding-flag.js';
import { formatExplanation, parseIdPairs } from '../io/explanation-text.js';
import { formatJsonLine, openOutput } from '../io/output.js';
import type { AlignFlags } from '../options/local-commands.js';
import { getMethodOptions } from '../options/method-options.js';
import { getReadOptions } from '../options/side-options.js';
import { readSideFromNeo4j } from './neo4j-source.js';

const MAX_LISTED_COLUMNS = 20;

export async function runAlignCommand(flags: AlignFlags): Promise<void> {
  try {
    await alignAndWrite(flags);
  } catch (error) {
    throw substituteEncodingFlag(error, {
      '--left-encoding': flags.left,
      '--right-encoding': flags.right,
      '--seeds-encoding': flags.seeds,
    });
  }
}

async function alignAndWrite(flags: AlignFlags): Promise<void> {
  const { seeds, top, out, explain, correspondences, embeddings, testTriples, rules, model, saveModel } = flags;
  const queriedPairs = parseIdPairs(flags.why ?? []);
  if (flags.method !== 'iptranse' && (embeddings ?? testTriples) !== undefined)
    throw new InputError('--embeddings and --test-triples need --method iptranse');
  if (flags.method === 'iptranse' && (model ?? saveModel) !== undefined)
    throw new InputError('--model and --save-model need --method soft-pcg or epea');
  const dataset = flags.folder === undefined ? undefined : await benchmarkFolder(flags.folder);
  // A side that is read from Neo4j has no files.
  const { left: leftFiles = flags.leftLabels && [], right: rightFiles = flags.rightLabels && [] } = dataset ?? flags;
  if (!leftFiles || !rightFiles)
    throw new InputError(
      'Give both --left and --right, or a --folder. For Neo4j, give --left-labels or --right-labels',
    );
  const printStatus = (line: string): void => {
    if (!flags.quiet) console.error(line);
  };

  const format = out === undefined ? 'tsv' : detectLinkOutputFormat(out, top);
  const inputPaths = [
    leftFiles,
    rightFiles,
    seeds,
    testTriples,
    flags.translations,
    flags.relationPairs,
    rules,
    model,
  ].flat();
  const outputPaths = [out, explain, correspondences, embeddings, saveModel];
  const [writeLinks, writeExplanations, writeCorrespondences, writeEmbeddings, writeModel] = await Promise.all(
    outputPaths.map((path, index) => openOutput(path, [...inputPaths, ...outputPaths.slice(0, index)])),
  );

  const state = model === undefined ? undefined : await loadModel(model);
  const leftInput = { files: leftFiles, ...getReadOptions('left', flags) };
  const leftReadOptions = { ...leftInput, onWarning: printWarning };
  const testGraph = testTriples && (await readGraph(testTriples, leftReadOptions));
  const leftGraph =
    (await readSideFromNeo4j('left', flags)) ?? (testGraph && (await readGraph(leftFiles, leftReadOptions)));
  // This throws, before the training, if the test triples belong to another graph.
  if (testGraph && leftGraph) reindexTriples(testGraph, leftGraph);

  let matchCount = 0;
  const alignment = await align({
    ...flags,
    ...getMethodOptions(flags),
    left: leftGraph ?? leftInput,
    right: (await readSideFromNeo4j('right', flags)) ?? { files: rightFiles, ...getReadOptions('right', flags) },
    seeds: seeds === undefined ? dataset?.seeds : { file: seeds, encoding: flags.seedsEncoding },
    state,
    onWarning: printWarning,
    onProgress: (progress) => {
      matchCount = progress.matches;
      printStatus(formatProgress(progress));
    },
  });

  const extraColumns =
    format === 'csv' ? SIDES.flatMap((side) => createAttributeColumnsForGraph(side, alignment[side])) : [];
  const allowsMultipleMatches = alignment.cardinality !== 'one-to-one';
  // Standard output has either the links or the explanations.
  if (out !== undefined || queriedPairs.length === 0)
    await writeLinks(linkText(alignment.links(top), format, { allowsMultipleMatches, extraColumns }, alignment));
  if (explain !== undefined) await writeExplanations(generateExplanationLines(alignment, top));
  if (correspondences !== undefined) await writeCorrespondences(alignment.correspondences().map(formatJsonLine));
  if (alignment.state && saveModel !== undefined) await writeModel([serializeModel(alignment.state)]);
  if (alignment.embeddings && embeddings !== undefined)
    await writeEmbeddings(generateEmbeddingLines(alignment.embeddings));
  if (alignment.embeddings && testGraph)
    console.error(formatCompletionReport(evaluateCompletion(alignment.embeddings.left, testGraph)));

  for (const [left, right] of queriedPairs)
    printSection(`${left} and ${right}`, formatExplanation(alignment.explain(left, right)));

  for (const line of describeNameAttributes(alignment)) printStatus(line);
  for (const line of describeColumnTypes(alignment)) printStatus(line);
  printStatus(describeCardinality(alignment));
  printStatus(formatSummary(alignment, matchCount));
  if ((seeds ?? dataset) !== undefined) warnOfSuspectSeeds(alignment);
}

function* generateExplanationLines(alignment: Alignment, top: number | undefined): Generator<string> {
  for (const link of alignment.links(top))
    yield formatJsonLine({ ...link, ...alignment.explain(link.left, link.right) });
}

function* generateEmbeddingLines(embeddings: NonNullable<Alignment['embeddings']>): Generator<string> {
  for (const side of SIDES) {
    for (const embedding of embeddings[side]) {
      // Nine significant digits represent any float32 exactly.
      const vector = embedding.vector.map((value) => Number(value.toPrecision(9)));
      yield formatJsonLine({ side, ...embedding, vector });
    }
  }
}

function formatProgress({ round, rounds, loss, candidates, candidateRecall, matches, secondsLeft }: Progress): string {
  const parts = [`${matches} matches of ${candidates} candidates`];
  if (candidateRecall !== null)
    parts.push(`which include ${(100 * candidateRecall).toFixed(0)}% of the held-out seeds`);
  if (loss !== null) parts.push(`loss ${loss.toFixed(3)}`);
  if (secondsLeft >= 1) parts.push(`about ${Math.round(secondsLeft)} s left`);
  return `Round ${round}/${rounds}: ${parts.join(', ')}`;
}

function* describeNameAttributes({ ranking: { sources } }: Alignment): Generator<string> {
  for (const side of SIDES) {
    const { inferredNameAttribute, attributes, nameAttributes } = sources[side];
    if (inferredNameAttribute !== undefined)
      yield `Inferred ${JSON.stringify(inferredNameAttribute)} as the ${side} graph's name property. --name-properties overrides this.`;
    else if (nameAttributes.size === 0 && attributes.size > 1)
      yield `Found no names in the ${side} graph. If it has some, --name-properties may find more matches.`;
  }
}

function* describeColumnTypes(alignment: Alignment): Generator<string> {
  const typedColumns = alignment.columns().filter(({ type, isInferred }) => isInferred && type !== 'text');
  for (const side of SIDES) {
    const entries = typedColumns
      .filter((column) => column.side === side)
      .map(({ name, type }) => `${JSON.stringify(name)} ${type}`);
    const remainder = entries.length > MAX_LISTED_COLUMNS ? ` and ${entries.length - MAX_LISTED_COLUMNS} more` : '';
    if (entries.length > 0)
      yield `Column types of the ${side} table: ${entries.slice(0, MAX_LISTED_COLUMNS).join(', ')}${remainder}.`;
  }
}

function describeCardinality({ cardinality, ranking }: Alignment): string {
  return ranking.task.isCardinalityEstimated
    ? `Estimated the cardinality as ${cardinality}. --cardinality overrides this.`
    : `The cardinality is ${cardinality}.`;
}

function formatSummary({ left, right, device }: Alignment, matchCount: number): string {
  const sizes = `${left.entities.length} left and ${right.entities.length} right entities`;
  return `Found ${matchCount} new matches between ${sizes} in ${process.uptime().toFixed(1)} s, on ${device}.`;
}

function warnOfSuspectSeeds(alignment: Alignment): void {
  const suspectSeeds = alignment.suspectSeeds();
  if (suspectSeeds.length === 0) return;
  const [{ left, right }] = suspectSeeds;
  printWarning(
    `the evidence contradicts ${suspectSeeds.length} of the seeds, such as "${left}" and "${right}". They are listed as suspect-seed, and are not matches`,
  );
}
