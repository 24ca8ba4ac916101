// The options of a resolution name columns and types of any source. Each pair of sources gets those that apply to it.
import type { KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import type { Side } from '../../graph/model/side.js';
import { listSubclassAssertions, listTypeAssertions } from '../../graph/type-assertions.js';
import { collectAttributes, type PreprocessingOptions } from '../preprocessing/preprocess-graphs.js';
import { findMatchingNames, resolveNames } from '../preprocessing/resolve-names.js';
import type { ResolvedRules } from '../task/options/rule-options.js';
import { validateRuleColumns } from './validate-options.js';

/** The names that options may refer to in one source. */
export interface SourceNames {
  readonly attributes: readonly string[];
  readonly relations: readonly string[];
  readonly types: readonly string[];
}

export function listSourceNames(graph: KnowledgeGraph): SourceNames {
  const types = new Set([...listTypeAssertions(graph), ...listSubclassAssertions(graph)].map(([, type]) => type));
  return {
    attributes: [...collectAttributes(graph)],
    relations: graph.relations,
    types: Array.from(types, (type) => graph.entities[type]),
  };
}

/** Throws an `InputError` if `options` has a name that no source has, or a rule that only suits two sides. */
export function validateNames(options: PreprocessingOptions, sources: readonly SourceNames[]): void {
  const attributes = sources.flatMap((source) => source.attributes);
  const resolve = (kind: string, names: readonly string[], availableNames: readonly string[]): unknown =>
    resolveNames(kind, names, () => availableNames, 'No source');
  resolve('property', options.ignoredProperties, [...attributes, ...sources.flatMap(({ relations }) => relations)]);
  resolve('attribute', [...options.nameProperties, ...options.identifierProperties], attributes);
  resolve(
    'type',
    options.types,
    sources.flatMap(({ types }) => types),
  );
  validateRuleColumns(options.rules, attributes);
}

/** Returns the part of `options` that applies to two sources, which are the same for a self-join. */
export function selectPairOptions(
  options: PreprocessingOptions,
  left: SourceNames,
  right: SourceNames,
): PreprocessingOptions {
  const select = (names: readonly string[], ...kinds: (keyof SourceNames)[]): string[] =>
    names.filter((name) => kinds.some((kind) => hasName(left[kind], name) || hasName(right[kind], name)));
  return {
    types: select(options.types, 'types'),
    nameProperties: select(options.nameProperties, 'attributes'),
    identifierProperties: select(options.identifierProperties, 'attributes'),
    ignoredProperties: select(options.ignoredProperties, 'attributes', 'relations'),
    rules: selectPairRules(options.rules, left, right),
  };
}

/** A correspondence is symmetric and transitive here: a rule on a column applies to all of its equivalents. */
function selectPairRules(rules: ResolvedRules, left: SourceNames, right: SourceNames): ResolvedRules {
  const findForm = ({ attributes }: SourceNames, forms: readonly string[][]): string[] | undefined =>
    forms.find((names) => names.every((name) => hasName(attributes, name)));
  const correspondences = new Map<string, Record<Side, string[]>>();
  /** Declares the correspondence of a column's forms in both sources, and returns the names that select it. */
  const alignColumn = (names: string[]): string[] | undefined => {
    const forms = listEquivalentForms(names, rules);
    const [leftForm, rightForm] = [findForm(left, forms), findForm(right, forms)];
    if (!leftForm || !rightForm) return undefined;
    if (leftForm === rightForm) return leftForm;
    correspondences.set(JSON.stringify([leftForm, rightForm]), { left: leftForm, right: rightForm });
    return [leftForm, rightForm].find(({ length }) => length === 1);
  };
  for (const correspondence of rules.correspondences) alignColumn(correspondence.left);
  const neverMatchIfDifferent = rules.neverMatchIfDifferent.flatMap((name) => {
    const names = alignColumn([name]);
    return names?.length === 1 ? names : [];
  });
  const alwaysMatchIfEqual = rules.alwaysMatchIfEqual.flatMap(({ columns }) => {
    const aligned = columns.map((name) => alignColumn([name]));
    return aligned.every((names) => names !== undefined) ? [{ columns: aligned.flat() }] : [];
  });
  return {
    columnTypes: rules.columnTypes.filter(({ column }) => [left, right].some((source) => findForm(source, [[column]]))),
    correspondences: [...correspondences.values()],
    neverMatchIfDifferent,
    alwaysMatchIfEqual,
  };
}

/** Returns `names`, followed by each list of columns that the correspondences equate with it. */
function listEquivalentForms(names: string[], { correspondences }: ResolvedRules): string[][] {
  const getKey = (form: readonly string[]): string => JSON.stringify(form).toLowerCase();
  // Iteration over a map includes the entries that are added meanwhile.
  const forms = new Map([[getKey(names), names]]);
  for (const key of forms.keys()) {
    for (const { left, right } of correspondences) {
      if (getKey(left) === key) forms.set(getKey(right), right);
      if (getKey(right) === key) forms.set(getKey(left), left);
    }
  }
  return [...forms.values()];
}

function hasName(availableNames: readonly string[], name: string): boolean {
  return findMatchingNames(name, availableNames).length > 0;
}
