import { getDegree } from '../../graph/adjacency.js';
import { findDecimalCommaAttributes, getDecimalSeparator } from '../../graph/text/decimal-separators.js';
import { foldText } from '../../graph/text/fold.js';
import { readQuantity, swapDayAndMonth } from '../../graph/text/quantity.js';
import { compactText, romaniseText } from '../../graph/text/romanise.js';
import { buildTokenIndex, type TokenIndex } from '../indexes/token-index.js';
import { Vocabulary } from '../indexes/vocabulary.js';
import type { LinkageSource, LinkageSources } from '../task/sources.js';

// To add a tokenizer, add it to `NAME_TOKENIZERS` or `VALUE_TOKENIZERS`. It gets an inverted index, which both
// `TokenBlocker` and the text features use. Its key prefixes the names of those features, which saved models store.

export interface NamedTokenIndex extends TokenIndex {
  /** The key of its tokenizer. */
  readonly name: string;
}

/** A source with its folded text, by entity. */
interface FoldedSource extends LinkageSource {
  readonly names: readonly (readonly string[])[];
  readonly romanisedNames: readonly (readonly string[])[];
  readonly values: readonly (readonly string[])[];
  readonly decimalCommaAttributes: ReadonlySet<string>;
}

/** Adds the terms of `entity` to `vocabulary`. */
type Tokenizer = (source: FoldedSource, entity: number, vocabulary: Vocabulary) => void;

const CONTEXT_HOP_COUNT = 2;
/** The context extends only through nodes of low degree, such as the blank nodes that hold an entity's facts. */
const MAX_CONTEXT_DEGREE = 25;
/** The breadth-first search stops expanding above this many nodes, which bounds the context in a dense graph. */
const MAX_CONTEXT_NODES = 40;

const NAME_TOKENIZERS: Record<string, Tokenizer> = {
  nameTrigrams({ romanisedNames }, entity, vocabulary) {
    for (const name of romanisedNames[entity]) vocabulary.addTrigrams(name);
  },

  /** The words of each name, and the whole name without spaces. */
  nameWords({ names, romanisedNames }, entity, vocabulary) {
    for (let index = 0; index < names[entity].length; index++) {
      vocabulary.addWords(names[entity][index]);
      vocabulary.addCompactTerm(romanisedNames[entity][index]);
    }
  },
};

/** These apply only if a graph has an attribute that is not a name. */
const VALUE_TOKENIZERS: Record<string, Tokenizer> = {
  valueWords({ values }, entity, vocabulary) {
    for (const value of values[entity]) vocabulary.addWords(value);
  },

  /** Normalized numbers and dates, and other tokens that contain a digit, such as model numbers. */
  codes({ graph, decimalCommaAttributes }, entity, vocabulary) {
    for (const literal of graph.literals[entity]) {
      const { value } = literal;
      const quantity = readQuantity(value, getDecimalSeparator(literal, decimalCommaAttributes));
      if (quantity) vocabulary.addTerm(String(quantity.value));
      if (quantity?.kind === 'looseDate') vocabulary.addTerm(String(swapDayAndMonth(quantity.value)));
      if (quantity || !/\d/.test(value)) continue;
      for (const token of value.split(/\s+/)) if (/\d/.test(token)) vocabulary.addTerm(compactText(foldText(token)));
    }
  },

  /** The words in the values of nearby entities. */
  context({ adjacency, values }, entity, vocabulary) {
    const { neighbourStart, neighbours } = adjacency;
    const nodes = new Set([entity]);
    for (let hop = 0; hop < CONTEXT_HOP_COUNT; hop++) {
      for (const node of [...nodes]) {
        if (getDegree(adjacency, node) > MAX_CONTEXT_DEGREE || nodes.size > MAX_CONTEXT_NODES) continue;
        for (let link = neighbourStart[node]; link < neighbourStart[node + 1]; link++) nodes.add(neighbours[link]);
      }
    }
    for (const node of nodes) if (node !== entity) for (const value of values[node]) vocabulary.addWords(value);
  },
};

/** Builds an index for each tokenizer under which the two graphs have a term in common, except `excludedNames`. */
export function buildTokenIndexes(
  { left, right }: LinkageSources,
  excludedNames: readonly string[] = [],
): NamedTokenIndex[] {
  const sources = [left, right];
  if (sources.some(({ attributes }) => attributes.size === 0)) return [];
  // If one graph has no name attribute, any of its values may correspond to a name in the other.
  const bothHaveNames = sources.every(({ nameAttributes }) => nameAttributes.size > 0);
  const hasOnlyNames = sources.every(({ attributes, nameAttributes }) => attributes.size === nameAttributes.size);
  const foldedSources = sources.map((source) =>
    foldSource(source, bothHaveNames ? source.nameAttributes : source.attributes),
  );
  return Object.entries({ ...NAME_TOKENIZERS, ...(hasOnlyNames ? {} : VALUE_TOKENIZERS) })
    .filter(([name]) => !excludedNames.includes(name))
    .map(([name, tokenize]) => {
      const vocabulary = new Vocabulary();
      const [leftSets, rightSets] = foldedSources.map((source) =>
        vocabulary.collectTermSets(source.graph.entities.length, (entity) => tokenize(source, entity, vocabulary)),
      );
      return { name, ...buildTokenIndex(leftSets, rightSets, vocabulary.size) };
    })
    .filter(({ weight }) => weight.some((termWeight) => termWeight > 0));
}

function foldSource(source: LinkageSource, nameAttributes: ReadonlySet<string>): FoldedSource {
  const values = source.graph.literals.map((literals) => literals.map(({ value }) => foldText(value)));
  const names = source.graph.literals.map((literals, entity) =>
    values[entity].filter((text, index) => text !== '' && nameAttributes.has(literals[index].attribute)),
  );
  const romanisedNames = names.map((entityNames) => entityNames.map(romaniseText));
  return { ...source, names, romanisedNames, values, decimalCommaAttributes: findDecimalCommaAttributes(source.graph) };
}
