// neo4j-driver's types use Symbol.asyncDispose, which a user's own `lib` may lack.
/// <reference lib="esnext.disposable" preserve="true" />
export { align, type AlignOptions, type GraphInput } from './align.js';
export type { Alignment, Link } from './alignment/alignment.js';
export type { Checkpoints } from './alignment/checkpoints.js';
export type { Correspondence } from './alignment/correspondences.js';
export type { EpeaOptions } from './alignment/epea/options.js';
export type { Explanation } from './alignment/explanation.js';
export type { Embedding, GraphEmbeddings, Prediction } from './alignment/graph-embeddings.js';
export type { IptranseOptions } from './alignment/iptranse/options.js';
export type { ModelState } from './alignment/method.js';
export type { MethodName } from './alignment/options.js';
export type { Progress, ProvisionalPair } from './alignment/progress.js';
export type { Origin } from './alignment/ranking.js';
export type { DeviceName } from './compute/devices/device.js';
export { type CompletionEvaluation, evaluateCompletion } from './evaluation/completion.js';
export { evaluate, type EvaluateOptions, type Evaluation } from './evaluation/evaluate.js';
export type { ProposedLink } from './evaluation/links.js';
export type { Protocol } from './evaluation/ranking.js';
export { type BenchmarkFolder, benchmarkFolder } from './formats/benchmark-folder.js';
export type { GraphFormat } from './formats/graph-file.js';
export { type Neo4jSource, readNeo4jGraph } from './formats/neo4j-source.js';
export { readGraph, readGraphWithReport, type ReadOptions } from './formats/read-graph.js';
export { type LinkFile, type ListedLink, readLinks } from './formats/read-links.js';
export type { FileReport, ReadReport, Skipped } from './formats/read-report.js';
export { type LinkFormat, type LinkRow, linkText, writeLinks } from './formats/write-links.js';
export { GraphBuilder } from './graph/graph-builder.js';
export type { IdPair, KnowledgeGraph, Literal } from './graph/knowledge-graph.js';
export { InputError } from './input-error.js';
