import { isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument } from 'yaml';
import { InputError } from './common/errors.js';
import { type ResolvedSurvivorship, resolveSurvivorship, SURVIVORSHIP_OPTION } from './domain/golden/survivorship.js';
import { withFileContext } from './formats/io/parse-error.js';
import { readDocument } from './formats/io/read-document.js';
import { toSource } from './formats/io/source.js';
import { type ResolvedRules, resolveRules, RuleError, type RulePath } from './linkage/task/options/rule-options.js';

const MAX_FILE_LENGTH = 1_000_000;

export interface RulesFile<Content = ResolvedRules> {
  readonly rules: Content;
  /** Prefixes a `RuleError` with the file and the line of its rule. Any other error is returned unchanged. */
  readonly addLocation: (error: unknown) => unknown;
}

/** Reads and validates rules in YAML, or in JSON, which is a subset of it. */
export function readRulesFile(file: string): Promise<RulesFile> {
  return readOptionFile(file, 'rules', resolveRules);
}

/** Reads and validates survivorship rules, in YAML or JSON. */
export function readSurvivorshipFile(file: string): Promise<RulesFile<ResolvedSurvivorship>> {
  return readOptionFile(file, SURVIVORSHIP_OPTION, resolveSurvivorship);
}

async function readOptionFile<Content>(
  file: string,
  option: string,
  resolveContent: (content: unknown) => Content,
): Promise<RulesFile<Content>> {
  const source = toSource(file);
  const lineCounter = new LineCounter();
  const text = await readDocument(source, `${option} file`, MAX_FILE_LENGTH);
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const createError = (offset: number, message: string): InputError =>
    new InputError(`${file}: line ${lineCounter.linePos(offset).line}: ${message}`);
  const syntaxError = document.errors.at(0);
  if (syntaxError) throw createError(syntaxError.pos[0], `invalid YAML or JSON: ${syntaxError.message}`);

  const addLocation = (error: unknown): unknown =>
    error instanceof RuleError && error.option === option
      ? createError(findOffset(document.contents, error.path), error.message)
      : error;
  const content = await withFileContext(source, () => Promise.resolve<unknown>(document.toJS()));
  try {
    return { rules: resolveContent(content), addLocation };
  } catch (error) {
    throw addLocation(error);
  }
}

/** Returns the offset of the key or list item at `path`, or of its nearest ancestor that the file has. */
function findOffset(root: Node | null, path: RulePath): number {
  let node: unknown = root;
  let offset = root?.range?.[0] ?? 0;
  for (const key of path) {
    const entry = isMap(node) ? node.items.find((pair) => isScalar(pair.key) && pair.key.value === key) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : entry?.value;
    const start = entry?.key ?? node;
    if (isNode(start)) offset = start.range?.[0] ?? offset;
  }
  return offset;
}
