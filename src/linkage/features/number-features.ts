import { foldText } from '../../graph/text/fold.js';
import { type TermSets, Vocabulary } from '../indexes/vocabulary.js';
import { rewriteNumerals } from '../preprocessing/columns/words/numerals.js';
import type { LinkageSources } from '../task/sources.js';
import { type FeatureDefinition, type FeatureGroup, RowFeatureExtractor } from './feature-extractor.js';
import type { EntityTermSets } from './term-cooccurrence.js';

/** The prior is strong, as the scorer could not unlearn a lookalike that it had taken for a confident match. */
const DEFINITIONS: readonly FeatureDefinition[] = [
  {
    name: 'numberConflict',
    priorWeight: -13,
    description: "Set if each entity's names have a number that the other's lack",
  },
];
const CONFLICT_VALUE = 3;
/** Beside these, other name attributes are ignored, since they often name something else, as `leaderTitle` does. */
const LABEL_ATTRIBUTE = /#(label|prefLabel)$/;
const NUMERAL = /\d|\b[ivx]+\b/i;
/** Years are compared without their century, as in 2010-11 and 2010-2011. Leading zeros are ignored. */
const IGNORED_DIGITS = /^(?:(?:1[5-9]|20)(?=\d\d$))?0*(?=\d)/;

/** Tells the members of a series apart, such as Fund II and Fund III, whose other evidence mostly agrees. */
export const NUMBER_FEATURES: FeatureGroup = {
  listFeatures: ({ nameNumbers }) => (nameNumbers ? DEFINITIONS : []),
  createExtractor: ({ input: { nameNumbers } }) => nameNumbers && new NumberFeatureExtractor(nameNumbers),
};

/** Returns the numbers in each entity's names, or undefined if one graph has none. */
export function collectNameNumbers(sources: LinkageSources): EntityTermSets | undefined {
  const vocabulary = new Vocabulary();
  const [left, right] = [sources.left, sources.right].map(({ graph, nameAttributes }) => {
    const mainNames = [...nameAttributes].filter((attribute) => LABEL_ATTRIBUTE.test(attribute));
    const attributes = mainNames.length > 0 ? new Set(mainNames) : nameAttributes;
    return vocabulary.collectTermSets(graph.entities.length, (entity) => {
      for (const { attribute, value } of graph.literals[entity]) {
        if (!attributes.has(attribute) || !NUMERAL.test(value)) continue;
        for (const number of rewriteNumerals(foldText(value)).match(/\d+/g) ?? [])
          vocabulary.addTerm(number.replace(IGNORED_DIGITS, ''));
      }
    });
  });
  return left.term.length > 0 && right.term.length > 0 ? { left, right, termCount: vocabulary.size } : undefined;
}

class NumberFeatureExtractor extends RowFeatureExtractor {
  private leftNumbers = new Set<number>();

  constructor(private readonly nameNumbers: Record<'left' | 'right', TermSets>) {
    super();
  }

  protected setLeftEntity(leftEntity: number): void {
    const { start, term } = this.nameNumbers.left;
    this.leftNumbers = new Set(term.subarray(start[leftEntity], start[leftEntity + 1]));
  }

  protected writeFeatures(rightEntity: number, values: Float32Array, offset: number): void {
    const { start, term } = this.nameNumbers.right;
    let sharedCount = 0;
    for (let index = start[rightEntity]; index < start[rightEntity + 1]; index++)
      sharedCount += Number(this.leftNumbers.has(term[index]));
    if (sharedCount < Math.min(this.leftNumbers.size, start[rightEntity + 1] - start[rightEntity]))
      values[offset] = CONFLICT_VALUE;
  }
}
