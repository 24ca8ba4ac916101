// Loads the inputs that `align` and `resolve` have in common.
import { resolve } from 'node:path';
import { listWarnings, type ReadReport } from './formats/io/read-report.js';
import { getFileSize, type TextOptions, toSource } from './formats/io/source.js';
import { readGraphWithReport, type ReadOptions } from './formats/read-graph.js';
import type { KnowledgeGraph } from './graph/model/knowledge-graph.js';
import type { Rules } from './linkage/task/options/rule-options.js';
import type { RulesFile } from './rules-file.js';

export type GraphFiles = ReadOptions & { files: readonly string[] };

/** A file, the files of one graph, those files with options for reading them, or a graph in memory. */
export type GraphInput = string | readonly string[] | GraphFiles | KnowledgeGraph;

/** A path, or a path with options for reading the file. */
export type TextFile = string | (TextOptions & { file: string });

/** Below this, starting a thread takes longer than reading the files. */
const MIN_BYTES_FOR_READER_THREAD = 200_000;

export function emitWarning(warning: string): void {
  process.emitWarning(warning);
}

export function toFileWithOptions(file: TextFile): Exclude<TextFile, string> {
  return typeof file === 'string' ? { file } : file;
}

export function normalizeGraphInput(input: GraphInput): GraphFiles | KnowledgeGraph {
  return typeof input !== 'string' && ('entities' in input || 'files' in input) ? input : { files: [input].flat() };
}

/** Whether both inputs are one graph in memory, or the same sheet of the same files. */
export function areSameInput(first: GraphInput, second: GraphInput): boolean {
  const [firstKey, secondKey] = [first, second].map(normalizeGraphInput).map((input) => {
    return 'entities' in input ? input : JSON.stringify([input.files.map((file) => resolve(file)).sort(), input.sheet]);
  });
  return firstKey === secondKey;
}

/** Reads the graphs concurrently. The calling thread, which is one of `threadCount`, reads at least the last. */
export async function loadGraphs(
  inputs: readonly GraphInput[],
  threadCount: number,
  onWarning: (warning: string) => void,
  validateReport?: (report: ReadReport) => void,
): Promise<KnowledgeGraph[]> {
  const abortController = new AbortController();
  const workerCount = Math.min(threadCount, inputs.length) - 1;
  const loadGraph = async (input: GraphFiles | KnowledgeGraph, index: number): Promise<KnowledgeGraph> => {
    if ('entities' in input) return input;
    const { files, ...options } = input;
    // A callback cannot be sent to a thread.
    const usesThread =
      index < workerCount && !options.onProgress && (await getTotalBytes(files)) > MIN_BYTES_FOR_READER_THREAD;
    const { graph, report } = await (usesThread
      ? (await import('./formats/read-graph-in-thread.js')).readGraphInThread(files, options, abortController.signal)
      : readGraphWithReport(files, options));
    validateReport?.(report);
    for (const warning of listWarnings(report)) onWarning(warning);
    return graph;
  };
  try {
    return await Promise.all(inputs.map(normalizeGraphInput).map(loadGraph));
  } finally {
    abortController.abort();
  }
}

/** Calls `run` with `rules`, after reading them if they are a path. */
export async function withRules<Result>(
  rules: Rules | string | undefined,
  run: (rules: Rules | undefined) => Promise<Result>,
): Promise<Result> {
  if (typeof rules !== 'string') return run(rules);
  return withRulesFile(await (await import('./rules-file.js')).readRulesFile(rules), run);
}

/** Calls `run` with the content of `file`, and adds the file name and the line to an error in one of its rules. */
export function withRulesFile<Content, Result>(
  file: RulesFile<Content>,
  run: (content: Content) => Promise<Result>,
): Promise<Result> {
  return run(file.rules).catch((error: unknown) => {
    throw file.addLocation(error);
  });
}

async function getTotalBytes(files: readonly string[]): Promise<number> {
  const sizes = await Promise.all(files.map(toSource).map(getFileSize));
  return sizes.reduce((sum, size) => sum + size, 0);
}
