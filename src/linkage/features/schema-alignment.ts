import { allocateSharedInts, gather, groupByKey, toSharedInts } from '../../graph/collections/typed-arrays.js';
import { SIDES } from '../../graph/model/side.js';
import { listTypeAssertions } from '../../graph/type-assertions.js';
import type { NamedTokenIndex } from '../blocking/tokenizers.js';
import type { TermSets } from '../indexes/vocabulary.js';
import type { MatchProbabilities } from '../pairs/pair-table.js';
import type { LinkageSource, LinkageSources } from '../task/sources.js';
import { alignAttributes, type AttributePair } from './attribute-alignment.js';
import { buildTypedValueTables } from './comparators/declared-types.js';
import type { ValueTables } from './comparators/value-table.js';
import { computeTermCooccurrence, type EntityTermSets, type TermCooccurrence } from './term-cooccurrence.js';

/** The parts of the two schemas that can be aligned. Each is undefined if the graphs do not have it. */
export interface SchemaAlignmentInput extends Pick<LinkageSources, 'declaredCorrespondences'> {
  /** The **traits** of an entity are its directed relations, attributes and classes. */
  readonly traits: EntityTermSets | undefined;
  /** The words of the names, if the graphs are in different languages. */
  readonly foreignWords: EntityTermSets | undefined;
  readonly valueTables: ValueTables | undefined;
}

/** The correspondences between the two schemas that probable matches show. The keys are stored in checkpoints. */
export interface SchemaAlignment {
  readonly traits: TermCooccurrence | undefined;
  readonly translations: TermCooccurrence | undefined;
  readonly attributes: readonly AttributePair[];
}

/** For a run whose features need no schema alignment. */
export const NO_SCHEMAS: SchemaAlignmentInput = { traits: undefined, foreignWords: undefined, valueTables: undefined };

/** Names count as being in different languages if more than this fraction of one graph's words is not in the other. */
const MIN_FOREIGN_WORD_FRACTION = 0.5;
/** A rarer word has too few occurrences to learn its translation. */
const MIN_WORD_FREQUENCY = 3;

/** @param hasStructure Whether both graphs have edges. */
export function buildSchemaAlignmentInput(
  sources: LinkageSources,
  tokenIndexes: readonly NamedTokenIndex[],
  hasStructure: boolean,
): SchemaAlignmentInput {
  const { declaredCorrespondences } = sources;
  const valueTables = hasValuesBesidesNames(sources) ? buildTypedValueTables(sources) : undefined;
  const traits = hasStructure ? collectTraits(sources, valueTables) : undefined;
  return { traits, foreignWords: collectForeignWords(tokenIndexes), valueTables, declaredCorrespondences };
}

export function alignSchemas(
  { traits, foreignWords, valueTables, declaredCorrespondences }: SchemaAlignmentInput,
  probabilities: MatchProbabilities,
): SchemaAlignment {
  return {
    traits: traits && computeTermCooccurrence(traits, probabilities),
    translations: foreignWords && computeTermCooccurrence(foreignWords, probabilities),
    attributes: valueTables ? alignAttributes(valueTables, probabilities, declaredCorrespondences) : [],
  };
}

function hasValuesBesidesNames({ left, right }: LinkageSources): boolean {
  const hasOnlyAName = ({ attributes, nameAttributes }: LinkageSource): boolean =>
    attributes.size === 1 && nameAttributes.size === 1;
  return left.attributes.size > 0 && right.attributes.size > 0 && !(hasOnlyAName(left) && hasOnlyAName(right));
}

/** Each graph numbers its own traits: first its directed relations, then the attributes, then its classes. */
function collectTraits(sources: LinkageSources, valueTables: ValueTables | undefined): EntityTermSets {
  let termCount = 0;
  const [left, right] = SIDES.map((side): TermSets => {
    const { graph, adjacency } = sources[side];
    const entities: number[] = [];
    const traits: number[] = [];
    const addTraits = (start: Int32Array, items: Int32Array, firstTerm: number): void => {
      for (let entity = 0; entity < adjacency.entityCount; entity++) {
        for (let index = start[entity]; index < start[entity + 1]; index++) {
          entities.push(entity);
          traits.push(firstTerm + items[index]);
        }
      }
    };
    const firstAttributeTerm = adjacency.directedRelationCount;
    const firstClassTerm = firstAttributeTerm + (valueTables?.attributes.length ?? 0);
    addTraits(adjacency.groupStart, adjacency.groupRelation, 0);
    if (valueTables) addTraits(valueTables[side].fieldStart, valueTables[side].fieldAttribute, firstAttributeTerm);
    const classIndexes = new Map<number, number>();
    for (const [entity, type] of listTypeAssertions(graph)) {
      const classIndex = classIndexes.get(type) ?? classIndexes.size;
      classIndexes.set(type, classIndex);
      entities.push(entity);
      traits.push(firstClassTerm + classIndex);
    }
    termCount = Math.max(termCount, firstClassTerm + classIndexes.size);
    const { start, items } = groupByKey(new Int32Array(entities), adjacency.entityCount);
    return { start, term: gather(traits, items) };
  });
  return { left, right, termCount };
}

function collectForeignWords(tokenIndexes: readonly NamedTokenIndex[]): EntityTermSets | undefined {
  const words = tokenIndexes.find(({ name }) => name === 'nameWords');
  if (!words) return undefined;
  const termCount = words.weight.length;
  const [left, right] = [words.left, words.right].map((termSets) => removeRareWords(termSets, termCount));
  const isForeign = ({ term }: TermSets): boolean =>
    term.reduce((count, word) => count + Number(words.weight[word] === 0), 0) > MIN_FOREIGN_WORD_FRACTION * term.length;
  return isForeign(left) || isForeign(right) ? { left, right, termCount } : undefined;
}

function removeRareWords({ start, term }: TermSets, termCount: number): TermSets {
  const frequencies = new Int32Array(termCount);
  for (const word of term) frequencies[word]++;
  const keptStart = allocateSharedInts(start.length);
  const keptWords: number[] = [];
  for (let entity = 0; entity + 1 < start.length; entity++) {
    for (let index = start[entity]; index < start[entity + 1]; index++)
      if (frequencies[term[index]] >= MIN_WORD_FREQUENCY) keptWords.push(term[index]);
    keptStart[entity + 1] = keptWords.length;
  }
  return { start: keptStart, term: toSharedInts(keptWords) };
}
